//! Events in the order given, until all have come and they can be gathered by user.

use super::log::{NO_ORDER, NO_TIME};
use super::{Csr, Event, Log, MAX_RATINGS, Time};
use crate::error::ensure;
use crate::task::Pace;
use crate::{Result, memory};

/// Events are kept in chunks: regrowing one vector would strand its old copies in wasm memory.
/// They get larger as they go, since each growth of that memory may set off the host's collector.
const SMALLEST_CHUNK: usize = 1 << 16;
const LARGEST_CHUNK: usize = 1 << 20;

#[derive(Debug, Default)]
pub(super) struct Pending {
    chunks: Vec<Chunk>,
    len: usize,
}

#[derive(Debug, Default)]
struct Chunk {
    /// A user, an item and a value.
    entries: Vec<(u32, u32, f32)>,
    /// These two end at the last entry that has one.
    times: Vec<Time>,
    orders: Vec<u32>,
}

impl Pending {
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, user: u32, event: Event) -> Result<()> {
        let Chunk { entries, times, orders } = match self.chunks.last_mut() {
            Some(chunk) if chunk.entries.len() < chunk.entries.capacity() => chunk,
            _ => self.start_chunk()?,
        };
        let (at, size) = (entries.len(), entries.capacity());
        event.time.map_or(Ok(()), |time| put(times, (at, size), time, NO_TIME))?;
        event.order.map_or(Ok(()), |order| put(orders, (at, size), order, NO_ORDER))?;
        entries.push((user, event.item, event.value));
        self.len += 1;
        Ok(())
    }

    #[cold]
    fn start_chunk(&mut self) -> Result<&mut Chunk> {
        ensure!(self.len < MAX_RATINGS, LimitExceeded, "there are more than {MAX_RATINGS} ratings");
        let size = (self.len / 4).clamp(SMALLEST_CHUNK, LARGEST_CHUNK);
        let (entries, at) =
            (memory::with_capacity(size.min(MAX_RATINGS - self.len))?, self.chunks.len());
        self.chunks.push(Chunk { entries, ..Chunk::default() });
        Ok(&mut self.chunks[at])
    }

    /// Changes the times of events that have one, given by their numbers in ascending order.
    pub fn retime(&mut self, times: &[(u32, Time)]) {
        let (mut times, mut start) = (times.iter().peekable(), 0);
        for chunk in &mut self.chunks {
            let end = start + chunk.entries.len();
            while let Some(&(event, time)) = times.next_if(|next| (next.0 as usize) < end) {
                chunk.times[event as usize - start] = time;
            }
            start = end;
        }
    }

    /// Each event's user, item and value.
    pub fn entries(&mut self) -> impl Iterator<Item = &mut (u32, u32, f32)> {
        self.chunks.iter_mut().flat_map(|chunk| &mut chunk.entries)
    }

    /// Each event's user and item.
    pub fn pairs(&self) -> impl Iterator<Item = (u32, u32)> + Clone {
        self.chunks.iter().flat_map(|chunk| &chunk.entries).map(|entry| (entry.0, entry.1))
    }

    pub fn users_and_orders(&mut self) -> impl Iterator<Item = (&mut u32, u32)> {
        self.chunks.iter_mut().flat_map(|Chunk { entries, orders, .. }| {
            entries.iter_mut().map(|entry| &mut entry.0).zip(padded(orders, NO_ORDER))
        })
    }

    /// Each user's events, in the order given.
    pub async fn gather(&self, users: usize, pace: &Pace) -> Result<Log> {
        let chunks = || self.chunks.iter();
        let runs = Vec::from_iter(chunks().flat_map(|chunk| chunk.entries.chunks(SMALLEST_CHUNK)));
        let entries = |run: usize| runs[run].iter().copied();
        let rows = Csr::gather_paced(users, runs.len(), entries, &pace.part(0.0, 0.6)).await?;
        let (mut times, mut orders) = (None, None);
        // Some copies of public datasets have 0 for every time, which says nothing.
        if chunks().flat_map(|chunk| &chunk.times).any(|&time| time != 0) {
            times = Some(self.column(|it| &it.times, NO_TIME, &rows, &pace.part(0.6, 0.8)).await?);
        }
        if chunks().any(|chunk| !chunk.orders.is_empty()) {
            let pace = pace.part(0.8, 1.0);
            orders = Some(self.column(|it| &it.orders, NO_ORDER, &rows, &pace).await?);
        }
        Ok(Log { rows, times, orders })
    }

    /// Puts a column in the order in which the entries went into `rows`.
    async fn column<T: Copy>(
        &self,
        of: impl Fn(&Chunk) -> &[T],
        none: T,
        rows: &Csr,
        pace: &Pace,
    ) -> Result<Vec<T>> {
        let mut column = memory::filled_paced(none, self.len, &pace.part(0.0, 0.0)).await?;
        let mut next = memory::collect(rows.offsets.iter().copied())?;
        for (done, chunk) in self.chunks.iter().enumerate() {
            pace.checkpoint("sorting", done, self.chunks.len()).await;
            for (&(user, ..), value) in chunk.entries.iter().zip(padded(of(chunk), none)) {
                column[next[user as usize] as usize] = value;
                next[user as usize] += 1;
            }
        }
        Ok(column)
    }
}

/// Sets place `at` of a column, which takes its `size` when it gets its first value.
#[inline]
fn put<T: Copy>(column: &mut Vec<T>, (at, size): (usize, usize), value: T, none: T) -> Result<()> {
    if column.capacity() == 0 {
        *column = memory::with_capacity(size)?;
    }
    column.resize(at, none);
    column.push(value);
    Ok(())
}

fn padded<T: Copy>(column: &[T], none: T) -> impl Iterator<Item = T> {
    column.iter().copied().chain(std::iter::repeat(none))
}
