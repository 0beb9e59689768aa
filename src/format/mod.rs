//! The container of everything that is stored: an envelope around tagged sections.
//!
//! ```text
//! file    = version (1) | "EJNR" | kind (1) | length of the sections (4) | sections | CRC-32 (4)
//! section = tag | length | body
//! ```
//!
//! A tag is a name such as `"biases.items"`, and a body is [postcard]'s encoding of numbers, text or
//! lists of them. No type of ours is ever encoded whole: each names its own sections. A reader
//! passes over tags that it does not know, so a new optional section needs no new version. A
//! change of meaning does, along with a migration such as `v1`.
//!
//! A checksum stops accidents only: readers still check all that they take.

#[cfg(feature = "full")]
mod catalog;
#[cfg(feature = "full")]
mod choice;
#[cfg(feature = "full")]
mod events;
#[cfg(feature = "full")]
mod ratings;
mod read;
mod v1;
#[cfg(feature = "full")]
mod write;

pub(crate) use read::{Body, Sections};
#[cfg(feature = "full")]
pub(crate) use {
    choice::name_of,
    write::{Sink, Writer},
};

use crate::data::{self, RangeSource, Scale};
use crate::{Code, Error, Result};

const VERSION: u8 = 2;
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

impl Sections<'_> {
    pub fn scale(&self) -> Result<Scale> {
        let (low, high, like_above, counts): (f32, f32, f32, bool) = self.get("scale")?;
        check(Scale::new(low, high).is_ok() && !like_above.is_nan(), "scale")?;
        let kind = match (counts, self.optional("scale.events")?) {
            (true, _) => data::Kind::Counts,
            (false, Some(())) => data::Kind::Events,
            (false, None) => data::Kind::Ratings,
        };
        let range = match self.optional("scale.range")? {
            None => RangeSource::Inferred,
            Some("open") => RangeSource::Open,
            Some("stated") => RangeSource::Stated,
            Some(_) => return Err(corrupt("scale")),
        };
        Ok(Scale { low, high, like_above, kind, range })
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
