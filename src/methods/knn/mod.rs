//! `user-knn` and `item-knn`: one prediction rule, with the axes swapped.

mod options;
mod vote;

use std::sync::{Arc, Mutex, PoisonError};

pub use options::{Aggregation, ItemKnn, UserKnn, Voting};
pub(super) use vote::count;

use super::means::Means;
use super::nearby::Nearby;
use super::{Data, Neighborhood, Scorer};
use crate::data::Axis;
use crate::rank::{Basis, Cause, Query, Scores, Source, Sum};
use crate::search::neighbors::alike;
use crate::{Result, memory};

pub(super) struct Knn {
    axis: Axis,
    voting: Voting,
    means: Means,
    /// Predictions come in runs about one item.
    last_item: Mutex<Option<(u32, Arc<Nearby>)>>,
}

impl Knn {
    fn new(axis: Axis, voting: Voting) -> Self {
        Self { axis, voting, means: Means::default(), last_item: Mutex::default() }
    }

    fn near_user<'a>(&self, data: &Data, query: &'a Query) -> Result<&'a Nearby> {
        query.memo(|| {
            let found = data.neighbors(Axis::Users)?.find(query.row(), query.user);
            Nearby::new(&found, data.search.k(), self.voting.neighborhood)
        })
    }

    fn near_item(&self, data: &Data, item: u32) -> Result<Arc<Nearby>> {
        let mut last = self.last_item.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, nearby)) = last.as_ref().filter(|last| last.0 == item) {
            return Ok(nearby.clone());
        }
        let nearby = match self.voting.neighborhood {
            Neighborhood::PerUser => {
                Nearby::among(data.nearest_items(item)?.into(), data.ratings.items().size())?
            }
            anyone => {
                Nearby::new(&data.neighbors(Axis::Items)?.find_row(item), data.search.k(), anyone)?
            }
        };
        Ok(last.insert((item, Arc::new(nearby))).1.clone())
    }
}

impl Scorer for Knn {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    fn search(&self, data: &Data, query: &Query, item: Option<u32>) -> Result<()> {
        match (self.axis, item) {
            (Axis::Users, _) => self.near_user(data, query).map(drop),
            (Axis::Items, Some(item)) => self.near_item(data, item).map(drop),
            (Axis::Items, None) => {
                query.likes(data.scale()).try_for_each(|own| data.nearest_items(own).map(drop))
            }
        }
    }

    /// Each like counts for as much as the similarity that leads to it.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let k = data.k(query);
        if self.axis == Axis::Items {
            for own in query.likes(data.scale()) {
                let nearest = data.nearest_items(own)?;
                scores.add_each(alike(&nearest, k), Cause::NearItem(own), |near| {
                    (near.index, near.similarity.into())
                });
            }
            return Ok(());
        }
        let nearest = alike(&self.near_user(data, query)?.nearest, k);
        let votes = nearest.iter().map(|near| (near.index, near.similarity.into()));
        data.add_likes(&memory::collect(votes)?, scores)
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let (k, places) =
            (data.k(query), &data.ratings.matrix(self.axis).rows.ids().order().places);
        let voters = match self.axis {
            Axis::Users => {
                self.near_user(data, query)?.voters(data.ratings.items().row(item), k, places)
            }
            Axis::Items => self.near_item(data, item)?.voters(query.row(), k, places),
        };
        Ok(self.aggregate(data, query, item, voters, sum))
    }

    fn update(&mut self, data: &Data, user: u32, item: u32) {
        self.means.update(data.ratings.matrix(self.axis).rows, [user, item][self.axis as usize]);
        self.last_item = Mutex::default();
    }
}
