//! Proximity, impact and popularity (Ahn 2008).

use super::measure::{Measure, Pair, Shared};

/// `Σ proximity · impact · popularity`. It is a sum and no mean, so it has no upper bound.
pub(super) struct Pip;

impl Measure for Pip {
    type Term = f64;
    type Sums = f64;

    #[inline]
    fn term(&self, Shared { x, y, column, pair }: Shared) -> f64 {
        let [x, y, mean, middle, span] =
            [x, y, column.mean, pair.all.middle(), pair.all.scale.span()].map(f64::from);
        let strength = ((x - middle).abs() + 1.0) * ((y - middle).abs() + 1.0);
        let opposed = (x - middle) * (y - middle) < 0.0;
        let (distance, impact) =
            if opposed { (2.0 * (x - y).abs(), 1.0 / strength) } else { ((x - y).abs(), strength) };
        let proximity = (2.0 * span + 1.0 - distance).powi(2);
        let same_side = (x - mean) * (y - mean) > 0.0;
        let popularity = if same_side { 1.0 + ((x + y) / 2.0 - mean).powi(2) } else { 1.0 };
        proximity * impact * popularity
    }

    fn finish(&self, sum: f64, _: Pair) -> f32 {
        // Every term is positive.
        if sum > 0.0 { (sum as f32).min(f32::MAX) } else { f32::NAN }
    }
}
