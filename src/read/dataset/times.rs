//! The times of a dataset's rows, and whether their day or their month comes first.

use super::{Place, is_missing, refusal};
use crate::data::{Builder, Time, same_bytes};
use crate::read::layout::TimeColumn;
use crate::read::record::{Record, shown};
use crate::read::time::{Parser, Spelled};
use crate::{Code, Result, memory};

#[derive(Default)]
pub(super) struct Times {
    parser: Parser,
    /// The lines of an order share their time, so the last is kept.
    last: (String, Option<Spelled>),
    day_first: Option<bool>,
    is_stated: bool,
    /// Until a row tells, the month is put first. These are the events that may need to change,
    /// by number, each with its time if the day is first.
    unsure: Vec<(u32, Time)>,
    first_unsure: Option<(Place, usize, String)>,
}

impl Times {
    pub fn new(day_first: Option<bool>) -> Self {
        Self { day_first, is_stated: day_first.is_some(), ..Self::default() }
    }

    /// The time of the event that is about to be added, or none if its cell is empty.
    pub fn read(
        &mut self,
        (record, names): (Record, &[String]),
        column: &TimeColumn,
        builder: &mut Builder,
        place: impl FnOnce() -> Place,
    ) -> Result<Option<Time>> {
        let mut text = record.text(column.date);
        if is_missing(&text) || text.as_bytes().first_chunk() == Some(b"0000-00-00") {
            return Ok(None);
        }
        if let Some(clock) = column.clock {
            text = format!("{text} {}", record.text(clock)).into();
        }
        if !same_bytes(self.last.0.as_bytes(), text.as_bytes()) {
            self.last.1 = self.parser.parse(&text, column.numbers);
            (*text).clone_into(&mut self.last.0);
        }
        let refuse = |fault, option| refusal(record, column.date, names, fault).settled_by(option);
        let unreadable = "is no time that can be read; write it as 2024-01-31 23:59, or set \
                          columns.time to false";
        match (self.last.1.ok_or_else(|| refuse(unreadable, &["columns.time"]))?, self.day_first) {
            (Spelled::Plain(time), _)
            | (Spelled::Swappable { day_first: time, .. }, Some(true))
            | (Spelled::Swappable { month_first: time, .. }, Some(false)) => Ok(Some(time)),
            (Spelled::Swappable { month_first, day_first }, None) => {
                self.first_unsure.get_or_insert_with(|| (place(), column.date, text.into()));
                memory::push(&mut self.unsure, (builder.len() as u32, day_first))?;
                Ok(Some(month_first))
            }
            (Spelled::Telling { day_first, .. }, Some(known)) if known != day_first => {
                Err(if self.is_stated {
                    refuse(
                        "has its day and month the other way round than dayFirst says",
                        &["dayFirst"],
                    )
                } else {
                    refuse("has its day and month the other way round than an earlier row", &[])
                })
            }
            (Spelled::Telling { time, day_first }, _) => {
                let unsure = std::mem::take(&mut self.unsure);
                if day_first && !unsure.is_empty() {
                    builder.retime(&unsure);
                }
                (self.day_first, self.first_unsure) = (Some(day_first), None);
                Ok(Some(time))
            }
        }
    }

    /// Refuses dates that no row has told how to read.
    pub fn finish(self) -> Result<()> {
        let Some((place, column, text)) = self.first_unsure else { return Ok(()) };
        let error = Code::InvalidFile.because(format!(
            "{} may have its day or its month first, and no row settles it; set dayFirst to true \
             or false",
            shown(&text)
        ));
        let error = error.with(|facts| (facts.column, facts.value) = (Some(column), Some(text)));
        Err(place.blame(error.settled_by(&["dayFirst"])))
    }
}
