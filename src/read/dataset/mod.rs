//! Rows of every layout, and catalogs, into one dataset.

mod cells;
#[cfg(target_arch = "wasm32")]
mod objects;
mod records;
mod times;

use std::rc::Rc;
use std::sync::Arc;

pub(super) use cells::{check_width, is_missing, refusal};
#[cfg(target_arch = "wasm32")]
pub(crate) use objects::RowObject;
use times::Times;

use super::descriptions::Descriptions;
use super::layout::{self, Layout, Rows};
use super::options::{Missing, Options};
use super::record::Record;
use super::table::{Dialect, Head, Preview, Target};
use crate::data::{Builder, Entry, Kind, Scale, Time, Value};
use crate::error::ensure;
use crate::task::Pace;
use crate::{Code, Error, Ratings, Result};

/// The events and descriptions of the files read so far.
pub(crate) struct Dataset {
    options: Options,
    /// The current file, and its layout.
    file: Option<Rc<(String, Preview)>>,
    layout: Option<Box<Layout>>,
    /// What the rows so far hold.
    kind: Option<Kind>,
    /// The files from now on were given as the catalog.
    is_catalog: bool,
    builder: Builder,
    descriptions: Descriptions,
    times: Times,
    /// The last order that had a time, for its other lines.
    order_time: (String, Option<Time>),
    /// Where each size of rating first came, since a stray one shows only at the end.
    first_seen: Vec<(f32, Place)>,
    /// A matrix's users are its row numbers, which run on from file to file.
    matrix_rows: u64,
    /// The cells that describe a row's item, joined.
    key: Vec<u8>,
}

/// A line of a file, or with no file a place among rows that are objects.
struct Place {
    file: Option<Rc<(String, Preview)>>,
    line: u64,
}

impl Place {
    fn blame(&self, error: Error) -> Error {
        match self.file.as_deref() {
            Some((name, preview)) => preview.add_to(error.on_line(self.line)).in_file(name),
            None => error.within(format_args!("rows[{}]", self.line)),
        }
    }
}

impl Dataset {
    /// An empty dataset, whose files will be read with these options.
    pub fn new(options: Options) -> Result<Self> {
        crate::memory::room_for(0)?;
        options.delimiter_byte()?;
        let scale = options.scale.map(|[low, high]| Scale::new(low, high)).transpose()?;
        Ok(Self {
            times: Times::new(options.day_first),
            options,
            file: None,
            layout: None,
            kind: None,
            is_catalog: false,
            builder: Builder::new(scale),
            descriptions: Descriptions::default(),
            order_time: Default::default(),
            first_seen: Vec::new(),
            matrix_rows: 0,
            key: Vec::new(),
        })
    }

    /// Says that the files from now on are the catalog, whatever they look like.
    pub fn begin_catalog(&mut self) {
        self.is_catalog = true;
    }

    /// Packs the ratings.
    pub async fn finish(self, pace: &Pace) -> Result<Ratings> {
        let columns = &self.builder.reading.columns;
        if self.builder.is_empty() && !self.descriptions.is_empty() {
            let error = Code::NoRatings.because(
                "there are titles but no ratings: add the ratings file, or name its user or its \
                 order in columns",
            );
            return Err(match self.file.as_deref() {
                Some((_, preview)) => preview.add_to(error),
                None => error,
            }
            .settled_by(&["columns.user", "columns.order"]));
        }
        ensure!(
            self.kind.is_some()
                || self.builder.is_empty()
                || columns.user.is_some()
                || columns.order.is_some(),
            InvalidArgument,
            "no row has a user or an order; name the field that holds one in columns"
        );
        if let Some(stray) = self.builder.stray()
            && let Some((_, place)) = self.first_seen.iter().find(|first| first.0 == stray.value)
        {
            return Err(place.blame(stray.refusal()));
        }
        self.times.finish()?;
        let catalog = self.descriptions.into_catalog(&self.builder, &self.options)?;
        self.builder.pack(catalog, pace).await
    }

    /// What a rating or a count comes to, which may be missing. None, if its row is left out.
    #[inline(always)]
    fn value(
        &mut self,
        (number, kind): (Option<f32>, Kind),
        refuse: impl FnOnce(&str) -> Error,
    ) -> Result<Option<Value>> {
        let is_unrated = number.is_some() && number == self.options.unrated;
        Ok(match (number.filter(|_| !is_unrated), self.options.missing) {
            (Some(count), _) if kind == Kind::Counts && count != 0.0 => Some(Value::Count(count)),
            (Some(rating), _) if kind != Kind::Counts || self.options.scale.is_some() => {
                Some(Value::Rating(rating))
            }
            (Some(_), _) | (None, Missing::Skip) => self.leave_out(),
            (None, Missing::Error) if !is_unrated => {
                let what = if kind == Kind::Counts { "count" } else { "rating" };
                let fault = format!("is no {what}; set missing to \"skip\" or \"like\"");
                return Err(refuse(&fault).settled_by(&["missing"]));
            }
            (None, _) => Some(Value::None),
        })
    }

    fn leave_out<T>(&mut self) -> Option<T> {
        self.builder.reading.rows += 1;
        self.builder.reading.left_out += 1;
        None
    }

    #[inline]
    fn add_entry(&mut self, entry: Entry, line: u64) -> Result<()> {
        let sizes = self.builder.sizes_seen();
        self.builder.add(entry)?;
        if self.builder.sizes_seen() > sizes
            && let Value::Rating(rating) = entry.value
        {
            self.first_seen.push((rating, Place { file: self.file.clone(), line }));
        }
        Ok(())
    }

    /// A wish list beside the ratings must not pass for likes, and overwrite them.
    fn expect(&mut self, kind: Kind) -> Result<()> {
        let words = |kind| match kind {
            Kind::Ratings => "ratings",
            Kind::Counts => "counts",
            Kind::Events => "no ratings",
        };
        let [holds, earlier] = [kind, *self.kind.get_or_insert(kind)].map(words);
        ensure!(
            holds == earlier,
            InvalidFile,
            "its rows hold {holds}, and an earlier file's hold {earlier}; leave one out"
        );
        Ok(())
    }
}

impl Target for Dataset {
    fn select(&self, names: &[&str]) -> Vec<usize> {
        super::companions::select(names)
    }

    fn recognize(&mut self, name: &str, head: &Head) -> Result<Dialect> {
        let (dialect, layout) = if self.is_catalog {
            layout::recognize_catalog(name, head, &self.options)?
        } else {
            layout::recognize(name, head, &self.options)?
        };
        match &layout {
            Layout::Catalog(catalog) => self.descriptions.begin(name, catalog)?,
            Layout::Events(Rows { value: Some((_, kind)), .. }) => self.expect(*kind)?,
            Layout::Events(_) if self.options.missing == Missing::Like => {}
            Layout::Events(_) => self.expect(Kind::Events)?,
            _ => self.expect(Kind::Ratings)?,
        }
        layout.name_columns(Arc::make_mut(&mut self.builder.reading.columns));
        self.file = Some(Rc::new((name.into(), head.preview(&dialect))));
        self.layout = Some(Box::new(layout));
        Ok(dialect)
    }

    fn add(&mut self, record: Record) -> Result<()> {
        let mut layout = self.layout.take().expect("a file is recognized before its rows come");
        let added = match &mut *layout {
            Layout::Events(rows) => self.add_event(rows, record),
            Layout::Blocks { item } => self.add_to_block(item, record),
            Layout::Matrix { items } => self.add_matrix_row(items, record),
            Layout::Sheet(sheet) => self.add_sheet_row(sheet, record),
            Layout::Catalog(catalog) => self.descriptions.add(catalog, record),
        };
        self.layout = Some(layout);
        added
    }
}
