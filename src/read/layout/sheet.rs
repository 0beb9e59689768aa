//! A sheet with a row for each user and a column for each item.

use super::Layout;
use crate::Result;
use crate::read::dataset::is_missing;
use crate::read::header::{self, Header};
use crate::read::options::Options;
use crate::read::record::number;

/// Columns that people add beside the items.
const MARGINS: &str = "total sum average mean remarks notes comments comment";

pub(in crate::read) struct Sheet {
    pub user: usize,
    /// The columns that are neither the user nor an item.
    pub margins: Vec<usize>,
    /// Empty until the header's row comes, since it may be wider than the head shows.
    pub names: Vec<String>,
}

pub(in crate::read) fn is_gap(cell: &str) -> bool {
    is_missing(cell) || matches!(cell, "-" | "?")
}

/// A table of ids and ratings under unknown names looks much the same, so the signs must be clear:
/// each user once, ratings beside them, and gaps or else several columns of stars.
pub(super) fn sheet(header: &Header, options: &Options) -> Result<Option<Layout>> {
    let rows = header.below;
    let is_keyed_by_name = rows.iter().all(|row| number(row.get(0).as_bytes()).is_err());
    let has_corner =
        header.row.get(0).is_empty() && (is_keyed_by_name || header.row.cells.len() > 5);
    let named = header.choose(options.columns.user.as_ref(), header::USER)?;
    let Some(user) = named.or((has_corner || header.name(0) == "name").then_some(0)) else {
        return Ok(None);
    };
    let is_margin = |&at: &usize| MARGINS.split(' ').any(|name| name == header.name(at));
    let (margins, items): (Vec<_>, Vec<_>) =
        (0..header.row.cells.len()).filter(|&at| at != user).partition(is_margin);

    let cells = || rows.iter().flat_map(|row| items.iter().map(|&column| row.get(column)));
    let numbers = || cells().filter_map(|cell| number(cell.as_bytes()).ok()).map(f32::abs);
    let (filled, most) =
        (cells().filter(|cell| !is_gap(cell)).count(), numbers().fold(0.0, f32::max));
    let has_gaps = filled < rows.len() * items.len();
    let is_each_once =
        (0..rows.len()).all(|at| rows[..at].iter().all(|it| it.get(user) != rows[at].get(user)));
    let has_usual = items.len() < 5 && items.iter().any(|&at| header::is_usual(header.row.get(at)));
    let is_sheet = options.columns.item.is_none()
        && is_each_once
        && !has_usual
        && filled > 0
        // A few broken cells are refused later, by their place.
        && 4 * numbers().count() >= 3 * filled
        && if has_gaps { items.len() > 1 && most <= 100.0 } else { items.len() > 2 && most <= 10.0 };
    Ok(is_sheet.then(|| Layout::Sheet(Sheet { user, margins, names: Vec::new() })))
}
