//! How the data was understood.

use std::sync::Arc;

use serde::Serialize;

use super::{Kind, Ratings, Side, widen};

/// What a dataset holds, and how its rows were read.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// How many pairs of a user and an item there are.
    pub ratings: usize,
    /// How many people there are. Each guest's order is one.
    pub users: usize,
    /// How many items they have had.
    pub items: usize,
    /// What the values are.
    pub kind: Kind,
    /// The lowest and highest value of the scale.
    pub scale: [f64; 2],
    /// Values above this are likes.
    pub like_above: f64,
    /// The earliest and the latest time, in milliseconds since 1970, if there are times.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub times: Option<[f64; 2]>,
    /// How many orders or sessions there are.
    pub orders: usize,
    /// How many items a given catalog describes. Titles in people's own rows do not count.
    pub catalog: usize,
    /// The column that each field was read from.
    pub columns: ColumnsRead,
    /// How many rows were read. This and the counts that follow are 0 in a part of a dataset.
    pub rows: usize,
    /// How many rows were a guest's.
    pub guests: usize,
    /// How many rows had a negative count.
    pub returns: usize,
    /// How many rows were merged with another of the same user and item.
    pub duplicates: usize,
    /// How many rows were left out, for lack of a value or for a count of 0.
    pub left_out: usize,
}

/// The name of each column that was read, or "column 3" where the file has no header. Of several
/// files, the first that has the column names it.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[allow(missing_docs, reason = "each is the field of that name")]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct ColumnsRead {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub user: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// The fields of the [`Summary`] that only the reading of the rows could tell.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reading {
    pub columns: Arc<ColumnsRead>,
    pub rows: usize,
    pub guests: usize,
    pub returns: usize,
    pub duplicates: usize,
    pub left_out: usize,
}

impl Ratings {
    /// What the dataset holds, and how its rows were read.
    pub fn summary(&self) -> Summary {
        let present = |side: &Side| side.rows().filter(|row| !row.is_empty()).count();
        // A user's orders are numbered from 0.
        let orders = self.histories().filter(|_| self.has_orders()).filter_map(|history| {
            history.iter().filter_map(|event| event.order).max().map(|last| last as usize + 1)
        });
        let Reading { ref columns, rows, guests, returns, duplicates, left_out } = self.reading;
        Summary {
            ratings: self.count(),
            users: present(self.users()),
            items: present(self.items()),
            kind: self.scale.kind,
            scale: [self.scale.low, self.scale.high].map(widen),
            like_above: widen(self.scale.like_above),
            times: self.time_span().map(|span| span.map(|time| time as f64)),
            orders: orders.sum(),
            catalog: self.catalog.given().count(),
            columns: ColumnsRead::clone(columns),
            rows,
            guests,
            returns,
            duplicates,
            left_out,
        }
    }
}
