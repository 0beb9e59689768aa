//! Rows of every layout, into one set of ratings.

use super::layout::{self, Layout, Rows, is_not_rated};
use super::options::{Missing, Options};
use super::record::{Record, number, shown};
use super::table::{Head, Plan, Target};
use super::titles::Descriptions;
use crate::data::{Builder, Scale};
use crate::error::ensure;
use crate::task::Pace;
use crate::{Code, Error, Ratings, Result};

/// How spreadsheets, pandas, R and databases write a missing value.
const MISSING: [&str; 8] = ["", "NA", "N/A", "#N/A", "NaN", "NULL", "None", "\\N"];

const COUNTS: &str = "counts";

/// The ratings and titles of the files read so far.
pub(crate) struct Dataset {
    options: Options,
    /// That of the current file.
    layout: Option<Box<Layout>>,
    /// What the rows of the files so far hold.
    holds: Option<&'static str>,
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
            holds: None,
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
        let missing = self.options.missing;
        if user.is_empty() || item.is_empty() {
            let role = if user.is_empty() { "user" } else { "item" };
            ensure!(
                missing == Missing::Skip,
                InvalidFile,
                "the {role} is missing; to leave such rows out, set missing to \"skip\""
            );
            return Ok(());
        }
        check_id(&user, "user")?;
        check_id(&item, "item")?;
        let rating = match rows.rating {
            None => None,
            Some(column) => match (rating_at(record, column, &rows.names)?, missing) {
                (None, Missing::Skip) => return Ok(()),
                (None, Missing::Error) => {
                    let fault = "is no rating; set missing to \"skip\" or \"like\"";
                    return Err(refusal(record, column, &rows.names, fault));
                }
                (rating, _) => rating,
            },
        };
        let is_total = matches!(record.bytes(0), b"Total" | b"TOTAL" | b"Grand Total")
            && rating.is_some_and(|sum| sum > self.builder.highest());
        ensure!(!is_total, InvalidFile, "this is a row of totals; take it out");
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
        let holds = match layout {
            Layout::Catalog(_) => None,
            Layout::Ratings(Rows { counts: true, .. }) => Some(COUNTS),
            Layout::Ratings(Rows { rating: None, .. }) if self.options.missing == Missing::Like => {
                None
            }
            Layout::Ratings(Rows { rating: None, .. }) => Some("no ratings"),
            _ => Some("ratings"),
        };
        if let Some(holds) = holds {
            // A wish list beside the ratings must not pass for likes, and overwrite them.
            let earlier = *self.holds.get_or_insert(holds);
            ensure!(
                holds == earlier,
                InvalidFile,
                "its rows hold {holds}, and an earlier file's hold {earlier}; leave one out"
            );
        }
        if holds == Some(COUNTS) {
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

/// The rating in a column, or none if it is missing.
#[inline]
fn rating_at(record: Record, column: usize, names: &[String]) -> Result<Option<f32>> {
    number(record.bytes(column)).map(Some).or_else(|fault| {
        let text = record.text(column);
        let is_among = |words: &[&str]| words.iter().any(|word| word.eq_ignore_ascii_case(&text));
        let meanings =
            [(&MISSING[..], None), (&["true", "yes"], Some(1.0)), (&["false", "no"], Some(0.0))];
        let meaning = meanings.into_iter().find(|(words, _)| is_among(words));
        meaning.map(|(_, rating)| rating).ok_or_else(|| refusal(record, column, names, fault))
    })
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
    let name = names.get(column).map(|name| format!(" ({})", shown(name))).unwrap_or_default();
    let value = shown(&record.text(column));
    Code::InvalidFile.because(format!("{value} in column {}{name} {fault}", column + 1))
}
