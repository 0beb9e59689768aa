//! The error of a nearest-neighbor predictor under some weights, on a sample of the ratings.
//!
//! The differences between two rows do not depend on the weights, so they are counted only once.

use fastrand::Rng;

use super::{Center, Predictor};
use crate::data::{Matrix, Row, RowBuf};
use crate::search::neighbors::{Key, keep_best};
use crate::search::similarity::genetic::{BINS, Weights, bin};
use crate::sort::Arrange;

/// How many rows may vote.
const CANDIDATES: usize = 1000;
/// A fifth of a probe's ratings is hidden, up to this many.
const MOST_HIDDEN: usize = 64;
/// How often one row may be a probe.
const MOST_TURNS: usize = 8;
/// A bias is a mean that counts this many more ratings, all of them as expected.
const DAMPING: f32 = 5.0;

/// The rows that may vote, and what is expected of their ratings.
pub(super) struct Sample<'a> {
    matrix: Matrix<'a>,
    predictor: Predictor,
    /// The model's K, scaled down as the candidates are.
    k: usize,
    /// Each with its own offset, in id order, which settles ties here as it does in the model.
    candidates: Vec<(u32, f32)>,
    mean: f32,
    /// By column, the sum of the ratings less the mean, and their number.
    columns: Vec<(f32, f32)>,
}

/// A row with some of its ratings hidden.
pub(super) struct Probe {
    /// For each candidate that shares a column with it, the number of differences in each bin.
    counts: Vec<[f32; BINS]>,
    hidden: Vec<Hidden>,
}

/// Ratings here are deviations from what was expected of them.
struct Hidden {
    truth: f32,
    votes: Vec<(u32, f32)>,
}

impl<'a> Sample<'a> {
    pub fn new(matrix: Matrix<'a>, k: usize, predictor: Predictor, rng: &mut Rng) -> Self {
        let mut rows = Vec::from_iter(matrix.rows.present());
        let (sum, count) = rows
            .iter()
            .map(|&row| matrix.rows.row(row))
            .fold((0.0, 0), |all, row| (all.0 + row.mean() * row.len() as f64, all.1 + row.len()));
        let mean = (sum / count as f64) as f32;
        let columns = matrix.columns.rows().map(|column| {
            (column.values.iter().map(|rating| rating - mean).sum(), column.len() as f32)
        });
        let k = (k as f64 * (CANDIDATES as f64 / rows.len() as f64).min(1.0)).max(1.0) as usize;
        let mut sample =
            Self { matrix, predictor, k, candidates: Vec::new(), mean, columns: columns.collect() };

        rng.shuffle(&mut rows);
        rows.truncate(CANDIDATES);
        rows.arrange_by_key(|&row| matrix.rows.ids().order().places[row as usize]);
        sample.candidates =
            rows.iter().map(|&row| (row, sample.row_offset(matrix.rows.row(row)))).collect();
        sample
    }

    /// Rows that are long enough to hide ratings of. Where they are few, each serves several times.
    pub fn draw(&self, count: usize, rng: &mut Rng) -> Vec<u32> {
        let rows = self.matrix.rows;
        let long =
            rng.choose_multiple(rows.present().filter(|&row| rows.row(row).len() >= 5), count);
        long.iter().copied().cycle().take(count.min(MOST_TURNS * long.len())).collect()
    }

    pub fn probe(&self, index: u32, rng: &mut Rng) -> Probe {
        let (rows, span) = (self.matrix.rows, self.matrix.scale.span());
        let mut entries = Vec::from_iter(rows.row(index).iter());
        rng.shuffle(&mut entries);
        let (hidden, shown) = entries.split_at((entries.len() / 5).min(MOST_HIDDEN));
        let shown = RowBuf::from_iter(shown.iter().copied());
        let (mut all_counts, mut voters) = (Vec::new(), Vec::new());
        for &(other, offset) in self.candidates.iter().filter(|(other, _)| *other != index) {
            let mut counts = [0.0; BINS];
            shown
                .as_row()
                .for_each_common(rows.row(other), |_, x, y| counts[bin(x, y, span)] += 1.0);
            if counts != [0.0; BINS] {
                all_counts.push(counts);
                voters.push((rows.row(other), offset));
            }
        }
        let own_offset = self.row_offset(shown.as_row());
        let hide = |&(column, rating): &(u32, f32)| {
            let expected = self.mean + self.column_offset(column, Some(rating));
            let vote = |(at, &(voter, offset)): (u32, &(Row, f32))| {
                Some((at, voter.get(column)? - expected - offset))
            };
            let votes = (0..).zip(&voters).filter_map(vote).collect();
            Hidden { truth: rating - expected - own_offset, votes }
        };
        Probe { counts: all_counts, hidden: hidden.iter().map(hide).collect() }
    }

    /// The summed absolute error on a probe's hidden ratings.
    pub fn error(&self, probe: &Probe, weights: Weights) -> f64 {
        let Predictor { center, is_weighted, per_item } = self.predictor;
        let weights = weights.map(|weight| weight as f32);
        // Dividing last, as the measure does, keeps equal weights' ties exact.
        let similarity = |counts: &[f32; BINS]| {
            (0..BINS).map(|d| counts[d] * weights[d]).sum::<f32>() / counts.iter().sum::<f32>()
        };
        let keys = (0..).zip(&probe.counts).map(|(at, counts)| Key::new(similarity(counts), at));
        let keys = Vec::from_iter(keys);
        let last_of =
            |mut keys: Vec<Key>| (keys.len() > self.k).then(|| keep_best(&mut keys, self.k));
        let last = if per_item { None } else { last_of(keys.clone()) };

        let error = |Hidden { truth, votes }: &Hidden| {
            let key = |&(at, _): &(u32, f32)| keys[at as usize];
            let last = if per_item { last_of(votes.iter().map(key).collect()) } else { last };
            let (mut sum, mut mass, mut strongest) = (0.0, f32::MIN_POSITIVE, 0.0_f32);
            for vote in votes.iter().filter(|vote| last.is_none_or(|last| key(vote) <= last)) {
                let weight = match center {
                    _ if !is_weighted => 1.0,
                    Center::Nothing => key(vote).similarity().max(0.0),
                    _ => key(vote).similarity(),
                };
                (sum, mass) = (sum + weight * vote.1, mass + weight.abs());
                strongest = strongest.max(weight.abs());
            }
            let shrinkage = if center == Center::Biases { strongest } else { 0.0 };
            f64::from((sum / (mass + shrinkage) - truth).abs())
        };
        probe.hidden.iter().map(error).sum()
    }

    fn row_offset(&self, row: Row) -> f32 {
        let deviation = |(column, rating)| rating - self.mean - self.column_offset(column, None);
        let sum: f32 = row.iter().map(deviation).sum();
        match self.predictor.center {
            Center::Nothing => 0.0,
            Center::RowMean => sum / row.len() as f32,
            Center::Biases => sum / (row.len() as f32 + DAMPING),
        }
    }

    /// A `hidden` rating must have no part in what is expected of it.
    fn column_offset(&self, column: u32, hidden: Option<f32>) -> f32 {
        let (sum, count) = self.columns[column as usize];
        match (self.predictor.center, hidden) {
            (Center::Biases, Some(rating)) => (sum - rating + self.mean) / (count - 1.0 + DAMPING),
            (Center::Biases, None) => sum / (count + DAMPING),
            _ => 0.0,
        }
    }
}
