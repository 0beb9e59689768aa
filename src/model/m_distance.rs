//! `m-distance` (Zheng, Min, Zhang and Chen 2016): two items are neighbors if their mean ratings lie
//! within a radius, and a prediction is the plain mean of a person's ratings of the neighbors.

use super::knn::{Vote, count};
use super::means::Means;
use super::scorer::{Cause, Scorer, Scores, Source, Sum};
use super::{Data, Query};
use crate::Result;

#[derive(Default)]
pub(super) struct MDistance {
    means: Means,
}

impl MDistance {
    /// The query's ratings of the other items whose means lie near this one's.
    fn voters(&self, data: &Data, query: &Query, item: u32) -> impl Iterator<Item = (u32, f32)> {
        let means = self.means.of(data.ratings.items());
        let radius = data.options.radius(data.ratings.scale());
        query.row().iter().filter(move |&(own, _)| {
            own != item && (means[own as usize] - means[item as usize]).abs() < radius
        })
    }
}

impl Scorer for MDistance {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    /// Each liked neighbor counts 1.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        for item in 0..scores.totals.len() as u32 {
            for (own, _) in self.voters(data, query, item).filter(|vote| data.likes(vote.1)) {
                scores.add(item, Cause::Item(own), 1.0);
            }
        }
        Ok(())
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let vote =
            |(own, rating)| Vote { cause: Cause::Item(own), weight: 1.0, value: f64::from(rating) };
        let votes = Vec::from_iter(self.voters(data, query, item).map(vote));
        Ok((!votes.is_empty()).then(|| count(&votes, false, data, sum)))
    }

    fn update(&mut self, data: &Data, _user: u32, item: u32) {
        self.means.update(data.ratings.items(), item);
    }
}
