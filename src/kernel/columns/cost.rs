//! Which columns deserve bitsets: the paper's density threshold, turned sideways.

use crate::ratings::Matrix;

/// A query that touches less than this share of the rows lists them, and skips the rest.
pub(super) const LISTED_SHARE: f64 = 1.0 / 4.0;

/// What a column's bitsets cost a query for each row, against one entry of a posting list.
const BITSET_COST: f64 = 1.0 / 128.0;

/// The share of the rows that must rate a column for its bitsets to be faster than its list.
pub(super) fn density_threshold(matrix: Matrix) -> f64 {
    let rows = matrix.rows.size() as f64;
    // Each of a column's raters walks its whole list.
    let walked: f64 = matrix.columns.rows().map(|column| (column.len() as f64).powi(2)).sum();
    // One bitset makes a query pass over every row, which the typical query here need not do.
    if walked / rows < LISTED_SHARE * rows { 1.0 } else { (BITSET_COST - 32.0 / rows).max(0.0) }
}
