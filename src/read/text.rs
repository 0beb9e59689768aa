//! Bytes, arriving in pieces of any size, to numbered lines of text.

use std::borrow::Cow;

use memchr::{memchr2_iter, memrchr2};

use super::MAX_LINE_BYTES;
use crate::error::ensure;
use crate::{Result, memory};

/// MovieLens ships `movies.dat` as UTF-8 in one release and as Windows-1252 in another, unmarked.
#[inline]
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    str::from_utf8(bytes).map_or_else(|_| yore::code_pages::CP1252.decode(bytes), Cow::Borrowed)
}

/// Refuses a line, or a row of several lines, that is past the limit.
#[inline]
pub(super) fn check_length(bytes: usize) -> Result<()> {
    ensure!(bytes <= MAX_LINE_BYTES, LimitExceeded, "the row is over {MAX_LINE_BYTES} bytes long");
    Ok(())
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: u64,
    pub bytes: &'a [u8],
    /// The same bytes if they are known to be UTF-8, which spares checking each field; else empty.
    pub text: &'a str,
}

impl<'a> Line<'a> {
    pub fn raw(number: u64, bytes: &'a [u8]) -> Self {
        Self { number, bytes, text: "" }
    }
}

/// What the byte order mark, if any, says.
#[derive(Clone, Copy, Default)]
enum Mark {
    #[default]
    Unread,
    Narrow,
    Utf16(fn([u8; 2]) -> u16),
}

/// Cuts at LF, CRLF or CR.
#[derive(Default)]
pub(super) struct Lines {
    mark: Mark,
    /// Part of a byte order mark, or of a UTF-16 character.
    undecoded: Vec<u8>,
    /// The text that has not been taken yet.
    pub pending: Vec<u8>,
    /// How much of it is known to hold no line's end.
    searched: usize,
    after_return: bool,
    count: u64,
}

impl Lines {
    /// Calls `visit` with each line that has been completed.
    pub fn cut(&mut self, mut visit: impl FnMut(Line) -> Result<()>) -> Result<()> {
        let searched = self.searched;
        let Some(last) = memrchr2(b'\n', b'\r', &self.pending[searched..]) else {
            self.searched = self.pending.len();
            return check_length(self.searched).map_err(|error| error.on_line(self.count + 1));
        };
        let text = str::from_utf8(&self.pending[..searched + last]).unwrap_or_default();
        let mut start = 0;
        for end in memchr2_iter(b'\n', b'\r', &self.pending[searched..]).map(|at| searched + at) {
            let (line, is_return) = (&self.pending[start..end], self.pending[end] == b'\r');
            if is_return || !self.after_return || !line.is_empty() {
                self.count += 1;
                check_length(line.len()).map_err(|error| error.on_line(self.count))?;
                let text = text.get(start..end).unwrap_or_default();
                visit(Line { number: self.count, bytes: line, text })?;
            }
            (start, self.after_return) = (end + 1, is_return);
        }
        self.pending.drain(..start);
        self.searched = self.pending.len();
        check_length(self.pending.len()).map_err(|error| error.on_line(self.count + 1))
    }

    /// Says that no more bytes will come, and ends the last line.
    pub fn close(&mut self) -> Result<()> {
        let whole = self.undecoded.is_empty() || matches!(self.mark, Mark::Unread);
        ensure!(whole, InvalidFile, "the text is cut in the middle of a character");
        self.pending.append(&mut self.undecoded);
        memory::push(&mut self.pending, b'\n')
    }

    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        // UTF-16 may grow by half.
        memory::reserve(&mut self.pending, 2 * bytes.len() + 8)?;
        memory::room_for(4 * bytes.len())?;
        self.decode(bytes);
        Ok(())
    }

    fn decode(&mut self, bytes: &[u8]) {
        self.undecoded.extend_from_slice(bytes);
        if let Mark::Unread = self.mark {
            let (mark, length) = match self.undecoded[..] {
                [] | [_] | [_, _] => return,
                [0xff, 0xfe, ..] => (Mark::Utf16(u16::from_le_bytes), 2),
                [0xfe, 0xff, ..] => (Mark::Utf16(u16::from_be_bytes), 2),
                [0xef, 0xbb, 0xbf, ..] => (Mark::Narrow, 3),
                _ => (Mark::Narrow, 0),
            };
            self.mark = mark;
            self.undecoded.drain(..length);
        }
        let Mark::Utf16(unit) = self.mark else {
            return self.pending.append(&mut self.undecoded);
        };
        let mut units = Vec::from_iter(self.undecoded.as_chunks().0.iter().copied().map(unit));
        units.pop_if(|last| (0xd800..0xdc00).contains(last)); // Half of a surrogate pair waits.
        self.pending.extend(String::from_utf16_lossy(&units).bytes());
        self.undecoded.drain(..2 * units.len());
    }
}
