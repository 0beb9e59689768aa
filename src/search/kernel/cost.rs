//! The cost model behind `auto`: what each way of counting would cost on data of this shape.
//!
//! Costs are in processor cycles, as measured in V8 on x86-64. Only their ratios matter, and a wrong
//! choice costs time alone, since every kernel gives the same answer.

use crate::data::{Matrix, Row};

/// For each row: adding a column's two bitsets to the counters.
const ADD_BITSETS: f64 = 1.0 / 32.0;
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

/// The share of the rows that must rate a column for its bitsets to be faster than its list: the
/// paper's density threshold, turned sideways.
pub(super) fn column_threshold(matrix: Matrix) -> f64 {
    let rows = matrix.rows.size() as f64;
    // Each of a column's raters walks its whole list.
    let walked: f64 = matrix.columns.rows().map(|column| (column.len() as f64).powi(2)).sum();
    if listing_is_cheaper(walked / rows, matrix.rows.size()) {
        // One bitset would make a query pass over every row, which the typical one need not do.
        return 1.0;
    }
    ((FIND_BITSETS + rows * ADD_BITSETS - FIND_LIST) / WALK_LIST / rows).max(0.0)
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
