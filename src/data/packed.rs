//! A log as it is kept, at about seven bytes an event in place of twenty.

use super::log::{NO_ORDER, NO_TIME};
use super::{Event, Log};
use crate::task::Pace;
use crate::{Result, memory};

#[derive(Debug)]
pub(super) struct PackedLog {
    pub offsets: Vec<u32>,
    pub timed: bool,
    pub ordered: bool,
    items: Column,
    values: Column,
    times: Column,
    orders: Column,
}

impl PackedLog {
    pub async fn new(log: Log, pace: &Pace) -> Result<Self> {
        let (timed, ordered) = (log.times.is_some(), log.orders.is_some());
        let (times, orders) = (log.times.unwrap_or_default(), log.orders.unwrap_or_default());
        let rows = log.rows;
        let part = |step: f64| pace.part(step / 4.0, (step + 1.0) / 4.0);
        Ok(Self {
            times: Column::new(times, |time| (time != NO_TIME).then_some(time), &part(0.0)).await?,
            orders: Column::new(orders, |it| (it != NO_ORDER).then_some(it.into()), &part(1.0))
                .await?,
            items: Column::new(rows.indices, |item| Some(item.into()), &part(2.0)).await?,
            values: Column::new(rows.values, |it| Some(it.to_bits().into()), &part(3.0)).await?,
            offsets: rows.offsets,
            timed,
            ordered,
        })
    }

    #[inline]
    pub fn get(&self, at: usize) -> Event {
        Event {
            item: self.items.get(at).unwrap_or(0) as u32,
            value: f32::from_bits(self.values.get(at).unwrap_or(0) as u32),
            time: self.times.get(at),
            order: self.orders.get(at).map(|order| order as u32),
        }
    }
}

/// Whole numbers less than 2⁵⁶ apart, each in as few bits as they all need. A number's code is 1
/// plus its distance from the least, less the low bits that are 0 in every distance. Code 0 is none.
#[derive(Debug)]
struct Column {
    least: i64,
    shift: u32,
    bits: u32,
    bytes: Vec<u8>,
}

impl Column {
    async fn new<T: Copy>(
        all: Vec<T>,
        number: impl Fn(T) -> Option<i64>,
        pace: &Pace,
    ) -> Result<Self> {
        const RUN: usize = 1 << 18;
        let first = all.iter().find_map(|&it| number(it)).unwrap_or(0);
        let (mut least, mut most, mut differing) = (first, first, 0);
        for run in all.chunks(RUN) {
            pace.checkpoint("sorting", 0, all.len()).await;
            for number in run.iter().filter_map(|&it| number(it)) {
                (least, most) = (least.min(number), most.max(number));
                differing |= number ^ first;
            }
        }
        let shift = differing.trailing_zeros() % i64::BITS;
        let code = |number: i64| (number.abs_diff(least) >> shift) + 1;
        let bits = if all.is_empty() { 0 } else { code(most).ilog2() + 1 };

        // Eight bytes can be read from wherever a code starts.
        let length = (all.len() as u64 * u64::from(bits) / 8) as usize + 2 * size_of::<u64>();
        let mut bytes = memory::filled_paced(0, length, &pace.part(0.0, 0.0)).await?;
        let (mut at, mut word, mut used) = (0, 0u64, 0);
        for (done, run) in all.chunks(RUN).enumerate() {
            pace.checkpoint("sorting", done * RUN, all.len()).await;
            for &it in run {
                word |= number(it).map_or(0, code) << used;
                bytes[at..at + 8].copy_from_slice(&word.to_le_bytes());
                let whole_bytes = (used + bits) / 8;
                (at, word) = (at + whole_bytes as usize, word >> (8 * whole_bytes));
                used = (used + bits) % 8;
            }
        }
        Ok(Self { least, shift, bits, bytes })
    }

    #[inline]
    fn get(&self, at: usize) -> Option<i64> {
        let start = at as u64 * u64::from(self.bits);
        let word = u64::from_le_bytes(*self.bytes.get((start / 8) as usize..)?.first_chunk()?);
        let code = (word >> (start % 8)) & ((1 << self.bits) - 1);
        Some(self.least + (code.checked_sub(1)? << self.shift) as i64)
    }
}
