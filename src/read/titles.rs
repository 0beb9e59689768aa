//! The columns that describe an item: its title, year, genres, tags and IMDb id.

use super::dataset::is_missing;
use super::header::{self, Header};
use super::record::Record;
use crate::Result;
use crate::data::Item;

/// What the flags in MovieLens 100K's `u.item` stand for.
const FLAGGED_GENRES: &str = "unknown Action Adventure Animation Children's Comedy Crime \
    Documentary Drama Fantasy Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western";
const NO_GENRE: [&str; 2] = ["unknown", "(no genres listed)"];

#[derive(Default)]
pub(super) struct Titles {
    pub title: Option<usize>,
    /// The title is the rest of the line, since Netflix does not quote its commas.
    pub open_ended: bool,
    pub year: Option<usize>,
    pub genres: Labels,
    pub tags: Labels,
    /// One more tag.
    pub brand: Option<usize>,
    pub imdb: Option<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Labels {
    #[default]
    None,
    /// Parted by bars, commas or semicolons, or written as a list by Python.
    Listed(usize),
    /// Parted by spaces, in a column that RecBole types as a sequence.
    Words(usize),
    /// A 0 or 1 for each of MovieLens 100K's genres, from this column on.
    Flags(usize),
}

impl Titles {
    pub fn named(header: &Header, title: Option<usize>) -> Result<Self> {
        let labels = |usual| {
            header.find(usual).map(|column| match column {
                Some(column) if header.row.get(column).ends_with("_seq") => Labels::Words(column),
                Some(column) => Labels::Listed(column),
                None => Labels::None,
            })
        };
        Ok(Self {
            title,
            open_ended: false,
            year: header.find(header::YEAR)?,
            genres: labels(header::GENRES)?,
            tags: labels(header::TAGS)?,
            brand: header.first(header::BRAND),
            imdb: header.find(header::IMDB)?,
        })
    }

    pub fn has_title(&self, record: Record) -> bool {
        self.title.is_some_and(|title| !record.bytes(title).is_empty())
    }

    /// The columns that a description under a header is made of.
    pub fn columns(&self) -> impl Iterator<Item = usize> {
        let [genres, tags] = [self.genres, self.tags].map(|labels| match labels {
            Labels::Listed(column) | Labels::Words(column) => Some(column),
            Labels::None | Labels::Flags(_) => None,
        });
        [self.title, self.year, genres, tags, self.brand].into_iter().flatten()
    }

    pub fn item(&self, id: &str, record: Record) -> Item {
        let read = |column| if self.open_ended { record.rest(column) } else { record.text(column) };
        let text = self.title.map(read).unwrap_or_default();
        let (title, year) = split_year(&text);
        let mut tags = self.tags.read(record);
        tags.extend(self.brand.map(|at| record.text(at).into_owned()).filter(|it| !is_missing(it)));
        Item {
            id: id.into(),
            title: title.into(),
            year: year.or_else(|| parse_year(&record.text(self.year?))),
            genres: self.genres.read(record),
            tags,
            ..Item::default()
        }
    }

    pub fn imdb(&self, record: Record) -> Option<u32> {
        imdb_number(&record.text(self.imdb?))
    }
}

impl Labels {
    fn read(self, record: Record) -> Vec<String> {
        let named = |names: &mut dyn Iterator<Item = &str>| {
            let names = names.map(str::trim).filter(|it| !NO_GENRE.contains(it) && !is_missing(it));
            names.map(Into::into).collect()
        };
        match self {
            Self::None => Vec::new(),
            Self::Listed(column) => {
                let text = record.text(column);
                let is_python = text.starts_with('[') && text.ends_with(']');
                let marks: &[char] = if is_python { &['[', ']', '\'', '"', ' '] } else { &[] };
                named(&mut text.split(['|', ',', ';']).map(|name| name.trim_matches(marks)))
            }
            Self::Words(column) => named(&mut record.text(column).split(' ')),
            Self::Flags(first) => {
                let flags = (first..).map(|column| record.bytes(column) == b"1");
                let genres = FLAGGED_GENRES.split(' ').zip(flags);
                named(&mut genres.filter_map(|(name, set)| set.then_some(name)))
            }
        }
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
