//! Works out what a file holds from its first rows.

mod catalog;
mod named;
mod sheet;
mod unnamed;

pub(super) use catalog::CatalogColumns;
use named::by_names;
pub(super) use sheet::{Sheet, is_gap};
pub(super) use unnamed::is_not_rated;
use unnamed::{by_places, well_known};

use super::header::Header;
use super::options::Options;
use super::record::{Record, shown};
use super::table::{Cells, Dialect, Head, Sample};
use super::time::Numbers;
use super::titles::Titles;
use crate::data::{ColumnsRead, Kind};
use crate::{Code, Error, Result};

pub(super) enum Layout {
    /// An event a row.
    Events(Rows),
    /// Netflix: a line `item:`, then `user,rating,date` for each of that item's ratings.
    Blocks { item: String },
    /// Jester: a user a row, with a count and then a field for every item.
    Matrix { items: Vec<String> },
    /// A user a row and an item a column.
    Sheet(Sheet),
    /// An item a row.
    Catalog(CatalogColumns),
}

/// The columns of a file of events.
#[derive(Default)]
pub(super) struct Rows {
    /// With none, all are guests.
    pub user: Option<usize>,
    /// WooCommerce gives its guests the customer id 0.
    pub zero_is_guest: bool,
    pub item: usize,
    /// The ratings or the counts.
    pub value: Option<(usize, Kind)>,
    pub time: Option<TimeColumn>,
    pub order: Option<usize>,
    /// The rows describe their items too.
    pub titles: Option<Titles>,
    pub width: usize,
    /// Empty if there is no header.
    pub names: Vec<String>,
}

pub(super) struct TimeColumn {
    pub date: usize,
    /// The time of day, where it has a column of its own.
    pub clock: Option<usize>,
    pub numbers: Numbers,
}

pub(super) fn recognize(name: &str, head: &Head, options: &Options) -> Result<(Dialect, Layout)> {
    let samples = Vec::from_iter(head.samples(options.delimiter_byte()?));
    if let Some(found) = with_header(&samples, options, by_names)? {
        return Ok(found);
    }
    if head.is_of_fields() {
        let fields = &samples[0].rows[0];
        let message = format!(
            "cannot tell the user and the item among the fields {}; say which with the columns option",
            listed(fields)
        );
        return Err(refusal(fields.line, message, &["columns.user", "columns.item"]));
    }
    if let Some(found) = known(name, &samples, options) {
        return Ok(found);
    }
    if let Some((dialect, layout)) = with_header(&samples, options, sheet::sheet)? {
        return Ok((Dialect { skip: dialect.skip - 1, ..dialect }, layout));
    }
    match Sample::likeliest(&samples) {
        Some(sample) => by_places(sample, options),
        None => Err(Code::InvalidFile
            .because(
                "no row has a user and an item; if an unusual character parts them, pass it as \
                 delimiter",
            )
            .settled_by(&["delimiter"])),
    }
}

/// For a file that was given as the catalog.
pub(super) fn recognize_catalog(
    name: &str,
    head: &Head,
    options: &Options,
) -> Result<(Dialect, Layout)> {
    // The other options are meant for the ratings.
    let options = &Options { columns: options.columns.clone(), ..Options::default() };
    let samples = Vec::from_iter(head.samples(None));
    let found = with_header(&samples, options, catalog::catalog)?;
    let known = || known(name, &samples, options).filter(|it| matches!(it.1, Layout::Catalog(_)));
    found.or_else(known).ok_or_else(|| {
        let message = "a catalog needs a header with an id, and a title, genres or tags; if they \
                       have other names, give those as columns.item and columns.title";
        Code::InvalidFile.because(message).settled_by(&["columns.item", "columns.title"])
    })
}

/// The first layout that any row gives, taken as a header.
fn with_header(
    samples: &[Sample],
    options: &Options,
    layout_of: fn(&Header, &Options) -> Result<Option<Layout>>,
) -> Result<Option<(Dialect, Layout)>> {
    for sample in samples.iter().filter(|_| options.header != Some(false)) {
        for header in Header::candidates(sample) {
            if let Some(layout) = layout_of(&header, options)? {
                return Ok(Some((
                    Dialect { delimiter: sample.delimiter, skip: header.row.line },
                    layout,
                )));
            }
        }
    }
    Ok(None)
}

fn known(name: &str, samples: &[Sample], options: &Options) -> Option<(Dialect, Layout)> {
    samples.iter().find_map(|sample| {
        Some((Dialect { delimiter: sample.delimiter, skip: 0 }, well_known(name, sample, options)?))
    })
}

fn refusal(line: u64, message: impl Into<String>, options: &[&'static str]) -> Error {
    Code::InvalidFile.because(message).on_line(line).settled_by(options)
}

fn listed(row: &Cells) -> String {
    Vec::from_iter(row.cells.iter().take(12).map(|cell| shown(cell))).join(", ")
}

impl Layout {
    /// Fills in the names that earlier files have not given.
    pub fn name_columns(&self, read: &mut ColumnsRead) {
        let Self::Events(rows) = self else { return };
        let of_kind = |kind| rows.value.filter(|value| value.1 == kind).map(|value| value.0);
        for (name, column) in [
            (&mut read.user, rows.user),
            (&mut read.item, Some(rows.item)),
            (&mut read.rating, of_kind(Kind::Ratings)),
            (&mut read.count, of_kind(Kind::Counts)),
            (&mut read.time, rows.time.as_ref().map(|time| time.date)),
            (&mut read.order, rows.order),
            (&mut read.title, rows.titles.as_ref().and_then(|titles| titles.title)),
        ] {
            let own =
                |at: usize| rows.names.get(at).cloned().unwrap_or(format!("column {}", at + 1));
            *name = name.take().or(column.map(own));
        }
    }
}

impl Rows {
    fn checked(self, line: u64) -> Result<Layout> {
        let (value, time) = (self.value.map(|it| it.0), self.time.as_ref().map(|it| it.date));
        let mut used =
            Vec::from_iter([self.user, Some(self.item), value, time].into_iter().flatten());
        used.sort_unstable();
        if used.windows(2).any(|pair| pair[0] == pair[1]) {
            let message = "one column would serve twice; give user, item and rating in columns";
            return Err(refusal(line, message, &["columns"]));
        }
        match used.into_iter().chain(self.order).find(|&column| column >= self.width) {
            Some(last) => Err(refusal(line, format!("no column is at place {last}"), &["columns"])),
            None => Ok(Layout::Events(self)),
        }
    }

    #[inline]
    pub fn is_header(&self, record: Record) -> bool {
        let is_name =
            |at: usize| self.names.get(at).is_some_and(|it| it.as_bytes() == record.bytes(at));
        is_name(self.item) && self.user.or(self.order).is_some_and(is_name)
    }
}

impl TimeColumn {
    fn new(date: usize, rows: &[Cells], is_named_date: bool) -> Self {
        let numbers = Numbers::of(rows.iter().map(|row| row.get(date)), is_named_date);
        Self { date, clock: None, numbers }
    }
}
