//! The envelope of everything that is stored. Its contents are [postcard] values, back to back.
//!
//! ```text
//! version (1) | "EJNR" | kind (1) | length of the contents (4) | contents | CRC-32 of all before (4)
//! ```
//!
//! Postcard writes no names, so a field or variant that is added to a stored type, or moved, makes
//! a new version. A checksum stops accidents only: readers still check all that they take.

mod ratings;

use postcard::ser_flavors::Size;
use serde::{Deserialize, Serialize};

use crate::error::ensure;
use crate::{Code, Error, Result, memory};

const VERSION: u8 = 1;
const MAGIC: [u8; 4] = *b"EJNR";
const HEADER_BYTES: usize = 10;
const CHECKSUM_BYTES: usize = 4;

/// What a file holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Saved = b'S' as isize,
    Published = b'P' as isize,
    Ratings = b'R' as isize,
}

pub(crate) struct Writer(Vec<u8>);

impl Writer {
    pub fn new(kind: Kind) -> Self {
        Self([&[VERSION][..], &MAGIC, &[kind as u8], &[0; 4]].concat())
    }

    pub fn put(&mut self, value: &(impl Serialize + ?Sized)) -> Result<()> {
        const STORABLE: &str = "a stored type has sequences of known length only";
        let start = self.0.len();
        let size = postcard::serialize_with_flavor(value, Size::default()).expect(STORABLE);
        memory::reserve(&mut self.0, size + CHECKSUM_BYTES)?;
        self.0.resize(start + size, 0);
        postcard::to_slice(value, &mut self.0[start..]).expect(STORABLE);
        Ok(())
    }

    pub fn finish(self) -> Result<Vec<u8>> {
        let Self(mut bytes) = self;
        let length = u32::try_from(bytes.len() - HEADER_BYTES)
            .map_err(|_| Code::LimitExceeded.because("the model would take over 4 GiB"))?;
        bytes[HEADER_BYTES - 4..HEADER_BYTES].copy_from_slice(&length.to_le_bytes());
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        Ok(bytes)
    }
}

/// The contents that have not been taken yet.
pub(crate) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Refuses a file that is foreign, newer, cut or damaged.
    pub fn open(bytes: &'a [u8]) -> Result<(Kind, Self)> {
        let is_ours = !bytes.is_empty() && bytes[1..].iter().zip(MAGIC).all(|(&a, b)| a == b);
        ensure!(is_ours, InvalidModel, "this is not a model that save() or publish() wrote");
        let Some(&[version, _, _, _, _, kind, length @ ..]) = bytes.first_chunk::<HEADER_BYTES>()
        else {
            return Err(Code::InvalidModel.because("the model is cut short, within its header"));
        };
        ensure!(
            version <= VERSION,
            NewerFormat,
            "the model is in the newer format {version}, and this release reads up to {VERSION}"
        );
        let whole = u64::from(u32::from_le_bytes(length)) + (HEADER_BYTES + CHECKSUM_BYTES) as u64;
        let found = bytes.len() as u64;
        ensure!(found >= whole, InvalidModel, "the model is cut short: {found} of {whole} bytes");
        let (covered, checksum) = bytes.split_at(bytes.len() - CHECKSUM_BYTES);
        if found > whole || checksum != crc32fast::hash(covered).to_le_bytes() {
            return Err(corrupt("checksum"));
        }
        let kinds = [Kind::Saved, Kind::Published, Kind::Ratings];
        let kind = kinds.into_iter().find(|&known| known as u8 == kind && version == VERSION);
        Ok((kind.ok_or_else(|| corrupt("header"))?, Self(&covered[HEADER_BYTES..])))
    }

    #[inline]
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.0).map_err(|_| corrupt("contents"))?;
        self.0 = rest;
        Ok(value)
    }

    /// A number of things that follow, each of a byte or more. It is safe to allocate for.
    fn take_count(&mut self) -> Result<usize> {
        let count = self.take()?;
        check(count <= self.0.len(), "contents").map(|()| count)
    }

    /// Refuses contents that go on after all has been taken.
    pub fn close(self) -> Result<()> {
        check(self.0.is_empty(), "contents")
    }
}

/// Refuses a stored part that nothing here could have written.
#[inline]
pub(crate) fn check(sound: bool, part: &str) -> Result<()> {
    if sound { Ok(()) } else { Err(corrupt(part)) }
}

#[cold]
pub(crate) fn corrupt(part: &str) -> Error {
    Code::InvalidModel.because(format!("the model is corrupt: bad {part}"))
}
