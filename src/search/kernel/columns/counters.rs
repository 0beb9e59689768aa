//! A query's pass over the columns: counts for every row, and the scores made of them.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{f32x4, i32x4};

use super::adder::{Adder, Bits, Counts};
use super::listed::Touched;
use super::{BLOCK, Column, Columns, counter_of};
use crate::data::Row;
use crate::search::kernel::{Ratio, Scan};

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
    /// `agree` and `common` in the parts so far, if there are several.
    totals: Vec<[i32x4; 2]>,
    touched: Touched,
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
            return self.scan_listed(ratio, query, limit, &mut counters.touched, scan);
        }
        counters.totals.clear();
        for (indices, values) in query.indices.chunks(PART).zip(query.values.chunks(PART)) {
            self.count(Row { indices, values }, limit, counters);
            if query.len() > PART {
                counters.set_aside();
            }
        }
        let (size, scores) = (query.len() as f32, scan.dense(limit.next_multiple_of(16)));
        ratio.specialize(
            #[inline(always)]
            |ratio| counters.score(ratio, size, &self.sizes, scores),
        );
        scan.scores.truncate(limit);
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
    /// Adds the byte counters to the totals.
    fn set_aside(&mut self) {
        self.totals.resize(self.bytes[0].len() * BLOCK / 4, [i32x4::ZERO; 2]);
        for (totals, counts) in
            self.totals.as_chunks_mut::<4>().0.iter_mut().zip(unpack(&self.bytes))
        {
            for (totals, [agree, common]) in totals.iter_mut().zip(counts) {
                *totals = [totals[0] + agree, totals[1] + common];
            }
        }
    }

    #[inline(always)]
    fn score(&self, ratio: Ratio, size: f32, sizes: &[f32], scores: &mut [f32]) {
        let size = f32x4::splat(size);
        let score = |[agree, common]: [i32x4; 2], sizes: &[f32; 4]| -> [f32; 4] {
            let sizes = size + f32x4::from_array(*sizes);
            // A true comparison is all ones, which is a NaN.
            let undefined: f32x4 = cast(common.simd_eq(i32x4::ZERO));
            (ratio.apply(agree.round_float(), common.round_float(), sizes) | undefined).to_array()
        };
        let (sizes, scores): (&[[f32; 4]], &mut [[f32; 4]]) =
            (cast_slice(sizes), cast_slice_mut(scores));
        if self.totals.is_empty() {
            let sixteens = scores.as_chunks_mut::<4>().0.iter_mut().zip(sizes.as_chunks::<4>().0);
            for ((scores, sizes), counts) in sixteens.zip(unpack(&self.bytes)) {
                for four in 0..4 {
                    scores[four] = score(counts[four], &sizes[four]);
                }
            }
        } else {
            for ((scores, sizes), &counts) in scores.iter_mut().zip(sizes).zip(&self.totals) {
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
