//! Files with no header, or with one that says nothing we know.

use super::{CatalogColumns, Layout, Rows, TimeColumn, listed, refusal};
use crate::Result;
use crate::data::Kind;
use crate::read::companions::base_name;
use crate::read::header::{self, has_number};
use crate::read::options::{Column, Options};
use crate::read::record::{COLONS, number, shown};
use crate::read::table::{Cells, Dialect, Sample};
use crate::read::time::{is_readable, is_time};
use crate::read::titles::{Labels, Titles};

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
            CatalogColumns::unnamed(Titles {
                year: Some(1),
                open_ended: true,
                ..titles(2, Labels::None)
            })
        }
        (b'|', [id, ..]) if is_whole(id) && first.cells.len() == 24 => {
            CatalogColumns::unnamed(titles(1, Labels::Flags(5)))
        }
        (COLONS, [_, title, ..])
            if !is_whole(title) && (is_words(first.get(2)) || base_name(name) == "movies.dat") =>
        {
            CatalogColumns::unnamed(titles(1, Labels::Listed(2)))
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

/// User, item, rating and time, in that order unless the options give another. Times in the third
/// column are known by their looks.
pub(super) fn by_places(sample: &Sample, options: &Options) -> Result<(Dialect, Layout)> {
    let chosen = &options.columns;
    let rows = &sample.rows[sample.rows.iter().position(|row| !is_note(row)).unwrap_or(0)..];
    let (first, below) = (&rows[0], &rows[1..]);
    let (line, width) = (first.line, first.cells.len());
    let numbered_from = numbered_from(first, below, options.header)?;
    let (is_numbered, index) = (numbered_from.is_some(), numbered_from.unwrap_or(0));
    let has_header = match options.header {
        Some(stated) => stated || is_numbered,
        None => is_numbered || is_header(first, below)?,
    };
    let data = if has_header { below } else { rows };
    let place = |column: &Option<Column>, usual: Option<usize>| match column {
        None => Ok(usual),
        Some(Column::At(place)) => Ok(Some(*place)),
        Some(Column::Ignored) => Ok(None),
        Some(Column::Named(name)) => {
            let (name, cells) = (shown(name), listed(first));
            let message =
                format!("{name} and the other columns asked for are not all among {cells}");
            Err(refusal(line, message, &["columns"]))
        }
    };
    let (user, item) = if is_item_first(data) { (1, 0) } else { (index, index + 1) };
    let order = place(&chosen.order, None)?;
    let user = place(&chosen.user, Some(user).filter(|&user| Some(user) != order))?;
    let item = place(&chosen.item, None)?.unwrap_or(item);
    let is_placed = (chosen.user.is_some() || order.is_some()) && chosen.item.is_some();
    let is_usual = (2..=4).contains(&(width - index))
        && (!has_header || is_numbered || options.header.is_some());
    if !(is_placed || is_usual) || user.or(order).is_none() {
        let message = format!(
            "cannot tell the user and the item among {}; say which with the columns option, or \
             pass header: false if this row is data",
            listed(first)
        );
        let error = refusal(line, message, &["columns.user", "columns.item", "header"]);
        return Err(error.with(|facts| facts.candidates = Some(Vec::from_iter(0..width))));
    }

    let (title, count) = (place(&chosen.title, None).ok().flatten(), place(&chosen.count, None)?);
    let (rating, time) = (place(&chosen.rating, None)?, place(&chosen.time, None)?);
    let taken = [user, Some(item), order, title, count, rating, time];
    let free = |at: usize| Some(at).filter(|&at| at < width && !taken.contains(&Some(at)));
    let holds = |at: usize, test: fn(&str) -> bool| {
        let mut cells =
            data.iter().map(|row| row.get(at)).filter(|cell| !cell.is_empty()).peekable();
        cells.peek().is_some() && cells.all(test)
    };
    let third_as_time = free(index + 2).filter(|&third| holds(third, is_time));
    let fourth_as_time = free(index + 3).filter(|&fourth| is_usual && holds(fourth, is_readable));
    let time = place(&chosen.time, third_as_time.or(fourth_as_time))?;
    let usual = if third_as_time.is_some() {
        free(index + 3).filter(|_| is_usual)
    } else {
        free(index + 2)
    };
    let rating = place(&chosen.rating, usual.filter(|_| count.is_none()))?;
    let rows = Rows {
        user,
        item,
        value: rating.map(|at| (at, Kind::Ratings)).or(count.map(|at| (at, Kind::Counts))),
        time: time.map(|time| TimeColumn::new(time, data, false)),
        order,
        titles: title.map(|title| Titles { title: Some(title), ..Titles::default() }),
        width,
        names: if has_header && !is_numbered { first.cells.clone() } else { Vec::new() },
        zero_is_guest: false,
    };
    let dialect = Dialect { delimiter: sample.delimiter, skip: line - u64::from(!has_header) };
    Ok((dialect, rows.checked(line)?))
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
    if index == 0 && first.cells.len() <= 3 && header.is_none() {
        let message = "this may be data or the columns' numbers; set header to true or false";
        return Err(refusal(first.line, message, &["header"]));
    }
    Ok(Some(index))
}

/// A row with no number, which has a usual name, or words above a column of digits.
fn is_header(first: &Cells, below: &[Cells]) -> Result<bool> {
    let has_digit = |cell: &str| cell.bytes().any(|byte| byte.is_ascii_digit());
    let stands_out = |(place, cell): (usize, &String)| {
        !has_digit(cell) && !below.is_empty() && below.iter().all(|row| has_digit(row.get(place)))
    };
    let is_usual = |cell: &String| cell.len() > 2 && header::is_usual(cell);
    if has_number(first) {
        return Ok(false);
    }
    if first.cells.iter().any(is_usual) || first.cells.iter().enumerate().any(stands_out) {
        return Ok(true);
    }
    // Words above words are surely data only if one of them comes again.
    let recurs = |(place, cell): (usize, &String)| below.iter().any(|row| row.get(place) == cell);
    let is_words = first.cells.iter().all(|cell| cell.chars().count() > 2 && !has_digit(cell));
    if is_words && !below.is_empty() && !first.cells.iter().enumerate().any(recurs) {
        let message =
            format!("{} may be data or a header; set header to true or false", listed(first));
        return Err(refusal(first.line, message, &["header"]));
    }
    Ok(false)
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
