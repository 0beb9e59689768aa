//! Holds a file's first lines back until they have shown its layout, then passes every row on.

use super::record::{DELIMITERS, Record, SWELLING, Splitter};
use super::text::Line;
use crate::{Code, Error, Result, memory};

pub(super) const HEAD_LINES: usize = 64;
pub(super) const HEAD_BYTES: usize = 1 << 18;
pub(super) const HEAD_COLUMNS: usize = 1024;
/// How many rows an error shows below the header.
const PREVIEW_ROWS: usize = 5;

/// What files are read into: a dataset, or one person's export.
pub(crate) trait Target {
    /// Which of these files to read, and in what order.
    fn select(&self, names: &[&str]) -> Vec<usize>;

    /// Gets ready for a file's rows, and says how to split them.
    fn recognize(&mut self, name: &str, head: &Head) -> Result<Dialect>;

    fn add(&mut self, record: Record) -> Result<()>;
}

pub(crate) struct Dialect {
    pub delimiter: u8,
    /// Lines up to this one are a title and a header.
    pub skip: u64,
}

/// The first lines that are not blank, with their numbers.
#[derive(Default)]
pub(crate) struct Head {
    lines: Vec<(u64, Vec<u8>)>,
    bytes: usize,
    /// For JSON, in place of lines: the names of the fields, and the first rows.
    fields: Vec<Cells>,
}

/// The head, as one delimiter would split it.
pub(super) struct Sample {
    pub delimiter: u8,
    pub rows: Vec<Cells>,
}

/// A row of the head, without the empty fields at its end.
#[derive(Clone)]
pub(super) struct Cells {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Cells {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Sample {
    /// That of the delimiter that splits the most rows; of equals, the first.
    pub fn likeliest(samples: &[Self]) -> Option<&Self> {
        let split_rows = |it: &&Self| it.rows.iter().filter(|row| row.cells.len() > 1).count();
        samples.iter().rev().max_by_key(split_rows).filter(|sample| split_rows(sample) > 0)
    }

    /// The rows from the last one at or before this line, or else from the first that is split.
    fn preview(&self, line: u64) -> Preview {
        let first_split = self.rows.iter().position(|row| row.cells.len() > 1).unwrap_or(0);
        let is_header = |row: &Cells| row.line == line && row.cells.len() > 1;
        let header = self.rows.iter().position(is_header).unwrap_or(first_split);
        let rows = self.rows.iter().skip(header).take(1 + PREVIEW_ROWS);
        Preview(rows.map(|row| row.cells.clone()).collect())
    }
}

/// A file's header and first rows, from which an app can offer a choice of columns.
#[derive(Default)]
pub(super) struct Preview(Vec<Vec<String>>);

impl Preview {
    pub fn add_to(&self, error: Error) -> Error {
        match self.0.split_first() {
            Some((header, rows)) if error.code != Code::OutOfMemory => error.with(|facts| {
                (facts.header, facts.samples) = (Some(header.clone()), Some(rows.into()));
            }),
            _ => error,
        }
    }
}

impl Head {
    pub(super) fn of_fields(fields: Vec<Cells>) -> Self {
        Self { fields, ..Self::default() }
    }

    pub(super) fn is_of_fields(&self) -> bool {
        !self.fields.is_empty()
    }

    /// The head under the given delimiter, or else under each usual one.
    pub(super) fn samples(&self, given: Option<u8>) -> impl Iterator<Item = Sample> {
        let given = given.or(self.is_of_fields().then_some(b','));
        let delimiters = given.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter]);
        delimiters.into_iter().map(|delimiter| {
            let mut splitter = self.splitter(delimiter);
            let rows = self.lines.iter().filter_map(|(line, bytes)| {
                let record = splitter.split(Line::raw(*line, bytes)).ok()??;
                let cells = (0..record.width().min(HEAD_COLUMNS)).map(|at| record.text(at).into());
                Some(Cells { line: *line, cells: cells.collect() })
            });
            Sample { delimiter, rows: rows.chain(self.fields.iter().cloned()).collect() }
        })
    }

    pub(super) fn preview(&self, dialect: &Dialect) -> Preview {
        let sample = self.samples(Some(dialect.delimiter)).next();
        sample.map(|sample| sample.preview(dialect.skip)).unwrap_or_default()
    }

    /// Shows the head to the target.
    pub(super) fn recognize(
        &self,
        target: &mut dyn Target,
        name: &str,
    ) -> Result<(Dialect, Preview)> {
        let dialect = target.recognize(name, self).map_err(|error| {
            let line = error.facts.as_ref().and_then(|facts| facts.line).unwrap_or(0);
            let samples = Vec::from_iter(self.samples(None));
            Sample::likeliest(&samples).map(|it| it.preview(line)).unwrap_or_default().add_to(error)
        })?;
        let preview = self.preview(&dialect);
        Ok((dialect, preview))
    }

    /// RecBole, which gives each name a type, quotes nothing: a title may well begin with a quote.
    fn splitter(&self, delimiter: u8) -> Splitter {
        let is_typed =
            |line: &[u8]| memchr::memmem::find(line, b":token").is_some() && line[0] != b'"';
        Splitter::new(delimiter, self.lines.first().is_some_and(|(_, line)| is_typed(line)))
    }

    fn refuse_other_formats(&self) -> Result<()> {
        let binary = self.lines.iter().any(|(_, line)| line.contains(&0));
        let is_object = |line: &[u8]| matches!(line, [b'{', b'"', b'A'..=b'z', ..]);
        let has_json = self.lines.iter().take(3).any(|(_, line)| is_object(line));
        let kind = match self.lines[0].1.trim_ascii() {
            _ if binary => "a binary file",
            _ if has_json => "JSON with other text above it",
            [b'<', b'!' | b'?', ..] | [b'<', b'h', b't', b'm', b'l', ..] => "a web page or XML",
            _ => return Ok(()),
        };
        Err(Code::InvalidFile.because(format!("this is {kind}, not a table such as CSV")))
    }
}

pub(super) enum Table {
    Head(Head),
    Body(Box<Body>),
}

pub(super) struct Body {
    splitter: Splitter,
    preview: Preview,
}

impl Table {
    #[inline]
    pub fn line(&mut self, target: &mut dyn Target, name: &str, line: Line) -> Result<()> {
        match self {
            Self::Body(body) => body.line(target, line),
            Self::Head(_) if line.bytes.trim_ascii().is_empty() => Ok(()),
            Self::Head(head) => {
                memory::room_for(line.bytes.len())?;
                head.lines.push((line.number, line.bytes.to_vec()));
                head.bytes += line.bytes.len();
                let full = head.lines.len() == HEAD_LINES || head.bytes >= HEAD_BYTES;
                if full { self.begin_body(target, name) } else { Ok(()) }
            }
        }
    }

    pub fn end(mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        self.begin_body(target, name)?;
        if let Self::Body(body) = self
            && body.splitter.is_open()
        {
            let error = Code::InvalidFile.because("a quote is never closed");
            return Err(body.blame(error));
        }
        Ok(())
    }

    fn begin_body(&mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        if let Self::Head(head) = self
            && !head.lines.is_empty()
        {
            head.refuse_other_formats()?;
            memory::room_for(head.bytes * SWELLING)?;
            let (Dialect { delimiter, skip }, preview) = head.recognize(target, name)?;
            let mut body = Body { splitter: head.splitter(delimiter), preview };
            for (number, line) in head.lines.iter().filter(|(number, _)| *number > skip) {
                body.line(target, Line::raw(*number, line))?;
            }
            *self = Self::Body(Box::new(body));
        }
        Ok(())
    }
}

impl Body {
    #[inline]
    fn line(&mut self, target: &mut dyn Target, line: Line) -> Result<()> {
        match self.splitter.split(line) {
            Ok(Some(record)) => target.add(record),
            unfinished => unfinished.map(drop),
        }
        .map_err(|error| self.blame(error))
    }

    #[cold]
    fn blame(&self, error: Error) -> Error {
        self.preview.add_to(error.on_line(self.splitter.first_line))
    }
}
