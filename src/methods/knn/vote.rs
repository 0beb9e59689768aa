//! How votes become a rating.

use super::{Aggregation, Knn};
use crate::data::Axis;
use crate::methods::Data;
use crate::methods::nearby::Voter;
use crate::rank::{Basis, Cause, Query, Sum, Vote, add_biases};
use crate::search::Similarity;

impl Knn {
    /// Adds up the rating, and returns its reliability.
    pub(super) fn aggregate(
        &self,
        data: &Data,
        query: &Query,
        item: u32,
        mut voters: Vec<Voter>,
        rating: &mut Sum,
    ) -> Option<f64> {
        let aggregation = self.voting.aggregation;
        match aggregation {
            Aggregation::Mean => voters.iter_mut().for_each(|voter| voter.similarity = 1.0),
            Aggregation::WeightedMean => voters.retain(|voter| voter.similarity > 0.0),
            Aggregation::DeviationFromMean | Aggregation::Residual => {}
        }
        if voters.iter().all(|voter| voter.similarity == 0.0) {
            return None;
        }
        let means = || self.means.of(data.ratings.matrix(self.axis).rows);
        let votes = match (aggregation, self.axis) {
            (Aggregation::Mean | Aggregation::WeightedMean, _) => self.votes(&voters, |_| 0.0),
            (Aggregation::DeviationFromMean, Axis::Users) => {
                rating.add(Cause::Mean, query.row().mean());
                let means = means();
                self.votes(&voters, |user| means[user as usize])
            }
            // SmartCat centers on the user's mean even when items vote.
            (Aggregation::DeviationFromMean, Axis::Items)
                if data.search.similarity == Similarity::CenteredCosine =>
            {
                let mean = query.row().mean();
                rating.add(Cause::Mean, mean);
                self.votes(&voters, |_| mean)
            }
            (Aggregation::DeviationFromMean, Axis::Items) => {
                let means = means();
                rating.add(Cause::Mean, means[item as usize]);
                self.votes(&voters, |own| means[own as usize])
            }
            (Aggregation::Residual, axis) => {
                add_biases(data.biases(), query, Some(item), rating);
                let (biases, own) = (data.biases(), query.bias(data.biases()));
                let of_item = biases.of_item(item);
                match axis {
                    Axis::Users => {
                        self.votes(&voters, |user| biases.mean + biases.of_user(user) + of_item)
                    }
                    Axis::Items => {
                        self.votes(&voters, |item| biases.mean + own + biases.of_item(item))
                    }
                }
            }
        };
        Some(count(&votes, aggregation == Aggregation::Residual, data, rating))
    }

    fn votes(&self, voters: &[Voter], expected: impl Fn(u32) -> f64) -> Vec<Vote> {
        let vote = |&Voter { index, similarity, rating }| Vote {
            cause: if self.axis == Axis::Users {
                Cause::Neighbor(index)
            } else {
                Cause::Item(index)
            },
            weight: similarity.into(),
            value: f64::from(rating) - expected(index),
        };
        voters.iter().map(vote).collect()
    }
}

/// Adds the votes' weighted mean to `rating`. If `shrunk`, what is there already gets a vote too, as
/// strong as the strongest. Returns a reliability, which is high where many vote, and vote alike.
pub(in crate::methods) fn count(
    votes: &[Vote],
    shrunk: bool,
    data: &Data,
    rating: &mut Sum,
) -> f64 {
    let (mut mass, mut strongest, mut sum, mut squares) = (0.0, 0.0, 0.0, 0.0);
    for &Vote { weight, value, .. } in votes {
        mass += weight.abs();
        strongest = if weight.abs() > strongest { weight.abs() } else { strongest };
        sum += weight * value;
        squares += weight.abs() * value * value;
    }
    let divisor = if shrunk { mass + strongest } else { mass };
    // Dividing once makes equal votes give exactly their value, so that ties stay ties.
    rating.total += sum / divisor;
    if let Some(terms) = &mut rating.terms {
        terms.extend(votes.iter().map(|vote| (vote.cause, vote.weight * vote.value / divisor)));
    }
    let variance = (squares / mass - (sum / mass).powi(2)).max(0.0);
    let (voices, usual_spread) = (mass / strongest, f64::from(data.ratings.scale().span()) / 4.0);
    voices / (voices + 2.0) / (1.0 + variance / (2.0 * usual_spread.powi(2)))
}
