//! Counting what two rows have in common.
//!
//! Every kernel counts the same two things, so all give the same answer: `common`, the columns
//! that both rows rated, and `agree`, those that both like or both dislike.

mod bitset;
mod columns;
mod cost;
mod ratio;
mod scan;

use bitvec::prelude::{BitSlice, Lsb0};
use serde::{Deserialize, Serialize};
use wide::u32x4;

pub(crate) use bitset::{Bitsets, Popcount};
pub(crate) use columns::{Columns, Counters};
pub(crate) use cost::{once_is_cheaper, pairs_are_cheaper};
pub(crate) use ratio::Ratio;
pub(crate) use scan::{Scan, write_set_bits};

use crate::Result;
use crate::error::ensure;

/// How similarities are computed. The answers are the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Kernel {
    /// `Columns` or `Simd`, whichever the data's shape makes cheaper.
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

fn set_bit(bitset: &mut [u32x4], bit: usize, value: bool) {
    BitSlice::<u8, Lsb0>::from_slice_mut(bytemuck::cast_slice_mut(bitset)).set(bit, value);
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
