//! Algorithm 1 of the paper: bitsets for each row, ANDed and counted pair by pair.
//! A pair with a row at or below the density threshold is merged as sorted lists instead.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{u8x16, u32x4};

use super::{Ratio, Scan, check_size, set_bit};
use crate::ratings::{Matrix, Row};
use crate::{Result, memory};

/// The two ways to count a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Popcount {
    /// As the paper has it: three planes (rated, liked, disliked), 64 bits at a time.
    Words,
    /// Two planes (rated, liked), 128 bits at a time.
    Vectors,
}

#[derive(Debug)]
pub(crate) struct Bitsets {
    popcount: Popcount,
    /// Vectors in one plane.
    width: usize,
    /// The longest row that gets no bitset.
    sparse_up_to: usize,
    /// Each row's planes, end to end. Empty for a sparse row.
    rows: Vec<Vec<u32x4>>,
    sizes: Vec<f32>,
}

impl Bitsets {
    pub fn new(matrix: Matrix, popcount: Popcount, density_threshold: Option<f64>) -> Result<Self> {
        // One step of a merge costs about as much as counting 1,024 columns of two dense rows.
        let threshold = density_threshold.unwrap_or(1.0 / 1024.0);
        let columns = matrix.columns.size();
        let mut bitsets = Self {
            popcount,
            width: columns.div_ceil(128),
            sparse_up_to: (threshold * columns as f64) as usize,
            rows: memory::with_capacity(matrix.rows.size())?,
            sizes: matrix.rows.rows().map(|row| row.len() as f32).collect(),
        };
        let dense = matrix.rows.rows().filter(|row| row.len() > bitsets.sparse_up_to).count();
        check_size(dense, bitsets.planes() * bitsets.width)?;
        for row in matrix.rows.rows() {
            let mut planes = memory::with_capacity(bitsets.vectors_for(row))?;
            bitsets.encode(row, matrix.scale.like_above, &mut planes);
            bitsets.rows.push(planes);
        }
        Ok(bitsets)
    }

    fn planes(&self) -> usize {
        match self.popcount {
            Popcount::Words => 3,
            Popcount::Vectors => 2,
        }
    }

    fn vectors_for(&self, row: Row) -> usize {
        if row.len() > self.sparse_up_to { self.planes() * self.width } else { 0 }
    }

    fn encode(&self, row: Row, like_above: f32, planes: &mut Vec<u32x4>) {
        planes.resize(self.vectors_for(row), u32x4::ZERO);
        let words: &mut [u32] = cast_slice_mut(planes);
        if words.is_empty() {
            return;
        }
        let (rated, rest) = words.split_at_mut(4 * self.width);
        let (liked, disliked) = rest.split_at_mut(4 * self.width);
        // A word is gathered in registers: ORing into memory would wait for the last store.
        let (mut word, mut rated_bits, mut liked_bits) = (0, 0, 0);
        for (column, value) in row.iter() {
            let same_word = u32::from(column as usize / 32 == word).wrapping_neg();
            word = column as usize / 32;
            rated_bits = rated_bits & same_word | 1 << (column % 32);
            liked_bits = liked_bits & same_word | u32::from(value > like_above) << (column % 32);
            (rated[word], liked[word]) = (rated_bits, liked_bits);
        }
        for (disliked, (rated, liked)) in disliked.iter_mut().zip(rated.iter().zip(&*liked)) {
            *disliked = rated & !liked;
        }
    }

    /// Follows a change to one cell. Returns false if the columns have outgrown the bitsets.
    pub fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool {
        if matrix.columns.size() > self.width * 128 {
            return false;
        }
        self.rows.resize(matrix.rows.size(), Vec::new());
        self.sizes.resize(matrix.rows.size(), 0.0);
        let (at, row, like_above) = (row as usize, matrix.rows.row(row), matrix.scale.like_above);
        let mut planes = std::mem::take(&mut self.rows[at]);
        if planes.is_empty() {
            self.encode(row, like_above, &mut planes);
        } else {
            let likes = row.get(column).map(|value| value > like_above);
            let bits = [likes.is_some(), likes == Some(true), likes == Some(false)];
            for (plane, bit) in planes.chunks_exact_mut(self.width).zip(bits) {
                set_bit(plane, column as usize, bit);
            }
        }
        (self.rows[at], self.sizes[at]) = (planes, row.len() as f32);
        true
    }

    /// Compares `query` with each row below `limit`.
    pub fn scan(&self, matrix: Matrix, ratio: Ratio, query: Row, limit: usize, scan: &mut Scan) {
        let like_above = matrix.scale.like_above;
        let mut own = Vec::new();
        self.encode(query, like_above, &mut own);
        let others = (0..).zip(self.rows.iter().zip(&self.sizes));
        for (score, (other, (planes, size))) in scan.dense(limit).iter_mut().zip(others) {
            *score = if own.is_empty() || planes.is_empty() {
                ratio.of_rows(query, matrix.rows.row(other), like_above)
            } else {
                let (agree, common) = match self.popcount {
                    Popcount::Words => count_words(cast_slice(&own), cast_slice(planes)),
                    Popcount::Vectors => count_vectors(&own, planes),
                };
                ratio.of_counts(agree, common, query.len() as f32 + size)
            };
        }
    }
}

/// `(agree, common)` from three planes.
#[inline]
fn count_words(a: &[[u64; 2]], b: &[[u64; 2]]) -> (u32, u32) {
    // The liked and disliked planes lie end to end, and both count as agreement.
    let rated = a.len() / 3;
    (shared_bits(&a[rated..], &b[rated..]), shared_bits(&a[..rated], &b[..rated]))
}

/// Inlined, its sums would no longer stay in registers.
#[inline(never)]
fn shared_bits(a: &[[u64; 2]], b: &[[u64; 2]]) -> u32 {
    let mut sums = [0u64; 2];
    for (a, b) in a.iter().zip(b) {
        sums[0] += u64::from((a[0] & b[0]).count_ones());
        sums[1] += u64::from((a[1] & b[1]).count_ones());
    }
    (sums[0] + sums[1]) as u32
}

/// `(agree, common)` from two planes: a common column agrees where the liked bits are equal.
#[inline]
fn count_vectors(a: &[u32x4], b: &[u32x4]) -> (u32, u32) {
    /// A byte gains at most 8 from each vector.
    const BEFORE_OVERFLOW: usize = 255 / 8;
    let width = a.len() / 2;
    let ((rated_a, liked_a), (rated_b, liked_b)) = (a.split_at(width), b.split_at(width));
    let (mut disagree, mut common) = (0, 0);
    for start in (0..width).step_by(BEFORE_OVERFLOW) {
        let (mut disagree_bytes, mut common_bytes) = (u8x16::ZERO, u8x16::ZERO);
        for at in start..width.min(start + BEFORE_OVERFLOW) {
            let both = rated_a[at] & rated_b[at];
            common_bytes += ones_per_byte(both);
            disagree_bytes += ones_per_byte(both & (liked_a[at] ^ liked_b[at]));
        }
        disagree += sum_bytes(disagree_bytes);
        common += sum_bytes(common_bytes);
    }
    (common - disagree, common)
}

#[inline(always)]
fn ones_per_byte(bits: u32x4) -> u8x16 {
    #[cfg(target_feature = "simd128")]
    return cast(std::arch::wasm32::i8x16_popcnt(cast(bits)));
    #[cfg(not(target_feature = "simd128"))]
    {
        let twos = bits - (bits >> 1u32 & u32x4::splat(0x5555_5555));
        let fours = (twos & u32x4::splat(0x3333_3333)) + (twos >> 2u32 & u32x4::splat(0x3333_3333));
        cast((fours + (fours >> 4u32)) & u32x4::splat(0x0f0f_0f0f))
    }
}

#[inline(always)]
fn sum_bytes(bytes: u8x16) -> u32 {
    let bytes: wide::u16x8 = cast(bytes);
    u32::from(((bytes >> 8u32) + (bytes << 8u32 >> 8u32)).reduce_add())
}
