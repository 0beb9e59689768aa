//! Files that describe items.

use super::Layout;
use crate::Result;
use crate::read::header::{self, Header, simplify};
use crate::read::options::{Column, Options};
use crate::read::titles::{Labels, Titles};

/// No more columns than this are kept as ids that the ratings may use.
const MOST_KEYS: usize = 6;

pub(in crate::read) struct CatalogColumns {
    pub titles: Titles,
    /// The columns that may be the ids, in order of preference, each with its simplified name.
    pub keys: Vec<(usize, String)>,
    /// How many columns the header names.
    pub width: Option<usize>,
}

impl CatalogColumns {
    /// A catalog with no header, whose ids come first.
    pub(super) fn unnamed(titles: Titles) -> Layout {
        Layout::Catalog(Self { titles, keys: vec![(0, "\0".into())], width: None })
    }
}

pub(super) fn catalog(header: &Header, options: &Options) -> Result<Option<Layout>> {
    // Places say nothing of which file they are meant for.
    let chosen = |column: &Option<Column>| match column {
        Some(Column::Named(name)) => header.named(name),
        _ => None,
    };
    let title = chosen(&options.columns.title).or(header.find(header::TITLE)?);
    let title = title.or(header.find("name")?).or(header.find(header::DESCRIPTION)?);
    let titles = Titles::named(header, title)?;
    let has_labels = [titles.genres, titles.tags].iter().any(|it| !matches!(it, Labels::None));

    let usual = header::ITEM.split(' ').chain(["id"]).filter_map(|name| header.first(name));
    let mut keys =
        Vec::from_iter(chosen(&options.columns.item).into_iter().chain(usual).take(MOST_KEYS));
    if keys.is_empty() || !(title.is_some() || titles.imdb.is_some() || has_labels) {
        return Ok(None);
    }
    keys.extend(title);
    let keys = keys.into_iter().map(|column| (column, simplify(header.row.get(column)))).collect();
    Ok(Some(Layout::Catalog(CatalogColumns { titles, keys, width: Some(header.row.cells.len()) })))
}
