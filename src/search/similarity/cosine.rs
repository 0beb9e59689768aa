//! The cosine of two rows, and its variants, which differ in what they subtract first.

use wide::f32x4;

use super::measure::{Measure, Pair, Shared};

/// Σxy, Σx² and Σy² are one vector, so that a shared column costs one addition.
#[inline]
fn products(x: f32, y: f32) -> f32x4 {
    let y = f32x4::splat(y);
    let factors = y * f32x4::from([0.0, 0.0, 1.0, 0.0]) + f32x4::from([x, 0.0, 0.0, 0.0]);
    factors * y + f32x4::from([0.0, x * x, 0.0, 0.0])
}

/// NaN if either norm is zero.
#[inline]
pub(super) fn cosine(product: f64, squares_x: f64, squares_y: f64) -> f32 {
    ((product / (squares_x * squares_y).sqrt()) as f32).clamp(-1.0, 1.0)
}

/// What a cosine over the shared columns subtracts from the two ratings.
pub(super) trait Centering: Send + Sync + 'static {
    const BY_ROW: bool = false;

    fn centers(shared: Shared) -> (f32, f32);
}

impl<C: Centering> Measure for C {
    type Term = f32x4;
    type Sums = f32x4;
    const READS_OTHER_ROW: bool = C::BY_ROW;

    #[inline]
    fn term(&self, shared: Shared) -> f32x4 {
        let (from_x, from_y) = C::centers(shared);
        products(shared.x - from_x, shared.y - from_y)
    }

    #[inline]
    fn finish(&self, sums: f32x4, _: Pair) -> f32 {
        let [product, squares_x, squares_y, _] = sums.to_array();
        cosine(product.into(), squares_x.into(), squares_y.into())
    }
}

/// `cos(x, y)`
pub(super) struct Cosine;

impl Centering for Cosine {
    fn centers(_: Shared) -> (f32, f32) {
        (0.0, 0.0)
    }
}

/// `n / √(|a|·|b|)`: the cosine of whole rows of bare events. Over what they share it is always 1.
pub(super) struct BinaryCosine;

impl Measure for BinaryCosine {
    type Term = f32;
    type Sums = f32;

    #[inline]
    fn term(&self, _: Shared) -> f32 {
        1.0
    }

    #[inline]
    fn finish(&self, shared: f32, Pair { a, b, .. }: Pair) -> f32 {
        if shared > 0.0 { cosine(shared.into(), a.count.into(), b.count.into()) } else { f32::NAN }
    }
}

/// `cos(x − mean(a), y − mean(b))`, where each mean is over the whole row.
pub(super) struct Pearson;

impl Centering for Pearson {
    const BY_ROW: bool = true;

    fn centers(Shared { pair, .. }: Shared) -> (f32, f32) {
        (pair.a.mean, pair.b.mean)
    }
}

/// `cos(x − middle, y − middle)`, with the middle of the scale (Shardanand and Maes 1995).
pub(super) struct ConstrainedPearson;

impl Centering for ConstrainedPearson {
    fn centers(Shared { pair, .. }: Shared) -> (f32, f32) {
        (pair.all.middle(), pair.all.middle())
    }
}

/// `cos(x − mean(column), y − mean(column))` (Sarwar et al. 2001).
pub(super) struct AdjustedCosine;

impl Centering for AdjustedCosine {
    fn centers(Shared { column, .. }: Shared) -> (f32, f32) {
        (column.mean, column.mean)
    }
}
