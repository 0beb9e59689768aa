//! What each user did, oldest first.

use std::sync::Arc;

use hashbrown::HashMap;

use super::packed::PackedLog;
use super::settle::renumber;
use super::{Event, Kind, Log, Ratings, Row, Time};
use crate::task::Pace;
use crate::{Result, memory};

/// One user's events, oldest first. Ties stand in the order given, and events with no time before
/// all others. An item may recur. Returns are not among them: they have been taken off the counts.
#[derive(Clone, Copy, Debug)]
pub struct History<'a>(Stored<'a>);

#[derive(Clone, Copy, Debug)]
enum Stored<'a> {
    Row(Row<'a>),
    Packed { log: &'a PackedLog, start: usize, end: usize },
    Changed(&'a [Event]),
}

impl<'a> History<'a> {
    /// How many events there are.
    pub fn len(self) -> usize {
        match self.0 {
            Stored::Row(row) => row.len(),
            Stored::Packed { start, end, .. } => end - start,
            Stored::Changed(events) => events.len(),
        }
    }

    /// Whether there are none.
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The event at this place, from 0 for the oldest.
    #[inline(always)]
    pub fn get(self, place: usize) -> Event {
        match self.0 {
            Stored::Row(Row { indices, values }) => {
                Event { item: indices[place], value: values[place], time: None, order: None }
            }
            Stored::Packed { log, start, end } => {
                assert!(place < end - start, "a history has no such place");
                log.get(start + place)
            }
            Stored::Changed(events) => events[place],
        }
    }

    /// The events, oldest first.
    pub fn iter(self) -> impl ExactSizeIterator<Item = Event> + DoubleEndedIterator + Clone + 'a {
        (0..self.len()).map(move |place| self.get(place))
    }

    /// Calls `visit` with each order's items, ascending and without repeats. An event with no order
    /// is in no basket.
    pub fn for_each_basket(self, mut visit: impl FnMut(&[u32])) -> Result<()> {
        let lines = self.iter().filter_map(|event| Some((event.order?, event.item)));
        let mut lines = memory::collect(lines)?;
        lines.sort_unstable();
        lines.dedup();
        let items = memory::collect(lines.iter().map(|&(_, item)| item))?;
        let mut start = 0;
        for basket in lines.chunk_by(|a, b| a.0 == b.0) {
            visit(&items[start..start + basket.len()]);
            start += basket.len();
        }
        Ok(())
    }
}

/// A shared log under a private layer of changed histories.
#[derive(Clone, Debug)]
pub(super) struct Histories {
    shared: Arc<PackedLog>,
    changed: HashMap<u32, Vec<Event>>,
}

impl Histories {
    /// A log with neither times nor orders is not worth keeping.
    pub async fn of(log: Log, pace: &Pace) -> Result<Option<Self>> {
        if log.times.is_none() && log.orders.is_none() {
            return Ok(None);
        }
        let shared = Arc::new(PackedLog::new(log, pace).await?);
        Ok(Some(Self { shared, changed: HashMap::new() }))
    }

    #[inline]
    fn get(&self, user: u32) -> History<'_> {
        let (log, at) = (&*self.shared, user as usize);
        History(match (self.changed.get(&user), log.offsets.get(at..at + 2)) {
            (Some(events), _) => Stored::Changed(events),
            (None, Some(&[start, end])) => {
                Stored::Packed { log, start: start as usize, end: end as usize }
            }
            (None, _) => Stored::Changed(&[]),
        })
    }

    /// Makes the user's events of this item add up to `new` in place of `old`. Having more of it is
    /// one more event; any other change replaces them. What is added is the user's latest event.
    pub fn set(
        &mut self,
        user: u32,
        item: u32,
        kind: Kind,
        old: Option<f32>,
        new: Option<f32>,
    ) -> Result<()> {
        let (keeps_earlier, added) = match (kind, old, new) {
            (Kind::Counts, Some(old), Some(new)) if new >= old => {
                (true, Some(new - old).filter(|&more| more > 0.0))
            }
            (Kind::Events, ..) => (new.is_some() && new == old, new),
            _ => (false, new),
        };
        let history = self.get(user);
        let kept = history.iter().filter(|event| keeps_earlier || event.item != item);
        let time = history.iter().next_back().and_then(|latest| latest.time);
        let added = added.map(|value| Event { item, value, time, order: None });
        let mut own = memory::collect(kept.chain(added))?;
        let mut numbers = HashMap::new();
        for order in own.iter_mut().filter_map(|event| event.order.as_mut()) {
            *order = renumber(&mut numbers, *order)?;
        }
        memory::reserved(self.changed.try_reserve(1))?;
        self.changed.insert(user, own);
        Ok(())
    }
}

impl Ratings {
    /// Whether the events came with times.
    pub fn has_times(&self) -> bool {
        self.histories.as_ref().is_some_and(|all| all.shared.timed)
    }

    /// Whether the events came in orders or sessions.
    pub fn has_orders(&self) -> bool {
        self.histories.as_ref().is_some_and(|all| all.shared.ordered)
    }

    /// A user's events. With neither times nor orders in the data, each rating is one, by item.
    #[inline]
    pub fn history(&self, user: u32) -> History<'_> {
        match &self.histories {
            Some(all) => all.get(user),
            None => History(Stored::Row(self.users().row(user))),
        }
    }

    /// Every user's history, by index.
    pub fn histories(&self) -> impl ExactSizeIterator<Item = History<'_>> + Clone {
        (0..self.users().size() as u32).map(|user| self.history(user))
    }

    /// The earliest and the latest time. This looks at every user.
    pub fn time_span(&self) -> Option<[Time; 2]> {
        let span = |history: History| {
            let last = history.iter().next_back()?.time?;
            Some([history.iter().find_map(|event| event.time)?, last])
        };
        self.histories().filter_map(span).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])])
    }
}
