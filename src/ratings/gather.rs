//! The counting sort that turns loose entries into rows.

use super::Csr;
use crate::task::{self, Pace};
use crate::{Result, memory};

/// How many entries are placed between two checkpoints.
const SLICE: usize = 1 << 17;

impl Csr {
    /// Sorts `(row, index, value)` entries into `rows` rows, keeping their order within a row.
    pub fn gather(
        rows: usize,
        entries: impl Iterator<Item = (u32, u32, f32)> + Clone,
    ) -> Result<Self> {
        task::run(async |pace| Self::gather_paced(rows, entries, pace).await)
    }

    pub async fn gather_paced(
        rows: usize,
        mut entries: impl Iterator<Item = (u32, u32, f32)> + Clone,
        pace: &Pace,
    ) -> Result<Self> {
        // Counted two places on, so that filling the rows leaves each start in its place.
        let mut offsets = memory::filled(0u32, rows + 2)?;
        let mut uncounted = entries.clone();
        while visit_slice(&mut uncounted, |(row, ..)| offsets[row as usize + 2] += 1) {
            pace.checkpoint("sorting", 0, 1).await;
        }
        for row in 2..offsets.len() {
            offsets[row] += offsets[row - 1];
        }
        let total = offsets[rows + 1] as usize;
        let (mut indices, mut values) = (memory::filled(0, total)?, memory::filled(0.0, total)?);
        for done in (0..total).step_by(SLICE) {
            pace.checkpoint("sorting", done, total).await;
            visit_slice(&mut entries, |(row, index, value)| {
                let next = &mut offsets[row as usize + 1];
                (indices[*next as usize], values[*next as usize]) = (index, value);
                *next += 1;
            });
        }
        offsets.pop();
        Ok(Self { offsets, indices, values })
    }

    pub fn transpose(&self, columns: usize) -> Result<Self> {
        task::run(async |pace| self.transpose_paced(columns, pace).await)
    }

    pub async fn transpose_paced(&self, columns: usize, pace: &Pace) -> Result<Self> {
        let entries = |row| self.row(row).iter().map(move |(index, value)| (index, row, value));
        Self::gather_paced(columns, (0..self.len() as u32).flat_map(entries), pace).await
    }
}

/// Visits the next slice of entries, and says whether there may be more.
fn visit_slice<T>(entries: &mut impl Iterator<Item = T>, visit: impl FnMut(T)) -> bool {
    entries.take(SLICE).map(visit).fold(0, |count, ()| count + 1) == SLICE
}
