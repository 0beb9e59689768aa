//! A file's row, under each layout.

use std::borrow::Cow;

use super::cells::{check_width, is_nobody, number_at, refusal, value_at};
use super::{Dataset, Place};
use crate::data::{Description, Entry, Time, Value, same_bytes};
use crate::error::ensure;
use crate::read::layout::{Rows, Sheet, TimeColumn, is_gap, is_not_rated};
use crate::read::options::Missing;
use crate::read::record::Record;
use crate::read::time::{Numbers, whole_seconds};
use crate::{Code, Result, memory};

impl Dataset {
    #[inline]
    pub(super) fn add_event(&mut self, rows: &Rows, record: Record) -> Result<()> {
        check_width(record, rows.width)?;
        if rows.is_header(record) {
            return Ok(()); // Again, where files were joined.
        }
        let user = rows.user.map(|column| record.text(column));
        let Some(item) = self.item_of(rows, record, user.as_deref())? else { return Ok(()) };
        let user = user.filter(|id| !(is_nobody(id) || rows.zero_is_guest && is_zero(id)));
        let order = rows.order.map(|column| record.text(column)).filter(|id| !is_nobody(id));
        self.options.check_id(&item, "item")?;
        user.as_deref().map_or(Ok(()), |user| self.options.check_id(user, "user"))?;
        order.as_deref().map_or(Ok(()), |order| self.options.check_id(order, "order"))?;

        let mut value = Value::None;
        if let Some((column, kind)) = rows.value {
            let number = value_at(record, column, &rows.names)?;
            let is_total = number.is_some_and(|sum| sum > self.builder.highest())
                && matches!(record.bytes(0), b"Total" | b"TOTAL" | b"Grand Total");
            if is_total {
                self.options.refuse_totals()?;
            }
            match self.value((number, kind), |fault| refusal(record, column, &rows.names, fault))? {
                Some(found) => value = found,
                None => return Ok(()),
            }
        }
        let (user, order) = (user.as_deref(), order.as_deref());
        let mut entry = Entry { user, item: &item, value, order, ..Entry::default() };
        if let Some(column) = &rows.time {
            let time = self.time_of((record, &rows.names), column)?;
            entry.time = order.map_or(time, |order| self.time_of_order(order, time));
        }
        if rows.titles.is_some() {
            entry.description = self.description(rows, record, &item)?;
        }
        self.add_entry(entry, record.line)
    }

    /// None, if the row is left out.
    #[inline(always)]
    fn item_of<'a>(
        &mut self,
        rows: &Rows,
        record: Record<'a>,
        user: Option<&str>,
    ) -> Result<Option<Cow<'a, str>>> {
        let (item, skips) = (record.text(rows.item), self.options.missing == Missing::Skip);
        if skips && (item.is_empty() || user == Some("")) {
            return Ok(self.leave_out());
        }
        if !item.is_empty() {
            return Ok(Some(item));
        }
        // A product with no SKU is known by its name. A line with neither is a fee or a note.
        match rows.titles.as_ref().and_then(|titles| titles.title).map(|at| record.text(at)) {
            Some(title) if !title.is_empty() => Ok(Some(title)),
            _ if rows.order.is_some() => Ok(self.leave_out()),
            _ => Err(Code::InvalidFile
                .because("the item is missing; to leave such rows out, set missing to \"skip\"")
                .with(|facts| facts.column = Some(rows.item))
                .settled_by(&["missing"])),
        }
    }

    #[inline(always)]
    fn time_of(&mut self, row: (Record, &[String]), column: &TimeColumn) -> Result<Option<Time>> {
        if column.numbers == Numbers::SinceEpoch
            && let Some(time) = whole_seconds(row.0.bytes(column.date))
        {
            return Ok(Some(time));
        }
        let place = || Place { file: self.file.clone(), line: row.0.line };
        self.times.read(row, column, &mut self.builder, place)
    }

    /// Some exports give an order's time on its first line only.
    fn time_of_order(&mut self, order: &str, own: Option<Time>) -> Option<Time> {
        let (last, time) = &mut self.order_time;
        if !same_bytes(last.as_bytes(), order.as_bytes()) {
            order.clone_into(last);
            *time = None;
        }
        *time = own.or(*time);
        *time
    }

    fn description(
        &mut self,
        rows: &Rows,
        record: Record,
        id: &str,
    ) -> Result<Option<Description>> {
        let Some(titles) = rows.titles.as_ref().filter(|titles| titles.has_title(record)) else {
            return Ok(None);
        };
        self.key.clear();
        for cell in
            std::iter::once(id.as_bytes()).chain(titles.columns().map(|at| record.bytes(at)))
        {
            self.key.extend_from_slice(cell);
            self.key.push(0);
        }
        let describe = || self.descriptions.of_row(titles.item(id, record), titles.imdb(record));
        self.builder.description(&self.key, describe).map(Some)
    }

    pub(super) fn add_to_block(&mut self, item: &mut String, record: Record) -> Result<()> {
        let first = record.text(0);
        if let (Some(next), 1) = (first.strip_suffix(':'), record.width()) {
            next.clone_into(item);
            return self.options.check_id(item, "item");
        }
        ensure!(matches!(record.width(), 2 | 3), InvalidFile, "expected user,rating,date");
        self.options.check_id(&first, "user")?;
        let value = Value::Rating(number_at(record, 1)?);
        let mut entry = Entry { user: Some(&first), item, value, ..Entry::default() };
        if !self.options.columns.ignores_time() {
            let column = TimeColumn { date: 2, clock: None, numbers: Numbers::SinceEpoch };
            entry.time = self.time_of((record, &[]), &column)?;
        }
        self.add_entry(entry, record.line)
    }

    pub(super) fn add_matrix_row(&mut self, items: &[String], record: Record) -> Result<()> {
        check_width(record, items.len() + 1)?;
        self.matrix_rows += 1;
        let (user, mut rated) = (self.matrix_rows.to_string(), 0);
        for (column, item) in (1..).zip(items) {
            if !is_not_rated(record.bytes(column)) {
                self.add_cell(&user, item, number_at(record, column)?, record.line)?;
                rated += 1;
            }
        }
        let count = number_at(record, 0)?;
        ensure!(
            count == rated as f32,
            InvalidFile,
            "the row counts {count} ratings but has {rated}"
        );
        Ok(())
    }

    /// The first row to come is the header.
    pub(super) fn add_sheet_row(&mut self, sheet: &mut Sheet, record: Record) -> Result<()> {
        let Sheet { user: own, margins, names } = sheet;
        let items = |width| (0..width).filter(|at| at != own && !margins.contains(at));
        if names.is_empty() {
            *names = memory::collect((0..record.width()).map(|column| record.text(column).into()))?;
            return items(names.len())
                .try_for_each(|column| self.options.check_id(&names[column], "item"));
        }
        check_width(record, names.len())?;
        if names.iter().enumerate().all(|(column, name)| record.text(column) == *name) {
            return Ok(());
        }
        let user = record.text(*own);
        self.options.check_id(&user, "user")?;
        let is_total = ["total", "average", "mean"].iter().any(|it| it.eq_ignore_ascii_case(&user));
        if is_total {
            self.options.refuse_totals()?;
        }
        for column in items(names.len()).filter(|&column| !is_gap(&record.text(column))) {
            let rating = value_at(record, column, names)?;
            if let Some(rating) = rating.filter(|&rating| Some(rating) != self.options.unrated) {
                self.add_cell(&user, &names[column], rating, record.line)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn add_cell(&mut self, user: &str, item: &str, rating: f32, line: u64) -> Result<()> {
        let (user, value) = (Some(user), Value::Rating(rating));
        self.add_entry(Entry { user, item, value, ..Entry::default() }, line)
    }
}

fn is_zero(id: &str) -> bool {
    matches!(id, "0" | "0.0")
}
