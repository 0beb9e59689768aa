//! Singularities (Bobadilla, Ortega and Hernando 2012).

use wide::f32x8;

use super::measure::{Measure, Pair, Shared};

/// The shared columns fall in three groups: both like it, neither does, or one does. The measure is
/// the mean of the groups' means of `(1 − (x − y)²) · s(x) · s(y)`, where `s` is the share of all
/// rows that did *not* vote that way on the column. An empty group counts as 0.
pub(super) struct Singularities;

impl Measure for Singularities {
    /// Each group's sum, then each group's size.
    type Term = f32x8;
    type Sums = f32x8;

    #[inline]
    fn term(&self, shared: Shared) -> f32x8 {
        let Shared { x, y, column, pair: Pair { all, .. }, .. } = shared;
        let [x, y] = [x, y].map(|rating| usize::from(rating > all.scale.like_above));
        let singularity =
            [column.count - column.likes, column.likes].map(|votes| 1.0 - votes / all.filled_rows);
        let mut term = [0.0; 8];
        term[x + y] = (1.0 - shared.squared_gap()) * (singularity[x] * singularity[y]);
        term[4 + x + y] = 1.0;
        term.into()
    }

    fn finish(&self, sums: f32x8, _: Pair) -> f32 {
        let sums = sums.to_array();
        let mean = |group: usize| sums[group] / sums[4 + group].max(1.0);
        if sums[4..] == [0.0; 4] { f32::NAN } else { (mean(0) + mean(1) + mean(2)) / 3.0 }
    }
}
