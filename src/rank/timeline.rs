//! When a person had each of their items.

use crate::data::{Row, Time};
use crate::{Result, memory};

/// A profile seen as steps in time. What happened at one instant is one step, so a profile with no
/// times, or a basket, is a single step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timeline {
    /// In order of item.
    pub items: Vec<Had>,
    pub steps: u32,
    /// The time of the latest step.
    pub latest: Option<Time>,
}

/// An item that a person has had.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Had {
    pub item: u32,
    pub rating: f32,
    /// How many steps ago they last had it: 0 for the latest step.
    pub age: u32,
    /// In how many steps they had it.
    pub steps: u32,
    /// The first and the last time that they had it.
    pub between: Option<[Time; 2]>,
}

impl Timeline {
    /// `ratings` has one rating for each item. `events` say when those items were had, oldest
    /// first, and may be left out if there are no times.
    pub fn new(
        ratings: Row,
        events: impl DoubleEndedIterator<Item = (u32, Option<Time>)>,
    ) -> Result<Self> {
        let once = |(item, rating)| Had { item, rating, age: 0, steps: 1, between: None };
        let mut items = memory::collect(ratings.iter().map(once))?;
        let mut events = events.rev().peekable();
        let latest = events.peek().and_then(|event| event.1);
        if latest.is_none() {
            return Ok(Self { items, steps: 1, latest });
        }

        let mut last_counted = memory::filled(None, items.len())?;
        let (mut age, mut current) = (0, latest);
        for (item, time) in events {
            age += u32::from(std::mem::replace(&mut current, time) != time);
            let Ok(at) = ratings.indices.binary_search(&item) else { continue };
            let had = &mut items[at];
            match last_counted[at].replace(age) {
                None => (had.age, had.between) = (age, time.map(|time| [time; 2])),
                Some(counted) if counted == age => {}
                Some(_) => {
                    had.steps += 1;
                    had.between = had.between.map(|[first, last]| [time.unwrap_or(first), last]);
                }
            }
        }
        Ok(Self { items, steps: age + 1, latest })
    }

    pub fn get(&self, item: u32) -> Option<&Had> {
        self.items.binary_search_by_key(&item, |had| had.item).ok().map(|at| &self.items[at])
    }
}
