//! The `columns` kernel: one query against every row at once.
//!
//! Each column keeps the rows that like it and those that do not: as two bitsets if it is dense,
//! and as a posting list if it is rare. Adding up the query's own columns, position by position,
//! counts `agree` and `common` for all rows, so the work follows the query's length and not the
//! catalog's.

mod adder;
mod cost;
mod counters;

use std::cmp::Reverse;

use bytemuck::cast_slice_mut;

use adder::Bits;
pub(crate) use counters::Counters;

use crate::error::ensure;
use crate::ratings::{Matrix, Row, invert};
use crate::{Result, memory};

const MAX_BYTES: u64 = 1 << 30;
/// Rows in one block.
const BLOCK: usize = 128;

#[derive(Debug)]
enum Column {
    /// Where its likes lie in each block. Its dislikes follow them.
    Dense(u32),
    /// `position << 1 | dislikes`, ascending.
    Rare(Vec<u32>),
}

#[derive(Debug)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    /// The dense columns' bitsets, a block of rows at a time.
    bitsets: Vec<Bits>,
    /// Bitsets in one block. The first two stay empty, to pad a query with.
    stride: usize,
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
        let threshold = density_threshold.unwrap_or_else(|| cost::density_threshold(matrix));
        let is_dense = |column: Row| column.len() as f64 > threshold * matrix.rows.size() as f64;
        let stride = 2 + 2 * matrix.columns.rows().filter(|&column| is_dense(column)).count();
        let blocks = matrix.rows.size().div_ceil(BLOCK);
        let bytes = blocks as u64 * (stride * size_of::<Bits>()) as u64;
        ensure!(
            bytes <= MAX_BYTES,
            LimitExceeded,
            "bitsets for these columns would take {} MB; raise densityThreshold",
            bytes >> 20
        );

        let mut rows = Vec::from_iter(0..matrix.rows.size() as u32);
        rows.sort_by_cached_key(|&row| Reverse(matrix.rows.row(row).len()));
        let mut index = Self {
            columns: memory::with_capacity(matrix.columns.size())?,
            bitsets: memory::filled(Bits::ZERO, blocks * stride)?,
            stride,
            positions: invert(&rows),
            rows,
            sizes: memory::filled(0.0, blocks * BLOCK)?,
            like_above: matrix.scale.like_above,
        };
        let mut slot = 0;
        for column in matrix.columns.rows() {
            index.columns.push(if is_dense(column) {
                slot += 2;
                Column::Dense(slot)
            } else {
                Column::Rare(memory::with_capacity(column.len())?)
            });
        }
        for position in 0..index.rows.len() {
            let row = matrix.rows.row(index.rows[position]);
            index.sizes[position] = row.len() as f32;
            let (block, byte, bit) = locate(position);
            let bitsets: &mut [[u8; 16]] =
                cast_slice_mut(&mut index.bitsets[block * stride..][..stride]);
            for (column, value) in row.iter() {
                let dislikes = u32::from(value <= index.like_above);
                match &mut index.columns[column as usize] {
                    Column::Dense(slot) => bitsets[(*slot + dislikes) as usize][byte] |= bit,
                    Column::Rare(list) => list.push((position as u32) << 1 | dislikes),
                }
            }
        }
        Ok(index)
    }

    /// The row at each position of a scan.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// Follows a change to one cell. New rows go last, and new columns are rare.
    pub fn update(&mut self, matrix: Matrix, row: u32, column: u32) {
        let new_rows = self.rows.len() as u32..matrix.rows.size() as u32;
        self.rows.extend(new_rows.clone());
        self.positions.extend(new_rows);
        let blocks = self.rows.len().div_ceil(BLOCK);
        self.sizes.resize(blocks * BLOCK, 0.0);
        self.bitsets.resize(blocks * self.stride, Bits::ZERO);
        self.columns.resize_with(matrix.columns.size(), || Column::Rare(Vec::new()));

        let (position, row) = (self.positions[row as usize], matrix.rows.row(row));
        self.sizes[position as usize] = row.len() as f32;
        let dislikes = row.get(column).map(|value| u32::from(value <= self.like_above));
        match &mut self.columns[column as usize] {
            Column::Dense(slot) => {
                let (block, byte, bit) = locate(position as usize);
                let pair = &mut self.bitsets[block * self.stride + *slot as usize..][..2];
                for (plane, bytes) in (0..).zip(cast_slice_mut::<_, [u8; 16]>(pair)) {
                    bytes[byte] =
                        bytes[byte] & !bit | if dislikes == Some(plane) { bit } else { 0 };
                }
            }
            Column::Rare(list) => {
                let span = [position, position + 1]
                    .map(|end| list.partition_point(|entry| entry >> 1 < end));
                list.splice(span[0]..span[1], dislikes.map(|dislikes| position << 1 | dislikes));
            }
        }
    }
}

/// The block, byte and bit of a position, laid out so that the adder's counts land in the bytes
/// that [`counter_of`] names.
fn locate(position: usize) -> (usize, usize, u8) {
    (position / BLOCK, counter_of(position) % 16, 1 << (position % BLOCK / 16))
}

/// The byte that counts for a position. Each run of 16 is a transposed 4×4, so that a shift and a
/// mask yield four consecutive positions as 32-bit lanes.
#[inline]
fn counter_of(position: usize) -> usize {
    position & !15 | (position & 3) << 2 | position >> 2 & 3
}
