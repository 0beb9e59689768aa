//! A similarity that is a sum over what two rows share, and the two ways to run one.
//!
//! Pair by pair, two sorted lists are merged, as in the paper. Through posting lists, each of the
//! query's columns adds a term to every row that it holds. Both add the same terms in the same
//! order, so they agree to the last bit.

use std::ops::AddAssign;

use super::moments::{LEVELS, Moments, Survey, level};
use super::{Scanner, Scanning};
use crate::Result;
use crate::data::{Matrix, Row};
use crate::search::kernel::{Kernel, Scan};

/// A column that two rows both hold.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    /// The query's rating.
    pub x: f32,
    /// The other row's rating.
    pub y: f32,
    pub index: u32,
    pub column: &'a Moments,
    pub pair: Pair<'a>,
}

/// The query `a`, another row `b`, and the matrix that they are compared in.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub a: &'a Moments,
    pub b: &'a Moments,
    pub all: &'a Survey,
}

impl Shared<'_> {
    /// The squared difference of the ratings, where the scale's span is 1.
    #[inline]
    pub fn squared_gap(self) -> f32 {
        ((self.x - self.y) / self.pair.all.scale.span()).powi(2)
    }
}

impl Pair<'_> {
    pub fn jaccard(self, common: f32) -> f32 {
        common / (self.a.count + self.b.count - common)
    }
}

/// A similarity, written once.
pub(super) trait Measure: Send + Sync + 'static {
    /// What one shared column contributes.
    type Term: Copy + Default;
    /// What the terms add up to.
    type Sums: Clone + Default + AddAssign<Self::Term>;

    /// Whether swapping the rows changes no bit of the result.
    const SYMMETRIC: bool = true;
    /// Whether `term` looks at `pair.b`. If not, equal ratings in a column share one term.
    const READS_OTHER_ROW: bool = false;
    /// Whether a row's `norm` is taken around the columns' means, and not its own.
    const CENTERS_ON_COLUMNS: bool = false;

    fn term(&self, shared: Shared) -> Self::Term;

    /// The similarity; NaN where it is undefined, as it must be for sums of no terms.
    fn finish(&self, sums: Self::Sums, pair: Pair) -> f32;

    /// Follows a change to this column, if the measure keeps anything of its own.
    fn update(&mut self, _matrix: Matrix, _column: u32) {}
}

pub(super) fn scanner<M: Measure>(
    measure: M,
    kernel: Kernel,
    matrix: Matrix,
) -> Result<Box<dyn Scanner>> {
    let survey = Survey::new(matrix, M::CENTERS_ON_COLUMNS)?;
    Ok(Box::new(Summing { measure, survey, pairwise: kernel == Kernel::Sparse }))
}

struct Summing<M> {
    measure: M,
    survey: Survey,
    pairwise: bool,
}

impl<M: Measure> Summing<M> {
    #[inline]
    fn pair_with<'a>(&'a self, a: &'a Moments, other: u32) -> Pair<'a> {
        Pair { a, b: &self.survey.rows[other as usize], all: &self.survey }
    }

    fn finish(&self, sums: M::Sums, pair: Pair) -> f32 {
        let similarity = self.measure.finish(sums, pair);
        if similarity.is_finite() { similarity } else { f32::NAN }
    }

    fn merge(&self, matrix: Matrix, query: Row, a: &Moments, other: u32) -> f32 {
        let (pair, mut sums) = (self.pair_with(a, other), M::Sums::default());
        query.for_each_common(matrix.rows.row(other), |index, x, y| {
            let column = &self.survey.columns[index as usize];
            sums += self.measure.term(Shared { x, y, index, column, pair });
        });
        self.finish(sums, pair)
    }

    /// Adds one column's terms to the sums of the rows in `holders`.
    fn post(&self, holders: Row, x: f32, index: u32, a: &Moments, sums: &mut [M::Sums]) {
        let (all, column) = (&self.survey, &self.survey.columns[index as usize]);
        let term =
            |y, b| self.measure.term(Shared { x, y, index, column, pair: Pair { a, b, all } });
        match &all.levels {
            Some(levels) if !M::READS_OTHER_ROW && levels.len() < holders.len() => {
                let mut terms = [M::Term::default(); LEVELS];
                levels.iter().for_each(|&y| terms[level(y)] = term(y, a));
                holders.iter().for_each(|(row, y)| sums[row as usize] += terms[level(y)]);
            }
            _ => {
                let rows = &all.rows[..sums.len()];
                for (row, y) in holders.iter() {
                    sums[row as usize] += term(y, &rows[row as usize]);
                }
            }
        }
    }

    /// `sums` is all zeros before and after.
    fn scan_columns(&self, matrix: Matrix, query: Row, sums: &mut [M::Sums], scan: &mut Scan) {
        let (a, limit) = (self.survey.moments_of(query), sums.len());
        let holders = |column: u32| {
            let Row { indices, values } = matrix.columns.row(column);
            let end = indices.partition_point(|&row| (row as usize) < limit);
            Row { indices: &indices[..end], values: &values[..end] }
        };
        let mut posted = 0;
        for (column, x) in query.iter() {
            let holders = holders(column);
            self.post(holders, x, column, &a, sums);
            posted += holders.len();
        }
        let mut finish = |row: u32| {
            self.finish(std::mem::take(&mut sums[row as usize]), self.pair_with(&a, row))
        };
        if posted < limit / 4 {
            scan.sparse(&distinct_holders(query, &holders), finish);
        } else {
            (0..).zip(scan.dense(limit)).for_each(|(row, score)| *score = finish(row));
        }
    }
}

fn distinct_holders<'a>(query: Row, holders: &dyn Fn(u32) -> Row<'a>) -> Vec<u32> {
    let lists = query.indices.iter().flat_map(|&column| holders(column).indices);
    let mut rows = Vec::from_iter(lists.copied());
    rows.sort_unstable();
    rows.dedup();
    rows
}

impl<M: Measure> Scanner for Summing<M> {
    fn pair(&self, matrix: Matrix, query: Row, other: u32) -> f32 {
        self.merge(matrix, query, &self.survey.moments_of(query), other)
    }

    fn start<'a>(&'a self, matrix: Matrix<'a>) -> Box<dyn Scanning + 'a> {
        let mut sums = Vec::new();
        Box::new(move |query: Row, limit: usize, scan: &mut Scan| {
            if self.pairwise {
                let a = self.survey.moments_of(query);
                for (other, score) in (0..).zip(scan.dense(limit)) {
                    *score = self.merge(matrix, query, &a, other);
                }
            } else {
                sums.resize(limit, M::Sums::default());
                self.scan_columns(matrix, query, &mut sums, scan);
            }
        })
    }

    fn scores_pairs_once(&self, _: Matrix, _k: usize) -> bool {
        M::SYMMETRIC && !self.pairwise
    }

    fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool {
        self.measure.update(matrix, column);
        self.survey.update(matrix, row, column)
    }
}
