//! Histories, at about five bytes an event. The rows are added up from them again.
//!
//! An event is up to three varints: its item above the bits of its value's place, as for a rating;
//! 1 plus the time since the user's last event; and 1 plus its order. A 0 stands for none.

use super::ratings::bits_for;
use super::{Body, Sections, Writer, check, corrupt};
use crate::Result;
use crate::data::{Event, History, Log, MAX_RATINGS, MAX_TIME, Ratings, Time};
use crate::task::Pace;

const SECOND: Time = 1000;

impl Writer<'_> {
    pub(super) fn put_events(&mut self, ratings: &Ratings, code: impl Fn(u32, f32) -> u64) {
        let (timed, ordered) = (ratings.has_times(), ratings.has_orders());
        let mut times = ratings.histories().flat_map(History::iter).filter_map(|event| event.time);
        let unit = if times.all(|time| time % SECOND == 0) { SECOND } else { 1 };
        let earliest = ratings.time_span().map_or(0, |[earliest, _]| earliest);
        self.section("events", |body| {
            body.push(&(timed.then_some((earliest, unit)), ordered));
            body.push(&ratings.histories().map(History::len).sum::<usize>());
            for history in ratings.histories() {
                body.push(&history.len());
                let mut last = earliest;
                for Event { item, value, time, order } in history.iter() {
                    body.push(&code(item, value));
                    if timed {
                        let step = |time| (time - std::mem::replace(&mut last, time)) / unit;
                        body.push(&time.map(step).map_or(0, |step| step as u64 + 1));
                    }
                    if ordered {
                        body.push(&order.map_or(0, |order| order + 1));
                    }
                }
            }
        });
    }
}

impl Sections<'_> {
    pub(super) async fn events(
        &self,
        [users, items]: [usize; 2],
        values: &[f32],
        pace: &Pace,
    ) -> Result<Log> {
        let mut body = self.body("events")?;
        let (times, ordered): (Option<(Time, Time)>, bool) = body.take()?;
        let count = body.take_count()?;
        let is_sound = |(earliest, unit)| earliest >= -MAX_TIME && matches!(unit, 1 | SECOND);
        check(count <= MAX_RATINGS && times.is_none_or(is_sound), "events")?;

        let mut log = Log::with_capacity(users, count, times.is_some(), ordered)?;
        let (layout, mut left) = (Layout { items, values, times, ordered }, count);
        let mut ticker = pace.ticker("loading", users);
        for user in 0..users {
            ticker.tick(user).await;
            let events = body.take_count()?;
            left = left.checked_sub(events).ok_or_else(|| corrupt("events"))?;
            layout.take_history(&mut body, events, &mut log)?;
        }
        check(left == 0, "events")?;
        body.close().map(|()| log)
    }
}

struct Layout<'a> {
    items: usize,
    values: &'a [f32],
    /// The earliest time, and the unit of each step.
    times: Option<(Time, Time)>,
    ordered: bool,
}

impl Layout<'_> {
    fn take_history(&self, body: &mut Body, events: usize, log: &mut Log) -> Result<()> {
        let (bits, mut time, mut orders) = (bits_for(self.values.len()), None, 0);
        for _ in 0..events {
            let code: u64 = body.take()?;
            let value = self.values.get((code & ((1 << bits) - 1)) as usize);
            let value = *value
                .filter(|_| code >> bits < self.items as u64)
                .ok_or_else(|| corrupt("events"))?;
            if let Some((earliest, unit)) = self.times {
                let step = body.take::<u64>()?.checked_sub(1);
                check(step.map_or(time.is_none(), |step| step <= 2 * MAX_TIME as u64), "times")?;
                time =
                    step.map(|step| time.unwrap_or(earliest).saturating_add(step as Time * unit));
                check(time <= Some(MAX_TIME), "times")?;
            }
            let order = if self.ordered { body.take::<u32>()?.checked_sub(1) } else { None };
            check(order <= Some(orders), "orders")?;
            orders += u32::from(order == Some(orders));
            log.push(Event { item: (code >> bits) as u32, value, time, order });
        }
        log.end_user();
        Ok(())
    }
}
