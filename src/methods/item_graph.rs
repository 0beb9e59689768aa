//! Each item's nearest items, which `item-knn` serves from and `blend` learns from.

use std::borrow::Cow;
use std::sync::PoisonError;

use super::Data;
use super::kept::MOST_KEPT;
use crate::data::{Axis, Ratings};
use crate::search::Kernel;
use crate::search::neighbors::{Graph, Neighbor};
use crate::task::{Pace, Share};
use crate::{Result, memory};

/// A graph of items compares every two that share a user, so someone with n ratings costs n². Real
/// data comes to a few hundred such pairs for each rating; one crawler can add thousands.
const MOST_PAIRS_PER_RATING: f64 = 1000.0;

/// The length that users must be cut to for a graph of items to take linear time, if any must.
pub(super) fn affordable_length(ratings: &Ratings) -> Result<Option<usize>> {
    let mut lengths = memory::collect(ratings.users().rows().map(|row| row.len()))?;
    let pairs = |length: usize| (length as f64).powi(2);
    let mut budget = MOST_PAIRS_PER_RATING * ratings.count() as f64;
    if lengths.iter().copied().map(pairs).sum::<f64>() <= budget {
        return Ok(None);
    }
    // The short stay whole, and the rest share alike what those leave.
    lengths.sort_unstable();
    Ok(lengths.iter().enumerate().find_map(|(shorter, &length)| {
        let each = budget / (lengths.len() - shorter) as f64;
        budget -= pairs(length);
        (pairs(length) > each).then(|| each.sqrt() as usize)
    }))
}

impl Data {
    /// A share of the graph of each item's `k` nearest, by index.
    pub async fn item_graph(&self, k: usize, share: Share, pace: &Pace) -> Result<Graph> {
        if let Some(graph) = self.given_graph.lock().unwrap_or_else(PoisonError::into_inner).take()
        {
            return Ok(graph);
        }
        let search = self.index(Axis::Items, &pace.part(0.0, 0.1)).await?;
        let items = memory::collect(0..self.ratings.items().size() as u32)?;
        search.graph(k, &items, share, &pace.part(0.1, 1.0)).await
    }

    /// An item's K nearest, best first.
    pub fn nearest_items(&self, item: u32) -> Result<Cow<'_, [Neighbor]>> {
        let search = || self.neighbors(Axis::Items)?.find_row(item).nearest(self.search.k());
        self.item_lists.get(item, self.ratings.items().size(), search)
    }

    /// Whether to find all of [`Self::nearest_items`] at once. A kernel is asked for by name to time
    /// the paper's own steps, in their order.
    pub fn lists_items_at_once(&self) -> Result<bool> {
        let size = self.ratings.items().size();
        Ok(self.search.kernel == Kernel::Auto
            && size.saturating_mul(self.search.k().min(size)) <= MOST_KEPT
            && self.item_lists.len() < size / 2
            && affordable_length(&self.ratings)?.is_none())
    }

    /// Finds all of [`Self::nearest_items`] now, where that pays: it scores each pair only once.
    pub async fn list_items(&self, pace: &Pace) -> Result<()> {
        if self.lists_items_at_once()? {
            let graph =
                self.item_graph(self.search.k(), Share::WHOLE, &pace.part(0.0, 0.95)).await?;
            let size = self.ratings.items().size();
            let mut ticker = pace.part(0.95, 1.0).ticker("neighbors", size);
            for item in 0..size as u32 {
                self.item_lists.get(item, size, || memory::collect(graph.row(item)))?;
                ticker.tick(item as usize).await;
            }
        }
        Ok(())
    }
}
