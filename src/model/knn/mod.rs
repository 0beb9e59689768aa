//! `user-knn` and `item-knn`: one prediction rule, with the axes swapped.

mod vote;

use std::borrow::Cow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(super) use vote::{Vote, count};

use super::means::Means;
use super::nearby::Nearby;
use super::scorer::{Cause, Scorer, Scores, Source, Sum};
use super::{Data, Query};
use crate::Result;
use crate::data::Axis;
use crate::search::neighbors::Neighbor;

/// The most neighbors that `item-knn` remembers. Past this, it searches again.
const MOST_KEPT: usize = 16_000_000;

pub(super) struct Knn {
    axis: Axis,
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
        let lists = self.lists.get_or_init(|| vec![OnceLock::new(); data.popularity.len()]);
        if let Some(list) = lists[item as usize].get() {
            return Ok(list.into());
        }
        let list = data.search(Axis::Items)?.find_row(item).nearest(data.options.k());
        if self.kept.load(Relaxed) > MOST_KEPT {
            return Ok(list.into());
        }
        self.kept.fetch_add(list.len(), Relaxed);
        Ok(lists[item as usize].get_or_init(|| list).into())
    }

    fn nearby(&self, data: &Data, item: u32) -> Result<Arc<Nearby>> {
        let mut last = self.last.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some((_, nearby)) = last.as_ref().filter(|last| last.0 == item) {
            return Ok(nearby.clone());
        }
        let (found, options) = (data.search(Axis::Items)?.find_row(item), &data.options);
        let nearby = Nearby::new(&found, options.k(), options.neighborhood);
        Ok(last.insert((item, Arc::new(nearby))).1.clone())
    }
}

impl Knn {
    pub fn new(axis: Axis) -> Self {
        Self { axis, means: Means::default(), items: ItemSearches::default() }
    }
}

fn near_user<'a>(data: &Data, query: &'a Query) -> Result<&'a Nearby> {
    query.memo(|| {
        let found = data.search(Axis::Users)?.find(query.row(), query.user);
        Ok(Nearby::new(&found, data.options.k(), data.options.neighborhood))
    })
}

fn liked_by<'a>(data: &'a Data, query: &'a Query) -> impl Iterator<Item = u32> + 'a {
    query.row().iter().filter(|&(_, rating)| data.likes(rating)).map(|(item, _)| item)
}

impl Scorer for Knn {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    fn search(&self, data: &Data, query: &Query, item: Option<u32>) -> Result<()> {
        match (self.axis, item) {
            (Axis::Users, _) => near_user(data, query).map(drop),
            (Axis::Items, Some(item)) => self.items.nearby(data, item).map(drop),
            (Axis::Items, None) => {
                liked_by(data, query).try_for_each(|own| self.items.list(data, own).map(drop))
            }
        }
    }

    /// Each like counts for as much as the similarity that leads to it.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let (k, alike) = (query.k(data), |neighbor: &&Neighbor| neighbor.similarity > 0.0);
        if self.axis == Axis::Items {
            for own in liked_by(data, query) {
                for neighbor in self.items.list(data, own)?.iter().take(k).take_while(alike) {
                    scores.add(neighbor.index, Cause::Item(own), neighbor.similarity.into());
                }
            }
            return Ok(());
        }
        for neighbor in near_user(data, query)?.nearest.iter().take(k).take_while(alike) {
            scores.add_likes(data, neighbor.index, neighbor.similarity.into());
        }
        Ok(())
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let (k, places) =
            (query.k(data), &data.ratings.matrix(self.axis).rows.ids().order().places);
        let voters = match self.axis {
            Axis::Users => {
                near_user(data, query)?.voters(data.ratings.items().row(item), k, places)
            }
            Axis::Items => self.items.nearby(data, item)?.voters(query.row(), k, places),
        };
        Ok(self.aggregate(data, query, item, voters, sum))
    }

    fn update(&mut self, data: &Data, user: u32, item: u32) {
        self.means.update(data.ratings.matrix(self.axis).rows, [user, item][self.axis as usize]);
        self.items = ItemSearches::default();
    }
}
