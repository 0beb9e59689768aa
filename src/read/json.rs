//! JSON Lines, or one JSON array, of objects: a table whose columns are their fields.

use std::ops::Range;

use hashbrown::HashMap;
use serde_json::{Deserializer, Map, Value};

use super::header::is_usual;
use super::record::{Record, SWELLING};
use super::table::{Cells, HEAD_BYTES, HEAD_COLUMNS, HEAD_LINES, Head, Preview, Target};
use super::text::{Line, check_length};
use crate::error::ensure;
use crate::{Code, Result, memory};

/// Whether text that starts so is JSON. None, if too little of it has come to tell.
pub(super) fn is_json(text: &[u8]) -> Option<bool> {
    let mut marks = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    Some(matches!(marks.next()?, b'{' | b'[') && b"\"'{[]}".contains(marks.next()?))
}

#[derive(Default)]
pub(super) struct Json {
    /// How many lines have ended.
    lines: u64,
    in_array: bool,
    /// The column of each field.
    columns: HashMap<String, usize>,
    /// The fields' names, and the first rows.
    names: Vec<String>,
    head: Vec<Cells>,
    head_bytes: usize,
    /// There once the head has shown the layout.
    preview: Option<Preview>,
}

impl Json {
    /// Takes the whole objects off the front of `text`. At the file's end, nothing may be left.
    pub fn take(
        &mut self,
        target: &mut dyn Target,
        name: &str,
        text: &mut Vec<u8>,
        is_last: bool,
    ) -> Result<()> {
        memory::room_for(text.len() * SWELLING)?;
        let mut start = 0;
        while let Some(&byte) = text.get(start) {
            let line = self.lines + 1;
            let used = match byte {
                b'{' => {
                    let mut objects = Deserializer::from_slice(&text[start..]).into_iter();
                    match objects.next().expect("the text is not blank") {
                        Ok(object) => {
                            self.add(target, name, line, &object, objects.byte_offset())?
                        }
                        Err(cause) if cause.is_eof() && !is_last => break,
                        Err(cause) => return Err(broken(&cause, self.lines)),
                    }
                    objects.byte_offset()
                }
                _ => self.pass(byte).map(|()| 1).map_err(|error| error.on_line(line))?,
            };
            self.lines += memchr::memchr_iter(b'\n', &text[start..start + used]).count() as u64;
            start += used;
        }
        text.drain(..start);
        check_length(text.len()).map_err(|error| error.on_line(self.lines + 1))?;
        ensure!(!is_last || !self.in_array, InvalidFile, "the JSON is cut short");
        if is_last && self.preview.is_none() && !self.head.is_empty() {
            self.begin_body(target, name)?;
        }
        Ok(())
    }

    /// Steps over what stands between objects.
    fn pass(&mut self, byte: u8) -> Result<()> {
        match (byte, self.in_array) {
            (b'[', false) | (b']', true) => self.in_array = !self.in_array,
            (b',' | b' ' | b'\t' | b'\r' | b'\n', _) => {}
            _ => return Err(Code::InvalidFile.because("each row of JSON must be an object")),
        }
        Ok(())
    }

    fn add(
        &mut self,
        target: &mut dyn Target,
        name: &str,
        line: u64,
        object: &Map<String, Value>,
        bytes: usize,
    ) -> Result<()> {
        let (mut row, known) = (Cells { line, cells: Vec::new() }, self.names.len());
        self.flatten("", object, &mut row.cells);
        if self.preview.is_none() {
            self.head.push(row);
            self.head_bytes += bytes;
            let is_full = self.head.len() == HEAD_LINES || self.head_bytes >= HEAD_BYTES;
            return if is_full { self.begin_body(target, name) } else { Ok(()) };
        }
        if self.names.len() > known {
            self.recognize(target, name)?;
        }
        self.pass_on(target, &row)
    }

    /// A field `id` within `customer` becomes the column "customer.id".
    fn flatten(&mut self, prefix: &str, object: &Map<String, Value>, cells: &mut Vec<String>) {
        for (key, value) in object {
            let joined = if prefix.is_empty() { None } else { Some(format!("{prefix}.{key}")) };
            let name = joined.as_ref().unwrap_or(key);
            if let (Value::Object(inner), None) = (value, &joined) {
                self.flatten(name, inner, cells);
            } else if let Some(column) = self.column(name) {
                cells.resize(cells.len().max(column + 1), String::new());
                cells[column] = cell(value);
            }
        }
    }

    /// Past the head, only a field with a usual name can change how the rows are read.
    fn column(&mut self, name: &str) -> Option<usize> {
        self.columns.get(name).copied().or_else(|| {
            let matters = self.preview.is_none() || is_usual(name);
            let column = Some(self.names.len()).filter(|&at| matters && at < HEAD_COLUMNS)?;
            self.columns.insert(name.into(), column);
            self.names.push(name.into());
            Some(column)
        })
    }

    fn begin_body(&mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        self.recognize(target, name)?;
        self.head.iter().try_for_each(|row| self.pass_on(target, row))
    }

    fn recognize(&mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        memory::room_for(
            self.head_bytes * SWELLING + self.head.len() * self.names.len() * SWELLING,
        )?;
        let header = Cells { line: self.head[0].line, cells: self.names.clone() };
        let head =
            Head::of_fields(std::iter::once(header).chain(self.head.iter().cloned()).collect());
        self.preview = Some(head.recognize(target, name)?.1);
        Ok(())
    }

    fn pass_on(&self, target: &mut dyn Target, row: &Cells) -> Result<()> {
        let mut bytes = Vec::new();
        let fields: Vec<Range<usize>> = Vec::from_iter((0..self.names.len()).map(|column| {
            let start = bytes.len();
            bytes.extend_from_slice(row.get(column).as_bytes());
            start..bytes.len()
        }));
        let record = Record::new(Line::raw(row.line, &bytes), &fields);
        let added = if record.width() > 0 { target.add(record) } else { Ok(()) };
        let preview = self.preview.as_ref().expect("the layout is known");
        added.map_err(|error| preview.add_to(error.on_line(row.line)))
    }
}

/// A value as a table would hold it. A list's entries are parted by bars, as genres are.
fn cell(value: &Value) -> String {
    match value {
        Value::Null | Value::Object(_) => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(entries) => Vec::from_iter(entries.iter().map(cell)).join("|"),
        other => other.to_string(),
    }
}

fn broken(cause: &serde_json::Error, lines_before: u64) -> crate::Error {
    let message = cause.to_string();
    let reason = message.split(" at line").next().unwrap_or_default();
    let error = Code::InvalidFile.because(format!("this is broken JSON: {reason}"));
    error.on_line(lines_before + cause.line() as u64)
}
