//! A query's pass over the columns: counts for every row, and the scores made of them.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{f32x4, i32x4};

use super::adder::{Adder, Bits, Counts};
use super::cost::LISTED_SHARE;
use super::{BLOCK, Column, Columns, counter_of};
use crate::kernel::{Ratio, Scan};
use crate::ratings::Row;

/// Counters are bytes, so a longer query is counted in parts.
const PART: usize = u8::MAX as usize;

/// Scratch space for [`Columns::scan`], reused from query to query.
#[derive(Debug, Default)]
pub(crate) struct Counters<'a> {
    adder: Adder,
    /// The bitsets that agree with the query, and those that disagree.
    bitsets: [Vec<&'a [Bits]>; 2],
    /// Agreements and disagreements in the current part, a byte for each position.
    bytes: [Vec<Counts>; 2],
    /// `agree` and `common` in the earlier parts.
    earlier: Vec<[i32x4; 2]>,
    /// For queries that touch few rows: a bit for each of those, and their counts. All are zero
    /// between queries.
    touched: Vec<u64>,
    touched_counts: Vec<[u32; 2]>,
}

impl Columns {
    /// Compares `query` with each position below `limit`.
    pub fn scan<'a>(
        &'a self,
        ratio: Ratio,
        query: Row,
        limit: usize,
        counters: &mut Counters<'a>,
        scan: &mut Scan,
    ) {
        if self.touches_few(query) {
            return self.scan_touched(ratio, query, limit, counters, scan);
        }
        counters.earlier.clear();
        for start in (0..query.len()).step_by(PART) {
            if start > 0 {
                counters.set_aside();
            }
            let part = start..query.len().min(start + PART);
            self.count(
                Row { indices: &query.indices[part.clone()], values: &query.values[part] },
                limit,
                counters,
            );
        }
        let (size, scores) = (query.len() as f32, scan.dense(limit.next_multiple_of(16)));
        // Each ratio gets a loop of its own.
        match ratio {
            Ratio::Ejnr => counters.score(Ratio::Ejnr, size, &self.sizes, scores),
            Ratio::Jnr => counters.score(Ratio::Jnr, size, &self.sizes, scores),
            Ratio::Jaccard => counters.score(Ratio::Jaccard, size, &self.sizes, scores),
            Ratio::Product => counters.score(Ratio::Product, size, &self.sizes, scores),
        }
        scan.scores.truncate(limit);
    }

    fn touches_few(&self, query: Row) -> bool {
        let postings = query.indices.iter().map(|&column| match &self.columns[column as usize] {
            Column::Dense(_) => None,
            Column::Rare(list) => Some(list.len()),
        });
        postings
            .sum::<Option<usize>>()
            .is_some_and(|postings| postings as f64 <= LISTED_SHARE * self.rows.len() as f64)
    }

    /// Calls `visit(position, disagrees)` for each rating of the query's rare columns.
    #[inline(always)]
    fn walk_lists(&self, query: Row, limit: usize, mut visit: impl FnMut(usize, usize)) {
        for (column, value) in query.iter() {
            if let Column::Rare(list) = &self.columns[column as usize] {
                let dislikes = u32::from(value <= self.like_above);
                for entry in list.iter().take_while(|&&entry| entry < (limit as u32) << 1) {
                    visit((entry >> 1) as usize, ((entry ^ dislikes) & 1) as usize);
                }
            }
        }
    }

    #[inline(never)]
    fn scan_touched(
        &self,
        ratio: Ratio,
        query: Row,
        limit: usize,
        counters: &mut Counters,
        scan: &mut Scan,
    ) {
        let Counters { touched, touched_counts: counts, .. } = counters;
        touched.resize(limit.div_ceil(64), 0);
        counts.resize(limit, [0; 2]);
        let (touched, counts) = (&mut touched[..], &mut counts[..]);
        self.walk_lists(query, limit, |position, disagrees| {
            touched[position / 64] |= 1 << (position % 64);
            counts[position][disagrees] += 1;
        });
        scan.positions.clear();
        for (start, word) in (0..).step_by(64).zip(touched) {
            let mut bits = std::mem::take(word);
            scan.positions.extend((0..bits.count_ones()).map(|_| {
                let position = start + bits.trailing_zeros();
                bits &= bits - 1;
                position
            }));
        }
        scan.score_listed(|position| {
            let [agree, disagree] = std::mem::take(&mut counts[position as usize]);
            ratio.of_counts(
                agree,
                agree + disagree,
                query.len() as f32 + self.sizes[position as usize],
            )
        });
    }

    /// Fills the byte counters from one part of a query.
    #[inline(never)]
    fn count<'a>(&'a self, part: Row, limit: usize, counters: &mut Counters<'a>) {
        let Counters { adder, bitsets, bytes, .. } = counters;
        bitsets.iter_mut().for_each(Vec::clear);
        for (column, value) in part.iter() {
            if let Column::Dense(planes) = &self.columns[column as usize] {
                let dislikes = usize::from(value <= self.like_above);
                bitsets[0].push(&planes[dislikes]);
                bitsets[1].push(&planes[1 - dislikes]);
            }
        }
        for (bitsets, counts) in bitsets.iter().zip(bytes.iter_mut()) {
            counts.resize(limit.div_ceil(BLOCK), Counts::default());
            adder.add_up(bitsets, counts);
        }
        if bitsets[0].len() < part.len() {
            let bytes =
                bytes.each_mut().map(|counts| cast_slice_mut::<_, u8>(counts.as_flattened_mut()));
            self.walk_lists(part, limit, |position, disagrees| {
                bytes[disagrees][counter_of(position)] += 1
            });
        }
    }
}

impl Counters<'_> {
    /// Adds the byte counters to those of the earlier parts.
    fn set_aside(&mut self) {
        self.earlier.resize(self.bytes[0].len() * BLOCK / 4, [i32x4::ZERO; 2]);
        for (totals, counts) in
            self.earlier.as_chunks_mut::<4>().0.iter_mut().zip(unpack(&self.bytes))
        {
            for (totals, [agree, common]) in totals.iter_mut().zip(counts) {
                *totals = [totals[0] + agree, totals[1] + common];
            }
        }
    }

    #[inline(always)]
    fn score(&mut self, ratio: Ratio, size: f32, sizes: &[f32], scores: &mut [f32]) {
        let size = f32x4::splat(size);
        let score = |[agree, common]: [i32x4; 2], sizes: &[f32; 4]| -> [f32; 4] {
            let sizes = size + f32x4::from_array(*sizes);
            // A true comparison is all ones, which is a NaN.
            let undefined: f32x4 = cast(common.simd_eq(i32x4::ZERO));
            (ratio.apply(agree.round_float(), common.round_float(), sizes) | undefined).to_array()
        };
        let (sizes, scores): (&[[f32; 4]], &mut [[f32; 4]]) =
            (cast_slice(sizes), cast_slice_mut(scores));
        if self.earlier.is_empty() {
            let sixteens = scores.as_chunks_mut::<4>().0.iter_mut().zip(sizes.as_chunks::<4>().0);
            for ((scores, sizes), counts) in sixteens.zip(unpack(&self.bytes)) {
                for four in 0..4 {
                    scores[four] = score(counts[four], &sizes[four]);
                }
            }
        } else {
            self.set_aside();
            for ((scores, sizes), &counts) in scores.iter_mut().zip(sizes).zip(&self.earlier) {
                *scores = score(counts, sizes);
            }
        }
    }
}

/// `agree` and `common` for 16 positions at a time, four to a vector.
#[inline(always)]
fn unpack([agree, disagree]: &[Vec<Counts>; 2]) -> impl Iterator<Item = [[i32x4; 2]; 4]> {
    agree.as_flattened().iter().zip(disagree.as_flattened()).map(|(&agree, &disagree)| {
        // A part has at most 255 columns, so no byte carries into the next.
        let common = agree + disagree;
        let byte = |counts: Bits, shift: u32| cast((counts >> shift) & Bits::splat(0xff));
        let four = |shift| [byte(agree, shift), byte(common, shift)];
        [four(0), four(8), four(16), four(24)]
    })
}
