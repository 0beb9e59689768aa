//! The `columns` kernel: one query against every row at once.
//!
//! Each column keeps the rows that like it and those that do not: as two bitsets if it is dense,
//! and as a posting list if it is rare. Adding up the query's own columns, position by position,
//! counts `agree` and `common` for all rows, so the work follows the query's length and not the
//! catalog's.

mod adder;
mod counters;
mod listed;

use std::cmp::Reverse;

use bytemuck::cast_slice_mut;

use adder::Bits;
pub(crate) use counters::Counters;

use super::{check_size, cost, set_bit};
use crate::data::{Matrix, Row, invert};
use crate::{Result, memory};

/// Rows in one block.
const BLOCK: usize = 128;

#[derive(Debug)]
enum Column {
    /// The positions that like it, and those that do not.
    Dense([Vec<Bits>; 2]),
    /// `position << 1 | dislikes`, ascending.
    Rare(Vec<u32>),
}

#[derive(Debug)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    /// The row at each position, longest first. A pair that is counted only once, from its later
    /// row, then costs the shorter of its two lengths.
    rows: Vec<u32>,
    positions: Vec<u32>,
    /// The length of the row at each position, in whole blocks.
    sizes: Vec<f32>,
    like_above: f32,
}

impl Columns {
    pub fn new(matrix: Matrix, density_threshold: Option<f64>) -> Result<Self> {
        let threshold = density_threshold.unwrap_or_else(|| cost::column_threshold(matrix));
        let is_dense = |column: Row| column.len() as f64 > threshold * matrix.rows.size() as f64;
        let blocks = matrix.rows.size().div_ceil(BLOCK);
        let dense = matrix.columns.rows().filter(|&column| is_dense(column)).count();
        check_size(dense, 2 * blocks)?;

        let mut rows = Vec::from_iter(0..matrix.rows.size() as u32);
        rows.sort_by_cached_key(|&row| Reverse(matrix.rows.row(row).len()));
        let positions = invert(&rows);
        let mut sizes = Vec::from_iter(rows.iter().map(|&row| matrix.rows.row(row).len() as f32));
        sizes.resize(blocks * BLOCK, 0.0);

        let like_above = matrix.scale.like_above;
        let bits = Vec::from_iter(positions.iter().map(|&position| bit_of(position)));
        let mut columns = memory::with_capacity(matrix.columns.size())?;
        for column in matrix.columns.rows() {
            columns.push(if is_dense(column) {
                let mut planes =
                    [memory::filled(Bits::ZERO, blocks)?, memory::filled(Bits::ZERO, blocks)?];
                let bytes = planes.each_mut().map(|plane| cast_slice_mut::<_, u8>(plane));
                for (row, value) in column.iter() {
                    let bit = bits[row as usize];
                    bytes[usize::from(value <= like_above)][bit / 8] |= 1 << (bit % 8);
                }
                Column::Dense(planes)
            } else {
                let mut list = memory::with_capacity(column.len())?;
                list.extend(column.iter().map(|(row, value)| {
                    positions[row as usize] << 1 | u32::from(value <= like_above)
                }));
                list.sort_unstable();
                Column::Rare(list)
            });
        }
        Ok(Self { columns, rows, positions, sizes, like_above })
    }

    /// The row at each position of a scan.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// Follows a change to one cell. New rows go last, and new columns are rare. After an error the
    /// index is of no use.
    pub fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> Result<()> {
        let new_rows = self.rows.len() as u32..matrix.rows.size() as u32;
        self.rows.extend(new_rows.clone());
        self.positions.extend(new_rows);
        self.columns.resize_with(matrix.columns.size(), || Column::Rare(Vec::new()));
        if self.rows.len() > self.sizes.len() {
            let blocks = self.rows.len().div_ceil(BLOCK);
            self.sizes.resize(blocks * BLOCK, 0.0);
            for column in &mut self.columns {
                if let Column::Dense(planes) = column {
                    for plane in planes {
                        memory::reserved(plane.try_reserve_exact(blocks - plane.len()))?;
                        plane.resize(blocks, Bits::ZERO);
                    }
                }
            }
        }

        let (position, row) = (self.positions[row as usize], matrix.rows.row(row));
        self.sizes[position as usize] = row.len() as f32;
        let dislikes = row.get(column).map(|value| u32::from(value <= self.like_above));
        match &mut self.columns[column as usize] {
            Column::Dense(planes) => {
                for (plane, bits) in (0..).zip(planes) {
                    set_bit(bits, bit_of(position), dislikes == Some(plane));
                }
            }
            Column::Rare(list) => {
                let span = [position, position + 1]
                    .map(|end| list.partition_point(|entry| entry >> 1 < end));
                list.splice(span[0]..span[1], dislikes.map(|dislikes| position << 1 | dislikes));
            }
        }
        Ok(())
    }
}

/// The bit of a position, placed so that the adder counts it in the byte that [`counter_of`] names.
///
/// ```text
/// position in its block   v v v   s s   l l      the adder's vector v, 32-bit lane l, and the
/// counter (a byte)        v v v   l l   s s      byte s of that lane, which a shift selects
/// bit of the bitset       l l   s s   v v v      byte `llss`, whose bit v counts in vector v
/// ```
fn bit_of(position: u32) -> usize {
    let counter = counter_of(position as usize);
    counter / BLOCK * BLOCK + counter % 16 * 8 + counter % BLOCK / 16
}

/// The byte that counts for a position. Each run of 16 is a transposed 4×4, so that a shift and a
/// mask yield four consecutive positions as 32-bit lanes.
#[inline]
fn counter_of(position: usize) -> usize {
    position & !15 | (position & 3) << 2 | position >> 2 & 3
}
