//! How alike two users are, or two items.

mod counting;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::kernel::{Columns, Kernel, Ratio, Scan};
use crate::ratings::{Matrix, Row};

/// A measure of likeness. Each is undefined for rows with nothing in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Similarity {
    /// Agreements over everything that either rated, from 0 to 1.
    #[default]
    Ejnr,
    /// Agreements less disagreements over everything that either rated, from −1 to 1.
    Jnr,
    /// What both rated over what either rated, from 0 to 1.
    Jaccard,
}

/// A similarity, and the way to compute it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    pub similarity: Similarity,
    pub kernel: Kernel,
    pub density_threshold: Option<f64>,
}

impl Comparison {
    pub fn scanner(&self, matrix: Matrix) -> Result<Box<dyn Scanner>> {
        match self.similarity {
            Similarity::Ejnr => counting::scanner(Ratio::Ejnr, self, matrix),
            Similarity::Jnr => counting::scanner(Ratio::Jnr, self, matrix),
            Similarity::Jaccard => counting::scanner(Ratio::Jaccard, self, matrix),
        }
    }
}

/// `scan(query, limit, out)` compares a query with each position below the limit.
pub(crate) type ScanFn<'a> = Box<dyn FnMut(Row, usize, &mut Scan) + 'a>;

/// A similarity that has been prepared for one matrix, which each call must be given again.
pub(crate) trait Scanner: Send + Sync {
    /// The similarity of `query` to one row; NaN where it is undefined.
    fn pair(&self, matrix: Matrix, query: Row, other: u32) -> f32;

    /// A function to scan with, which keeps its scratch space between queries.
    fn start<'a>(&'a self, matrix: Matrix<'a>) -> ScanFn<'a>;

    /// The index of the `columns` kernel, if that is what it scans.
    fn columns(&self) -> Option<&Columns> {
        None
    }

    /// The row at each position, if positions are not simply row indices.
    fn rows(&self) -> Option<&[u32]> {
        self.columns().map(Columns::rows)
    }

    /// Whether a graph may score each pair once, for both of its rows.
    fn scores_pairs_once(&self) -> bool;

    /// Follows a change to one cell. Returns false if the scanner must be made anew instead.
    fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool;
}
