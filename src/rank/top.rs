//! The highest few of many scores.

use wide::f64x2;

use super::Basis;

/// Scores are looked at this many at a time.
const RUN: usize = 16;
const PILES: usize = 4 * RUN;

/// The `count` candidates with the highest scores, from `least` up, best first. Ties go to the
/// first id.
pub(crate) fn top(
    basis: &dyn Basis,
    scores: &[f64],
    count: usize,
    least: f64,
    is_candidate: impl Fn(usize) -> bool,
) -> Vec<u32> {
    let (places, count) = (&basis.item_ids().order().places, count.min(scores.len()));
    let better = |&a: &u32, &b: &u32| {
        scores[b as usize]
            .total_cmp(&scores[a as usize])
            .then(places[a as usize].cmp(&places[b as usize]))
    };
    let reaching = |mut floor: f64| {
        let mut picks = Vec::new();
        for (start, run) in (0..).step_by(RUN).zip(scores.chunks(RUN)) {
            if run.try_into().is_ok_and(|run| highest(run) < floor) {
                continue;
            }
            for (item, &score) in (start..).zip(run) {
                if score >= floor && is_candidate(item) {
                    picks.push(item as u32);
                    if picks.len() > 2 * count {
                        floor = scores[*picks.select_nth_unstable_by(count, better).1 as usize];
                        picks.truncate(count);
                    }
                }
            }
        }
        picks
    };
    // A filter may turn down the scores that the likely floor rests on.
    let likely = likely_floor(scores, count).filter(|&floor| floor > least).map(reaching);
    let mut picks = likely.filter(|picks| picks.len() >= count).unwrap_or_else(|| reaching(least));
    picks.sort_unstable_by(better);
    picks.truncate(count);
    picks
}

/// A floor that `count` scores reach, and few others: that of as many piles' highest.
fn likely_floor(scores: &[f64], count: usize) -> Option<f64> {
    let last = count.checked_sub(1).filter(|&last| last < PILES / 2)?;
    let mut highest = [f64x2::splat(f64::NEG_INFINITY); PILES / 2];
    for round in scores.as_chunks::<PILES>().0 {
        for (highest, &pair) in highest.iter_mut().zip(round.as_chunks().0) {
            *highest = highest.fast_max(f64x2::from(pair));
        }
    }
    let highest: &mut [f64] = bytemuck::cast_slice_mut(&mut highest);
    Some(*highest.select_nth_unstable_by(last, |a, b| b.total_cmp(a)).1)
}

#[inline(always)]
fn highest(run: [f64; RUN]) -> f64 {
    let [a, b, c, d, e, f, g, h]: [f64x2; 8] = bytemuck::cast(run);
    let max = f64x2::fast_max;
    let [low, high] = max(max(max(a, b), max(c, d)), max(max(e, f), max(g, h))).to_array();
    if low < high { high } else { low }
}
