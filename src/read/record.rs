//! Lines to rows of fields.

use std::borrow::Cow;
use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use wide::u8x16;

use super::text::{Line, check_length, decode};
use crate::error::ensure;
use crate::{Result, memory};

/// Stands for MovieLens's `::`, under which nothing is quoted.
pub(super) const COLONS: u8 = b':';
/// In the order they are tried: a file with tabs or semicolons may well hold commas too.
pub(super) const DELIMITERS: [u8; 6] = [COLONS, b'\t', b';', b',', b'|', b' '];

/// A row's fields, and what is made of them, may take this many times its bytes.
pub(super) const SWELLING: usize = 48;
/// The margin of memory has room for that, up to this length.
const SHORT_ROW: usize = 2048;

/// One row of a file.
#[derive(Clone, Copy)]
pub(crate) struct Record<'a> {
    /// Where it begins.
    pub(super) line: u64,
    bytes: &'a [u8],
    text: &'a str,
    fields: &'a [Range<usize>],
}

impl<'a> Record<'a> {
    pub(super) fn new(Line { number, bytes, text }: Line<'a>, fields: &'a [Range<usize>]) -> Self {
        Self { line: number, bytes, text, fields }
    }

    /// How many fields there are, empty ones too.
    pub(super) fn len(self) -> usize {
        self.fields.len()
    }

    /// How many fields there are up to the last one that holds anything.
    #[inline]
    pub(super) fn width(self) -> usize {
        (0..self.len()).rfind(|&column| !self.bytes(column).is_empty()).map_or(0, |last| last + 1)
    }

    /// A field without the spaces around it. Past the end of the row it is empty.
    #[inline(always)]
    pub(super) fn bytes(self, column: usize) -> &'a [u8] {
        let field = self.fields.get(column).map_or(&[][..], |span| &self.bytes[span.clone()]);
        if is_bare(field) {
            return field;
        }
        match field.trim_ascii() {
            // CSV takes quotes after a space for text, but people who type `a, "b"` do not.
            [b'"', inner @ .., b'"'] if field[0] == b' ' => inner,
            trimmed => trimmed,
        }
    }

    #[inline(always)]
    pub(super) fn text(self, column: usize) -> Cow<'a, str> {
        match self.fields.get(column).and_then(|span| self.text.get(span.clone())) {
            Some(text) if is_bare(text.as_bytes()) => text.into(),
            _ => self.tidied(column),
        }
    }

    fn tidied(self, column: usize) -> Cow<'a, str> {
        match decode(self.bytes(column)) {
            Cow::Borrowed(text) => text.trim().into(),
            Cow::Owned(text) => text.trim().to_owned().into(),
        }
    }

    /// Everything from this field on, delimiters included.
    pub(super) fn rest(self, column: usize) -> Cow<'a, str> {
        decode(self.fields.get(column).map_or(&[], |span| self.bytes[span.start..].trim_ascii()))
    }
}

/// Whether there is plainly nothing to trim.
#[inline(always)]
fn is_bare(field: &[u8]) -> bool {
    field
        .first()
        .zip(field.last())
        .is_none_or(|(a, z)| a.is_ascii_graphic() && z.is_ascii_graphic())
}

pub(super) struct Splitter {
    delimiter: u8,
    /// Quotes are text like any other.
    is_literal: bool,
    /// Where the current row began.
    pub first_line: u64,
    /// Built at the first quote, which most files never have.
    csv: Option<csv_core::Reader>,
    fields: Vec<Range<usize>>,
    /// The fields of a row that has quotes, with those taken out.
    unquoted: Vec<u8>,
    /// A quoted field goes on in the next line.
    open: bool,
}

impl Splitter {
    pub fn new(delimiter: u8, is_literal: bool) -> Self {
        let is_literal = is_literal || delimiter == COLONS;
        Self {
            delimiter,
            is_literal,
            first_line: 0,
            csv: None,
            fields: Vec::new(),
            unquoted: Vec::new(),
            open: false,
        }
    }

    pub fn is_open(&self) -> bool {
        self.open
    }

    /// The row that this line completes, unless there is nothing in it.
    #[inline]
    pub fn split<'a>(&'a mut self, line: Line<'a>) -> Result<Option<Record<'a>>> {
        if !self.open {
            self.first_line = line.number;
        }
        let length = line.bytes.len() + if self.open { self.unquoted.len() } else { 0 };
        if length > SHORT_ROW {
            memory::room_for(length * SWELLING)?;
        }
        let row = if !self.open && self.cut(line.bytes) {
            line
        } else {
            self.unquote(line.bytes)?;
            Line::raw(self.first_line, &self.unquoted)
        };
        if self.open {
            return Ok(None);
        }
        if self.delimiter == b' ' {
            self.fields.retain(|field| !field.is_empty());
        }
        Ok(Some(Record::new(row, &self.fields)).filter(|record| record.width() > 0))
    }

    /// Finds the fields where they lie, or gives up at a quote.
    #[inline]
    fn cut(&mut self, line: &[u8]) -> bool {
        self.fields.clear();
        let (mut start, doubled) = (0, self.delimiter == COLONS);
        let marks = [self.delimiter, if self.is_literal { self.delimiter } else { b'"' }];
        for block in (0..line.len()).step_by(BLOCK) {
            let mut found = find_marks(line, block, marks);
            while found != 0 {
                let at = block + found.trailing_zeros() as usize;
                found &= found - 1;
                if line[at] != self.delimiter {
                    return false;
                }
                if !doubled || at > start && line[at - 1] == COLONS {
                    self.fields.push(start..at - usize::from(doubled));
                    start = at + 1;
                }
            }
        }
        self.fields.push(start..line.len());
        true
    }

    fn unquote(&mut self, line: &[u8]) -> Result<()> {
        if self.open {
            ensure!(!self.closes_midway(line), InvalidFile, "a quote is never closed");
        } else {
            self.fields.clear();
            self.unquoted.clear();
        }
        let mut used = self.unquoted.len();
        check_length(used + self.fields.len() + line.len())?;
        self.unquoted.resize(used + line.len() + 1, 0);
        self.open = true;
        let csv =
            self.csv.get_or_insert_with(|| ReaderBuilder::new().delimiter(self.delimiter).build());
        for mut input in [line, b"\n"] {
            while !input.is_empty() {
                let (result, read, written) = csv.read_field(input, &mut self.unquoted[used..]);
                (input, used) = (&input[read..], used + written);
                if let ReadFieldResult::Field { record_end } = result {
                    self.fields.push(self.fields.last().map_or(0, |field| field.end)..used);
                    self.open = !record_end;
                }
            }
        }
        self.unquoted.truncate(used);
        Ok(())
    }

    /// Whether the open quote would end in the middle of a field, on what is really another row's
    /// opening quote. The CSV parser forgives that, and the rows between would be lost.
    fn closes_midway(&self, line: &[u8]) -> bool {
        let mut runs = line.chunk_by(|a, b| a == b);
        runs.find(|run| run[0] == b'"' && run.len() % 2 == 1);
        runs.next().is_some_and(|after| after[0] != self.delimiter)
    }
}

const BLOCK: usize = 16;

/// A bit for each of the [`BLOCK`] bytes from `start` on, set where one of the marks stands.
#[inline(always)]
fn find_marks(line: &[u8], start: usize, [a, b]: [u8; 2]) -> u32 {
    // The last block overlaps the one before it, so that nothing need be copied.
    let from = start.min(line.len().saturating_sub(BLOCK));
    let Some(&block) = line[from..].first_chunk::<BLOCK>() else {
        return line.iter().rfold(0, |found, &it| found << 1 | u32::from(it == a || it == b));
    };
    let block = u8x16::from(block);
    (block.simd_eq(u8x16::splat(a)) | block.simd_eq(u8x16::splat(b))).to_bitmask() >> (start - from)
}

/// A number as a program or a spreadsheet of any country writes it.
#[inline(always)]
pub(super) fn number(field: &[u8]) -> Result<f32, &'static str> {
    match *field {
        [digit @ b'0'..=b'9'] => Ok(f32::from(digit - b'0')),
        [whole @ b'0'..=b'9', b'.', tenths @ b'0'..=b'9'] => {
            Ok(f32::from((whole - b'0') * 10 + (tenths - b'0')) / 10.0)
        }
        [tens @ b'0'..=b'9', ones @ b'0'..=b'9'] => {
            Ok(f32::from((tens - b'0') * 10 + (ones - b'0')))
        }
        _ => long_number(field),
    }
}

fn long_number(field: &[u8]) -> Result<f32, &'static str> {
    let text = decode(field);
    let value = text.parse().or_else(|_| local_number(text.trim()))?;
    if f32::is_finite(value) { Ok(value) } else { Err(NOT_A_NUMBER) }
}

const NOT_A_NUMBER: &str = "is not a number";

#[cold]
fn local_number(text: &str) -> Result<f32, &'static str> {
    let value = text.replace(',', ".").replace('−', "-").parse().map_err(|_| NOT_A_NUMBER)?;
    match text.split_once(',') {
        Some((whole, part)) if part.len() == 3 && !whole.ends_with("-0") && whole != "0" => {
            Err("may have a decimal comma or a thousands separator; save it without the comma")
        }
        _ => Ok(value),
    }
}

/// A field as an error message shows it.
pub(super) fn shown(text: &str) -> String {
    let cut = text.char_indices().nth(40).map(|(end, _)| end);
    format!("\"{}{}\"", &text[..cut.unwrap_or(text.len())], cut.map_or("", |_| "…"))
}
