//! The `columns` kernel: one query against every row at once.
//!
//! Each column keeps the rows that like it and those that do not. Adding up the query's own columns,
//! position by position, counts `agree` and `common` for all rows, so the work follows the query's
//! length and not the catalog's.
//!
//! Rows stand longest first, so every column is densest at its start. There, in the *head*, a column
//! that is dense enough is two bitsets. The rest of it, and all of a rare column, is a posting list.
//!
//! ```text
//!                 head                  tail
//! dense column    likes     1101..0100  position, position, ...
//!                 dislikes  0010..0001
//! rare column     position, ...         position, ...
//! ```

mod adder;
mod counters;
mod listed;

use adder::Bits;
use bytemuck::cast_slice_mut;
pub(crate) use counters::Counters;

use super::{check_size, cost, set_bit};
use crate::data::{Matrix, Row, invert};
use crate::task::Pace;
use crate::{Result, memory};

/// Rows in one block.
pub(super) const BLOCK: usize = 128;
/// The tail is counted in 16 bits, so no row there may be longer than this.
const LONGEST_IN_TAIL: usize = u16::MAX as usize;

#[derive(Debug, Default)]
struct Column {
    /// Where its two bitsets begin among all, if it has any.
    bitsets: Option<u32>,
    /// `position << 1 | dislikes`, ascending, for each rating that is in no bitset.
    list: Vec<u32>,
    /// How many of those are in the head.
    in_head: u32,
}

#[derive(Debug)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    /// For each dense column, the positions that like it, and then those that do not.
    bitsets: Vec<Bits>,
    /// How many positions the head has, in whole blocks.
    head: usize,
    /// The row at each position, longest first. A pair that is counted only once, from its later
    /// row, then costs the shorter of its two lengths.
    rows: Vec<u32>,
    positions: Vec<u32>,
    /// The length of the row at each position, in whole blocks.
    sizes: Vec<f32>,
    like_above: f32,
}

impl Columns {
    /// With a `density_threshold`, all rows are head.
    pub async fn new(
        matrix: Matrix<'_>,
        density_threshold: Option<f64>,
        pace: &Pace,
    ) -> Result<Self> {
        let layout = |sizes: &[f32]| match density_threshold {
            Some(threshold) => (sizes.len(), threshold * matrix.rows.size() as f64),
            None => cost::layout(matrix, sizes),
        };
        Self::with_layout(matrix, layout, pace).await
    }

    /// From the rows' lengths, `layout` gives the head's and that of the longest rare column.
    async fn with_layout(
        matrix: Matrix<'_>,
        layout: impl FnOnce(&[f32]) -> (usize, f64),
        pace: &Pace,
    ) -> Result<Self> {
        let longest_first = |(row, it): (u64, Row)| u64::from(!(it.len() as u32)) << 32 | row;
        let mut keys = memory::collect((0..).zip(matrix.rows.rows()).map(longest_first))?;
        keys.sort_unstable();
        let rows = memory::collect(keys.into_iter().map(|key| key as u32))?;
        let mut sizes = memory::filled(0.0, rows.len().next_multiple_of(BLOCK))?;
        for (size, &row) in sizes.iter_mut().zip(&rows) {
            *size = matrix.rows.row(row).len() as f32;
        }
        let (head, rare_up_to) = layout(&sizes);
        let too_long = sizes.partition_point(|&size| size as usize > LONGEST_IN_TAIL);
        let head = head.max(too_long.next_multiple_of(BLOCK));
        let is_dense = |column: Row| column.len() as f64 > rare_up_to;
        let dense = matrix.columns.rows().filter(|&column| is_dense(column)).count();
        check_size(dense, 2 * head / BLOCK)?;

        let mut index = Self {
            columns: memory::with_capacity(matrix.columns.size())?,
            bitsets: memory::with_capacity(dense * (2 * head / BLOCK))?,
            positions: invert(&rows),
            like_above: matrix.scale.like_above,
            head,
            rows,
            sizes,
        };
        let bits = memory::collect(index.positions.iter().map(|&it| bit_of(it) as u32))?;
        let (mut ticker, mut list) = (pace.ticker("indexing", matrix.columns.size()), Vec::new());
        for (done, column) in matrix.columns.rows().enumerate() {
            index.push(column, is_dense(column).then_some(&bits), &mut list)?;
            ticker.tick(done).await;
        }
        Ok(index)
    }

    /// Adds a column. A dense one comes with each row's bit. `list` is scratch space.
    fn push(&mut self, column: Row, bits: Option<&[u32]>, list: &mut Vec<u32>) -> Result<()> {
        let (start, like_above) = (self.bitsets.len(), self.like_above);
        let entry = |(row, value): (u32, f32)| {
            self.positions[row as usize] << 1 | u32::from(value <= like_above)
        };
        list.clear();
        match bits {
            None => list.extend(column.iter().map(entry)),
            Some(bits) => {
                self.bitsets.resize(start + 2 * self.head / BLOCK, Bits::ZERO);
                let bytes = cast_slice_mut::<_, u8>(&mut self.bitsets[start..]);
                for (row, value) in column.iter() {
                    // A position and its bit lie in the same block.
                    match bits[row as usize] as usize {
                        bit if bit < self.head => {
                            let bit = bit + usize::from(value <= like_above) * self.head;
                            bytes[bit / 8] |= 1 << (bit % 8);
                        }
                        _ => list.push(entry((row, value))),
                    }
                }
            }
        }
        list.sort_unstable();
        let mut kept =
            if list.is_empty() { Vec::new() } else { memory::with_capacity(list.len())? };
        kept.extend_from_slice(list);
        self.columns.push(Column {
            bitsets: bits.map(|_| start as u32),
            in_head: before(list, self.head) as u32,
            list: kept,
        });
        Ok(())
    }

    /// The row at each position of a scan.
    pub fn rows(&self) -> &[u32] {
        &self.rows
    }

    /// The position of each row.
    pub fn positions(&self) -> &[u32] {
        &self.positions
    }

    /// Follows a change to one cell. New rows go last, and new columns are rare. Returns false if
    /// the index must be made anew instead.
    pub fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool {
        let new_rows = self.rows.len() as u32..matrix.rows.size() as u32;
        self.rows.extend(new_rows.clone());
        self.positions.extend(new_rows);
        self.sizes.resize(self.rows.len().next_multiple_of(BLOCK), 0.0);
        self.columns.resize_with(matrix.columns.size(), Column::default);

        let (position, row) = (self.positions[row as usize], matrix.rows.row(row));
        self.sizes[position as usize] = row.len() as f32;
        let dislikes = row.get(column).map(|value| u32::from(value <= self.like_above));
        let is_head = (position as usize) < self.head;
        let Column { bitsets, list, in_head } = &mut self.columns[column as usize];
        if let Some(start) = bitsets.filter(|_| is_head) {
            for plane in 0..2 {
                let bit = plane as usize * self.head + bit_of(position);
                set_bit(&mut self.bitsets[start as usize..], bit, dislikes == Some(plane));
            }
        } else {
            let span = before(list, position as usize)..before(list, position as usize + 1);
            list.splice(span, dislikes.map(|dislikes| position << 1 | dislikes));
            *in_head = before(list, self.head) as u32;
        }
        is_head || row.len() <= LONGEST_IN_TAIL
    }
}

/// How many entries of a list lie before a position.
fn before(list: &[u32], position: usize) -> usize {
    list.partition_point(|&entry| ((entry >> 1) as usize) < position)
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Axis;
    use crate::generate::Shape;
    use crate::search::kernel::{Ratio, Scan};

    /// The cost model splits rows into a head and a tail only on data too large for an oracle.
    #[test]
    fn every_layout_counts_as_a_merge_does() {
        let shape = Shape { users: 400, items: 900, ratings: Some(40_000), ..Shape::default() };
        let ratings = shape.generate().unwrap();
        let (matrix, like_above) = (ratings.matrix(Axis::Users), ratings.scale().like_above);
        assert!(matrix.rows.rows().any(|row| row.len() > 255));
        for layout in [(0, f64::INFINITY), (128, 0.0), (128, 30.0), (256, 30.0), (512, 30.0)] {
            let made = async |pace: &Pace| Columns::with_layout(matrix, |_| layout, pace).await;
            let columns = crate::task::run(made).unwrap();
            let (mut counters, mut scan) = (Counters::default(), Scan::default());
            for (query, limit) in matrix.rows.rows().zip((1..=400).rev()) {
                columns.scan(Ratio::Jnr, query, limit, &mut counters, &mut scan);
                let mut found = vec![None; limit];
                for (at, &score) in scan.scores.iter().enumerate().filter(|it| !it.1.is_nan()) {
                    found[scan.position(at) as usize] = Some(score);
                }
                for (position, found) in found.into_iter().enumerate() {
                    let (row, mut common) = (matrix.rows.row(columns.rows[position]), 0);
                    query.for_each_common(row, |_, _, _| common += 1);
                    let expected = Ratio::Jnr.of_rows(query, row, like_above);
                    assert_eq!(found, (common > 0).then_some(expected), "{layout:?}");
                    assert!(common == 0 || counters.common(position) == common, "{layout:?}");
                }
            }
        }
    }
}
