//! Dense rows of factors, padded with zeros to whole SIMD vectors.

use serde::{Deserialize, Serialize};
use wide::f32x8;

use crate::data::Side;
use crate::{Result, memory};

/// One row of factors for each user, or for each item.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Table {
    width: usize,
    vectors: Vec<f32x8>,
}

impl Table {
    pub fn zeros(rows: usize, factors: usize) -> Result<Self> {
        let width = factors.div_ceil(8);
        Ok(Self { width, vectors: memory::filled(f32x8::ZERO, rows.saturating_mul(width))? })
    }

    /// Rows are drawn in id order, so that they do not depend on when an id was added.
    pub fn draw(side: &Side, factors: usize, mut value: impl FnMut() -> f32) -> Result<Self> {
        let mut table = Self::zeros(side.size(), factors)?;
        side.present().for_each(|row| lanes(table.row_mut(row))[..factors].fill_with(&mut value));
        Ok(table)
    }

    /// Whether it holds this many rows of this many factors, all of a sane size.
    pub fn holds(&self, rows: usize, factors: usize) -> bool {
        self.width == factors.div_ceil(8)
            && Some(self.vectors.len()) == rows.checked_mul(self.width)
            && all_sane(bytemuck::cast_slice(&self.vectors))
    }

    #[inline]
    pub fn row(&self, row: u32) -> &[f32x8] {
        &self.vectors[row as usize * self.width..][..self.width]
    }

    #[inline]
    pub fn row_mut(&mut self, row: u32) -> &mut [f32x8] {
        &mut self.vectors[row as usize * self.width..][..self.width]
    }

    /// One row to change, and another to read meanwhile.
    #[inline]
    pub fn row_mut_beside(&mut self, row: u32, other: u32) -> (&mut [f32x8], &[f32x8]) {
        let span = |row: u32| row as usize * self.width..(row as usize + 1) * self.width;
        let spans = [span(row), span(other)];
        let [row, other] = self.vectors.get_disjoint_mut(spans).expect("the rows differ");
        (row, other)
    }
}

/// Whether products of these values are sure to be finite.
pub(super) fn all_sane(values: &[f32]) -> bool {
    values.iter().all(|value| value.abs() < 1e12)
}

pub(super) fn lanes(vectors: &mut [f32x8]) -> &mut [f32] {
    bytemuck::cast_slice_mut(vectors)
}

#[inline]
pub(super) fn dot(a: &[f32x8], b: &[f32x8]) -> f32 {
    a.iter().zip(b).fold(f32x8::ZERO, |sum, (&a, &b)| sum + a * b).reduce_add()
}

/// `to += times · from`
#[inline]
pub(super) fn add_scaled(to: &mut [f32x8], times: f32, from: &[f32x8]) {
    to.iter_mut().zip(from).for_each(|(to, &from)| *to += from * times);
}
