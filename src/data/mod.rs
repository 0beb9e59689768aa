//! Ids, scales, sparse rows and catalogs, and the [`Ratings`] that are made of them.

#[cfg(feature = "full")]
mod builder;
mod catalog;
mod gather;
mod ids;
mod overlap;
#[cfg(feature = "full")]
mod ratings;
mod rows;
mod scale;
#[cfg(feature = "full")]
mod subset;
#[cfg(feature = "full")]
mod views;

pub use catalog::{Catalog, Item};
pub(crate) use ids::IdList;
#[cfg(feature = "full")]
pub(crate) use ids::invert;
pub use ids::{IdOrder, Ids, compare_ids};
pub use overlap::Overlap;
pub(crate) use rows::Csr;
pub use rows::{Row, RowBuf};
pub use scale::Scale;
#[cfg(feature = "full")]
pub use {
    builder::Builder,
    ratings::{Axis, Matrix, Ratings, Side, Summary},
    views::{Activity, Bar, RatedItem},
};

#[cfg(feature = "full")]
use crate::Result;
#[cfg(feature = "full")]
use crate::error::ensure;

/// The most ratings that one dataset may hold.
pub const MAX_RATINGS: usize = 50_000_000;
/// The longest id, in bytes.
pub const MAX_ID_BYTES: usize = 1024;

#[cfg(feature = "full")]
fn check_id(id: &str) -> Result<()> {
    ensure!(!id.is_empty(), InvalidArgument, "an id is empty");
    ensure!(id.len() <= MAX_ID_BYTES, LimitExceeded, "an id is longer than {MAX_ID_BYTES} bytes");
    Ok(())
}

/// The `f64` that a stored `f32` was written as: 0.3, and not 0.30000001192092896.
pub fn widen(value: f32) -> f64 {
    let exact = f64::from(value);
    std::iter::successors(Some(1.0), |power| Some(power * 10.0))
        .take(16)
        .map(|power| (exact * power).round() / power)
        .find(|&rounded| rounded as f32 == value)
        .unwrap_or(exact)
}
