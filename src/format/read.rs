//! Opens a file of any version as sections of the latest.

use std::borrow::Cow;

use serde::Deserialize;

use super::{CHECKSUM_BYTES, HEADER_BYTES, Kind, MAGIC, VERSION, check, corrupt, v1};
use crate::data::{IdList, MAX_ID_BYTES};
use crate::error::ensure;
use crate::{Code, Result, memory};

/// Far more than any model has, and few enough to search one by one.
const MAX_SECTIONS: usize = 1000;

/// A file's sections, by tag.
pub(crate) struct Sections<'a> {
    pub kind: Kind,
    bodies: Vec<(&'a str, Cow<'a, [u8]>)>,
}

impl<'a> Sections<'a> {
    /// Refuses a file that is foreign, newer, cut or damaged.
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        memory::room_for(0)?;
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
        let kind = kinds.into_iter().find(|&known| known as u8 == kind);
        let mut sections =
            Self { kind: kind.ok_or_else(|| corrupt("header"))?, bodies: Vec::new() };
        let mut rest = Body { tag: "contents", bytes: &covered[HEADER_BYTES..] };
        match version {
            1 => v1::migrate(&mut rest, &mut sections)?,
            VERSION => {
                while !rest.bytes.is_empty() && sections.bodies.len() < MAX_SECTIONS {
                    let (tag, body): (&str, &[u8]) = rest.take()?;
                    sections.insert(tag, body);
                }
            }
            _ => return Err(corrupt("header")),
        }
        rest.close().map(|()| sections)
    }

    pub(super) fn insert(&mut self, tag: &'a str, body: impl Into<Cow<'a, [u8]>>) {
        self.bodies.push((tag, body.into()));
    }

    /// A section that a file may lack, to be read piece by piece.
    pub fn find(&self, tag: &'static str) -> Option<Body<'_>> {
        self.bodies.iter().find(|known| known.0 == tag).map(|(_, bytes)| Body { tag, bytes })
    }

    #[cfg(feature = "full")]
    pub fn has(&self, tag: &'static str) -> bool {
        self.find(tag).is_some()
    }

    /// A section, to be read piece by piece.
    pub fn body(&self, tag: &'static str) -> Result<Body<'_>> {
        self.find(tag).ok_or_else(|| corrupt(tag))
    }

    /// A section that holds one value of a fixed size, or one text.
    pub fn get<'s, T: Deserialize<'s>>(&'s self, tag: &'static str) -> Result<T> {
        self.optional(tag)?.ok_or_else(|| corrupt(tag))
    }

    /// As [`Self::get`], for a section that a file may lack.
    pub fn optional<'s, T: Deserialize<'s>>(&'s self, tag: &'static str) -> Result<Option<T>> {
        let Some(mut body) = self.find(tag) else { return Ok(None) };
        let value = body.take()?;
        body.close().map(|()| Some(value))
    }

    /// A section that holds a list of such values.
    pub fn list<'s, T: Deserialize<'s>>(&'s self, tag: &'static str) -> Result<Vec<T>> {
        self.list_of(tag, Body::take)
    }

    /// A section that holds a list, each element of which `take` reads.
    pub fn list_of<'s, T>(
        &'s self,
        tag: &'static str,
        take: impl FnMut(&mut Body<'s>) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut body = self.body(tag)?;
        let list = body.take_list(take)?;
        body.close().map(|()| list)
    }

    pub fn ids(&self, tag: &'static str) -> Result<IdList> {
        let mut ids = IdList::default();
        self.list_of(tag, |body| {
            let id: &str = body.take()?;
            check((1..=MAX_ID_BYTES).contains(&id.len()), tag)?;
            ids.push(id)
        })?;
        Ok(ids)
    }
}

/// The part of a section that has not been taken yet.
pub(crate) struct Body<'a> {
    tag: &'static str,
    pub(super) bytes: &'a [u8],
}

impl<'a> Body<'a> {
    /// `T` must not allocate, which could not fail cleanly: lists have [`Self::take_list`].
    #[inline]
    pub fn take<T: Deserialize<'a>>(&mut self) -> Result<T> {
        let (value, rest) = postcard::take_from_bytes(self.bytes).map_err(|_| corrupt(self.tag))?;
        self.bytes = rest;
        Ok(value)
    }

    /// The length of a list. Each element takes a byte or more, so it is safe to allocate for.
    pub fn take_count(&mut self) -> Result<usize> {
        let count = self.take()?;
        check(count <= self.bytes.len(), self.tag).map(|()| count)
    }

    pub fn take_list<T>(&mut self, mut take: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.take_count()?;
        let mut list = memory::with_capacity(count)?;
        for _ in 0..count {
            list.push(take(self)?);
        }
        Ok(list)
    }

    pub fn text(&mut self) -> Result<String> {
        memory::owned(self.take()?)
    }

    pub fn texts(&mut self) -> Result<Vec<String>> {
        self.take_list(Self::text)
    }

    /// Refuses a body that goes on after all has been taken.
    pub fn close(self) -> Result<()> {
        check(self.bytes.is_empty(), self.tag)
    }
}
