//! A dataset summed up, for people to look at.

use serde::Serialize;

use super::{Axis, Event, Ratings, Time, widen};
use crate::sort::Arrange;
use crate::{Result, memory};

/// A user's or an item's ratings, summed up.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Activity<'a> {
    /// The user's or the item's id.
    pub id: &'a str,
    /// How many ratings it has.
    pub ratings: usize,
    /// How many of them are likes.
    pub likes: usize,
    /// Their mean.
    pub mean: f64,
}

/// One of a user's ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct RatedItem<'a> {
    /// The item's id.
    pub item: &'a str,
    /// What the user gave it.
    pub rating: f64,
}

/// One of a user's events.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PastEvent<'a> {
    /// The item's id.
    pub item: &'a str,
    /// The rating given then, or the count less what was later returned of it.
    pub rating: f64,
    /// In milliseconds since 1970.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
    /// Which of the user's orders it belongs to, from 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<u32>,
}

/// One bar of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bar {
    /// A rating.
    pub rating: f64,
    /// How often it was given.
    pub count: usize,
}

impl Ratings {
    /// Every user, or every rated item, in id order.
    pub fn activity(&self, axis: Axis) -> Result<Vec<Activity<'_>>> {
        let side = self.matrix(axis).rows;
        memory::work_on(side.size())?;
        memory::collect(side.present().map(|index| {
            let row = side.row(index);
            Activity {
                id: side.ids().name(index),
                ratings: row.len(),
                likes: row.likes(self.scale().like_above),
                mean: row.mean(),
            }
        }))
    }

    /// A user's ratings.
    pub fn ratings_of(&self, user: &str) -> Result<Vec<RatedItem<'_>>> {
        let (row, items) = (self.users().row(self.user(user)?), self.items().ids());
        let rated = |(item, rating)| RatedItem { item: items.name(item), rating: widen(rating) };
        memory::collect(row.iter().map(rated))
    }

    /// A user's events, oldest first.
    pub fn history_of(&self, user: &str) -> Result<Vec<PastEvent<'_>>> {
        let items = self.items().ids();
        memory::collect(self.history(self.user(user)?).iter().map(
            |Event { item, value, time, order }| PastEvent {
                item: items.name(item),
                rating: widen(value),
                time,
                order,
            },
        ))
    }

    /// How often each rating was given, lowest first.
    pub fn histogram(&self) -> Result<Vec<Bar>> {
        let mut counts = hashbrown::HashMap::<u32, usize>::new();
        for (.., rating) in self.entries() {
            if counts.len() == counts.capacity() {
                memory::reserved(counts.try_reserve(1))?;
            }
            // Adding zero turns −0 into 0.
            *counts.entry((rating + 0.0).to_bits()).or_default() += 1;
        }
        let bar = |(bits, count)| Bar { rating: widen(f32::from_bits(bits)), count };
        let mut bars = memory::collect(counts.into_iter().map(bar))?;
        bars.arrange_by(|a, b| a.rating.total_cmp(&b.rating));
        Ok(bars)
    }
}
