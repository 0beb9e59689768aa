//! Catalog files: titles, years, genres and IMDb ids.

use super::MAX_CATALOG_BYTES;
use super::header::{self, Header};
use super::record::Record;
use crate::data::{Catalog, Item};
use crate::error::ensure;
use crate::{Result, memory};

/// What the flags in MovieLens 100K's `u.item` stand for.
const FLAGGED_GENRES: &str = "unknown Action Adventure Animation Children's Comedy Crime \
    Documentary Drama Fantasy Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western";
const NO_GENRE: [&str; 3] = ["", "unknown", "(no genres listed)"];

/// The columns that describe an item.
#[derive(Default)]
pub(super) struct Titles {
    pub item: usize,
    pub title: Option<usize>,
    /// The title is the rest of the line, since Netflix does not quote its commas.
    pub open_ended: bool,
    pub year: Option<usize>,
    pub genres: Genres,
    pub imdb: Option<usize>,
    /// How many columns the header names.
    pub width: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Genres {
    #[default]
    None,
    /// Parted by bars or commas.
    Listed(usize),
    /// Parted by spaces, in a column that RecBole types as a sequence.
    Words(usize),
    /// A 0 or 1 for each genre, from this column on.
    Flags(usize),
}

impl Titles {
    pub fn named(header: &Header, item: usize, title: Option<usize>) -> Result<Self> {
        let genres = match header.find(header::GENRES)? {
            Some(column) if header.row.get(column).ends_with("_seq") => Genres::Words(column),
            Some(column) => Genres::Listed(column),
            None => Genres::None,
        };
        let (year, imdb) = (header.find(header::YEAR)?, header.find(header::IMDB)?);
        let width = Some(header.row.cells.len());
        Ok(Self { item, title, open_ended: false, year, genres, imdb, width })
    }

    fn genres(&self, record: Record) -> Vec<String> {
        let named = |names: &mut dyn Iterator<Item = &str>| {
            names.map(str::trim).filter(|name| !NO_GENRE.contains(name)).map(Into::into).collect()
        };
        match self.genres {
            Genres::None => Vec::new(),
            Genres::Listed(column) => named(&mut record.text(column).split(['|', ','])),
            Genres::Words(column) => named(&mut record.text(column).split(' ')),
            Genres::Flags(first) => {
                let flags = (first..).map(|column| record.bytes(column) == b"1");
                let genres = FLAGGED_GENRES.split(' ').zip(flags);
                named(&mut genres.filter_map(|(name, set)| set.then_some(name)))
            }
        }
    }
}

/// The descriptions read so far.
#[derive(Default)]
pub(super) struct Descriptions {
    items: Vec<Item>,
    imdb: Vec<(u32, String)>,
    bytes: usize,
}

impl Descriptions {
    pub fn add(&mut self, columns: &Titles, record: Record) -> Result<()> {
        let id = record.text(columns.item);
        ensure!(!id.is_empty(), InvalidFile, "the item is missing");
        if let Some(imdb) = columns.imdb.and_then(|column| imdb_number(&record.text(column))) {
            self.charge([&*id])?;
            memory::reserve(&mut self.imdb, 1)?;
            self.imdb.push((imdb, id.to_string()));
        }
        if let Some(column) = columns.title {
            let text = if columns.open_ended { record.rest(column) } else { record.text(column) };
            let (title, year) = split_year(&text);
            let year = year.or_else(|| parse_year(&record.text(columns.year?)));
            let genres = columns.genres(record);
            self.charge(genres.iter().map(String::as_str).chain([&*id, title]))?;
            memory::reserve(&mut self.items, 1)?;
            self.items.push(Item { id: id.into(), title: title.into(), year, genres });
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.bytes == 0
    }

    pub fn into_catalog(self) -> Catalog {
        Catalog::new(self.items).with_imdb(self.imdb)
    }

    /// Counts texts that are about to be kept.
    fn charge<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> Result<()> {
        const OVERHEAD: usize = 32;
        const STEP: usize = 1 << 20;
        let steps = self.bytes / STEP;
        self.bytes += texts.into_iter().map(|text| text.len() + OVERHEAD).sum::<usize>();
        ensure!(
            self.bytes <= MAX_CATALOG_BYTES,
            LimitExceeded,
            "the catalog takes over {MAX_CATALOG_BYTES} bytes"
        );
        if self.bytes / STEP > steps {
            // A `String` cannot fail softly, so make sure of room for the next ones, and the sort.
            std::hint::black_box(memory::with_capacity::<u8>(2 * STEP + self.bytes / 2)?);
        }
        Ok(())
    }
}

/// Takes the year off "Heat (1995)", "Death Note (2006–2007)" or "Land Before Time (1995) (V)".
pub(super) fn split_year(text: &str) -> (&str, Option<u16>) {
    let split = || {
        let (title, years) = text.trim_end_matches(" (V)").strip_suffix(')')?.rsplit_once('(')?;
        let year = parse_year(years.split(['-', '–']).next()?)?;
        Some((title.trim_end(), Some(year))).filter(|(title, _)| !title.is_empty())
    };
    split().unwrap_or((text, None))
}

/// pandas writes 1995.0 in a column that has gaps.
pub(super) fn parse_year(text: &str) -> Option<u16> {
    text.trim_end_matches(".0").parse().ok().filter(|year| (1000..3000).contains(year))
}

/// "tt0114709" and "0114709" are both 114709.
pub(super) fn imdb_number(text: &str) -> Option<u32> {
    text.trim_start_matches("tt").parse().ok()
}
