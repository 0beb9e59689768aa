//! Files with no header, or with one that says nothing we know.

use super::{Layout, Rows};
use crate::error::ensure;
use crate::read::companions::base_name;
use crate::read::header::{self, has_number};
use crate::read::options::{Column, Options};
use crate::read::record::{COLONS, number, shown};
use crate::read::table::{Cells, Plan, Sample};
use crate::read::titles::{Genres, Titles};
use crate::{Code, Result};

/// The layouts of public datasets that have no header and are not a rating a row.
pub(super) fn well_known(name: &str, sample: &Sample, options: &Options) -> Option<Layout> {
    let first = sample.rows.first()?;
    let is_whole = |cell: &str| cell.parse::<u32>().is_ok();
    let is_words = |cell: &str| !cell.is_empty() && number(cell.as_bytes()).is_err();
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
        (COLONS, [_, title, ..])
            if !is_whole(title) && (is_words(first.get(2)) || base_name(name) == "movies.dat") =>
        {
            Layout::Catalog(titles(1, Genres::Listed(2)))
        }
        (_, [count, fields @ ..]) if fields.len() >= 5 && options.columns.user.is_none() => {
            let rated = fields.iter().filter(|field| !is_not_rated(field.as_bytes())).count();
            let items = (1..=fields.len()).map(|item| item.to_string()).collect();
            (number(count.as_bytes()) == Ok(rated as f32)).then_some(Layout::Matrix { items })?
        }
        _ => return None,
    })
}

/// Jester marks a joke that was not rated with 99, which spreadsheets save as 99.00 too.
#[inline]
pub fn is_not_rated(field: &[u8]) -> bool {
    field == b"99" || field.starts_with(b"99") && number(field) == Ok(99.0)
}

/// User, item, rating and time, in that order unless the options give another.
pub(super) fn by_places(sample: &Sample, options: &Options) -> Result<(Plan, Layout)> {
    let chosen = &options.columns;
    let rows = &sample.rows[sample.rows.iter().position(|row| !is_note(row)).unwrap_or(0)..];
    let (first, below) = (&rows[0], &rows[1..]);
    let (line, width) = (first.line, first.cells.len());
    let numbered_from = numbered_from(first, below, options.header)?;
    let (is_numbered, index) = (numbered_from.is_some(), numbered_from.unwrap_or(0));
    let has_header = is_numbered || options.header.unwrap_or_else(|| is_header(first, below));
    let data = if has_header { below } else { rows };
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
    let (user, item) = if is_item_first(data) { (1, 0) } else { (index, index + 1) };
    let user = place(&chosen.user, None)?.unwrap_or(user);
    let item = place(&chosen.item, None)?.unwrap_or(item);
    let rating = place(&chosen.rating, Some(index + 2).filter(|&third| third < width))?;
    ensure!(
        chosen.user.is_some() && chosen.item.is_some()
            || (2..=4).contains(&(width - index))
                && (!has_header || is_numbered || options.header.is_some()),
        InvalidFile,
        "line {line}: cannot tell the user and the item among {}; say which with the columns \
         option, or pass header: false if this row is data",
        cells()
    );
    let is_time =
        |row: &Cells| number(row.get(index + 2).as_bytes()).is_ok_and(|value| value > 1e7);
    ensure!(
        chosen.rating.is_some() || data.is_empty() || !data.iter().all(is_time),
        InvalidFile,
        "line {line}: the third column looks like times; set columns.rating to a place, or to false"
    );
    let title = place(&chosen.title, None).ok().flatten();
    let titles = title.map(|title| Titles { item, title: Some(title), ..Titles::default() });
    let names = if has_header && !is_numbered { first.cells.clone() } else { Vec::new() };
    let layout = Rows { user, item, rating, counts: false, titles, width, names }.checked(line)?;
    Ok((Plan { delimiter: sample.delimiter, skip: line - u64::from(!has_header) }, layout))
}

/// A title, a comment or Excel's "sep=;" above the data.
fn is_note(row: &Cells) -> bool {
    let first = row.get(0);
    matches!(first.split(' ').next(), Some("#" | "%" | "sep="))
        || row.cells.len() == 1 && (first.contains(' ') || first.starts_with("sep="))
}

/// pandas numbers the columns that have no name. Gives the place of its "0", which follows the
/// index if that was saved too.
fn numbered_from(first: &Cells, below: &[Cells], header: Option<bool>) -> Result<Option<usize>> {
    let index = usize::from(first.get(0).is_empty());
    let counts_up = (0..).zip(&first.cells[index..]).all(|(place, cell)| cell.parse() == Ok(place));
    let user_goes_on = index == 0 && below.first().is_none_or(|row| row.get(0) == "0");
    if !counts_up || user_goes_on || header == Some(false) {
        return Ok(None);
    }
    ensure!(
        index == 1 || first.cells.len() > 3 || header.is_some(),
        InvalidFile,
        "line {}: this may be data or the columns' numbers; set header to true or false",
        first.line
    );
    Ok(Some(index))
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
