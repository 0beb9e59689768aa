//! `user-knn` and `item-knn`: one prediction rule, with the axes swapped.

use std::sync::{Arc, Mutex, OnceLock};

use super::bias::add_biases;
use super::scorer::{Cause, Scorer, Scores, Source, Sum};
use super::{Aggregation, Data, Neighborhood, Query};
use crate::Result;
use crate::neighbors::{Found, Key, Neighbor, keep_best};
use crate::ratings::{Axis, Row};

pub(super) struct Knn {
    axis: Axis,
    /// Each row's mean rating, for deviations from it.
    means: OnceLock<Vec<f64>>,
    /// For `item-knn`: each item's list, found when first needed, and the last item predicted.
    item_lists: OnceLock<Vec<OnceLock<Vec<Neighbor>>>>,
    last_item: Mutex<Option<(u32, Arc<Nearby>)>>,
}

/// What one search found.
pub(crate) struct Nearby {
    /// The K nearest, best first.
    pub nearest: Vec<Neighbor>,
    /// Every row's similarity, by index.
    similarities: Vec<f32>,
}

/// A neighbor with a rating to offer.
#[derive(Clone, Copy)]
pub(crate) struct Voter {
    pub index: u32,
    pub similarity: f32,
    pub rating: f32,
}

impl Nearby {
    pub fn new(found: &Found, k: usize) -> Self {
        Self { nearest: found.nearest(k), similarities: found.by_index() }
    }

    /// Those of `raters` who may vote. `k` is at most the K that was searched for, and `places` is
    /// the id order of the rows.
    pub fn voters(
        &self,
        raters: Row,
        k: usize,
        neighborhood: Neighborhood,
        places: &[u32],
    ) -> Vec<Voter> {
        let key = |index: u32, similarity| Key::new(similarity, places[index as usize]);
        let voters = raters.iter().map(|(index, rating)| Voter {
            index,
            similarity: self.similarities[index as usize],
            rating,
        });
        let last = match neighborhood {
            Neighborhood::PerUser => self.nearest[..k.min(self.nearest.len())]
                .last()
                .map(|last| key(last.index, last.similarity)),
            Neighborhood::PerItem => {
                let defined = voters.clone().filter(|voter| !voter.similarity.is_nan());
                let mut keys = defined.map(|voter| key(voter.index, voter.similarity)).collect();
                keep_best(&mut keys, k);
                keys.into_iter().max()
            }
        };
        let Some(last) = last else { return Vec::new() };
        let floor = last.similarity();
        voters
            .filter(|voter| voter.similarity >= floor && key(voter.index, voter.similarity) <= last)
            .collect()
    }
}

impl Knn {
    pub fn new(axis: Axis) -> Self {
        Self {
            axis,
            means: OnceLock::new(),
            item_lists: OnceLock::new(),
            last_item: Mutex::default(),
        }
    }

    fn near_user<'a>(data: &Data, query: &'a Query) -> Result<&'a Nearby> {
        query.memo(|| {
            Ok(Nearby::new(
                &data.search(Axis::Users)?.find(query.row(), query.user),
                data.options.k(),
            ))
        })
    }

    fn near_item(&self, data: &Data, item: u32) -> Result<Arc<Nearby>> {
        let mut last = self.last_item.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        if let Some((_, nearby)) = last.as_ref().filter(|last| last.0 == item) {
            return Ok(nearby.clone());
        }
        let nearby = Nearby::new(&data.search(Axis::Items)?.find_row(item), data.options.k());
        Ok(last.insert((item, Arc::new(nearby))).1.clone())
    }

    /// Turns votes into a rating, and returns its reliability.
    fn aggregate(
        &self,
        data: &Data,
        query: &Query,
        item: u32,
        voters: &[Voter],
        rating: &mut Sum,
    ) -> Option<f64> {
        let aggregation = data.options.aggregation;
        let means = || {
            self.means
                .get_or_init(|| data.ratings.matrix(self.axis).rows.rows().map(Row::mean).collect())
        };
        let weight = |voter: &Voter| match aggregation {
            Aggregation::Mean => 1.0,
            Aggregation::WeightedMean => f64::from(voter.similarity.max(0.0)),
            Aggregation::DeviationFromMean | Aggregation::Residual => f64::from(voter.similarity),
        };
        let expected = |voter: &Voter| match (aggregation, self.axis) {
            (Aggregation::Mean | Aggregation::WeightedMean, _) => 0.0,
            (Aggregation::DeviationFromMean, _) => means()[voter.index as usize],
            (Aggregation::Residual, Axis::Users) => {
                data.biases().mean
                    + data.biases().of_user(voter.index)
                    + data.biases().of_item(item)
            }
            (Aggregation::Residual, Axis::Items) => {
                data.biases().mean + query.bias(data) + data.biases().of_item(voter.index)
            }
        };
        let (mass, strongest) = voters
            .iter()
            .map(|voter| weight(voter).abs())
            .fold((0.0, 0.0), |(mass, most), weight| (mass + weight, weight.max(most)));
        if mass == 0.0 {
            return None;
        }
        let mut divisor = mass;
        match (aggregation, self.axis) {
            (Aggregation::Mean | Aggregation::WeightedMean, _) => {}
            (Aggregation::DeviationFromMean, Axis::Users) => {
                rating.add(Cause::Mean, query.row().mean())
            }
            (Aggregation::DeviationFromMean, Axis::Items) => {
                rating.add(Cause::Mean, means()[item as usize])
            }
            (Aggregation::Residual, _) => {
                add_biases(data, query, Some(item), rating);
                // The biases get a vote too, as strong as the best neighbor's.
                divisor += strongest;
            }
        }
        let (mut sum, mut squares) = (0.0, 0.0);
        for voter in voters {
            let (weight, vote) = (weight(voter), f64::from(voter.rating) - expected(voter));
            rating.add(self.cause(voter.index), weight * vote / divisor);
            sum += weight * vote;
            squares += weight.abs() * vote * vote;
        }
        let variance = (squares / mass - (sum / mass).powi(2)).max(0.0);
        Some(reliability(mass / strongest, variance, data))
    }

    fn cause(&self, voter: u32) -> Cause {
        match self.axis {
            Axis::Users => Cause::Neighbor(voter),
            Axis::Items => Cause::Item(voter),
        }
    }
}

/// High where many vote, and vote alike.
fn reliability(votes: f64, variance: f64, data: &Data) -> f64 {
    let usual_spread = f64::from(data.ratings.scale().span()) / 4.0;
    votes / (votes + 2.0) / (1.0 + variance / (2.0 * usual_spread.powi(2)))
}

impl Scorer for Knn {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    /// Each like counts for as much as the similarity that leads to it.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let alike = |neighbor: &&Neighbor| neighbor.similarity > 0.0;
        let liked = |&(_, rating): &(u32, f32)| data.likes(rating);
        match self.axis {
            Axis::Users => {
                for neighbor in Self::near_user(data, query)?.nearest.iter().take_while(alike) {
                    for (item, _) in data.ratings.users().row(neighbor.index).iter().filter(liked) {
                        scores.add(
                            item,
                            Cause::Neighbor(neighbor.index),
                            neighbor.similarity.into(),
                        );
                    }
                }
            }
            Axis::Items => {
                let search = data.search(Axis::Items)?;
                let lists =
                    self.item_lists.get_or_init(|| vec![OnceLock::new(); scores.totals.len()]);
                for (own, _) in query.row().iter().filter(liked) {
                    let list = lists[own as usize]
                        .get_or_init(|| search.find_row(own).nearest(data.options.k()));
                    for neighbor in list.iter().take_while(alike) {
                        scores.add(neighbor.index, Cause::Item(own), neighbor.similarity.into());
                    }
                }
            }
        }
        Ok(())
    }

    fn predict(
        &self,
        data: &Data,
        query: &Query,
        item: u32,
        rating: &mut Sum,
    ) -> Result<Option<f64>> {
        let (k, neighborhood) = (data.options.k(), data.options.neighborhood);
        let places = &data.ratings.matrix(self.axis).rows.ids().order().places;
        let voters = match self.axis {
            Axis::Users => Self::near_user(data, query)?.voters(
                data.ratings.items().row(item),
                k,
                neighborhood,
                places,
            ),
            Axis::Items => self.near_item(data, item)?.voters(query.row(), k, neighborhood, places),
        };
        Ok(self.aggregate(data, query, item, &voters, rating))
    }

    fn update(&mut self, data: &Data, user: u32, item: u32) {
        let mut means = self.means.take();
        if let Some(means) = &mut means {
            let (rows, row) =
                (data.ratings.matrix(self.axis).rows, [user, item][self.axis as usize]);
            means.resize(rows.size(), f64::NAN);
            means[row as usize] = rows.row(row).mean();
        }
        *self =
            Self { means: means.map(OnceLock::from).unwrap_or_default(), ..Self::new(self.axis) };
    }
}
