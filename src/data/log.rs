//! Events by user, in columns, while they are worked on. A column that the data lacks takes no room.

use super::{Csr, Event, Time};
use crate::{Result, memory};

/// Stands in the column for an event with no time, which thus sorts before all others.
pub(super) const NO_TIME: Time = Time::MIN;
pub(super) const NO_ORDER: u32 = u32::MAX;

#[derive(Clone, Debug)]
pub(crate) struct Log {
    /// Each user's items and values. Unlike in a dataset's rows, they are unsorted and may recur.
    pub rows: Csr,
    pub times: Option<Vec<Time>>,
    pub orders: Option<Vec<u32>>,
}

impl Log {
    /// A log of no users yet, with room for exactly so many users and events.
    pub fn with_capacity(users: usize, events: usize, timed: bool, ordered: bool) -> Result<Self> {
        let mut offsets = memory::with_capacity(users + 1)?;
        offsets.push(0);
        let (indices, values) = (memory::with_capacity(events)?, memory::with_capacity(events)?);
        Ok(Self {
            rows: Csr { offsets, indices, values },
            times: timed.then(|| memory::with_capacity(events)).transpose()?,
            orders: ordered.then(|| memory::with_capacity(events)).transpose()?,
        })
    }

    /// Adds an event of the next user, within the capacity.
    #[inline]
    pub fn push(&mut self, event: Event) {
        self.rows.indices.push(event.item);
        self.rows.values.push(event.value);
        if let Some(times) = &mut self.times {
            times.push(event.time.unwrap_or(NO_TIME));
        }
        if let Some(orders) = &mut self.orders {
            orders.push(event.order.unwrap_or(NO_ORDER));
        }
    }

    /// Ends the user whose events have been pushed.
    pub fn end_user(&mut self) {
        self.rows.offsets.push(self.rows.indices.len() as u32);
    }

    #[inline]
    pub(super) fn overwrite(&mut self, at: usize, event: Event) {
        (self.rows.indices[at], self.rows.values[at]) = (event.item, event.value);
        if let Some(times) = &mut self.times {
            times[at] = event.time.unwrap_or(NO_TIME);
        }
        if let Some(orders) = &mut self.orders {
            orders[at] = event.order.unwrap_or(NO_ORDER);
        }
    }

    pub(super) fn truncate(&mut self, events: usize) {
        self.rows.indices.truncate(events);
        self.rows.values.truncate(events);
        self.times.iter_mut().for_each(|times| times.truncate(events));
        self.orders.iter_mut().for_each(|orders| orders.truncate(events));
    }

    #[inline]
    pub(super) fn get(&self, at: usize) -> Event {
        Event {
            item: self.rows.indices[at],
            value: self.rows.values[at],
            time: self.times.as_ref().map(|times| times[at]).filter(|&time| time != NO_TIME),
            order: self.orders.as_ref().map(|orders| orders[at]).filter(|&it| it != NO_ORDER),
        }
    }
}
