//! Events, and the [`Ratings`] that they add up to.
//!
//! An event is who had what, and perhaps a rating or a count, a time and an order. A [`Builder`]
//! takes them in any order. The dataset holds one value for each user and item, by user and by
//! item. Where there are times or orders it also holds each user's [`History`].
//!
//! A user is a person: a customer with all their orders, or a guest with one.

#[cfg(feature = "full")]
mod builder;
mod catalog;
mod content;
mod event;
mod gather;
#[cfg(feature = "full")]
mod guests;
#[cfg(feature = "full")]
mod history;
mod ids;
#[cfg(feature = "full")]
mod infer;
#[cfg(feature = "full")]
mod interner;
#[cfg(feature = "full")]
mod log;
mod overlap;
#[cfg(feature = "full")]
mod packed;
#[cfg(feature = "full")]
mod pending;
#[cfg(feature = "full")]
mod ratings;
#[cfg(feature = "full")]
mod row_titles;
mod rows;
mod scale;
#[cfg(feature = "full")]
mod settle;
#[cfg(feature = "full")]
mod subset;
#[cfg(feature = "full")]
mod summary;
#[cfg(feature = "full")]
mod views;
mod words;

pub use catalog::{Catalog, Item, Origin};
pub(crate) use content::Content;
pub use event::{Event, MAX_TIME, Time, time_of};
pub(crate) use ids::IdList;
pub use ids::{IdOrder, Ids, compare_ids};
pub use overlap::Overlap;
pub(crate) use rows::Csr;
pub use rows::{Row, RowBuf};
pub use scale::{Kind, RangeSource, Scale};
#[cfg(feature = "full")]
pub use {
    builder::{Builder, Entry, Value},
    history::History,
    ratings::{Axis, Matrix, Ratings, Side},
    row_titles::Description,
    summary::{ColumnsRead, Summary},
    views::{Activity, Bar, PastEvent, RatedItem},
};
#[cfg(feature = "full")]
pub(crate) use {ids::invert, interner::same_bytes, log::Log, summary::Reading};

#[cfg(feature = "full")]
use crate::{Result, error::ensure};

/// The most ratings that one dataset may hold.
pub const MAX_RATINGS: usize = 50_000_000;
/// The longest id, in bytes.
pub const MAX_ID_BYTES: usize = 1024;

#[cfg(feature = "full")]
pub(crate) fn check_id(id: &str) -> Result<()> {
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
