//! Dense rows of factors, padded with zeros to whole SIMD vectors.

use wide::f32x8;

use crate::data::Side;
use crate::format::{self, Sections, Writer};
use crate::{Result, memory};

/// One row of factors for each user, or for each item.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    factors: usize,
    /// Vectors in one row.
    width: usize,
    vectors: Vec<f32x8>,
}

impl Table {
    pub fn zeros(rows: usize, factors: usize) -> Result<Self> {
        let width = factors.div_ceil(8);
        Ok(Self {
            factors,
            width,
            vectors: memory::filled(f32x8::ZERO, rows.saturating_mul(width))?,
        })
    }

    /// Rows are drawn in id order, so that they do not depend on when an id was added.
    pub fn draw(side: &Side, factors: usize, mut value: impl FnMut() -> f32) -> Result<Self> {
        let mut table = Self::zeros(side.size(), factors)?;
        side.present().for_each(|row| lanes(table.row_mut(row))[..factors].fill_with(&mut value));
        Ok(table)
    }

    pub fn is_sane(&self) -> bool {
        all_sane(bytemuck::cast_slice(&self.vectors))
    }

    /// One list of all the rows, without their padding.
    pub fn save(&self, file: &mut Writer, tag: &str) {
        let rows = bytemuck::cast_slice::<_, f32>(&self.vectors).chunks(8 * self.width);
        file.section(tag, |body| {
            body.push(&(rows.len() * self.factors));
            rows.flat_map(|row| &row[..self.factors]).for_each(|factor| body.push(factor));
        });
    }

    pub fn restore(
        file: &Sections,
        tag: &'static str,
        rows: usize,
        factors: usize,
    ) -> Result<Self> {
        let mut body = file.body(tag)?;
        format::check(Some(body.take_count()?) == rows.checked_mul(factors), tag)?;
        let mut table = Self::zeros(rows, factors)?;
        for row in 0..rows as u32 {
            for factor in &mut lanes(table.row_mut(row))[..factors] {
                *factor = body.take()?;
            }
        }
        body.close()?;
        format::check(table.is_sane(), tag).map(|()| table)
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
