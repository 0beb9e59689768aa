//! Finds the few scores of a scan that are worth sorting, four at a time.

use bytemuck::cast;
use wide::{f32x4, i32x4};

use super::key::{from_level, level};
use crate::search::kernel::write_set_bits;

/// Scratch space, reused from scan to scan.
#[derive(Debug, Default)]
pub(crate) struct Sieve {
    maxima: Vec<Run>,
    hits: Vec<u32>,
    /// The last floor found, since the next is likely to be near it.
    guess: Option<u32>,
}

/// Scores are taken sixteen at a time.
type Run = [f32; 16];

fn vectors(run: &Run) -> [f32x4; 4] {
    cast(*run)
}

impl Sieve {
    /// A similarity that the best `k` scores reach, and few others.
    ///
    /// The scores are dealt into `4k` piles. If `k` piles hold a score that reaches some floor, so
    /// do the best `k` overall; and since the best rarely share a pile, about `1.15k` reach it.
    #[inline(never)]
    pub fn floor(&mut self, scores: &[f32], k: usize) -> f32 {
        let runs = scores.as_chunks::<16>().0;
        if runs.len() * 16 <= k {
            return f32::NEG_INFINITY;
        }
        self.maxima.clear();
        self.maxima.resize(k.div_ceil(4).clamp(1, runs.len()), [f32::NEG_INFINITY; 16]);
        for round in runs.chunks(self.maxima.len()) {
            self.maxima.iter_mut().zip(round).for_each(|(maxima, run)| raise(maxima, run));
        }

        // Gallops away from the guess, then bisects. Levels fall as similarities rise.
        const NEAR: u32 = 1 << 21;
        const CLOSE_ENOUGH: u32 = NEAR >> 5;
        let (mut too_high, mut reached) = (level(f32::INFINITY), level(f32::MIN));
        let (mut trial, mut step) = (self.guess.unwrap_or(level(0.25)), NEAR);
        while reached - too_high > CLOSE_ENOUGH {
            let spare = count_reaching(&self.maxima, from_level(trial)).checked_sub(k);
            if spare.is_some() {
                reached = trial
            } else {
                too_high = trial
            }
            let middle = too_high.midpoint(reached);
            trial = match spare {
                Some(spare) if spare <= k / 12 => break,
                Some(_) => trial.saturating_sub(step).max(middle),
                None if step == 2 * NEAR && count_reaching(&self.maxima, f32::MIN) < k => {
                    return f32::NEG_INFINITY;
                }
                None => trial.saturating_add(step).min(middle),
            };
            step = step.saturating_mul(2);
        }
        self.guess = Some(reached).filter(|&reached| from_level(reached) > 0.0);
        from_level(reached)
    }

    /// The indices of the scores that reach `floor`.
    #[inline(never)]
    pub fn reaching(&mut self, scores: &[f32], floor: f32) -> &[u32] {
        let floors = [floor; 64];
        self.gather(scores, std::iter::repeat(&floors), |_| floor)
    }

    /// The indices of the scores that reach their own floors.
    #[inline(never)]
    pub fn reaching_each(&mut self, scores: &[f32], floors: &[f32]) -> &[u32] {
        self.gather(scores, floors.as_chunks().0.iter(), |at| floors[at])
    }

    /// A branch for each score would mispredict, so 64 comparisons make one mask.
    #[inline(always)]
    fn gather<'a>(
        &mut self,
        scores: &[f32],
        floors: impl Iterator<Item = &'a [f32; 64]>,
        floor_at: impl Fn(usize) -> f32,
    ) -> &[u32] {
        self.hits.resize(self.hits.len().max(scores.len() + 8), 0);
        let (hits, mut found, mut start) = (&mut self.hits[..], 0, 0);
        for (scores, floors) in scores.as_chunks::<64>().0.iter().zip(floors) {
            let (scores, floors) = (scores.as_chunks().0, floors.as_chunks().0);
            let part = |run: usize| u64::from(mask(&scores[run], &floors[run])) << (16 * run);
            found = write_set_bits(part(0) | part(1) | part(2) | part(3), start, hits, found);
            start += 64;
        }
        for (at, &score) in scores.iter().enumerate().skip(start as usize) {
            hits[found] = at as u32;
            found += usize::from(score >= floor_at(at));
        }
        &hits[..found]
    }
}

/// Raises each of `maxima` to its score, unless that is NaN.
#[inline(always)]
fn raise(maxima: &mut Run, scores: &Run) {
    for (most, &score) in maxima.iter_mut().zip(scores) {
        *most = if *most < score { score } else { *most };
    }
}

/// A bit for each score that reaches its floor.
#[inline(always)]
fn mask(scores: &Run, floors: &Run) -> u32 {
    let (scores, floors) = (vectors(scores), vectors(floors));
    let reached = |four: usize| scores[four].simd_ge(floors[four]).to_bitmask() << (4 * four);
    reached(0) | reached(1) | reached(2) | reached(3)
}

fn count_reaching(runs: &[Run], floor: f32) -> usize {
    let floor = f32x4::splat(floor);
    // Four sums, so that no addition waits for the one before. A true comparison is −1.
    let mut counts = [i32x4::ZERO; 4];
    for run in runs {
        for (count, four) in counts.iter_mut().zip(vectors(run)) {
            *count -= cast::<_, i32x4>(four.simd_ge(floor));
        }
    }
    counts.iter().sum::<i32x4>().reduce_add() as usize
}
