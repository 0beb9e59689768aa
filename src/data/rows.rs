//! Sparse rows: packed back to back, and copied out one by one when they change.

use crate::sort::Arrange;

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// One user's ratings, or one item's, in the order of their indices.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Row<'a> {
    /// The items that the user rated, or the users who rated the item. Ascending.
    pub indices: &'a [u32],
    /// The rating at each of them.
    pub values: &'a [f32],
}

impl<'a> Row<'a> {
    /// How many ratings the row holds.
    pub fn len(self) -> usize {
        self.indices.len()
    }

    /// Whether it holds none.
    pub fn is_empty(self) -> bool {
        self.indices.is_empty()
    }

    /// Each index with its rating.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (u32, f32)> + Clone + 'a {
        self.indices.iter().copied().zip(self.values.iter().copied())
    }

    /// The rating at `index`.
    pub fn get(self, index: u32) -> Option<f32> {
        self.indices.binary_search(&index).ok().map(|place| self.values[place])
    }

    /// The mean rating; NaN for an empty row.
    pub fn mean(self) -> f64 {
        self.values.iter().map(|&value| f64::from(value)).sum::<f64>() / self.len() as f64
    }

    /// How many ratings are likes.
    pub fn likes(self, like_above: f32) -> usize {
        self.values.iter().filter(|&&value| value > like_above).count()
    }

    /// Calls `visit` with each index that both rows hold, this row's rating and the other's.
    #[inline]
    pub fn for_each_common(self, other: Row, mut visit: impl FnMut(u32, f32, f32)) {
        let (mut here, mut there) = (0, 0);
        while here < self.len() && there < other.len() {
            let (a, b) = (self.indices[here], other.indices[there]);
            if a == b {
                visit(a, self.values[here], other.values[there]);
            }
            here += usize::from(a <= b);
            there += usize::from(b <= a);
        }
    }
}

/// A [`Row`] that owns its ratings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RowBuf {
    indices: Vec<u32>,
    values: Vec<f32>,
}

impl RowBuf {
    /// Borrows the ratings.
    pub fn as_row(&self) -> Row<'_> {
        Row { indices: &self.indices, values: &self.values }
    }

    #[cfg(feature = "full")]
    pub(super) fn reserve_one(&mut self) -> crate::Result<()> {
        crate::memory::reserve(&mut self.indices, 1)?;
        crate::memory::reserve(&mut self.values, 1)
    }

    /// Sets or removes the rating at `index`, and returns the one it replaces.
    pub fn set(&mut self, index: u32, value: Option<f32>) -> Option<f32> {
        match (self.indices.binary_search(&index), value) {
            (Ok(place), Some(value)) => Some(std::mem::replace(&mut self.values[place], value)),
            (Ok(place), None) => {
                self.indices.remove(place);
                Some(self.values.remove(place))
            }
            (Err(place), Some(value)) => {
                self.indices.insert(place, index);
                self.values.insert(place, value);
                None
            }
            (Err(_), None) => None,
        }
    }
}

impl From<Row<'_>> for RowBuf {
    fn from(row: Row) -> Self {
        Self { indices: row.indices.to_vec(), values: row.values.to_vec() }
    }
}

/// The last rating of a repeated index wins.
impl FromIterator<(u32, f32)> for RowBuf {
    fn from_iter<I: IntoIterator<Item = (u32, f32)>>(entries: I) -> Self {
        let mut entries = Vec::from_iter(entries);
        entries.reverse();
        entries.arrange_by_key(|entry| entry.0);
        entries.dedup_by_key(|entry| entry.0);
        let (indices, values) = entries.into_iter().unzip();
        Self { indices, values }
    }
}

/// Rows of (index, value) in compressed sparse row form.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Csr {
    pub offsets: Vec<u32>,
    pub indices: Vec<u32>,
    pub values: Vec<f32>,
}

/// No rows.
impl Default for Csr {
    fn default() -> Self {
        Self { offsets: vec![0], indices: Vec::new(), values: Vec::new() }
    }
}

impl Csr {
    pub fn len(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Where a row's entries lie.
    #[inline]
    pub fn span(&self, row: u32) -> Range<usize> {
        self.offsets[row as usize] as usize..self.offsets[row as usize + 1] as usize
    }

    #[inline]
    pub fn row(&self, row: u32) -> Row<'_> {
        Row { indices: &self.indices[self.span(row)], values: &self.values[self.span(row)] }
    }

    /// Rows past the last are empty.
    #[inline]
    pub fn row_or_empty(&self, row: u32) -> Row<'_> {
        if (row as usize) < self.len() { self.row(row) } else { Row::default() }
    }

    /// Keeps the entries for which `keep(row, index, value)` holds.
    pub fn retain(&mut self, mut keep: impl FnMut(u32, u32, f32) -> bool) {
        let (mut start, mut kept) = (0, 0);
        for (row, offset) in (0..).zip(&mut self.offsets[1..]) {
            for at in start..*offset as usize {
                (self.indices[kept], self.values[kept]) = (self.indices[at], self.values[at]);
                kept += usize::from(keep(row, self.indices[at], self.values[at]));
            }
            (start, *offset) = (*offset as usize, kept as u32);
        }
        self.indices.truncate(kept);
        self.values.truncate(kept);
    }

    /// Makes one entry of each run of equal indices, with the value that `merge` gives for the run.
    #[cfg(feature = "full")]
    pub async fn merge_repeats(&mut self, merge: impl Fn(&[f32]) -> f32, pace: &crate::task::Pace) {
        let mut ticker = pace.ticker("sorting", self.indices.len());
        let (mut start, mut kept) = (0, 0);
        for offset in &mut self.offsets[1..] {
            let end = *offset as usize;
            while start < end {
                let index = self.indices[start];
                let run = self.indices[start..end].iter().take_while(|&&it| it == index).count();
                let value = merge(&self.values[start..start + run]);
                (self.indices[kept], self.values[kept]) = (index, value);
                (start, kept) = (start + run, kept + 1);
            }
            *offset = kept as u32;
            ticker.tick(start).await;
        }
        self.indices.truncate(kept);
        self.values.truncate(kept);
    }
}
