//! The new heuristic similarity model (Liu, Hu, Mian, Tian and Zhu 2014).

use wide::f32x4;

use super::measure::{Measure, Pair, Shared};

/// `Σ proximity · significance · singularity`, times `n / (|a|·|b|)`, times a factor that falls as
/// the rows' means and deviations differ. Its values are tiny.
pub(super) struct Nhsm;

/// `1 − sigmoid(z)` in each lane.
#[inline]
fn falling(z: [f32; 4]) -> [f32; 4] {
    (f32x4::ONE / (f32x4::from(z).fast_min(f32x4::splat(80.0)).exp() + 1.0)).to_array()
}

impl Measure for Nhsm {
    type Term = f32x4;
    type Sums = f32x4;

    #[inline]
    fn term(&self, Shared { x, y, column, pair, .. }: Shared) -> f32x4 {
        let middle = pair.all.middle();
        let [proximity, insignificance, singularity, _] = falling([
            (x - y).abs(),
            ((x - middle) * (y - middle)).abs(),
            ((x + y) / 2.0 - column.mean).abs(),
            0.0,
        ]);
        f32x4::from([proximity * (1.0 - insignificance) * singularity, 1.0, 0.0, 0.0])
    }

    fn finish(&self, sums: f32x4, Pair { a, b, .. }: Pair) -> f32 {
        let [pss, n, ..] = sums.to_array();
        if n == 0.0 {
            return f32::NAN;
        }
        let habits = ((a.mean - b.mean) * (a.deviation() - b.deviation())).abs();
        pss * n / (a.count * b.count) * falling([habits; 4])[0]
    }
}
