//! The genetic similarity (Bobadilla, Ortega, Hernando and Alcalá 2011).

use wide::f32x4;

use super::measure::{Measure, Pair, Shared};

/// Differences fall in five bins, which on a scale of 1 to 5 are its whole stars.
pub(crate) const BINS: usize = 5;

/// A weight from −1 to 1 for each size of difference, smallest first.
pub type Weights = [f64; BINS];

/// The weights that the optimizer's first guesses lie around.
pub(crate) const FALLING: Weights = [1.0, 0.5, 0.0, -0.5, -1.0];

#[inline]
pub(crate) fn bin(x: f32, y: f32, span: f32) -> usize {
    (((x - y).abs() / span * (BINS - 1) as f32 + 0.5) as usize).min(BINS - 1)
}

/// `Σ weight(|x − y|) / n`
pub(super) struct Genetic(pub Weights);

impl Measure for Genetic {
    type Term = f32x4;
    type Sums = f32x4;

    #[inline]
    fn term(&self, Shared { x, y, pair, .. }: Shared) -> f32x4 {
        f32x4::from([self.0[bin(x, y, pair.all.scale.span())] as f32, 1.0, 0.0, 0.0])
    }

    fn finish(&self, sums: f32x4, _: Pair) -> f32 {
        let [weights, n, ..] = sums.to_array();
        weights / n
    }
}
