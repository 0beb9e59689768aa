//! Writes a file a piece at a time, so that a model can be saved when memory is all but gone.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

use super::{CHECKSUM_BYTES, HEADER_BYTES, Kind, MAGIC, VERSION};
use crate::data::{self, RangeSource, Scale};
use crate::{Code, Result, memory};

const PIECE_BYTES: usize = 16 << 10;

/// Where a file goes.
pub(crate) trait Sink {
    /// Makes room for the whole file.
    fn open(&mut self, length: usize) -> Result<()>;

    fn write(&mut self, piece: &[u8]);
}

impl Sink for Vec<u8> {
    fn open(&mut self, length: usize) -> Result<()> {
        memory::reserve(self, length)
    }

    fn write(&mut self, piece: &[u8]) {
        self.extend_from_slice(piece);
    }
}

/// Takes a file's sections.
#[derive(Default)]
pub(crate) struct Writer<'a> {
    /// Absent while the sections are only being measured.
    sink: Option<&'a mut dyn Sink>,
    piece: Vec<u8>,
    flushed: u64,
    checksum: crc32fast::Hasher,
    /// The length of each body: in order while measuring, and reversed while writing.
    lengths: Vec<u64>,
}

impl<'a> Writer<'a> {
    /// Writes a file. Lengths come before what they measure, so `sections` is called twice.
    pub fn write(
        kind: Kind,
        sink: &'a mut dyn Sink,
        sections: &dyn Fn(&mut Writer) -> Result<()>,
    ) -> Result<()> {
        let mut measured = Writer::default();
        sections(&mut measured)?;
        let whole = u32::try_from(measured.position() + (HEADER_BYTES + CHECKSUM_BYTES) as u64)
            .map_err(|_| Code::LimitExceeded.because("the model would take over 4 GiB"))?;
        sink.open(whole as usize)?;

        let length = measured.position() as u32;
        measured.lengths.reverse();
        let mut writer = Self { sink: Some(sink), lengths: measured.lengths, ..Self::default() };
        writer.push(&(VERSION, MAGIC, kind as u8, length.to_le_bytes()));
        sections(&mut writer)?;
        writer.flush();
        writer.push(&writer.checksum.clone().finalize().to_le_bytes());
        writer.flush();
        Ok(())
    }

    /// A section whose body is whatever `body` [pushes](Self::push).
    pub fn section(&mut self, tag: &str, body: impl FnOnce(&mut Self)) {
        if self.sink.is_some() {
            let length = self.lengths.pop().expect("the section was measured");
            self.push(&(tag, length));
            body(self);
        } else {
            let start = self.position();
            body(self);
            let length = self.position() - start;
            self.push(&(tag, length));
            self.lengths.push(length);
        }
    }

    /// A section that holds one value, or a slice of them.
    pub fn put(&mut self, tag: &str, value: &(impl Serialize + ?Sized)) {
        self.section(tag, |body| body.push(value));
    }

    /// A section that is left out if there is no value.
    pub fn put_optional(&mut self, tag: &str, value: Option<impl Serialize>) {
        if let Some(value) = value {
            self.put(tag, &value);
        }
    }

    pub fn put_list(&mut self, tag: &str, values: impl ExactSizeIterator<Item: Serialize>) {
        self.section(tag, |body| body.push_list(values));
    }

    pub fn put_scale(&mut self, Scale { low, high, like_above, kind, range }: Scale) {
        self.put("scale", &(low, high, like_above, kind == data::Kind::Counts));
        self.put_optional("scale.events", (kind == data::Kind::Events).then_some(()));
        let range = match range {
            RangeSource::Inferred => None,
            RangeSource::Open => Some("open"),
            RangeSource::Stated => Some("stated"),
        };
        self.put_optional("scale.range", range);
    }

    /// Adds a value to the body of the current section.
    #[inline(never)]
    pub fn push(&mut self, value: &(impl Serialize + ?Sized)) {
        postcard::serialize_with_flavor(value, self).expect("every list has a known length");
    }

    pub fn push_list(&mut self, values: impl ExactSizeIterator<Item: Serialize>) {
        self.push(&values.len());
        values.for_each(|value| self.push(&value));
    }

    fn position(&self) -> u64 {
        self.flushed + self.piece.len() as u64
    }

    #[cold]
    fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            self.checksum.update(&self.piece);
            sink.write(&self.piece);
        }
        self.flushed = self.position();
        self.piece.clear();
    }
}

impl Flavor for &mut Writer<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        if self.piece.len() == PIECE_BYTES {
            self.flush();
        }
        self.piece.push(byte);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}
