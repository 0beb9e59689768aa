//! Holds a file's first lines back until they have shown its layout, then passes every row on.

use super::record::{DELIMITERS, Record, Splitter};
use super::text::on_line;
use crate::error::ensure;
use crate::{Code, Result};

const HEAD_LINES: usize = 64;
const HEAD_BYTES: usize = 1 << 18;
const HEAD_COLUMNS: usize = 1024;

/// What files are read into: a dataset, or one person's export.
pub(crate) trait Target {
    /// Which of these files to read, and in what order.
    fn select(&self, names: &[&str]) -> Vec<usize>;

    /// Gets ready for a file's rows, and says how to split them.
    fn recognize(&mut self, name: &str, head: &Head) -> Result<Plan>;

    fn add(&mut self, record: Record) -> Result<()>;
}

pub(crate) struct Plan {
    pub delimiter: u8,
    /// Lines up to this one are a title and a header.
    pub skip: u64,
}

/// The first lines that are not blank, with their numbers.
#[derive(Default)]
pub(crate) struct Head {
    lines: Vec<(u64, Vec<u8>)>,
    bytes: usize,
}

/// The head, as one delimiter would split it.
pub(super) struct Sample {
    pub delimiter: u8,
    pub rows: Vec<Cells>,
}

/// A row of the head, without the empty fields at its end.
pub(super) struct Cells {
    pub line: u64,
    pub cells: Vec<String>,
}

impl Cells {
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }
}

impl Head {
    /// The head under the given delimiter, or else under each usual one.
    pub(super) fn samples(&self, given: Option<u8>) -> impl Iterator<Item = Sample> {
        let delimiters = given.map_or(DELIMITERS.to_vec(), |delimiter| vec![delimiter]);
        delimiters.into_iter().map(|delimiter| {
            let mut splitter = Splitter::new(delimiter);
            let rows = self.lines.iter().filter_map(|(line, bytes)| {
                let record = splitter.split(bytes).ok()??;
                let cells = (0..record.width().min(HEAD_COLUMNS)).map(|at| record.text(at).into());
                Some(Cells { line: *line, cells: cells.collect() })
            });
            Sample { delimiter, rows: rows.collect() }
        })
    }

    fn refuse_other_formats(&self) -> Result<()> {
        let binary = self.lines.iter().any(|(_, line)| line.contains(&0));
        let kind = match self.lines[0].1.trim_ascii() {
            _ if binary => "a binary file",
            [b'{' | b'['] | [b'{' | b'[', b'"' | b'\'' | b'{' | b'[', ..] => "JSON",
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
    /// Where the current row began.
    first_line: u64,
}

impl Table {
    #[inline]
    pub fn line(
        &mut self,
        target: &mut dyn Target,
        name: &str,
        number: u64,
        line: &[u8],
    ) -> Result<()> {
        match self {
            Self::Body(body) => body.line(target, number, line),
            Self::Head(_) if line.trim_ascii().is_empty() => Ok(()),
            Self::Head(head) => {
                head.lines.push((number, line.to_vec()));
                head.bytes += line.len();
                let full = head.lines.len() == HEAD_LINES || head.bytes >= HEAD_BYTES;
                if full { self.begin_body(target, name) } else { Ok(()) }
            }
        }
    }

    pub fn end(mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        self.begin_body(target, name)?;
        if let Self::Body(body) = self {
            let line = body.first_line;
            ensure!(!body.splitter.is_open(), InvalidFile, "line {line}: a quote is never closed");
        }
        Ok(())
    }

    fn begin_body(&mut self, target: &mut dyn Target, name: &str) -> Result<()> {
        if let Self::Head(head) = self
            && !head.lines.is_empty()
        {
            head.refuse_other_formats()?;
            let Plan { delimiter, skip } = target.recognize(name, head)?;
            let mut body = Body { splitter: Splitter::new(delimiter), first_line: 0 };
            for (number, line) in head.lines.iter().filter(|(number, _)| *number > skip) {
                body.line(target, *number, line)?;
            }
            *self = Self::Body(Box::new(body));
        }
        Ok(())
    }
}

impl Body {
    fn line(&mut self, target: &mut dyn Target, number: u64, line: &[u8]) -> Result<()> {
        if !self.splitter.is_open() {
            self.first_line = number;
        }
        match self.splitter.split(line) {
            Ok(Some(record)) => target.add(record),
            unfinished => unfinished.map(drop),
        }
        .map_err(on_line(self.first_line))
    }
}
