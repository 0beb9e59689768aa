//! Files whose header says what they hold.

use super::{Layout, Rows};
use crate::read::header::{self, Header};
use crate::read::options::{Column, Options};
use crate::read::record::{number, shown};
use crate::read::table::Cells;
use crate::read::titles::Titles;
use crate::{Code, Result};

/// The layout that this row gives, if it is a header.
pub(super) fn by_names(header: &Header, options: &Options) -> Result<Option<Layout>> {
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
