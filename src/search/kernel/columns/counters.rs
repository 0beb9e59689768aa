//! A query's pass over the columns: counts for every row, and the scores made of them.

use bytemuck::{cast, cast_slice, cast_slice_mut};
use wide::{f32x4, i32x4};

use super::adder::{Adder, Bits, Counts};
use super::listed::Touched;
use super::{BLOCK, Columns, counter_of};
use crate::data::Row;
use crate::search::kernel::{Ratio, Scan, cost};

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
    /// The lists to walk, each with whether the query dislikes its column.
    lists: Vec<(&'a [u32], u32)>,
    /// Agreements and disagreements at each position of the tail.
    tail: Vec<[u16; 2]>,
    /// How many positions of the head the last scan counted. `None` if it only listed a few.
    counted: Option<usize>,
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
            counters.counted = None;
            return self.scan_listed(ratio, query, limit, &mut counters.touched, scan);
        }
        let (size, scores) = (query.len() as f32, scan.dense(limit.next_multiple_of(16)));
        let (head, tail) = scores.split_at_mut(self.head.min(scores.len()));
        counters.totals.clear();
        counters.tail.clear();
        counters.tail.resize(tail.len(), [0; 2]);
        counters.counted = Some(head.len());
        for (indices, values) in query.indices.chunks(PART).zip(query.values.chunks(PART)) {
            let part = Row { indices, values };
            if !head.is_empty() {
                self.count_head(part, head.len(), counters);
            }
            if query.len() > PART {
                counters.set_aside(head.len());
            }
            if !tail.is_empty() {
                self.count_tail(part, tail.len(), counters);
            }
        }
        let (head_sizes, tail_sizes) = self.sizes.split_at(head.len());
        ratio.specialize(
            #[inline(always)]
            |ratio| {
                counters.score_head(Formula { ratio, size }, head_sizes, head);
                counters.score_tail(Formula { ratio, size }, tail_sizes, tail);
            },
        );
        scan.scores.truncate(limit);
    }

    /// Fills the byte counters of the first `limit` positions from one part of a query.
    #[inline(never)]
    fn count_head<'a>(&'a self, part: Row, limit: usize, counters: &mut Counters<'a>) {
        let Counters { adder, bitsets, bytes, lists, .. } = counters;
        bitsets.iter_mut().for_each(Vec::clear);
        lists.clear();
        let blocks = self.head / BLOCK;
        for (column, value) in part.iter() {
            let (column, dislikes) =
                (&self.columns[column as usize], usize::from(value <= self.like_above));
            if let Some(start) = column.bitsets {
                bitsets[0].push(&self.bitsets[start as usize + dislikes * blocks..]);
                bitsets[1].push(&self.bitsets[start as usize + (1 - dislikes) * blocks..]);
            } else {
                lists.push((&column.list[..column.in_head as usize], dislikes as u32));
            }
        }
        for (bitsets, counts) in bitsets.iter().zip(bytes.iter_mut()) {
            counts.resize(limit.div_ceil(BLOCK), Counts::default());
            if size_of_val(&self.bitsets[..]) as f64 > cost::CACHE_BYTES {
                prefetch_bitsets(bitsets, counts.len());
            }
            adder.add_up(bitsets, counts);
        }
        prefetch(lists);
        let bytes =
            bytes.each_mut().map(|counts| cast_slice_mut::<_, u8>(counts.as_flattened_mut()));
        for &(list, dislikes) in &*lists {
            for &entry in list.iter().take_while(|&&entry| ((entry >> 1) as usize) < limit) {
                bytes[((entry ^ dislikes) & 1) as usize][counter_of((entry >> 1) as usize)] += 1;
            }
        }
    }

    /// Adds one part of a query to the counters of the tail's first `limit` positions.
    #[inline(never)]
    fn count_tail<'a>(&'a self, part: Row, limit: usize, counters: &mut Counters<'a>) {
        counters.lists.clear();
        counters.lists.extend(part.iter().map(|(column, value)| {
            let column = &self.columns[column as usize];
            (&column.list[column.in_head as usize..], u32::from(value <= self.like_above))
        }));
        prefetch(&counters.lists);
        let (counts, first) = (counters.tail[..limit].as_flattened_mut(), 2 * self.head as u32);
        for &(list, dislikes) in &counters.lists {
            for &entry in list {
                let Some(count) = counts.get_mut(((entry ^ dislikes) - first) as usize) else {
                    break;
                };
                *count += 1;
            }
        }
    }
}

/// Wasm has no prefetch, but a load that nothing waits for does as well. Without it each list would
/// be fetched only after the mispredicted end of the one before.
#[inline(always)]
fn prefetch(lists: &[(&[u32], u32)]) {
    let at = |list: &[u32], at: usize| {
        list.get(at.min(list.len().wrapping_sub(1))).copied().unwrap_or(0)
    };
    std::hint::black_box(
        lists.iter().fold(0, |all, (list, _)| all | at(list, 0) | at(list, 16) | at(list, 32)),
    );
}

/// The same for the first cache lines of bitsets, which are all that is read of them for the longest
/// rows. The processor fetches the rest ahead by itself.
#[inline(always)]
fn prefetch_bitsets(bitsets: &[&[Bits]], width: usize) {
    let lines = [0, 4, 8, 12].map(|block| block.min(width - 1));
    let touch = |all: Bits, bitset: &&[Bits]| lines.iter().fold(all, |all, &at| all | bitset[at]);
    std::hint::black_box(bitsets.iter().fold(Bits::ZERO, touch));
}

/// A ratio, for a query of this size.
#[derive(Clone, Copy)]
struct Formula {
    ratio: Ratio,
    size: f32,
}

impl Formula {
    /// Four rows' scores, from their counts and their sizes.
    #[inline(always)]
    fn score(self, [agree, common]: [i32x4; 2], sizes: &[f32; 4]) -> [f32; 4] {
        let sizes = f32x4::splat(self.size) + f32x4::from_array(*sizes);
        // A true comparison is all ones, which is a NaN.
        let undefined: f32x4 = cast(common.simd_eq(i32x4::ZERO));
        (self.ratio.apply(agree.round_float(), common.round_float(), sizes) | undefined).to_array()
    }
}

impl Counters<'_> {
    /// How many columns the last query shares with a position that it gave a score.
    pub fn common(&self, position: usize) -> u32 {
        let Some(head) = self.counted else { return self.touched.common[position] };
        match position.checked_sub(head) {
            Some(in_tail) => self.tail[in_tail].into_iter().map(u32::from).sum(),
            None if self.totals.is_empty() => {
                let byte = |counts: &Vec<Counts>| cast_slice::<_, u8>(counts)[counter_of(position)];
                self.bytes.iter().map(|counts| u32::from(byte(counts))).sum()
            }
            None => self.totals[position / 4][1].to_array()[position % 4].cast_unsigned(),
        }
    }

    /// Adds the byte counters to the totals.
    fn set_aside(&mut self, limit: usize) {
        self.totals.resize(limit / 4, [i32x4::ZERO; 2]);
        for (totals, counts) in
            self.totals.as_chunks_mut::<4>().0.iter_mut().zip(unpack(&self.bytes))
        {
            for (totals, [agree, common]) in totals.iter_mut().zip(counts) {
                *totals = [totals[0] + agree, totals[1] + common];
            }
        }
    }

    #[inline(always)]
    fn score_head(&self, formula: Formula, sizes: &[f32], scores: &mut [f32]) {
        let (sizes, scores): (&[[f32; 4]], &mut [[f32; 4]]) =
            (cast_slice(sizes), cast_slice_mut(scores));
        if self.totals.is_empty() {
            let sixteens = scores.as_chunks_mut::<4>().0.iter_mut().zip(sizes.as_chunks::<4>().0);
            for ((scores, sizes), counts) in sixteens.zip(unpack(&self.bytes)) {
                for four in 0..4 {
                    scores[four] = formula.score(counts[four], &sizes[four]);
                }
            }
        } else {
            for ((scores, sizes), &counts) in scores.iter_mut().zip(sizes).zip(&self.totals) {
                *scores = formula.score(counts, sizes);
            }
        }
    }

    #[inline(always)]
    fn score_tail(&self, formula: Formula, sizes: &[f32], scores: &mut [f32]) {
        let fours = scores.as_chunks_mut().0.iter_mut().zip(sizes.as_chunks().0);
        for ((scores, sizes), counts) in fours.zip(self.tail.as_chunks::<4>().0) {
            let counts: Bits = cast(*counts);
            let agree = counts & Bits::splat(0xffff);
            *scores = formula.score([cast(agree), cast(agree + (counts >> 16u32))], sizes);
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
