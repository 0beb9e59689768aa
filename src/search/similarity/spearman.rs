//! Spearman's rank correlation.

use std::ops::AddAssign;

use super::cosine::cosine;
use super::measure::{Measure, Pair, Shared};
use super::moments::{LEVELS, level};

/// The correlation of each row's ranks among the shared columns. Ties get their mean rank.
pub(super) struct Spearman;

/// A rank depends on all the shared ratings, so they are kept and not summed.
#[derive(Clone, Default)]
pub(super) struct Kept(Vec<[f32; 2]>);

impl AddAssign<[f32; 2]> for Kept {
    #[inline]
    fn add_assign(&mut self, ratings: [f32; 2]) {
        self.0.push(ratings);
    }
}

impl Measure for Spearman {
    type Term = [f32; 2];
    type Sums = Kept;

    #[inline]
    fn term(&self, shared: Shared) -> [f32; 2] {
        [shared.x, shared.y]
    }

    fn finish(&self, Kept(mut shared): Kept, pair: Pair) -> f32 {
        if shared.len() < 2 {
            return f32::NAN;
        }
        for side in 0..2 {
            // A profile may bring ratings that the matrix has never seen.
            if !pair.all.levels.as_ref().is_some_and(|all| rank_by_counting(&mut shared, side, all))
            {
                rank_by_sorting(&mut shared, side);
            }
        }
        // Ranks are whole numbers here, so these sums are exact in any order.
        let sum = |a: usize, b: usize| {
            shared.iter().map(|ranks| f64::from(ranks[a]) * f64::from(ranks[b])).sum()
        };
        cosine(sum(0, 1), sum(0, 0), sum(1, 1))
    }
}

/// Twice the distance from the middle rank to that of `tied` ratings with `below` under them.
fn centered_rank(below: usize, tied: usize, all: usize) -> f32 {
    (2 * below + tied) as f32 - all as f32
}

/// Replaces one side's ratings by their ranks, unless some rating is not among the `levels`.
fn rank_by_counting(shared: &mut [[f32; 2]], side: usize, levels: &[f32]) -> bool {
    let (mut rating_at, mut tied) = ([f32::NAN; LEVELS], [0; LEVELS]);
    levels.iter().for_each(|&rating| rating_at[level(rating)] = rating);
    for ratings in &*shared {
        let at = level(ratings[side]);
        if rating_at[at] != ratings[side] {
            return false;
        }
        tied[at] += 1;
    }
    let (mut below, mut rank_at) = (0, [0.0; LEVELS]);
    for at in levels.iter().map(|&rating| level(rating)) {
        rank_at[at] = centered_rank(below, tied[at], shared.len());
        below += tied[at];
    }
    shared.iter_mut().for_each(|ratings| ratings[side] = rank_at[level(ratings[side])]);
    true
}

fn rank_by_sorting(shared: &mut [[f32; 2]], side: usize) {
    shared.sort_unstable_by(|a, b| a[side].total_cmp(&b[side]));
    let (mut below, all) = (0, shared.len());
    for tied in shared.chunk_by_mut(|a, b| a[side] == b[side]) {
        let rank = centered_rank(below, tied.len(), all);
        tied.iter_mut().for_each(|ratings| ratings[side] = rank);
        below += tied.len();
    }
}
