//! Turns each user's events, as they were given, into a history.

use hashbrown::HashMap;

use super::log::NO_TIME;
use super::{Event, Kind, Log};
use crate::task::Pace;
use crate::{Result, memory};

/// An event and its place among its user's, which breaks ties.
type Placed = (Event, u32);

impl Log {
    /// Sorts by time, takes returns off the counts, and numbers each user's orders from 0.
    pub(super) async fn settle(&mut self, kind: Kind, pace: &Pace) -> Result<()> {
        let has_returns = kind == Kind::Counts && self.rows.values.iter().any(|&it| it <= 0.0);
        if !has_returns && self.times.is_none() && self.orders.is_none() {
            return Ok(());
        }
        let (mut events, mut keys, mut orders) = (Vec::<Placed>::new(), Vec::new(), HashMap::new());
        let (mut start, mut kept) = (0, 0);
        let mut ticker = pace.ticker("sorting", self.rows.len());
        for user in 0..self.rows.len() {
            ticker.tick(user).await;
            let end = self.rows.offsets[user + 1] as usize;
            let times = self.times.as_ref().map_or(&[][..], |times| &times[start..end]);
            let nets = has_returns && self.rows.values[start..end].iter().any(|&it| it <= 0.0);
            if !nets && kept == start && self.orders.is_none() && times.is_sorted() {
                (start, kept) = (end, end);
                continue;
            }
            events.clear();
            memory::reserve(&mut events, end - start)?;
            events.extend((start..end).map(|at| self.get(at)).zip(0..));
            if nets {
                net_returns(&mut events);
            }
            // Small keys sort faster than whole events.
            let time = |event: &Event| event.time.unwrap_or(NO_TIME);
            keys.clear();
            memory::reserve(&mut keys, events.len())?;
            keys.extend(
                events.iter().zip(0u32..).map(|((event, place), at)| (time(event), *place, at)),
            );
            keys.sort_unstable_by_key(|&(time, place, _)| {
                i128::from(time) << 32 | i128::from(place)
            });
            orders.clear();
            for (event, _) in keys.iter().map(|&(.., at)| events[at as usize]) {
                let order = event.order.map(|order| renumber(&mut orders, order)).transpose()?;
                self.overwrite(kept, Event { order, ..event });
                kept += 1;
            }
            (start, self.rows.offsets[user + 1]) = (end, kept as u32);
        }
        self.truncate(kept);
        Ok(())
    }
}

/// Numbers orders as they come, so that one user's numbers tell nothing of another's orders.
pub(super) fn renumber(numbers: &mut HashMap<u32, u32>, order: u32) -> Result<u32> {
    if numbers.len() == numbers.capacity() {
        memory::reserved(numbers.try_reserve(1))?;
    }
    let next = numbers.len() as u32;
    Ok(*numbers.entry(order).or_insert(next))
}

/// A return undoes the latest purchases of its item before it. What is left over undoes the first
/// ones after it, so that the total is always the sum of the rows.
fn net_returns(events: &mut Vec<Placed>) {
    events.sort_unstable_by_key(|&(event, place)| (event.item, event.time, place));
    for of_item in events.chunk_by_mut(|a, b| a.0.item == b.0.item) {
        let mut owed = 0.0;
        of_item.iter_mut().rev().for_each(|(event, _)| offset(&mut event.value, &mut owed));
        of_item.iter_mut().for_each(|(event, _)| offset(&mut event.value, &mut owed));
    }
    events.retain(|(event, _)| event.value > 0.0);
}

/// Moves a return into what is owed, or pays what is owed out of a purchase.
fn offset(count: &mut f32, owed: &mut f64) {
    let left = f64::from(*count) - *owed;
    // Weights such as 0.1 + 0.2 − 0.3 do not cancel exactly.
    let is_gone = left <= f64::from(*count) * f64::from(f32::EPSILON) * 2.0;
    (*count, *owed) = (if is_gone { 0.0 } else { left as f32 }, (-left).max(0.0));
}
