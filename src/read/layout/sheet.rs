//! A sheet with a row for each user and a column for each item.

use super::Layout;
use crate::Result;
use crate::read::dataset::is_missing;
use crate::read::header::{self, Header};
use crate::read::options::Options;
use crate::read::record::number;

/// A table of ids and ratings under unknown names looks much the same, so the signs must be clear:
/// each user once, nothing but ratings beside them, and gaps or else several columns of stars.
pub(super) fn sheet(header: &Header, options: &Options) -> Result<Option<Layout>> {
    let (items, rows) = (1..header.row.cells.len(), header.below);
    let cells = || rows.iter().flat_map(|row| items.clone().map(|column| row.get(column)));
    let is_gap = |cell: &str| is_missing(cell) || matches!(cell, "-" | "?");
    let is_within = |cell: &str, most| number(cell.as_bytes()).is_ok_and(|it| it.abs() <= most);

    let is_named = header.first(header::USER) == Some(0) || header.first("name") == Some(0);
    let is_keyed_by_name = || rows.iter().all(|row| number(row.get(0).as_bytes()).is_err());
    let is_each_once =
        (0..rows.len()).all(|at| rows[..at].iter().all(|it| it.get(0) != rows[at].get(0)));
    let has_usual = items.len() < 5 && items.clone().any(|at| header::is_usual(header.row.get(at)));
    let is_sheet = (is_named
        || header.row.get(0).is_empty() && (is_keyed_by_name() || items.len() > 4))
        && options.columns.item.is_none()
        && is_each_once
        && !has_usual
        && cells().any(|cell| !is_gap(cell))
        && cells().all(|cell| is_gap(cell) || is_within(cell, 100.0))
        && if cells().any(is_gap) {
            items.len() > 1
        } else {
            items.len() > 2 && cells().all(|cell| is_within(cell, 10.0))
        };
    Ok(is_sheet.then(|| Layout::Sheet { names: Vec::new() }))
}
