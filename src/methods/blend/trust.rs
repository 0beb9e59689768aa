//! How much one account's word is worth.
//!
//! An account with two ratings is cheap to fake, and can match a visitor better than any real person
//! does. So a profile that is far shorter than most counts for far less. To be heard in full, a fake
//! must rate about as much as everyone else, and then it is no longer a close match.

use crate::format::{self, Sections, Writer};
use crate::{Ratings, Result, memory};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Trust {
    /// A profile of this length counts in full: half of the median.
    full_length: f32,
}

impl Trust {
    const TAG: &str = "trust.full-length";

    pub fn learn(ratings: &Ratings) -> Result<Self> {
        let lengths = ratings.users().rows().map(|row| row.len()).filter(|&length| length > 0);
        let mut lengths = memory::collect(lengths)?;
        let middle = lengths.len() / 2;
        let median = if lengths.is_empty() { 1 } else { *lengths.select_nth_unstable(middle).1 };
        Ok(Self { full_length: median as f32 / 2.0 })
    }

    /// From 0 to 1.
    pub fn of(self, length: usize) -> f32 {
        (length as f32 / self.full_length).min(1.0).powi(2)
    }

    pub fn save(self, file: &mut Writer) {
        file.put(Self::TAG, &self.full_length);
    }

    pub fn restore(file: &Sections) -> Result<Option<Self>> {
        let Some(full_length) = file.optional::<f32>(Self::TAG)? else { return Ok(None) };
        format::check((0.5..1e9).contains(&full_length), "trust")
            .map(|()| Some(Self { full_length }))
    }
}
