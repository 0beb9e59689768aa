//! Exact top-K selection: the greatest similarity first, and on a tie the first id.

use wide::f32x4;

/// A candidate as one integer, so that the better of two is simply the smaller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    /// `place` is the candidate's place in id order.
    #[inline]
    pub fn new(similarity: f32, place: u32) -> Self {
        // Adding zero turns −0 into 0.
        Self(u64::from(descending((similarity + 0.0).to_bits())) << 32 | u64::from(place))
    }

    #[inline]
    pub fn similarity(self) -> f32 {
        f32::from_bits(descending((self.0 >> 32) as u32))
    }

    #[inline]
    pub fn place(self) -> u32 {
        self.0 as u32
    }
}

/// Maps a float's bits to an integer that falls as the float rises, and back again.
#[inline]
fn descending(bits: u32) -> u32 {
    bits ^ (!(bits.cast_signed() >> 31).cast_unsigned() >> 1)
}

/// Drops all but the best `k`, in no order. Returns the similarity that a newcomer must reach.
pub(crate) fn keep_best(keys: &mut Vec<Key>, k: usize) -> f32 {
    if keys.len() < k {
        return f32::NEG_INFINITY;
    }
    let floor = keys.select_nth_unstable(k - 1).1.similarity();
    keys.truncate(k);
    floor
}

/// Leaves the best `k`, best first.
pub(super) fn sort_best(keys: &mut Vec<Key>, k: usize) {
    keep_best(keys, k);
    keys.sort_unstable();
}

/// Replaces `keys` with a few more than the best `k` of `scores`, or with all that are defined.
/// Returns a similarity that the best `k` all reach.
pub(super) fn shortlist(
    scores: &[f32],
    k: usize,
    place: impl Fn(usize) -> u32,
    keys: &mut Vec<Key>,
) -> f32 {
    let mut floor = guess_floor(scores, k);
    loop {
        keys.clear();
        let reaches = |_: usize, four: f32x4| four.simd_ge(f32x4::splat(floor));
        for_each_hit(scores, reaches, |at| keys.push(Key::new(scores[at], place(at))));
        if keys.len() >= k || floor == f32::NEG_INFINITY {
            return floor;
        }
        floor = f32::NEG_INFINITY;
    }
}

/// A similarity that slightly more than `k` scores are likely to reach, judged from a sample.
fn guess_floor(scores: &[f32], k: usize) -> f32 {
    /// How many of the best `k` the sample should hold, and that plus two standard deviations.
    const EXPECTED: usize = 16;
    const ENOUGH: usize = 24;
    let step = k / EXPECTED;
    if step < 2 || scores.len() < 2 * k {
        return f32::NEG_INFINITY;
    }
    let sample = scores.iter().step_by(step).filter(|score| !score.is_nan());
    keep_best(
        &mut sample.map(|&score| Key::new(score, 0)).collect(),
        ENOUGH * k / (EXPECTED * step),
    )
}

/// Calls `visit` with the index of each score that passes `test`, which is given the index of four
/// scores and their values. Hits are gathered into a mask first: a branch for each would mispredict.
#[inline(always)]
pub(super) fn for_each_hit(
    scores: &[f32],
    test: impl Fn(usize, f32x4) -> f32x4,
    mut visit: impl FnMut(usize),
) {
    let (whole, rest) = scores.as_chunks::<64>();
    let mut last = [f32::NAN; 64];
    last[..rest.len()].copy_from_slice(rest);
    for (start, scores) in (0..).step_by(64).zip(whole.iter().chain([&last])) {
        let mut hits = 0u64;
        for (at, &four) in (0..).step_by(4).zip(scores.as_chunks::<4>().0) {
            hits |= u64::from(test(start + at, f32x4::from_array(four)).to_bitmask()) << at;
        }
        while hits != 0 {
            visit(start + hits.trailing_zeros() as usize);
            hits &= hits - 1;
        }
    }
}
