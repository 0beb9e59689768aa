//! From a method's evidence to a list: fallback, novelty, filters and the cut.

use serde::Serialize;

use super::scorer::{Cause, Scores, Source, Sum};
use super::{Prediction, Query, RankBy, Recommender, Request, Strategy, Who};
use crate::Result;
use crate::error::ensure;

/// One entry of a list.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
    pub members: Vec<Prediction>,
}

/// Every item's final score.
pub(crate) struct Ranking {
    pub scores: Scores,
    pub sources: Vec<Source>,
}

impl Recommender {
    /// The best items that `who` has not rated.
    pub fn recommend(&self, who: Who, request: &Request) -> Result<Vec<Recommendation<'_>>> {
        let query = self.query(who)?;
        let ranking = self.ranking(&query, request, None)?;
        let picks = self.best(&ranking.scores.totals, &[&query], request);
        picks
            .into_iter()
            .map(|item| Ok(self.entry(item, &ranking, self.predict_query(&query, Some(item))?)))
            .collect()
    }

    /// The best items that no member has rated. Each member's best score counts as 1.
    pub fn recommend_for_group(
        &self,
        members: &[Who],
        strategy: Strategy,
        request: &Request,
    ) -> Result<Vec<Recommendation<'_>>> {
        ensure!(!members.is_empty(), InvalidArgument, "a group needs at least one member");
        let combine = |so_far: f64, next: f64, before: usize| match strategy {
            _ if before == 0 => next,
            Strategy::Average => so_far + (next - so_far) / (before + 1) as f64,
            Strategy::LeastMisery => so_far.min(next),
        };
        let queries = members.iter().map(|&who| self.query(who)).collect::<Result<Vec<_>>>()?;
        let mut group = self.blank_ranking(None);
        for (before, query) in queries.iter().enumerate() {
            let Ranking { scores, sources } = self.ranking(query, request, None)?;
            let best =
                self.best(&scores.totals, &[query], &Request { count: 1, ..Request::default() });
            let unit = best
                .first()
                .map(|&item| scores.totals[item as usize])
                .filter(|&unit| unit > 0.0 && request.rank_by == RankBy::Score);
            for (item, (score, source)) in scores.totals.iter().zip(sources).enumerate() {
                group.scores.totals[item] =
                    combine(group.scores.totals[item], score / unit.unwrap_or(1.0), before);
                if !group.sources[item].is_evidence() {
                    group.sources[item] = source;
                }
            }
        }
        let picks = self.best(
            &group.scores.totals,
            &Vec::from_iter(queries.iter().map(AsRef::as_ref)),
            request,
        );
        let entry = |item| {
            let members = queries
                .iter()
                .map(|query| self.predict_query(query, Some(item)))
                .collect::<Result<Vec<_>>>()?;
            let joint = |of: fn(&Prediction) -> f64| {
                members
                    .iter()
                    .enumerate()
                    .fold(0.0, |so_far, (before, next)| combine(so_far, of(next), before))
            };
            let joint = Prediction {
                rating: joint(|each| each.rating),
                reliability: joint(|each| each.reliability),
                ..members[0]
            };
            Ok(Recommendation { members, ..self.entry(item, &group, joint) })
        };
        picks.into_iter().map(entry).collect()
    }

    pub(super) fn entry(
        &self,
        item: u32,
        ranking: &Ranking,
        prediction: Prediction,
    ) -> Recommendation<'_> {
        Recommendation {
            item: self.data.ratings.items().ids().name(item),
            score: ranking.scores.totals[item as usize],
            rating: prediction.rating,
            reliability: prediction.reliability,
            source: ranking.sources[item as usize],
            members: Vec::new(),
        }
    }

    fn blank_ranking(&self, explained: Option<u32>) -> Ranking {
        let items = self.data.popularity.len();
        Ranking {
            scores: Scores { totals: vec![0.0; items], explained, terms: Vec::new() },
            sources: vec![Source::Popular; items],
        }
    }

    /// Scores every item, keeping the terms of the one that is `explained`.
    pub(crate) fn ranking(
        &self,
        query: &Query,
        request: &Request,
        explained: Option<u32>,
    ) -> Result<Ranking> {
        ensure!(
            (0.0..=1.0).contains(&request.novelty),
            InvalidOption,
            "novelty must be from 0 to 1"
        );
        let Ranking { mut scores, mut sources } = self.blank_ranking(explained);
        if request.rank_by == RankBy::Rating {
            // Items with no prediction go last, as the paper leaves them out.
            let scale = self.data.ratings.scale();
            for (item, source) in (0..).zip(&mut sources) {
                let prediction = self.estimate(query, Some(item), &mut Sum::default())?;
                let demoted =
                    self.scorer.source().is_evidence() && !prediction.source.is_evidence();
                scores.totals[item as usize] =
                    prediction.rating - if demoted { 2.0 * f64::from(scale.span()) } else { 0.0 };
                *source = prediction.source;
            }
            return Ok(Ranking { scores, sources });
        }

        self.scorer.score(&self.data, query, &mut scores)?;
        for (source, &score) in sources.iter_mut().zip(&scores.totals) {
            if score != 0.0 {
                *source = self.scorer.source();
            }
        }
        let most = self.data.popularity.iter().map(|item| item.raters).max().unwrap_or(0);
        self.add_popularity(&mut scores, most.into());
        if request.novelty > 0.0 {
            self.add_novelty(&mut scores, most.into(), request.novelty);
        }
        Ok(Ranking { scores, sources })
    }

    /// Items with no evidence follow the weakest that has some, in order of their likes, unless the
    /// method has a prior of its own. No item has more than `most` raters.
    fn add_popularity(&self, scores: &mut Scores, most: f64) {
        if let Some(prior) = self.scorer.prior() {
            for (item, &prior) in (0..).zip(prior) {
                scores.add(item, Cause::Popularity, prior.into());
            }
            return;
        }
        let weakest = scores.totals.iter().fold(1.0, |weakest, &score| {
            if 0.0 < score && score < weakest { score } else { weakest }
        });
        let per_like = weakest / (most + 1.0);
        for (item, popularity) in (0..).zip(&self.data.popularity) {
            if scores.totals[item as usize] == 0.0 {
                scores.add(item, Cause::Popularity, per_like * f64::from(popularity.likes));
            }
        }
    }

    /// Lifts each item by how many times fewer raters it has than the `most` rated one.
    fn add_novelty(&self, scores: &mut Scores, most: f64, novelty: f64) {
        // Without this floor, the top would fill with whatever one or two people once liked.
        let few = most.sqrt();
        for (item, popularity) in (0..).zip(&self.data.popularity) {
            let score = scores.totals[item as usize];
            let boost = ((most + few) / (f64::from(popularity.raters) + few)).powf(novelty);
            let lifted = if score > 0.0 { score * boost } else { score / boost };
            scores.add(item, Cause::Novelty, lifted - score);
        }
    }

    /// The top of the list, among the known items that pass the filters and that nobody has rated.
    pub(crate) fn best(&self, scores: &[f64], raters: &[&Query], request: &Request) -> Vec<u32> {
        let mut allowed = vec![request.include.is_none(); scores.len()];
        let find = |id: &String| self.data.find_item(id);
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

        let places = &self.data.ratings.items().ids().order().places;
        let better = |&a: &u32, &b: &u32| {
            scores[b as usize]
                .total_cmp(&scores[a as usize])
                .then(places[a as usize].cmp(&places[b as usize]))
        };
        let (count, mut floor, mut picks) =
            (request.count.min(scores.len()), f64::NEG_INFINITY, Vec::new());
        for (item, &score) in scores.iter().enumerate() {
            if score >= floor && allowed[item] && self.data.popularity[item].raters > 0 {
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
