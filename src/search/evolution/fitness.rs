//! The error of a nearest-neighbor predictor under some weights, on a sample of the ratings.
//!
//! The differences between two rows do not depend on the weights, so they are counted only once.

use fastrand::Rng;

use crate::data::{Matrix, Row, RowBuf};
use crate::search::neighbors::{Key, keep_best};
use crate::search::similarity::genetic::{BINS, Weights, bin};
use crate::task::Pace;

/// How many rows are predicted, and from how many others.
const PROBES: usize = 192;
const CANDIDATES: usize = 1000;
/// A fifth of a probe's ratings is hidden, up to this many.
const MOST_HIDDEN: usize = 16;

pub(super) struct Fitness {
    probes: Vec<Probe>,
    /// The model's K, scaled down as the candidates are.
    k: usize,
}

/// A row with some of its ratings hidden.
struct Probe {
    /// For each candidate that shares a column with it, the share of differences in each bin.
    shares: Vec<[f32; BINS]>,
    hidden: Vec<Hidden>,
}

/// Ratings here are deviations from their own row's mean.
struct Hidden {
    truth: f32,
    votes: Vec<(usize, f32)>,
}

impl Fitness {
    pub async fn new(matrix: Matrix<'_>, k: usize, rng: &mut Rng, pace: &Pace) -> Self {
        let mut rows = Vec::from_iter(matrix.rows.present().map(|row| matrix.rows.row(row)));
        rng.shuffle(&mut rows);
        let candidates = rows.iter().take(CANDIDATES).map(|&row| (row, row.mean() as f32));
        let candidates = Vec::from_iter(candidates);
        let mut probes = Vec::new();
        for (at, &row) in rows.iter().enumerate().filter(|(_, row)| row.len() >= 5).take(PROBES) {
            let mut others = candidates.clone();
            if at < others.len() {
                others.remove(at);
            }
            probes.push(Probe::new(row, &others, matrix.scale.span(), rng));
            pace.checkpoint("evolving", probes.len(), PROBES).await;
        }
        Self {
            probes,
            k: (k as f64 * candidates.len() as f64 / rows.len() as f64).max(1.0) as usize,
        }
    }

    /// The summed absolute error of deviation from the mean.
    pub fn error(&self, weights: Weights) -> f64 {
        let weights = weights.map(|weight| weight as f32);
        self.probes.iter().map(|probe| f64::from(probe.error(weights, self.k))).sum()
    }
}

impl Probe {
    fn new(row: Row, others: &[(Row, f32)], span: f32, rng: &mut Rng) -> Self {
        let mut entries = Vec::from_iter(row.iter());
        rng.shuffle(&mut entries);
        let (hidden, shown) = entries.split_at((row.len() / 5).min(MOST_HIDDEN));
        let shown = RowBuf::from_iter(shown.iter().copied());
        let (mut shares, mut voters) = (Vec::new(), Vec::new());
        for &(other, mean) in others {
            let mut counts = [0.0; BINS];
            shown.as_row().for_each_common(other, |_, x, y| counts[bin(x, y, span)] += 1.0);
            let common: f32 = counts.iter().sum();
            if common > 0.0 {
                shares.push(counts.map(|count| count / common));
                voters.push((other, mean));
            }
        }
        let own_mean = shown.as_row().mean() as f32;
        let hide = |&(column, rating): &(u32, f32)| {
            let vote =
                |(at, &(voter, mean)): (usize, &(Row, f32))| Some((at, voter.get(column)? - mean));
            let votes = voters.iter().enumerate().filter_map(vote).collect();
            Hidden { truth: rating - own_mean, votes }
        };
        Self { shares, hidden: hidden.iter().map(hide).collect() }
    }

    fn error(&self, weights: [f32; BINS], k: usize) -> f32 {
        let similarity = |shares: &[f32; BINS]| (0..BINS).map(|d| shares[d] * weights[d]).sum();
        let keys = (0..).zip(&self.shares).map(|(at, shares)| Key::new(similarity(shares), at));
        let mut nearest = Vec::from_iter(keys);
        keep_best(&mut nearest, k);
        let mut say = vec![0.0; self.shares.len()];
        nearest.iter().for_each(|key| say[key.place() as usize] = key.similarity());
        let error = |hidden: &Hidden| {
            let add = |(sum, mass): (f32, f32), &(at, vote): &(usize, f32)| {
                (sum + say[at] * vote, mass + say[at].abs())
            };
            let (sum, mass) = hidden.votes.iter().fold((0.0, f32::MIN_POSITIVE), add);
            (sum / mass - hidden.truth).abs()
        };
        self.hidden.iter().map(error).sum()
    }
}
