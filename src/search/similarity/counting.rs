//! EJNR, JNR and Jaccard: the similarities that the popcount kernels compute.

use super::{Comparison, Scanner, Scanning};
use crate::Result;
use crate::data::{Matrix, Row};
use crate::search::kernel::{
    Bitsets, Columns, Counters, Kernel, Popcount, Ratio, Scan, once_is_cheaper, pairs_are_cheaper,
};
use crate::task::Pace;

struct Counting {
    ratio: Ratio,
    index: Index,
    kernel: Kernel,
}

enum Index {
    None,
    Bitsets(Bitsets),
    Columns(Columns),
}

pub(super) async fn scanner(
    ratio: Ratio,
    comparison: &Comparison,
    matrix: Matrix<'_>,
    pace: &Pace,
) -> Result<Box<dyn Scanner>> {
    let threshold = comparison.density_threshold;
    let index = match comparison.kernel {
        Kernel::Sparse => Index::None,
        Kernel::Bitset => {
            Index::Bitsets(Bitsets::new(matrix, Popcount::Words, threshold, pace).await?)
        }
        Kernel::Simd => {
            Index::Bitsets(Bitsets::new(matrix, Popcount::Vectors, threshold, pace).await?)
        }
        Kernel::Auto if threshold.is_none() && pairs_are_cheaper(matrix) => {
            Index::Bitsets(Bitsets::new(matrix, Popcount::Vectors, Some(0.0), pace).await?)
        }
        Kernel::Auto | Kernel::Columns => {
            Index::Columns(Columns::new(matrix, threshold, pace).await?)
        }
    };
    Ok(Box::new(Counting { ratio, index, kernel: comparison.kernel }))
}

impl Scanner for Counting {
    fn pair(&self, matrix: Matrix, query: Row, other: u32) -> f32 {
        self.ratio.of_rows(query, matrix.rows.row(other), matrix.scale.like_above)
    }

    fn start<'a>(&'a self, matrix: Matrix<'a>) -> Box<dyn Scanning + 'a> {
        Box::new(Run { counting: self, matrix, counters: Counters::default() })
    }

    fn columns(&self) -> Option<&Columns> {
        match &self.index {
            Index::Columns(columns) => Some(columns),
            _ => None,
        }
    }

    fn scores_pairs_once(&self, matrix: Matrix, k: usize) -> bool {
        match self.kernel {
            Kernel::Auto => once_is_cheaper(matrix, k),
            Kernel::Columns => true,
            // These are asked for to rerun the paper, which scores every ordered pair.
            Kernel::Sparse | Kernel::Bitset | Kernel::Simd => false,
        }
    }

    fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool {
        match &mut self.index {
            Index::None => {}
            Index::Bitsets(bitsets) => return bitsets.update(matrix, row, column),
            Index::Columns(columns) => return columns.update(matrix, row, column),
        }
        true
    }
}

struct Run<'a> {
    counting: &'a Counting,
    matrix: Matrix<'a>,
    counters: Counters<'a>,
}

impl Scanning for Run<'_> {
    fn scan(&mut self, query: Row, limit: usize, scan: &mut Scan) {
        let Counting { ratio, index, .. } = self.counting;
        match index {
            Index::None => {
                for (other, score) in (0..).zip(scan.dense(limit)) {
                    *score = self.counting.pair(self.matrix, query, other);
                }
            }
            Index::Bitsets(bitsets) => bitsets.scan(self.matrix, *ratio, query, limit, scan),
            Index::Columns(columns) => columns.scan(*ratio, query, limit, &mut self.counters, scan),
        }
    }

    fn common(&self, position: u32) -> Option<u32> {
        self.counting.columns().map(|_| self.counters.common(position as usize))
    }
}
