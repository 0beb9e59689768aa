//! Proximity, impact and popularity (Ahn 2008).

use super::measure::{Measure, Pair, Shared};
use crate::data::{Matrix, Row};
use crate::sort::Arrange;

/// `Σ proximity · impact · popularity`. It is a sum and no mean, so it has no upper bound.
pub(super) struct Pip {
    /// By column.
    means: Vec<f64>,
}

impl Pip {
    pub fn new(matrix: Matrix) -> Self {
        Self { means: matrix.columns.rows().map(|column| running_mean(column, matrix)).collect() }
    }
}

/// Popularity jumps where a rating equals the mean, so even the mean's last bit shows in the result.
/// This rounds as CF4J does, to give its values.
fn running_mean(column: Row, matrix: Matrix) -> f64 {
    let (mut ratings, places) = (Vec::from_iter(column.iter()), &matrix.rows.ids().order().places);
    ratings.arrange_by_key(|entry| places[entry.0 as usize]);
    (0..).zip(ratings).fold(0.0, |mean, (before, (_, rating))| {
        (mean * f64::from(before) + f64::from(rating)) / f64::from(before + 1)
    })
}

impl Measure for Pip {
    type Term = f64;
    type Sums = f64;

    #[inline]
    fn term(&self, Shared { x, y, index, pair, .. }: Shared) -> f64 {
        let [x, y, middle, span] = [x, y, pair.all.middle(), pair.all.scale.span()].map(f64::from);
        let mean = self.means[index as usize];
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

    fn update(&mut self, matrix: Matrix, column: u32) {
        self.means.resize(matrix.columns.size(), 0.0);
        self.means[column as usize] = running_mean(matrix.columns.row(column), matrix);
    }
}
