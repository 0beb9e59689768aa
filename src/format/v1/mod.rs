//! Migrates version 1, which was postcard values back to back, with no names.
//!
//! Version 2 encodes values in the same way, so this mostly finds where each one ends, and gives it
//! a tag. It knows none of the engine's types, and need not change when they do.

#[cfg(feature = "full")]
mod saved;

use serde::Deserialize;

use super::{Body, Kind, Sections, corrupt};
use crate::{Result, memory};

pub(super) fn migrate<'a>(old: &mut Body<'a>, new: &mut Sections<'a>) -> Result<()> {
    let mut migration = Migration { old, new };
    match migration.new.kind {
        Kind::Published => migration.published(),
        #[cfg(feature = "full")]
        Kind::Saved => migration.saved(),
        _ => Err(corrupt("header")),
    }
}

struct Migration<'m, 'a> {
    old: &'m mut Body<'a>,
    new: &'m mut Sections<'a>,
}

/// Passes over one field.
type Field<'a> = fn(&mut Body<'a>) -> Result<()>;

fn one<'a, T: Deserialize<'a>>(old: &mut Body<'a>) -> Result<()> {
    old.take::<T>().map(drop)
}

fn list<'a, T: Deserialize<'a>>(old: &mut Body<'a>) -> Result<()> {
    (0..old.take_count()?).try_for_each(|_| one::<T>(old))
}

impl<'a> Migration<'_, 'a> {
    /// Its model is today's with item weights and the crowd alone.
    fn published(&mut self) -> Result<()> {
        self.fields(&[("scale", one::<(f32, f32, f32, bool)>)])?;
        // The share of all people who like an item counted for 0.35.
        let people: u32 = self.old.take()?;
        self.new.insert("crowd", [0.35, people as f32].map(f32::to_le_bytes).concat());
        self.new.insert("repeats.rates", &[0]);
        self.fields(&[("biases.mean", one::<f64>), ("noise.usual", one::<f32>)])?;
        self.table(&[
            ("items", one::<&str>),
            ("items.raters", one::<u32>),
            ("items.likes", one::<u32>),
            ("biases.items", one::<f32>),
            ("noise.items", one::<f32>),
            ("v1.voters", list::<(u32, u8)>),
            ("items.similar", list::<(u32, u16)>),
        ])?;
        // Weights were in steps of 1, where a table now starts with its largest.
        let weights = self.new.body("v1.voters")?.bytes;
        let voters =
            memory::collect(1f32.to_le_bytes().into_iter().chain(weights.iter().copied()))?;
        self.new.insert("items.voters", voters);
        Ok(())
    }

    /// The bytes of the next field.
    fn bytes(&mut self, field: Field<'a>) -> Result<&'a [u8]> {
        let before = self.old.bytes;
        field(self.old).map(|()| &before[..before.len() - self.old.bytes.len()])
    }

    /// Each of the next fields becomes a section.
    fn fields(&mut self, fields: &[(&'a str, Field<'a>)]) -> Result<()> {
        for &(tag, field) in fields {
            let body = self.bytes(field)?;
            self.new.insert(tag, body);
        }
        Ok(())
    }

    /// A list of records becomes a list for each of their fields.
    fn table(&mut self, fields: &[(&'a str, Field<'a>)]) -> Result<()> {
        let before = self.old.bytes;
        let records = self.old.take_count()?;
        let count = &before[..before.len() - self.old.bytes.len()];
        let mut columns = vec![count.to_vec(); fields.len()];
        for _ in 0..records {
            for (column, &(_, field)) in columns.iter_mut().zip(fields) {
                let bytes = self.bytes(field)?;
                memory::reserve(column, bytes.len())?;
                column.extend_from_slice(bytes);
            }
        }
        fields.iter().zip(columns).for_each(|(&(tag, _), column)| self.new.insert(tag, column));
        Ok(())
    }
}
