//! SmartCat's similarity.

use wide::f32x4;

use super::cosine::cosine;
use super::measure::{Measure, Pair, Shared};

/// `Σ c(a)·c(b) / (‖c(a)‖·‖c(b)‖)`, where `c` is a rating less its *user's* mean, whichever axis is
/// compared. The norms are over whole rows, which damps small overlaps.
pub(super) struct CenteredCosine<const OF_USERS: bool>;

impl<const OF_USERS: bool> Measure for CenteredCosine<OF_USERS> {
    type Term = f32x4;
    type Sums = f32x4;
    const READS_OTHER_ROW: bool = OF_USERS;
    const CENTERS_ON_COLUMNS: bool = !OF_USERS;

    #[inline]
    fn term(&self, Shared { x, y, column, pair, .. }: Shared) -> f32x4 {
        let (a, b) = if OF_USERS { (pair.a, pair.b) } else { (column, column) };
        f32x4::from([(x - a.mean) * (y - b.mean), 1.0, 0.0, 0.0])
    }

    fn finish(&self, sums: f32x4, Pair { a, b, .. }: Pair) -> f32 {
        let [product, common, ..] = sums.to_array();
        let [squares_a, squares_b] = [a, b].map(|row| f64::from(row.norm).powi(2));
        if common > 0.0 { cosine(product.into(), squares_a, squares_b) } else { f32::NAN }
    }
}
