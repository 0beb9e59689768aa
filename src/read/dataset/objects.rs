//! Rows and catalog items that a program hands over as objects, whose values have their types.

use std::sync::Arc;

use super::{Dataset, Place};
use crate::data::{ColumnsRead, Entry, Item, Kind, Value, time_of};
use crate::error::ensure;
use crate::read::header::{self, Header};
use crate::read::options::{Column, Missing};
use crate::read::record::shown;
use crate::read::table::Cells;
use crate::{Code, Result};

pub(crate) struct RowObject<'a> {
    pub user: Option<&'a str>,
    /// Empty if there is none.
    pub item: &'a str,
    /// The rating or the count, if the row has that field. `Some(None)` is a `null` there.
    pub value: Option<Option<f32>>,
    pub time: Option<f64>,
    pub order: Option<&'a str>,
    pub title: Option<&'a str>,
}

impl Dataset {
    /// Which of these fields holds what: the one that `columns` names, or else the one of the
    /// documented name, or else one of a usual name.
    pub fn choose_fields(&mut self, names: Vec<String>) -> Result<ColumnsRead> {
        let row = Cells { line: 0, cells: names };
        let (header, chosen) = (Header::new(&row, &[]), &self.options.columns);
        let refuse = |message: String, option| {
            let error = Code::InvalidArgument.because(message).settled_by(&[option]);
            error.with(|facts| facts.header = Some(row.cells.clone()))
        };
        let own = |name: &str| row.cells.iter().position(|cell| cell == name);
        let field = |chosen: &Option<Column>, option: &'static str, usual: &str| {
            let place = match chosen {
                None => own(&option["columns.".len()..]).or_else(|| header.first(usual)),
                Some(Column::Ignored) => None,
                Some(Column::Named(name)) => {
                    let absent =
                        || refuse(format!("the first rows have no {}", shown(name)), option);
                    Some(own(name).or_else(|| header.named(name)).ok_or_else(absent)?)
                }
                Some(Column::At(_)) => {
                    return Err(refuse(format!("for rows, {option} must be a name"), option));
                }
            };
            Ok(place.map(|place| row.cells[place].clone()))
        };
        let reads_count = chosen.count.is_some() || chosen.rating.is_none();
        let mut fields = ColumnsRead {
            user: field(&chosen.user, "columns.user", header::USER)?,
            item: field(&chosen.item, "columns.item", header::ITEM)?,
            rating: field(&chosen.rating, "columns.rating", "")?,
            count: field(&chosen.count, "columns.count", header::COUNT)?.filter(|_| reads_count),
            time: field(&chosen.time, "columns.time", header::TIME)?,
            order: field(&chosen.order, "columns.order", header::ORDER)?,
            title: field(&chosen.title, "columns.title", "")?,
        };
        if chosen.rating.is_none() && matches!(chosen.count, Some(Column::Named(_))) {
            fields.rating = None;
        } else if fields.rating.as_deref().is_some_and(header::is_count) {
            fields.count = fields.rating.take();
        } else if fields.rating.is_some() {
            fields.count = None;
        } else if chosen.rating.is_none() {
            // A row with no rating is a like, so one with its rating under another name must not pass.
            let vague = || header.first(header::VAGUE_RATING).filter(|_| fields.count.is_none());
            if let Some(place) = header.first(header::RATING).or_else(vague) {
                let name = shown(&row.cells[place]);
                let advice = "did you mean \"rating\"? Set columns.rating to it, or to false";
                return Err(refuse(format!("a row has {name}; {advice}"), "columns.rating"));
            }
        }
        self.builder.reading.columns = Arc::new(fields.clone());
        Ok(fields)
    }

    /// Adds the row that has this place among all.
    pub fn add_object(&mut self, at: usize, row: RowObject) -> Result<()> {
        let line = at as u64;
        self.add_typed(line, row).map_err(|error| Place { file: None, line }.blame(error))
    }

    fn add_typed(&mut self, line: u64, row: RowObject) -> Result<()> {
        let RowObject { user, item, order, .. } = row;
        if item.is_empty() && self.options.missing == Missing::Skip {
            self.leave_out::<()>();
            return Ok(());
        }
        ensure!(!item.is_empty(), InvalidArgument, "the item is missing");
        let is_count = self.builder.reading.columns.count.is_some();
        let kind = if is_count { Kind::Counts } else { Kind::Ratings };
        let refuse = |fault: &str| Code::InvalidRating.because(format!("null {fault}"));
        let value = row.value.map_or(Ok(Some(Value::None)), |it| self.value((it, kind), refuse))?;
        let Some(value) = value else { return Ok(()) };

        let time = row.time.map(time_of).transpose()?;
        let mut entry = Entry { user, item, value, time, order, description: None };
        if let Some(title) = row.title {
            let key = [item, title].join("\0");
            let described = || Item { id: item.into(), title: title.into(), ..Item::default() };
            let describe = || self.descriptions.of_row(described(), None);
            entry.description = Some(self.builder.description(key.as_bytes(), describe)?);
        }
        self.add_entry(entry, line)
    }

    /// Adds an item to the catalog.
    pub fn describe(&mut self, item: Item) -> Result<()> {
        crate::data::check_id(&item.id)?;
        self.descriptions.add_item(item)
    }
}
