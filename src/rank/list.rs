//! From a method's evidence to a list: fallback, novelty, filters and the cut.

use serde::Serialize;

use super::diversity::CANDIDATES;
use super::{Basis, Cause, Prediction, Query, RankBy, Ranker, Request, Scores, Source, Sum, Who};
use crate::error::ensure;
use crate::{Result, memory};

/// One entry of a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Recommendation<'a> {
    /// The item's id.
    pub item: &'a str,
    /// What the list is ranked by. Comparable within one list only.
    pub score: f64,
    /// The predicted rating.
    pub rating: f64,
    /// How far the rating can be trusted, from 0 to 1.
    pub reliability: f64,
    /// Where the score comes from.
    pub source: Source,
    /// For a group, each member's prediction.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub members: Vec<Prediction>,
}

impl<'a> Ranker<'a> {
    pub(super) fn recommend(self, who: Who, request: &Request) -> Result<Vec<Recommendation<'a>>> {
        let query = self.query(who)?;
        let scores = self.score(&query, request, None)?;
        let picks = self.best(&scores, &[&query], request)?;
        memory::try_collect(picks.into_iter().map(|item| {
            Ok(self.entry(item, &scores, self.predict(&query, Some(item), &mut Sum::default())?))
        }))
    }

    pub(super) fn entry(
        self,
        item: u32,
        scores: &Scores,
        prediction: Prediction,
    ) -> Recommendation<'a> {
        Recommendation {
            item: self.basis.item_ids().name(item),
            score: scores.totals[item as usize],
            rating: prediction.rating,
            reliability: prediction.reliability,
            source: scores.sources[item as usize],
            members: Vec::new(),
        }
    }

    /// Scores every item, keeping the terms of the one that is `explained`.
    pub(crate) fn score(
        self,
        query: &Query,
        request: &Request,
        explained: Option<u32>,
    ) -> Result<Scores> {
        ensure!(
            (0.0..=1.0).contains(&request.novelty),
            InvalidOption,
            "novelty must be from 0 to 1"
        );
        let mut scores = Scores::new(self.basis.popularity().len(), explained)?;
        if request.rank_by == RankBy::Rating {
            // Items with no prediction go last, as the paper leaves them out.
            let scale = self.basis.scale();
            for (item, source) in (0..).zip(&mut scores.sources) {
                let prediction = self.predict(query, Some(item), &mut Sum::default())?;
                let demoted =
                    self.evidence.source().is_evidence() && !prediction.source.is_evidence();
                scores.totals[item as usize] =
                    prediction.rating - if demoted { 2.0 * f64::from(scale.span()) } else { 0.0 };
                *source = prediction.source;
            }
            return Ok(scores);
        }

        self.evidence.score(query, &mut scores)?;
        let evidence = self.evidence.source();
        for (source, &score) in scores.sources.iter_mut().zip(&scores.totals) {
            if score != 0.0 && *source == Source::Popular {
                *source = evidence;
            }
        }
        let most = self.basis.popularity().iter().map(|item| item.raters).max().unwrap_or(0);
        self.add_popularity(&mut scores, most.into());
        if request.novelty > 0.0 {
            self.add_novelty(&mut scores, most.into(), request.novelty);
        }
        Ok(scores)
    }

    /// Items with no evidence follow the weakest that has some, in order of their (recent) likes, unless the
    /// method has a prior of its own. No item has more than `most` raters.
    fn add_popularity(self, scores: &mut Scores, most: f64) {
        if let Some(prior) = self.evidence.prior() {
            for (item, &prior) in (0..).zip(prior) {
                scores.add(item, Cause::Popularity, prior.into());
            }
            return;
        }
        let weakest = scores.totals.iter().fold(1.0, |weakest, &score| {
            if 0.0 < score && score < weakest { score } else { weakest }
        });
        let per_like = weakest / (most + 1.0);
        let recent = self.evidence.recent_likes();
        for (item, popularity) in (0..).zip(self.basis.popularity()) {
            if scores.totals[item as usize] == 0.0 {
                let likes =
                    recent.map_or(popularity.likes.into(), |it| f64::from(it[item as usize]));
                scores.add(item, Cause::Popularity, per_like * likes);
            }
        }
    }

    /// Lifts each item by how many times fewer raters it has than the `most` rated one.
    fn add_novelty(self, scores: &mut Scores, most: f64, novelty: f64) {
        // Without this floor, the top would fill with whatever one or two people once liked.
        let few = most.sqrt();
        for (item, popularity) in (0..).zip(self.basis.popularity()) {
            let score = scores.totals[item as usize];
            let boost = ((most + few) / (f64::from(popularity.raters) + few)).powf(novelty);
            let lifted = if score > 0.0 { score * boost } else { score / boost };
            scores.add(item, Cause::Novelty, lifted - score);
        }
    }

    /// The top of the list, among the items that pass the filters and that none of the `people` has
    /// had. An item that nobody has had is listed only on evidence.
    pub(crate) fn best(
        self,
        scores: &Scores,
        people: &[&Query],
        request: &Request,
    ) -> Result<Vec<u32>> {
        let Request { count, diversity, repeats, .. } = *request;
        ensure!((0.0..=1.0).contains(&diversity), InvalidOption, "diversity must be from 0 to 1");
        let mut allowed = self.allowed(&request.include, &request.exclude)?;
        let (popularity, like_above) = (self.basis.popularity(), self.basis.scale().like_above);
        for had in people.iter().flat_map(|query| &query.timeline.items) {
            allowed[had.item as usize] &= repeats && had.rating > like_above;
        }
        let is_candidate = |item: usize| {
            let vouched_for = || matches!(scores.sources[item], Source::Catalog | Source::Repeat);
            allowed[item] && (popularity[item].raters > 0 || vouched_for())
        };
        if diversity == 0.0 {
            return Ok(top(self.basis, &scores.totals, count, is_candidate));
        }
        let mut picks = top(self.basis, &scores.totals, count.max(CANDIDATES), is_candidate);
        self.diversify(&mut picks, &scores.totals, count, diversity)?;
        picks.truncate(count);
        Ok(picks)
    }

    /// By item, whether it passes the filters.
    pub(super) fn allowed(
        self,
        include: &Option<Vec<String>>,
        exclude: &[String],
    ) -> Result<Vec<bool>> {
        let mut allowed = memory::filled(include.is_none(), self.basis.popularity().len())?;
        for (ids, passes) in [(include.as_deref().unwrap_or_default(), true), (exclude, false)] {
            let items = ids.iter().filter_map(|id| self.basis.item_ids().find(id));
            items.for_each(|item| allowed[item as usize] = passes);
        }
        Ok(allowed)
    }
}

/// The `count` candidates with the highest scores, best first. Ties go to the first id.
pub(super) fn top(
    basis: &dyn Basis,
    scores: &[f64],
    count: usize,
    is_candidate: impl Fn(usize) -> bool,
) -> Vec<u32> {
    let places = &basis.item_ids().order().places;
    let better = |&a: &u32, &b: &u32| {
        scores[b as usize]
            .total_cmp(&scores[a as usize])
            .then(places[a as usize].cmp(&places[b as usize]))
    };
    let (count, mut floor, mut picks) = (count.min(scores.len()), f64::NEG_INFINITY, Vec::new());
    for (item, &score) in scores.iter().enumerate() {
        if score >= floor && is_candidate(item) {
            picks.push(item as u32);
            if picks.len() > 2 * count {
                floor = scores[*picks.select_nth_unstable_by(count, better).1 as usize];
                picks.truncate(count);
            }
        }
    }
    picks.sort_unstable_by(better);
    picks.truncate(count);
    picks
}
