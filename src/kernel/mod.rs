//! Counting what two rows have in common.
//!
//! Every kernel counts the same two things, so all give the same answer: `common`, the columns
//! that both rows rated, and `agree`, those that both like or both dislike.

mod bitset;
mod columns;
mod overlap;

use serde::{Deserialize, Serialize};

pub(crate) use bitset::{Bitsets, Popcount};
pub(crate) use columns::{Columns, Counters};
pub use overlap::Overlap;
pub(crate) use overlap::Ratio;

use crate::Result;
use crate::error::ensure;

/// How similarities are computed. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// `Columns`, with its density threshold derived from the data's shape.
    #[default]
    Auto,
    /// Merges two sorted lists for each pair.
    Sparse,
    /// The paper's Algorithm 1: three bitsets a row, and 64-bit popcounts.
    Bitset,
    /// Algorithm 1 on two bitsets a row, and 128-bit popcounts.
    Simd,
    /// Goes through the query's columns, and counts against every row at once.
    Columns,
}

/// Refuses bitsets that a forced density threshold would blow up past a gigabyte.
fn check_size(bitsets: usize, vectors_each: usize) -> Result<()> {
    let megabytes = (bitsets as u64 * vectors_each as u64 * 16) >> 20;
    ensure!(
        megabytes <= 1024,
        LimitExceeded,
        "the bitsets would take {megabytes} MB; raise densityThreshold, or use the \"auto\" kernel"
    );
    Ok(())
}

/// One query's similarity to many rows. It is reused from query to query.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    /// NaN where the similarity is undefined, as it is for rows with nothing in common.
    pub scores: Vec<f32>,
    /// The position that each score belongs to. If empty, score `n` belongs to position `n`.
    pub positions: Vec<u32>,
}

impl Scan {
    /// Room for a score at each position below `limit`. The caller must write them all.
    pub fn dense(&mut self, limit: usize) -> &mut [f32] {
        self.positions.clear();
        self.scores.resize(limit, f32::NAN);
        &mut self.scores
    }

    /// Lists only these positions, for a query that touches few rows.
    pub fn sparse(&mut self, positions: &[u32], score: impl FnMut(u32) -> f32) {
        positions.clone_into(&mut self.positions);
        self.score_listed(score);
    }

    fn score_listed(&mut self, score: impl FnMut(u32) -> f32) {
        self.scores.clear();
        self.scores.extend(self.positions.iter().copied().map(score));
    }

    /// Leaves a position out, as a query is no neighbor of itself.
    pub fn forget(&mut self, position: u32) {
        let listed = self.positions.iter().position(|&listed| listed == position);
        let at = if self.positions.is_empty() { Some(position as usize) } else { listed };
        if let Some(score) = at.and_then(|at| self.scores.get_mut(at)) {
            *score = f32::NAN;
        }
    }

    /// The position that `scores[at]` belongs to.
    #[inline]
    pub fn position(&self, at: usize) -> u32 {
        self.positions.get(at).map_or(at as u32, |&position| position)
    }
}
