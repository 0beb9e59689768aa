//! The counting sort that turns loose entries into rows.

use super::Csr;
use crate::task::{self, Pace};
use crate::{Result, memory};

/// A row, an index within it, and the value there.
type Entry = (u32, u32, f32);

impl Csr {
    /// Sorts entries into `rows` rows, keeping their order within a row.
    pub fn gather(rows: usize, entries: impl Iterator<Item = Entry> + Clone) -> Result<Self> {
        task::run(async |pace| Self::gather_paced(rows, 1, |_| entries.clone(), pace).await)
    }

    /// As [`Self::gather`], for entries that come in `runs` runs, between which it can pause.
    pub async fn gather_paced<Run: Iterator<Item = Entry>>(
        rows: usize,
        runs: usize,
        run: impl Fn(usize) -> Run,
        pace: &Pace,
    ) -> Result<Self> {
        // Counted two places on, so that filling the rows leaves each start in its place.
        let mut offsets = memory::filled(0u32, rows + 2)?;
        let mut ticker = pace.part(0.0, 0.2).ticker("sorting", runs);
        for done in 0..runs {
            ticker.tick(done).await;
            count(run(done), &mut offsets[2..]);
        }
        for row in 2..offsets.len() {
            offsets[row] += offsets[row - 1];
        }
        let total = offsets[rows + 1] as usize;
        let pause = &pace.part(0.2, 0.2);
        let mut indices = memory::filled_paced(0, total, pause).await?;
        let mut values = memory::filled_paced(0.0, total, pause).await?;
        let mut ticker = pace.part(0.2, 1.0).ticker("sorting", runs);
        for done in 0..runs {
            ticker.tick(done).await;
            place(run(done), &mut offsets[1..], &mut indices, &mut values);
        }
        offsets.pop();
        Ok(Self { offsets, indices, values })
    }

    pub fn transpose(&self, columns: usize) -> Result<Self> {
        task::run(async |pace| self.transpose_paced(columns, pace).await)
    }

    pub async fn transpose_paced(&self, columns: usize, pace: &Pace) -> Result<Self> {
        let entries = |row| self.row(row).iter().map(move |(index, value)| (index, row, value));
        Self::gather_paced(columns, self.len(), |row| entries(row as u32), pace).await
    }
}

fn count(entries: impl Iterator<Item = Entry>, counts: &mut [u32]) {
    entries.for_each(|(row, ..)| counts[row as usize] += 1);
}

fn place(
    entries: impl Iterator<Item = Entry>,
    next: &mut [u32],
    indices: &mut [u32],
    values: &mut [f32],
) {
    entries.for_each(|(row, index, value)| {
        let at = next[row as usize];
        next[row as usize] = at + 1;
        (indices[at as usize], values[at as usize]) = (index, value);
    });
}
