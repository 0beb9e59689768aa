//! The measures that rest on the mean squared difference.

use wide::f32x4;

use super::measure::{Measure, Pair, Shared};

/// Differences are in units of the scale's span.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Differences {
    /// `MSD = 1 − Σ(x − y)² / n`
    Msd,
    /// `Jaccard · MSD` (Bobadilla, Serradilla and Bernal 2010).
    Jmsd,
    /// `1 − 6·Σ(x − y)² / (n·(n² − 1))` in stars: Spearman's shortcut for ranks, which CF4J feeds
    /// with ratings. It has no lower bound, and nears 1 as `n` grows, whatever the ratings are.
    UnrankedSpearman,
}

/// `JMSD · (columns that only b holds) / (all columns)` (Bobadilla et al. 2012).
pub(super) struct Cjmsd;

impl Measure for Differences {
    type Term = f32x4;
    type Sums = f32x4;

    #[inline]
    fn term(&self, shared: Shared) -> f32x4 {
        f32x4::from([shared.squared_gap(), 1.0, 0.0, 0.0])
    }

    #[inline]
    fn finish(&self, sums: f32x4, pair: Pair) -> f32 {
        let [squares, n, ..] = sums.to_array();
        let msd = 1.0 - squares / n;
        match self {
            Self::Msd => msd,
            Self::Jmsd => pair.jaccard(n) * msd,
            Self::UnrankedSpearman => {
                1.0 - 6.0 * squares * pair.all.scale.span().powi(2) / (n * (n * n - 1.0))
            }
        }
    }
}

impl Measure for Cjmsd {
    type Term = f32x4;
    type Sums = f32x4;
    const SYMMETRIC: bool = false;

    #[inline]
    fn term(&self, shared: Shared) -> f32x4 {
        Differences::Jmsd.term(shared)
    }

    fn finish(&self, sums: f32x4, pair: Pair) -> f32 {
        let [_, n, ..] = sums.to_array();
        (pair.b.count - n) / pair.all.filled_columns * Differences::Jmsd.finish(sums, pair)
    }
}
