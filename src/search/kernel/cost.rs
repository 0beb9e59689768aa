//! The cost model behind `auto`: what each way of counting would cost on data of this shape.
//!
//! Costs are in processor cycles, as measured in V8 on x86-64. Only their ratios matter, and a wrong
//! choice costs time alone, since every kernel gives the same answer.

use super::columns::BLOCK;
use crate::data::{Matrix, Row};

/// For each row: adding a column's two bitsets to the counters.
const ADD_BITSETS: f64 = 1.0 / 32.0;
/// The same where all the bitsets take more than `CACHE_BYTES`, and so come from main memory.
const FETCH_BITSETS: f64 = 1.0 / 8.0;
pub(super) const CACHE_BYTES: f64 = 16e6;
/// For each rating of a query: finding its column's bitsets, and setting its own bit at the start.
const FIND_BITSETS: f64 = 30.0;
/// For each rating of a query: finding its column's list, whose end is a mispredicted branch.
const FIND_LIST: f64 = 100.0;
/// For each entry of a list: one increment.
const WALK_LIST: f64 = 4.0;
/// For each row of a scan that passes over them all: a score, and sieving it.
const SCORE_ALL: f64 = 5.0;
/// For each row of a scan that lists the rows that it touches: the same.
const SCORE_LISTED: f64 = 20.0;
/// For each column of a pair: the `simd` kernel's two popcounts.
const COUNT_PAIR: f64 = 6.0 / 128.0;
/// For each rating: setting its bits, once in its row and once in its query.
const ENCODE: f64 = 8.0;
/// For each row of a graph that scores pairs once, and for each of its neighbors: keeping the row's
/// candidates, which later rows add to and which are out of the cache by the time they are sorted.
const KEEP_LIST: f64 = 3_500.0;
const KEEP_NEIGHBOR: f64 = 35.0;

/// Whether a query that walks this many list entries should list the rows that it touches.
pub(super) fn listing_is_cheaper(entries: f64, rows: usize) -> bool {
    entries * SCORE_LISTED <= rows as f64 * SCORE_ALL
}

/// How many positions the head of the columns should have, and the most ratings that a column may
/// have and still be faster as a list: the paper's density threshold, turned sideways. `sizes` are
/// the rows' lengths, longest first.
pub(super) fn layout(matrix: Matrix, sizes: &[f32]) -> (usize, f64) {
    let ratings: f64 = sizes.iter().map(|&size| f64::from(size)).sum();
    // Each of a column's raters walks its whole list.
    let walked: f64 = matrix.columns.rows().map(|column| (column.len() as f64).powi(2)).sum();
    if listing_is_cheaper(walked / matrix.rows.size() as f64, matrix.rows.size()) {
        // One bitset would make a query pass over every row, which the typical one need not do.
        return (0, f64::INFINITY);
    }
    let all_bytes = (matrix.columns.size() as f64 * sizes.len() as f64) / 4.0;
    let add = if all_bytes > CACHE_BYTES { FETCH_BITSETS } else { ADD_BITSETS };
    // What a block saves as a list, for each rating of a query. The chance that a row has the column
    // which a query goes through is about its length, times this.
    let chance = walked / (ratings * ratings);
    let saving = |block: &[f32]| {
        BLOCK as f64 * add - f64::from(block.iter().sum::<f32>()) * chance * WALK_LIST
    };
    let savings = sizes.chunks(BLOCK).rev().map(saving).take_while(|&saving| saving > 0.0);
    let (blocks, saved) =
        savings.fold((0, 0.0), |(blocks, saved), more| (blocks + 1, saved + more));
    let head = sizes.len() - if saved > FIND_LIST { blocks * BLOCK } else { 0 };

    let share: f64 = sizes[..head].iter().map(|&size| f64::from(size) / ratings).sum();
    let least = (FIND_BITSETS + head as f64 * add - FIND_LIST).max(0.0) / WALK_LIST;
    (head, if head == 0 { f64::INFINITY } else { least / share })
}

/// Whether to compare pair by pair and not through columns: so it is for a few long, dense rows.
pub(crate) fn pairs_are_cheaper(matrix: Matrix) -> bool {
    let (rows, columns) = (matrix.rows.size() as f64, matrix.columns.size() as f64);
    let ratings = matrix.rows.rows().map(Row::len).sum::<usize>() as f64;
    // Both ways score each pair once.
    let by_pairs = ratings * ENCODE + rows * rows / 2.0 * columns * COUNT_PAIR;
    by_pairs < ratings * (FIND_BITSETS + rows / 2.0 * ADD_BITSETS)
}

/// Whether a graph of `k` neighbors a row gains from scoring each pair once, which halves its scans.
pub(crate) fn once_is_cheaper(matrix: Matrix, k: usize) -> bool {
    let rows = matrix.rows.size() as f64;
    let (mut entries, mut counting) = (0.0, 0.0);
    for raters in matrix.columns.rows().map(|column| column.len() as f64) {
        entries += raters * raters / rows;
        counting += raters / rows * (raters * WALK_LIST).min(rows * ADD_BITSETS);
    }
    let scan = counting + (entries * SCORE_LISTED).min(rows * SCORE_ALL);
    scan / 2.0 > KEEP_LIST + KEEP_NEIGHBOR * k as f64
}
