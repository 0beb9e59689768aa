//! Algorithm 1 of the paper: bitsets for each row, ANDed and counted pair by pair.
//! A pair with a row at or below the density threshold is merged as sorted lists instead.

use bytemuck::{Pod, cast, cast_slice, cast_slice_mut};
use wide::{u8x16, u32x4};

use super::{Ratio, Scan, check_size, set_bit};
use crate::data::{Matrix, Row};
use crate::task::Pace;
use crate::{Result, memory};

/// The two ways to count a pair.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Popcount {
    /// As the paper has it: three planes (rated, liked, disliked), 64 bits at a time.
    Words,
    /// Two planes (rated, liked), 128 bits at a time.
    Vectors,
}

impl Popcount {
    fn planes(self) -> usize {
        match self {
            Self::Words => 3,
            Self::Vectors => 2,
        }
    }

    /// Which 32-bit word of a row's bitsets holds a column's bit in a plane.
    #[inline(always)]
    fn word_of(self, column: u32, plane: usize) -> usize {
        let word = column as usize / 32;
        match self {
            Self::Words => (word / 2 * 3 + plane) * 2 + word % 2,
            Self::Vectors => (word / 4 * 2 + plane) * 4 + word % 4,
        }
    }

    /// A word is gathered in registers, since ORing into memory would wait for the last store.
    #[inline(always)]
    fn encode(self, row: Row, like_above: f32, words: &mut [u32]) {
        let (mut last, mut rated, mut liked) = (0, 0, 0);
        for (column, value) in row.iter() {
            let same_word =
                u32::from(std::mem::replace(&mut last, column / 32) == column / 32).wrapping_neg();
            rated = rated & same_word | 1 << (column % 32);
            liked = liked & same_word | u32::from(value > like_above) << (column % 32);
            for (plane, bits) in (0..self.planes()).zip([rated, liked, rated & !liked]) {
                words[self.word_of(column, plane)] = bits;
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Bitsets {
    popcount: Popcount,
    /// Vectors in one plane.
    width: usize,
    /// The longest row that gets no bitset.
    sparse_up_to: usize,
    /// Each row's planes, interleaved so that one pass reads them all. Empty for a sparse row.
    rows: Vec<Vec<u32x4>>,
    sizes: Vec<f32>,
}

impl Bitsets {
    pub async fn new(
        matrix: Matrix<'_>,
        popcount: Popcount,
        density_threshold: Option<f64>,
        pace: &Pace,
    ) -> Result<Self> {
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
        check_size(dense, popcount.planes() * bitsets.width)?;
        let mut ticker = pace.ticker("indexing", matrix.rows.size());
        for (done, row) in matrix.rows.rows().enumerate() {
            ticker.tick(done).await;
            let mut planes = memory::with_capacity(bitsets.vectors_for(row))?;
            bitsets.encode(row, matrix.scale.like_above, &mut planes);
            bitsets.rows.push(planes);
        }
        Ok(bitsets)
    }

    fn vectors_for(&self, row: Row) -> usize {
        if row.len() > self.sparse_up_to { self.popcount.planes() * self.width } else { 0 }
    }

    fn encode(&self, row: Row, like_above: f32, planes: &mut Vec<u32x4>) {
        planes.resize(self.vectors_for(row), u32x4::ZERO);
        match (self.popcount, cast_slice_mut(planes)) {
            (_, []) => {}
            (Popcount::Words, words) => Popcount::Words.encode(row, like_above, words),
            (Popcount::Vectors, words) => Popcount::Vectors.encode(row, like_above, words),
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
            for (plane, bit) in (0..self.popcount.planes()).zip(bits) {
                set_bit(
                    &mut planes,
                    32 * self.popcount.word_of(column, plane) + column as usize % 32,
                    bit,
                );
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
        let scores = scan.dense(limit);
        let size = query.len() as f32;
        match self.popcount {
            Popcount::Words => self.compare(&own, count_words, ratio, size, scores),
            Popcount::Vectors => self.compare(&own, count_vectors, ratio, size, scores),
        }
        for (other, (score, planes)) in (0..).zip(scores.iter_mut().zip(&self.rows)) {
            if own.is_empty() || planes.is_empty() {
                *score = ratio.of_rows(query, matrix.rows.row(other), like_above);
            }
        }
    }

    /// Scores the pairs in which both rows have bitsets.
    #[inline(never)]
    fn compare<T: Pod>(
        &self,
        own: &[u32x4],
        count: impl Fn(&[T], &[T]) -> (u32, u32),
        ratio: Ratio,
        size: f32,
        scores: &mut [f32],
    ) {
        let own = cast_slice(own);
        for (score, (planes, other_size)) in
            scores.iter_mut().zip(self.rows.iter().zip(&self.sizes))
        {
            let (agree, common) = count(own, cast_slice(planes));
            *score = ratio.of_counts(agree, common, size + other_size);
        }
    }
}

/// `(agree, common)` from three planes. V8 runs this slower unrolled, or a plane at a time.
#[inline(always)]
fn count_words(a: &[[u64; 3]], b: &[[u64; 3]]) -> (u32, u32) {
    let (mut agree, mut common) = (0, 0);
    for (a, b) in a.iter().zip(b) {
        let shared = |plane: usize| u64::from((a[plane] & b[plane]).count_ones());
        common += shared(0);
        agree += shared(1) + shared(2);
    }
    (agree as u32, common as u32)
}

/// `(agree, common)` from two planes: a common column agrees where the liked bits are equal.
#[inline(always)]
fn count_vectors(a: &[[u32x4; 2]], b: &[[u32x4; 2]]) -> (u32, u32) {
    /// A byte gains at most 8 from each vector.
    const BEFORE_OVERFLOW: usize = 255 / 8;
    let (mut disagree, mut common) = (0, 0);
    for (a, b) in a.chunks(BEFORE_OVERFLOW).zip(b.chunks(BEFORE_OVERFLOW)) {
        let (mut disagree_bytes, mut common_bytes) = (u8x16::ZERO, u8x16::ZERO);
        for (&[rated_a, liked_a], &[rated_b, liked_b]) in a.iter().zip(b) {
            let both = rated_a & rated_b;
            common_bytes += ones_per_byte(both);
            disagree_bytes += ones_per_byte(both & (liked_a ^ liked_b));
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
