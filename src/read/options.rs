//! What a caller can say about files that do not speak for themselves.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, Visitor};

use super::record::COLONS;
use crate::{Code, Result};

/// Overrides for what is otherwise worked out from each file.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[cfg_attr(target_arch = "wasm32", tsify(rename = "ReadOptions"))]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// The lowest and highest rating allowed. Default: what the ratings show.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly [low: number, high: number]"))]
    pub scale: Option<[f32; 2]>,
    /// Which column holds what.
    pub columns: ChosenColumns,
    /// What separates fields: one ASCII character, or `::`.
    pub delimiter: Option<String>,
    /// Whether the first row names the columns.
    pub header: Option<bool>,
    /// What to do with a row that lacks a value.
    pub missing: Missing,
    /// A value among the ratings that means "had but not rated", such as 0 or −1.
    pub unrated: Option<f32>,
    /// Whether 02/01/2024 is in January. By default, another row must tell.
    pub day_first: Option<bool>,
    /// Takes ids as they stand, even one like `9.78E+12` or `Total`, which a spreadsheet has
    /// usually made.
    pub literal_ids: bool,
}

/// The columns that their names do not give away: each a name, a place from 0, or `false` for none.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct ChosenColumns {
    /// The user's id.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | false"))]
    pub user: Option<Column>,
    /// The item's id.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number"))]
    pub item: Option<Column>,
    /// The rating.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | false"))]
    pub rating: Option<Column>,
    /// The quantity, or the number of plays.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | false"))]
    pub count: Option<Column>,
    /// The time.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | false"))]
    pub time: Option<Column>,
    /// The id of the order or session.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | false"))]
    pub order: Option<Column>,
    /// The item's title.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "string | number | false"))]
    pub title: Option<Column>,
}

impl ChosenColumns {
    pub(super) fn ignores_time(&self) -> bool {
        self.time == Some(Column::Ignored)
    }
}

/// One column of a file.
#[derive(Clone, Debug, PartialEq)]
pub enum Column {
    /// By its name in the header, whatever its case and punctuation.
    Named(String),
    /// By its place, from 0.
    At(usize),
    /// Not to be read, even if the file has one. JavaScript writes `false`.
    Ignored,
}

/// What to do with a row whose item is empty, or whose rating or count is empty or `NA`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Missing {
    /// Refuse the file.
    #[default]
    Error,
    /// Leave the row out. A file's row whose user is empty is left out too, and not a guest's.
    Skip,
    /// Take a missing rating for a like.
    Like,
}

impl Options {
    pub(super) fn delimiter_byte(&self) -> Result<Option<u8>> {
        match self.delimiter.as_deref().map(str::as_bytes) {
            None => Ok(None),
            Some(b"::") => Ok(Some(COLONS)),
            Some(&[byte]) if !b":\"\r\n".contains(&byte) => Ok(Some(byte)),
            Some(_) => Err(Code::InvalidOption.because(
                "delimiter must be \"::\", or one ASCII character but a colon, quote or line break",
            )),
        }
    }
}

impl<'de> Deserialize<'de> for Column {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ColumnVisitor)
    }
}

struct ColumnVisitor;

impl Visitor<'_> for ColumnVisitor {
    type Value = Column;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a column's name, its place from 0, or false")
    }

    fn visit_str<E>(self, name: &str) -> Result<Column, E> {
        Ok(Column::Named(name.into()))
    }

    fn visit_i64<E: de::Error>(self, place: i64) -> Result<Column, E> {
        let refused = |_| E::invalid_value(de::Unexpected::Signed(place), &self);
        u16::try_from(place).map(|place| Column::At(place.into())).map_err(refused)
    }

    fn visit_u64<E: de::Error>(self, place: u64) -> Result<Column, E> {
        self.visit_i64(place.try_into().unwrap_or(i64::MAX))
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Column, E> {
        if flag {
            return Err(E::invalid_value(de::Unexpected::Bool(flag), &self));
        }
        Ok(Column::Ignored)
    }
}
