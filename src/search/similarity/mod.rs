//! How alike two users are, or two items.

mod centered;
mod cosine;
mod counting;
pub mod genetic;
mod measure;
mod moments;
mod msd;
mod nhsm;
mod pip;
mod singularities;
mod spearman;

use measure::scanner;
use msd::Differences;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::data::{Axis, Kind, Matrix, Row};
use crate::search::kernel::{Columns, Kernel, Ratio, Scan};
use crate::task::Pace;

/// A measure of likeness. Each is undefined for rows with nothing in common.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Similarity {
    /// Agreements over everything that either rated, from 0 to 1.
    #[default]
    Ejnr,
    /// Agreements less disagreements over everything that either rated, from −1 to 1.
    Jnr,
    /// What both rated over what either rated, from 0 to 1.
    Jaccard,
    /// One less the mean squared difference, from 0 to 1.
    Msd,
    /// Jaccard times MSD, from 0 to 1.
    Jmsd,
    /// JMSD times the share of all columns that only the other row holds. It is not symmetric.
    Cjmsd,
    /// The cosine of the shared ratings. Of bare events, that of the whole rows.
    Cosine,
    /// Their cosine, less each column's mean.
    AdjustedCosine,
    /// SmartCat's: the cosine of whole rows, less each user's mean.
    CenteredCosine,
    /// The cosine of the shared ratings, less each row's mean.
    Pearson,
    /// Their cosine, less the middle of the scale.
    ConstrainedPearson,
    /// The correlation of their ranks.
    Spearman,
    /// What CF4J calls Spearman, though it never ranks. Only for rerunning the paper.
    SpearmanUnranked,
    /// Agreement, weighted by how rare each vote is, from 0 to 1.
    Singularities,
    /// A sum of proximity times impact times popularity.
    Pip,
    /// A sum of proximity times significance times singularity, damped by overlap and habits.
    Nhsm,
    /// The mean of a learned weight for each size of difference, from −1 to 1.
    Genetic,
}

impl Similarity {
    /// Whether it compares nothing but ratings, so that on bare events all pairs would be alike.
    pub(crate) fn needs_ratings(self) -> bool {
        use Similarity::*;
        matches!(
            self,
            Msd | AdjustedCosine
                | CenteredCosine
                | Pearson
                | ConstrainedPearson
                | Spearman
                | SpearmanUnranked
                | Genetic
        )
    }
}

/// A similarity, and the way to compute it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    pub similarity: Similarity,
    pub kernel: Kernel,
    pub density_threshold: Option<f64>,
    pub genetic_weights: Option<genetic::Weights>,
}

impl Comparison {
    pub async fn scanner(
        &self,
        matrix: Matrix<'_>,
        axis: Axis,
        pace: &Pace,
    ) -> Result<Box<dyn Scanner>> {
        let kernel = self.kernel;
        match self.similarity {
            Similarity::Ejnr => counting::scanner(Ratio::Ejnr, self, matrix, pace).await,
            Similarity::Jnr => counting::scanner(Ratio::Jnr, self, matrix, pace).await,
            Similarity::Jaccard => counting::scanner(Ratio::Jaccard, self, matrix, pace).await,
            Similarity::Msd => scanner(Differences::Msd, kernel, matrix),
            Similarity::Jmsd => scanner(Differences::Jmsd, kernel, matrix),
            Similarity::Cjmsd => scanner(msd::Cjmsd, kernel, matrix),
            Similarity::Cosine if matrix.scale.kind == Kind::Events => {
                scanner(cosine::BinaryCosine, kernel, matrix)
            }
            Similarity::Cosine => scanner(cosine::Cosine, kernel, matrix),
            Similarity::AdjustedCosine => scanner(cosine::AdjustedCosine, kernel, matrix),
            Similarity::CenteredCosine => match axis {
                Axis::Users => scanner(centered::CenteredCosine::<true>, kernel, matrix),
                Axis::Items => scanner(centered::CenteredCosine::<false>, kernel, matrix),
            },
            Similarity::Pearson => scanner(cosine::Pearson, kernel, matrix),
            Similarity::ConstrainedPearson => scanner(cosine::ConstrainedPearson, kernel, matrix),
            Similarity::Spearman => scanner(spearman::Spearman, kernel, matrix),
            Similarity::SpearmanUnranked => scanner(Differences::UnrankedSpearman, kernel, matrix),
            Similarity::Singularities => scanner(singularities::Singularities, kernel, matrix),
            Similarity::Pip => scanner(pip::Pip::new(matrix), kernel, matrix),
            Similarity::Nhsm => scanner(nhsm::Nhsm, kernel, matrix),
            Similarity::Genetic => {
                let weights = self.genetic_weights.unwrap_or(genetic::FALLING);
                scanner(genetic::Genetic(weights), kernel, matrix)
            }
        }
    }
}

/// A run of scans, which keeps its scratch space between queries.
pub(crate) trait Scanning {
    /// Compares a query with each position below the limit.
    fn scan(&mut self, query: Row, limit: usize, scan: &mut Scan);

    /// How many columns the last query shares with a position that it scored, if that count is still at hand.
    fn common(&self, _position: u32) -> Option<u32> {
        None
    }
}

impl<F: FnMut(Row, usize, &mut Scan)> Scanning for F {
    fn scan(&mut self, query: Row, limit: usize, scan: &mut Scan) {
        self(query, limit, scan);
    }
}

/// A similarity that has been prepared for one matrix, which each call must be given again.
pub(crate) trait Scanner: Send + Sync {
    /// The similarity of `query` to one row; NaN where it is undefined.
    fn pair(&self, matrix: Matrix, query: Row, other: u32) -> f32;

    fn start<'a>(&'a self, matrix: Matrix<'a>) -> Box<dyn Scanning + 'a>;

    /// The index of the `columns` kernel, if that is what it scans.
    fn columns(&self) -> Option<&Columns> {
        None
    }

    /// The row at each position, if positions are not simply row indices.
    fn rows(&self) -> Option<&[u32]> {
        self.columns().map(Columns::rows)
    }

    fn position_of(&self, row: u32) -> u32 {
        self.columns().map_or(row, |columns| columns.positions()[row as usize])
    }

    /// Whether a graph of `k` neighbors a row should score each pair once, for both of its rows.
    fn scores_pairs_once(&self, matrix: Matrix, k: usize) -> bool;

    /// Follows a change to one cell. Returns false if the scanner must be made anew instead.
    fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool;
}
