//! Files whose header says what they hold.

use super::catalog::catalog;
use super::{Layout, Rows, TimeColumn, refusal};
use crate::Result;
use crate::data::Kind;
use crate::read::header::{self, Header, simplify};
use crate::read::options::{ChosenColumns, Column, Options};
use crate::read::record::{number, shown};
use crate::read::table::Cells;
use crate::read::time::is_clock;
use crate::read::titles::{Labels, Titles};

/// The layout that this row gives, if it is a header.
pub(super) fn by_names(header: &Header, options: &Options) -> Result<Option<Layout>> {
    // R's write.table gives the row names a column, but no name in the header.
    if has_row_names(header) {
        let cells = std::iter::once(String::new()).chain(header.row.cells.iter().cloned());
        let row = Cells { line: header.row.line, cells: cells.collect() };
        return by_names(&Header::new(&row, header.below), options);
    }
    let chosen = &options.columns;
    // Places say nothing of whether a row is a header, nor of which file they are meant for.
    let by_name = |column: &Option<Column>, usual| match column {
        Some(Column::At(_)) => header.find(usual),
        _ => header.choose(column.as_ref(), usual),
    };
    let has_value = by_name(&chosen.rating, header::RATING)?.is_some()
        || by_name(&chosen.count, header::COUNT)?.is_some();
    let has_user = by_name(&chosen.user, header::USER)?.is_some()
        || matches!(chosen.user, Some(Column::At(_))) && has_value;
    let order = order(header, chosen)?;
    // Where nobody is named, a bare "order" may be a catalog's sort order.
    let has_orders = order.is_some_and(|at| {
        !matches!(chosen.user, Some(Column::Named(_)))
            && match chosen.order {
                Some(Column::At(_)) => has_value,
                Some(_) => true,
                None => {
                    has_value
                        || header.name(at) != "order"
                        || repeats(header.below, at)
                        || header.row.cells.len() == 2
                }
            }
    });
    if !has_user && !has_orders {
        return catalog(header, options);
    }

    let user = header.choose(chosen.user.as_ref(), header::USER)?;
    let order = order.filter(|&order| Some(order) != user || chosen.order.is_some());
    let value = value(header, chosen)?;
    let title = title(header, chosen, value)?;
    let Some(item) = item(header, chosen, order, title)? else { return Ok(None) };
    let time = time(header, chosen)?;
    for (column, option) in [
        (&chosen.rating, "columns.rating"),
        (&chosen.count, "columns.count"),
        (&chosen.time, "columns.time"),
        (&chosen.order, "columns.order"),
    ] {
        if let Some(Column::Named(name)) = column
            && header.named(name).is_none()
        {
            return Err(refusal(
                header.row.line,
                format!("no column is {}", shown(name)),
                &[option],
            ));
        }
    }
    if value.is_none() && chosen.rating.is_none() {
        let ignored_count = header.first(header::COUNT);
        let used = [user, Some(item), order, time.as_ref().map(|time| time.date), ignored_count];
        check_unrated(header, &used)?;
    }
    let is_rated = matches!(value, Some((_, Kind::Ratings)));
    let titles = title.map(|title| Titles::named(header, Some(title))).transpose()?;
    let rows = Rows {
        user,
        zero_is_guest: !is_rated && user.is_some_and(|at| header.name(at).starts_with("customer")),
        item,
        value,
        time,
        order,
        // In an order's row, tags are the order's.
        titles: titles.map(|titles| Titles { tags: Labels::None, ..titles }),
        width: header.row.cells.len(),
        names: header.row.cells.clone(),
    };
    rows.checked(header.row.line).map(Some)
}

fn order(header: &Header, chosen: &ChosenColumns) -> Result<Option<usize>> {
    // Shopify calls an order's number its name, and gives its id on the first line only.
    let is_shopify =
        header.first("lineitemname lineitemsku").is_some() && header.first("name").is_some();
    header.choose(chosen.order.as_ref(), if is_shopify { "name" } else { header::ORDER })
}

fn value(header: &Header, chosen: &ChosenColumns) -> Result<Option<(usize, Kind)>> {
    let counts = || -> Result<_> {
        let count = header.choose(chosen.count.as_ref(), header::COUNT)?;
        Ok(count.map(|count| (count, Kind::Counts)))
    };
    match (&chosen.rating, &chosen.count) {
        (None | Some(Column::Ignored), Some(Column::Named(_) | Column::At(_))) => return counts(),
        (Some(rating), _) => {
            let kind = |at| {
                if header::is_count(header.row.get(at)) { Kind::Counts } else { Kind::Ratings }
            };
            return Ok(header.choose(Some(rating), "")?.map(|at| (at, kind(at))));
        }
        (None, _) => {}
    }
    if let Some(rating) = header.find(header::RATING)? {
        return Ok(Some((rating, Kind::Ratings)));
    }
    let (counts, vague) = (counts()?, header.find(header::VAGUE_RATING)?);
    let Some(vague) = vague.filter(|_| counts.is_none()) else { return Ok(counts) };
    let is_price = |row: &Cells| {
        let cell = row.get(vague);
        cell.rsplit_once(['.', ',']).is_some_and(|(_, cents)| cents.len() == 2)
            && number(cell.as_bytes()).is_ok_and(|price| price > 10.0)
    };
    if header.below.iter().any(is_price) {
        return Err(doubt(header, vec![vague], "may hold prices, or ratings"));
    }
    Ok(Some((vague, Kind::Ratings)))
}

fn title(
    header: &Header,
    chosen: &ChosenColumns,
    value: Option<(usize, Kind)>,
) -> Result<Option<usize>> {
    let title = header.choose(chosen.title.as_ref(), header::TITLE)?;
    if chosen.title.is_some() {
        return Ok(title);
    }
    // Beside a review's text, "title" is the review's. Beside a rating, so may "description" be.
    let is_review = header.first("text reviewtext review").is_some();
    let description =
        header.first(header::DESCRIPTION).filter(|_| !matches!(value, Some((_, Kind::Ratings))));
    Ok(title.or(description).filter(|_| !is_review || header.first(header::ITEM).is_none()))
}

fn item(
    header: &Header,
    chosen: &ChosenColumns,
    order: Option<usize>,
    title: Option<usize>,
) -> Result<Option<usize>> {
    if chosen.item.is_some() {
        return header.choose(chosen.item.as_ref(), "");
    }
    header.find(header::ITEM)?;
    let usual = header::ITEM.split(' ').filter_map(|name| header.first(name));
    let candidates = Vec::from_iter(usual.chain(title));
    let is_line = |at: usize, next: usize| {
        order.is_some_and(|order| {
            header.name(at).starts_with("item") && numbers_lines(header, at, order, next)
        })
    };
    let product = candidates.windows(2).find(|pair| !is_line(pair[0], pair[1]));
    Ok(product.map(|pair| pair[0]).or(candidates.last().copied()))
}

/// Whether a column such as "Item #" numbers the lines of orders, and not the products, which
/// another column names: it counts up within each order, or never recurs although they do.
fn numbers_lines(header: &Header, column: usize, order: usize, other: usize) -> bool {
    let rows = header.below;
    let counts_up = rows.chunk_by(|a, b| a.get(order) == b.get(order)).all(|lines| {
        (1..).zip(lines).all(|(place, line): (u32, _)| line.get(column).parse() == Ok(place))
    });
    let is_same_product =
        |a: &Cells, b: &Cells| a.get(column) != b.get(column) || a.get(other) == b.get(other);
    let is_consistent = rows.iter().all(|a| rows.iter().all(|b| is_same_product(a, b)));
    let is_named_so = header.name(column).ends_with("number");
    counts_up && (is_named_so || !is_consistent)
        || !repeats(rows, column) && repeats(rows, other) && header::is_usual(header.row.get(other))
}

fn repeats(rows: &[Cells], column: usize) -> bool {
    let cell = |at: usize| rows[at].get(column);
    (0..rows.len()).any(|at| !cell(at).is_empty() && (0..at).any(|before| cell(before) == cell(at)))
}

fn time(header: &Header, chosen: &ChosenColumns) -> Result<Option<TimeColumn>> {
    let is_clock = |&at: &usize| header.below.first().is_some_and(|row| is_clock(row.get(at)));
    let is_filled = |&at: &usize| header.below.iter().any(|row| !row.get(at).is_empty());
    let usual = || header::TIME.split(' ').filter_map(|name| header.first(name));
    let date = match &chosen.time {
        None => usual().filter(|at| !is_clock(at)).min_by_key(|at| !is_filled(at)),
        chosen => header.choose(chosen.as_ref(), "")?,
    };
    Ok(date.map(|date| {
        let is_bare = header.below.iter().all(|row| !row.get(date).contains(':'));
        let is_named_date = simplify(header.row.get(date)).contains("date");
        let column = TimeColumn::new(date, header.below, is_named_date);
        let is_text = header.below.iter().any(|row| number(row.get(date).as_bytes()).is_err());
        TimeColumn { clock: usual().find(is_clock).filter(|_| is_bare && is_text), ..column }
    }))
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

/// Reading ratings or counts under an unknown name as likes would be a silent misreading.
fn check_unrated(header: &Header, used: &[Option<usize>]) -> Result<()> {
    const VALUES: [&str; 5] = ["rating", "score", "stars", "quantity", "qty"];
    const OTHERS: [&str; 8] = ["id", "no", "number", "index", "price", "total", "amount", "0"];
    let is_suspect = |&(place, name): &(usize, &str)| {
        let small =
            |row: &Cells| number(row.get(place).as_bytes()).is_ok_and(|it| it.abs() <= 10.0);
        let explained = name.is_empty() || OTHERS.iter().any(|end| name.ends_with(end));
        let narrow = header.row.cells.len() <= 4 && !header.below.is_empty();
        !used.contains(&Some(place))
            && (VALUES.iter().any(|word| name.contains(word))
                || narrow && !explained && header.below.iter().all(small))
    };
    match Vec::from_iter(header.names().filter(is_suspect).map(|(place, _)| place)) {
        suspects if suspects.is_empty() => Ok(()),
        suspects => Err(doubt(header, suspects, "may hold ratings or counts")),
    }
}

fn doubt(header: &Header, columns: Vec<usize>, fault: &str) -> crate::Error {
    let message = format!(
        "column {} {fault}; name it as columns.count if it is a quantity or plays, as \
         columns.rating if it is a verdict, or else set columns.rating to false",
        shown(header.row.get(columns[0]))
    );
    refusal(header.row.line, message, &["columns.count", "columns.rating"])
        .with(|facts| (facts.column, facts.candidates) = (Some(columns[0]), Some(columns)))
}
