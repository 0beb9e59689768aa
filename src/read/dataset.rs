//! Rows of every layout, into one set of ratings.

use std::borrow::Cow;

use super::layout::{self, Layout, Rows, is_not_rated};
use super::options::{Options, Unrated};
use super::record::{Record, number, shown};
use super::table::{Head, Plan, Target};
use super::titles::Descriptions;
use crate::error::ensure;
use crate::ratings::{Builder, Scale};
use crate::task::Pace;
use crate::{Code, Error, Ratings, Result};

/// How spreadsheets, pandas, R and databases write a missing value.
const MISSING: [&str; 8] = ["", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "\\N"];

/// The ratings and titles of the files read so far.
pub(crate) struct Dataset {
    options: Options,
    /// That of the current file.
    layout: Option<Box<Layout>>,
    builder: Builder,
    descriptions: Descriptions,
    /// A matrix's users are its row numbers, which run on from file to file.
    matrix_rows: u64,
}

impl Dataset {
    /// An empty dataset, whose files will be read with these options.
    pub fn new(options: Options) -> Result<Self> {
        options.delimiter_byte()?;
        let scale = options.scale.map(|[low, high]| Scale::new(low, high)).transpose()?;
        let builder = Builder::new(scale);
        Ok(Self {
            options,
            layout: None,
            builder,
            descriptions: Descriptions::default(),
            matrix_rows: 0,
        })
    }

    /// Adds a rating that comes from no file, or a like if there is none.
    #[cfg(target_arch = "wasm32")]
    pub fn push(&mut self, user: &str, item: &str, rating: Option<f32>) -> Result<()> {
        self.builder.push(user, item, rating)
    }

    /// Packs the ratings.
    pub async fn finish(self, pace: &Pace) -> Result<Ratings> {
        ensure!(
            self.builder.item_count() > 0 || self.descriptions.is_empty(),
            NoRatings,
            "there are titles but no ratings: add the ratings file, or name its user in columns"
        );
        self.builder.pack(self.descriptions.into_catalog(), pace).await
    }

    #[inline]
    fn add_rating(&mut self, rows: &Rows, record: Record) -> Result<()> {
        check_width(record, rows.width)?;
        let (user, item) = (record.text(rows.user), record.text(rows.item));
        if rows.names.get(rows.user).is_some_and(|name| *name == user)
            && rows.names[rows.item] == item
        {
            return Ok(()); // The header again, where files were joined.
        }
        check_id(&user, "user")?;
        check_id(&item, "item")?;
        let rating = match rows.rating.map(|column| (column, number(record.bytes(column)))) {
            None => None,
            Some((_, Ok(rating))) => Some(rating),
            Some((column, Err(fault))) => {
                match (spelled(&record.text(column)), self.options.unrated) {
                    (Spelled::Flag(liked), _) => Some(f32::from(liked)),
                    (Spelled::Missing, Unrated::Skip) => return Ok(()),
                    (Spelled::Missing, Unrated::Like) => None,
                    (Spelled::Missing, _) => {
                        let fault = "is no rating; set unrated to \"skip\" or \"like\"";
                        return Err(refusal(record, column, &rows.names, fault));
                    }
                    (Spelled::Other, _) => return Err(refusal(record, column, &rows.names, fault)),
                }
            }
        };
        let known = self.builder.item_count();
        self.builder.push(&user, &item, rating)?;
        match &rows.titles {
            Some(titles) if self.builder.item_count() > known => {
                self.descriptions.add(titles, record)
            }
            _ => Ok(()),
        }
    }

    fn add_to_block(&mut self, item: &mut String, record: Record) -> Result<()> {
        let first = record.text(0);
        if let (Some(next), 1) = (first.strip_suffix(':'), record.width()) {
            next.clone_into(item);
            return check_id(item, "item");
        }
        ensure!(matches!(record.width(), 2 | 3), InvalidFile, "expected user,rating,date");
        check_id(&first, "user")?;
        self.builder.push(&first, item, Some(number_at(record, 1)?))
    }

    fn add_matrix_row(&mut self, items: &[String], record: Record) -> Result<()> {
        check_width(record, items.len() + 1)?;
        self.matrix_rows += 1;
        let (user, mut rated) = (self.matrix_rows.to_string(), 0);
        for (column, item) in (1..).zip(items) {
            if !is_not_rated(record.bytes(column)) {
                self.builder.push(&user, item, Some(number_at(record, column)?))?;
                rated += 1;
            }
        }
        let count = number_at(record, 0)?;
        ensure!(
            count == rated as f32,
            InvalidFile,
            "the row counts {count} ratings but has {rated}"
        );
        Ok(())
    }
}

impl Target for Dataset {
    fn select(&self, names: &[&str]) -> Vec<usize> {
        super::companions::select(names)
    }

    fn recognize(&mut self, name: &str, head: &Head) -> Result<Plan> {
        let (plan, layout) = layout::recognize(name, head, &self.options)?;
        if let Layout::Ratings(Rows { counts: true, .. }) = layout {
            self.builder.expect_counts();
        }
        self.layout = Some(Box::new(layout));
        Ok(plan)
    }

    fn add(&mut self, record: Record) -> Result<()> {
        let mut layout = self.layout.take().expect("a file is recognized before its rows come");
        let added = match &mut *layout {
            Layout::Ratings(rows) => self.add_rating(rows, record),
            Layout::Blocks { item } => self.add_to_block(item, record),
            Layout::Matrix { items } => self.add_matrix_row(items, record),
            Layout::Catalog(titles) => {
                titles.width.map(|width| check_width(record, width)).transpose()?;
                self.descriptions.add(titles, record)
            }
        };
        self.layout = Some(layout);
        added
    }
}

enum Spelled {
    Missing,
    Flag(bool),
    Other,
}

/// A rating that is not a number.
#[cold]
fn spelled(text: &str) -> Spelled {
    let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(text));
    match () {
        () if is_among(&MISSING) => Spelled::Missing,
        () if is_among(&["true", "yes"]) => Spelled::Flag(true),
        () if is_among(&["false", "no"]) => Spelled::Flag(false),
        () => Spelled::Other,
    }
}

/// A field too many or too few would move the others into the wrong columns.
#[inline]
pub(super) fn check_width(record: Record, width: usize) -> Result<()> {
    let found = record.len();
    let fits = found == width || found > width && record.width() <= width;
    ensure!(fits, InvalidFile, "expected {width} fields, as in the first row, but found {found}");
    Ok(())
}

#[inline]
fn check_id(id: &str, role: &str) -> Result<()> {
    ensure!(!id.is_empty(), InvalidFile, "the {role} is missing");
    let is_one_line = id.bytes().all(|byte| byte != b'\n');
    ensure!(is_one_line, InvalidFile, "the {role} runs over several lines; is a quote left open?");
    Ok(())
}

#[inline]
fn number_at(record: Record, column: usize) -> Result<f32> {
    number(record.bytes(column)).map_err(|fault| refusal(record, column, &[], fault))
}

#[cold]
pub(super) fn refusal(record: Record, column: usize, names: &[String], fault: &str) -> Error {
    let name = names.get(column).map_or(Cow::from(""), |name| format!(" ({})", shown(name)).into());
    let value = shown(&record.text(column));
    Code::InvalidFile.because(format!("{value} in column {}{name} {fault}", column + 1))
}
