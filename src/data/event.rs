//! One thing that a user did, and when.

use crate::Result;
use crate::error::ensure;

/// Milliseconds since 1970, in UTC.
pub type Time = i64;
/// No time lies further from 1970 than this, which is in the year 11476.
pub const MAX_TIME: Time = 300_000_000_000_000;

/// One event of a user's [`History`](super::History).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Event {
    /// The item's index.
    pub item: u32,
    /// The rating given then, or the count less what was later returned of it. 1 for a bare event.
    pub value: f32,
    /// When it happened, if its row said so.
    pub time: Option<Time>,
    /// Which of this user's orders or sessions it belongs to, from 0 in the order they began.
    pub order: Option<u32>,
}

/// The time that a number since 1970 stands for. Its size tells its unit: seconds below 10¹¹, then
/// milliseconds, microseconds and nanoseconds, so that each reaches from 1973 to the year 5138.
#[inline]
pub fn time_of(number: f64) -> Result<Time> {
    let size = number.abs();
    ensure!(size < 1e20, InvalidArgument, "a time must be a finite number below 10²⁰");
    let milliseconds = match size {
        ..1e11 => number * 1e3,
        ..1e14 => number,
        ..1e17 => number / 1e3,
        _ => number / 1e6,
    };
    Ok(milliseconds.round() as Time)
}
