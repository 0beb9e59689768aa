//! From a method's evidence to a list: fallback, novelty, filters and the cut.

use serde::Serialize;

use super::{Cause, Prediction, Query, RankBy, Ranker, Request, Scores, Source, Sum, Who};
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

/// Every item's final score.
pub(crate) struct Scored {
    pub scores: Scores,
    pub sources: Vec<Source>,
}

impl<'a> Ranker<'a> {
    pub(super) fn recommend(self, who: Who, request: &Request) -> Result<Vec<Recommendation<'a>>> {
        let query = self.query(who)?;
        let scored = self.score(&query, request, None)?;
        let picks = self.best(&scored.scores.totals, &[&query], request);
        memory::try_collect(picks.into_iter().map(|item| {
            Ok(self.entry(item, &scored, self.predict(&query, Some(item), &mut Sum::default())?))
        }))
    }

    pub(super) fn entry(
        self,
        item: u32,
        scored: &Scored,
        prediction: Prediction,
    ) -> Recommendation<'a> {
        Recommendation {
            item: self.basis.item_ids().name(item),
            score: scored.scores.totals[item as usize],
            rating: prediction.rating,
            reliability: prediction.reliability,
            source: scored.sources[item as usize],
            members: Vec::new(),
        }
    }

    pub(super) fn unscored(self, explained: Option<u32>) -> Result<Scored> {
        let items = self.basis.popularity().len();
        Ok(Scored {
            scores: Scores { totals: memory::filled(0.0, items)?, explained, terms: Vec::new() },
            sources: memory::filled(Source::Popular, items)?,
        })
    }

    /// Scores every item, keeping the terms of the one that is `explained`.
    pub(crate) fn score(
        self,
        query: &Query,
        request: &Request,
        explained: Option<u32>,
    ) -> Result<Scored> {
        ensure!(
            (0.0..=1.0).contains(&request.novelty),
            InvalidOption,
            "novelty must be from 0 to 1"
        );
        let Scored { mut scores, mut sources } = self.unscored(explained)?;
        if request.rank_by == RankBy::Rating {
            // Items with no prediction go last, as the paper leaves them out.
            let scale = self.basis.scale();
            for (item, source) in (0..).zip(&mut sources) {
                let prediction = self.predict(query, Some(item), &mut Sum::default())?;
                let demoted =
                    self.evidence.source().is_evidence() && !prediction.source.is_evidence();
                scores.totals[item as usize] =
                    prediction.rating - if demoted { 2.0 * f64::from(scale.span()) } else { 0.0 };
                *source = prediction.source;
            }
            return Ok(Scored { scores, sources });
        }

        self.evidence.score(query, &mut scores)?;
        let evidence = self.evidence.source();
        for (source, &score) in sources.iter_mut().zip(&scores.totals) {
            if score != 0.0 {
                *source = evidence;
            }
        }
        let most = self.basis.popularity().iter().map(|item| item.raters).max().unwrap_or(0);
        self.add_popularity(&mut scores, most.into());
        if request.novelty > 0.0 {
            self.add_novelty(&mut scores, most.into(), request.novelty);
        }
        Ok(Scored { scores, sources })
    }

    /// Items with no evidence follow the weakest that has some, in order of their likes, unless the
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
        for (item, popularity) in (0..).zip(self.basis.popularity()) {
            if scores.totals[item as usize] == 0.0 {
                scores.add(item, Cause::Popularity, per_like * f64::from(popularity.likes));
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

    /// The top of the list, among the known items that pass the filters and that nobody has rated.
    pub(crate) fn best(self, scores: &[f64], raters: &[&Query], request: &Request) -> Vec<u32> {
        let mut allowed = vec![request.include.is_none(); scores.len()];
        let find = |id: &String| self.basis.find_item(id);
        request
            .include
            .iter()
            .flatten()
            .filter_map(find)
            .for_each(|item| allowed[item as usize] = true);
        let rated = raters.iter().flat_map(|query| query.row().indices.iter().copied());
        request
            .exclude
            .iter()
            .filter_map(find)
            .chain(rated)
            .for_each(|item| allowed[item as usize] = false);

        let popularity = self.basis.popularity();
        let places = &self.basis.item_ids().order().places;
        let better = |&a: &u32, &b: &u32| {
            scores[b as usize]
                .total_cmp(&scores[a as usize])
                .then(places[a as usize].cmp(&places[b as usize]))
        };
        let (count, mut floor, mut picks) =
            (request.count.min(scores.len()), f64::NEG_INFINITY, Vec::new());
        for (item, &score) in scores.iter().enumerate() {
            if score >= floor && allowed[item] && popularity[item].raters > 0 {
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
}
