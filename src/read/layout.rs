//! Works out what a file holds from its first rows.

use super::companions::base_name;
use super::header::{self, Header, has_number};
use super::options::{Column, Options};
use super::record::{COLONS, number, shown};
use super::table::{Cells, Head, Plan, Sample};
use super::titles::{Genres, Titles};
use crate::error::ensure;
use crate::{Code, Result};

/// Jester's mark for a joke that was not rated.
const NOT_RATED: &[u8] = b"99";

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
        if let Some(layout) = well_known(name, sample) {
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

/// The layout that this row gives, if it is a header.
fn by_names(header: &Header, options: &Options) -> Result<Option<Layout>> {
    let chosen = &options.columns;
    // Places say nothing of whether a row is a header, nor of which file they are meant for.
    let named = |column: &Option<Column>| column.clone().filter(|it| !matches!(it, Column::At(_)));
    let rating = match header.choose(named(&chosen.rating).as_ref(), header::RATING)? {
        None if chosen.rating.is_none() => header.find(header::COUNT)?,
        rating => rating,
    };
    let has_user = header.choose(named(&chosen.user).as_ref(), header::USER)?.is_some();
    let user_is_placed = matches!(chosen.user, Some(Column::At(_)));
    if !(has_user || user_is_placed && rating.is_some()) {
        return Ok(catalog(header, options)?.map(Layout::Catalog));
    }

    let title = header.choose(chosen.title.as_ref(), header::TITLE)?;
    let user = header.choose(chosen.user.as_ref(), header::USER)?;
    let item = header.choose(chosen.item.as_ref(), header::ITEM)?;
    let (Some(user), Some(item)) = (user, item.or(title.filter(|_| chosen.item.is_none()))) else {
        return Ok(None);
    };
    let rating = match chosen.rating {
        Some(Column::At(place)) => Some(place),
        _ => rating,
    };
    if rating.is_none() {
        check_unrated(header, [user, item], chosen.rating.as_ref())?;
    }

    // R's write.table gives the row names a column, but no name in the header.
    let mut names = header.row.cells.clone();
    let shift = usize::from(has_row_names(header));
    names.splice(..0, vec![String::new(); shift]);
    // Beside a review's text, "title" is the review's.
    let is_review = chosen.title.is_none() && header.find("text reviewtext review")?.is_some();
    let titles = match title.filter(|_| !is_review && shift == 0) {
        Some(title) => Some(Titles::named(header, item, Some(title))?),
        None => None,
    };
    let rows = Rows {
        user: user + shift,
        item: item + shift,
        rating: rating.map(|rating| rating + shift),
        counts: rating.is_some() && rating == header.find(header::COUNT)?,
        titles,
        width: names.len(),
        names,
    };
    rows.checked(header.row.line).map(Some)
}

fn catalog(header: &Header, options: &Options) -> Result<Option<Titles>> {
    let chosen = |column: &Option<Column>, usual, fallback| -> Result<Option<usize>> {
        let named = column.as_ref().filter(|column| matches!(column, Column::Named(_)));
        let found = header.choose(named, usual)?.or(header.find(usual)?);
        Ok(found.or(header.find(fallback)?))
    };
    let Some(item) = chosen(&options.columns.item, header::ITEM, "id")? else { return Ok(None) };
    let titles =
        Titles::named(header, item, chosen(&options.columns.title, header::TITLE, "name")?)?;
    Ok((titles.title.is_some() || titles.imdb.is_some()).then_some(titles))
}

/// Whether every row has one field too many, the first, which counts up.
fn has_row_names(header: &Header) -> bool {
    let longer = |row: &Cells| row.cells.len() == header.row.cells.len() + 1;
    let numbers = || header.below.iter().map(|row| row.get(0).parse::<u32>().ok());
    header.below.len() > 1
        && header.below.iter().all(longer)
        && numbers().all(|number| number.is_some())
        && numbers().is_sorted_by(|a, b| a < b)
}

/// Reading ratings under an unknown name as likes would be a silent misreading.
fn check_unrated(header: &Header, ids: [usize; 2], chosen: Option<&Column>) -> Result<()> {
    const RATINGS: [&str; 3] = ["rating", "score", "stars"];
    const OTHERS: [&str; 8] = ["id", "no", "number", "index", "price", "total", "amount", "0"];
    let line = header.row.line;
    if let Some(Column::Named(name)) = chosen {
        return Err(Code::InvalidFile.because(format!("line {line}: no column is {}", shown(name))));
    }
    let suspect = header.names().find(|&(place, name)| {
        let small =
            |row: &Cells| number(row.get(place).as_bytes()).is_ok_and(|it| it.abs() <= 10.0);
        let explained = name.is_empty() || OTHERS.iter().any(|end| name.ends_with(end));
        let narrow = header.row.cells.len() <= 4 && !header.below.is_empty();
        !ids.contains(&place)
            && (RATINGS.iter().any(|word| name.contains(word))
                || narrow && !explained && header.below.iter().all(small))
    });
    match suspect.filter(|_| chosen.is_none()) {
        None => Ok(()),
        Some((place, _)) => Err(Code::InvalidFile.because(format!(
            "line {line}: column {} may hold ratings; set columns.rating to its name, or to false",
            shown(header.row.get(place))
        ))),
    }
}

/// The layouts of public datasets that have no header and are not a rating a row.
fn well_known(name: &str, sample: &Sample) -> Option<Layout> {
    let first = sample.rows.first()?;
    let is_whole = |cell: &str| cell.parse::<u32>().is_ok();
    let titles = |title, genres| Titles { title: Some(title), genres, ..Titles::default() };
    Some(match (sample.delimiter, &first.cells[..]) {
        (b',', [item]) if item.strip_suffix(':').is_some_and(is_whole) => {
            Layout::Blocks { item: String::new() }
        }
        (b',', [id, ..]) if is_whole(id) && base_name(name).starts_with("movie_titles") => {
            Layout::Catalog(Titles { year: Some(1), open_ended: true, ..titles(2, Genres::None) })
        }
        (b'|', [id, ..]) if is_whole(id) && first.cells.len() == 24 => {
            Layout::Catalog(titles(1, Genres::Flags(5)))
        }
        (COLONS, [_, title, genres]) if !is_whole(title) && number(genres.as_bytes()).is_err() => {
            Layout::Catalog(titles(1, Genres::Listed(2)))
        }
        (_, [count, fields @ ..]) if fields.len() >= 5 => {
            let rated = fields.iter().filter(|field| !is_not_rated(field.as_bytes())).count();
            let items = (1..=fields.len()).map(|item| item.to_string()).collect();
            (number(count.as_bytes()) == Ok(rated as f32)).then_some(Layout::Matrix { items })?
        }
        _ => return None,
    })
}

/// Spreadsheets save Jester's 99 as 99.00 too.
#[inline]
pub(super) fn is_not_rated(field: &[u8]) -> bool {
    field == NOT_RATED || field.starts_with(NOT_RATED) && number(field) == Ok(99.0)
}

/// User, item, rating and time, in that order unless the options give another.
fn by_places(sample: &Sample, options: &Options) -> Result<(Plan, Layout)> {
    let chosen = &options.columns;
    let (first, below) = (&sample.rows[0], &sample.rows[1..]);
    let (line, width) = (first.line, first.cells.len());
    let has_header = options.header.unwrap_or_else(|| is_header(first, below));
    let data = if has_header { below } else { &sample.rows };
    let cells = || Vec::from_iter(first.cells.iter().take(12).map(|cell| shown(cell))).join(", ");
    let place = |column: &Option<Column>, usual: Option<usize>| match column {
        None => Ok(usual),
        Some(Column::At(place)) => Ok(Some(*place)),
        Some(Column::Ignored) => Ok(None),
        Some(Column::Named(name)) => Err(Code::InvalidFile.because(format!(
            "line {line}: {} and the other columns asked for are not all among {}",
            shown(name),
            cells()
        ))),
    };
    let (user, item) = if is_item_first(data) { (1, 0) } else { (0, 1) };
    let user = place(&chosen.user, None)?.unwrap_or(user);
    let item = place(&chosen.item, None)?.unwrap_or(item);
    let rating = place(&chosen.rating, (width > 2).then_some(2))?;
    ensure!(
        chosen.user.is_some() && chosen.item.is_some()
            || (2..=4).contains(&width) && (!has_header || options.header.is_some()),
        InvalidFile,
        "line {line}: cannot tell the user and the item among {}; say which with the columns \
         option, or pass header: false if this row is data",
        cells()
    );
    let is_time = |row: &Cells| number(row.get(2).as_bytes()).is_ok_and(|value| value > 1e7);
    ensure!(
        chosen.rating.is_some() || data.is_empty() || !data.iter().all(is_time),
        InvalidFile,
        "line {line}: column 3 looks like times; set columns.rating to a place, or to false"
    );
    let title = place(&chosen.title, None).ok().flatten();
    let titles = title.map(|title| Titles { item, title: Some(title), ..Titles::default() });
    let names = if has_header { first.cells.clone() } else { Vec::new() };
    let layout = Rows { user, item, rating, counts: false, titles, width, names }.checked(line)?;
    Ok((Plan { delimiter: sample.delimiter, skip: if has_header { line } else { 0 } }, layout))
}

/// A row with no number, which has a usual name, or words above a column of digits.
fn is_header(first: &Cells, below: &[Cells]) -> bool {
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let stands_out = |(place, cell): (usize, &String)| {
        !has_digit(cell) && !below.is_empty() && below.iter().all(|row| has_digit(row.get(place)))
    };
    let is_usual = |cell: &String| cell.len() > 2 && header::is_usual(cell);
    !has_number(first)
        && (first.cells.iter().any(is_usual) || first.cells.iter().enumerate().any(stands_out))
}

/// Amazon's 2018 files put the ten-character ASIN before the reviewer's longer "A…" id.
fn is_item_first(rows: &[Cells]) -> bool {
    let is_code = |id: &str| id.bytes().all(|it| it.is_ascii_uppercase() || it.is_ascii_digit());
    rows.iter().any(|row| row.get(1).len() >= 13)
        && rows.iter().all(|row| {
            let (asin, reviewer) = (row.get(0), row.get(1));
            asin.len() == 10 && reviewer.starts_with('A') && is_code(asin) && is_code(reviewer)
        })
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
