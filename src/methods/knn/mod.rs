//! `user-knn` and `item-knn`: one prediction rule, with the axes swapped.

mod options;
mod vote;

use std::borrow::Cow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub use options::{Aggregation, ItemKnn, UserKnn, Voting};
pub(super) use vote::count;

use super::means::Means;
use super::nearby::Nearby;
use super::{Data, Neighborhood, Scorer};
use crate::data::Axis;
use crate::rank::{Basis, Cause, Query, Scores, Source, Sum};
use crate::search::neighbors::Neighbor;
use crate::{Result, memory};

/// The most neighbors that `item-knn` remembers. Past this, or short of memory, it searches again.
const MOST_KEPT: usize = 16_000_000;

pub(super) struct Knn {
    axis: Axis,
    voting: Voting,
    means: Means,
    items: ItemSearches,
}

/// What `item-knn` has found so far.
#[derive(Default)]
struct ItemSearches {
    lists: OnceLock<Vec<OnceLock<Vec<Neighbor>>>>,
    kept: AtomicUsize,
    last: Mutex<Option<(u32, Arc<Nearby>)>>,
}

impl ItemSearches {
    fn list(&self, data: &Data, item: u32) -> Result<Cow<'_, [Neighbor]>> {
        let lists = self.lists.get_or_init(|| vec![OnceLock::new(); data.popularity().len()]);
        if let Some(list) = lists[item as usize].get() {
            return Ok(list.into());
        }
        let list = data.neighbors(Axis::Items)?.find_row(item).nearest(data.search.k())?;
        if self.kept.load(Relaxed) > MOST_KEPT || memory::room_for(memory::margin()).is_err() {
            return Ok(list.into());
        }
        self.kept.fetch_add(list.len(), Relaxed);
        Ok(lists[item as usize].get_or_init(|| list).into())
    }

    fn nearby(&self, data: &Data, item: u32, who: Neighborhood) -> Result<Arc<Nearby>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, nearby)) = last.as_ref().filter(|last| last.0 == item) {
            return Ok(nearby.clone());
        }
        let found = data.neighbors(Axis::Items)?.find_row(item);
        let nearby = Nearby::new(&found, data.search.k(), who)?;
        Ok(last.insert((item, Arc::new(nearby))).1.clone())
    }
}

impl Knn {
    fn new(axis: Axis, voting: Voting) -> Self {
        Self { axis, voting, means: Means::default(), items: ItemSearches::default() }
    }

    fn near_user<'a>(&self, data: &Data, query: &'a Query) -> Result<&'a Nearby> {
        query.memo(|| {
            let found = data.neighbors(Axis::Users)?.find(query.row(), query.user);
            Nearby::new(&found, data.search.k(), self.voting.neighborhood)
        })
    }

    fn near_item(&self, data: &Data, item: u32) -> Result<Arc<Nearby>> {
        self.items.nearby(data, item, self.voting.neighborhood)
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
                query.likes(data.scale()).try_for_each(|own| self.items.list(data, own).map(drop))
            }
        }
    }

    /// Each like counts for as much as the similarity that leads to it.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let (k, alike) = (data.k(query), |neighbor: &&Neighbor| neighbor.similarity > 0.0);
        if self.axis == Axis::Items {
            for own in query.likes(data.scale()) {
                for neighbor in self.items.list(data, own)?.iter().take(k).take_while(alike) {
                    scores.add(neighbor.index, Cause::NearItem(own), neighbor.similarity.into());
                }
            }
            return Ok(());
        }
        for neighbor in self.near_user(data, query)?.nearest.iter().take(k).take_while(alike) {
            data.add_likes(neighbor.index, neighbor.similarity.into(), scores);
        }
        Ok(())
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
        self.items = ItemSearches::default();
    }
}
