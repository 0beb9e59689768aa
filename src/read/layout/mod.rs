//! Works out what a file holds from its first rows.

mod named;
mod unnamed;

use named::by_names;
pub(super) use unnamed::is_not_rated;
use unnamed::{by_places, well_known};

use super::header::Header;
use super::options::Options;
use super::table::{Head, Plan, Sample};
use super::titles::Titles;
use crate::error::ensure;
use crate::{Code, Result};

pub(super) enum Layout {
    /// A rating a row.
    Ratings(Rows),
    /// Netflix: a line `item:`, then `user,rating,date` for each of that item's ratings.
    Blocks { item: String },
    /// Jester: a user a row, with a count and then a field for every item.
    Matrix { items: Vec<String> },
    /// An item a row.
    Catalog(Titles),
}

pub(super) struct Rows {
    pub user: usize,
    pub item: usize,
    pub rating: Option<usize>,
    /// The ratings count plays or purchases.
    pub counts: bool,
    /// The rows describe their items too.
    pub titles: Option<Titles>,
    pub width: usize,
    /// Empty if there is no header.
    pub names: Vec<String>,
}

pub(super) fn recognize(name: &str, head: &Head, options: &Options) -> Result<(Plan, Layout)> {
    let samples = Vec::from_iter(head.samples(options.delimiter_byte()?));
    for sample in samples.iter().filter(|_| options.header != Some(false)) {
        for header in Header::candidates(sample) {
            if let Some(layout) = by_names(&header, options)? {
                return Ok((Plan { delimiter: sample.delimiter, skip: header.row.line }, layout));
            }
        }
    }
    for sample in &samples {
        if let Some(layout) = well_known(name, sample, options) {
            return Ok((Plan { delimiter: sample.delimiter, skip: 0 }, layout));
        }
    }
    // The delimiter that splits the most rows; of equals, the first.
    let split_rows =
        |sample: &&Sample| sample.rows.iter().filter(|row| row.cells.len() > 1).count();
    match samples.iter().rev().max_by_key(split_rows) {
        Some(sample) if split_rows(&sample) > 0 => by_places(sample, options),
        _ => Err(Code::InvalidFile.because(
            "no row has a user and an item; if an unusual character parts them, pass it as delimiter",
        )),
    }
}

impl Rows {
    fn checked(self, line: u64) -> Result<Layout> {
        let Self { user, item, rating, width, .. } = self;
        ensure!(
            user != item && rating.is_none_or(|rating| rating != user && rating != item),
            InvalidFile,
            "line {line}: one column would serve twice; give user, item and rating in columns"
        );
        let last = user.max(item).max(rating.unwrap_or(0));
        ensure!(last < width, InvalidFile, "line {line}: no column is at place {last}");
        Ok(Layout::Ratings(self))
    }
}
