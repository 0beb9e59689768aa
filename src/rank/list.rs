//! From a method's evidence to a list: fallback, novelty, filters and the cut.

use serde::Serialize;

use super::predict::Estimate;
use super::top::top;
use super::{Cause, Had, Prediction, Query, RankBy, Ranker, Request, Scores, Source, Sum, Who};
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
    /// The predicted rating. Bare events have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// How far the rating can be trusted, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reliability: Option<f64>,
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
        let allowed = self.allowed(&request.include, &request.exclude)?;
        let (scores, picks) = self.list(&query, request, &allowed)?;
        memory::try_collect(picks.into_iter().map(|item| {
            Ok(self.entry(item, &scores, self.predict(&query, Some(item), &mut Sum::default())?))
        }))
    }

    /// One person's picks among the `allowed` items, and scores that are final for those picks.
    pub(crate) fn list(
        self,
        query: &Query,
        request: &Request,
        allowed: &[bool],
    ) -> Result<(Scores, Vec<u32>)> {
        let mut scores = self.gather(query, request, None)?;
        if request.rank_by == RankBy::Score {
            // The fallback stays below all evidence, so where there is enough it need not be found.
            if request.novelty == 0.0 && self.evidence.prior(query).is_none() {
                // What the person has had tends to score highest, and would mislead the search.
                let had = query.timeline.items.iter().filter(|_| !request.repeats);
                let hide =
                    |had: &Had| (had.item, std::mem::take(&mut scores.totals[had.item as usize]));
                let hidden = memory::collect(had.map(hide))?;
                let picks = self.candidates(&scores, &[query], request, allowed, f64::MIN_POSITIVE);
                if picks.len() == request.candidates() {
                    return self.cut(picks, &scores, request).map(|picks| (scores, picks));
                }
                hidden.into_iter().for_each(|(item, score)| scores.totals[item as usize] = score);
            }
            self.complete(query, &mut scores, request);
        }
        let picks = self.candidates(&scores, &[query], request, allowed, f64::NEG_INFINITY);
        self.cut(picks, &scores, request).map(|picks| (scores, picks))
    }

    pub(super) fn entry(
        self,
        item: u32,
        scores: &Scores,
        estimate: Estimate,
    ) -> Recommendation<'a> {
        let prediction = self.shown(estimate);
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
        let mut scores = self.gather(query, request, explained)?;
        if request.rank_by == RankBy::Score {
            self.complete(query, &mut scores, request);
        }
        Ok(scores)
    }

    /// What the method itself says of every item.
    fn gather(self, query: &Query, request: &Request, explained: Option<u32>) -> Result<Scores> {
        ensure!(
            (0.0..=1.0).contains(&request.novelty),
            InvalidOption,
            "novelty must be from 0 to 1"
        );
        let mut scores =
            Scores::new(self.basis.popularity().len(), self.evidence.source(), explained)?;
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

        self.evidence.score(query, &mut scores).map(|()| scores)
    }

    /// Adds the fallback, and novelty.
    fn complete(self, query: &Query, scores: &mut Scores, request: &Request) {
        for (source, &score) in scores.sources.iter_mut().zip(&scores.totals) {
            *source = if score == 0.0 { Source::Popular } else { *source };
        }
        let most = self.basis.popularity().iter().map(|item| item.raters).max().unwrap_or(0);
        self.add_popularity(query, scores, most.into());
        if request.novelty > 0.0 {
            self.add_novelty(scores, most.into(), request.novelty);
        }
    }

    /// Items with no evidence follow the weakest that has some, in order of their (recent) likes, unless the
    /// method has a prior of its own. No item has more than `most` raters.
    fn add_popularity(self, query: &Query, scores: &mut Scores, most: f64) {
        if let Some((prior, gain)) = self.evidence.prior(query) {
            for (item, &prior) in (0..).zip(prior) {
                scores.add(item, Cause::Popularity, (gain * prior).into());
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
        let allowed = self.allowed(&request.include, &request.exclude)?;
        let picks = self.candidates(scores, people, request, &allowed, f64::NEG_INFINITY);
        self.cut(picks, scores, request)
    }

    /// The best of the items that may be listed and score at least `least`.
    fn candidates(
        self,
        scores: &Scores,
        people: &[&Query],
        request: &Request,
        allowed: &[bool],
        least: f64,
    ) -> Vec<u32> {
        let (popularity, like_above) = (self.basis.popularity(), self.basis.scale().like_above);
        let is_candidate = |item: usize| {
            let vouched_for = || matches!(scores.sources[item], Source::Catalog | Source::Repeat);
            let mut had = people.iter().filter_map(|query| query.timeline.get(item as u32));
            allowed[item]
                && (popularity[item].raters > 0 || vouched_for())
                && had.all(|had| request.repeats && had.rating > like_above)
        };
        top(self.basis, &scores.totals, request.candidates(), least, is_candidate)
    }

    fn cut(self, mut picks: Vec<u32>, scores: &Scores, request: &Request) -> Result<Vec<u32>> {
        let Request { count, diversity, .. } = *request;
        ensure!((0.0..=1.0).contains(&diversity), InvalidOption, "diversity must be from 0 to 1");
        if diversity > 0.0 {
            self.diversify(&mut picks, &scores.totals, count, diversity)?;
        }
        picks.truncate(count);
        Ok(picks)
    }

    /// By item, whether it passes the filters.
    pub(crate) fn allowed(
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
