//! The running sums behind every measure.

use serde::{Deserialize, Serialize};

use super::Average;

/// A ratio of two sums. They are kept in fixed point, so the order of the terms cannot matter.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Quotient(u128, u128);

/// 2⁶⁴
const UNIT: f64 = 18_446_744_073_709_551_616.0;

impl Quotient {
    /// Adds one user's `part / whole`, unless it is undefined.
    pub fn add(&mut self, part: f64, whole: f64, average: Average) {
        if whole > 0.0 {
            let (part, whole) = match average {
                Average::Pooled => (part, whole),
                Average::PerUser => (part / whole, 1.0),
            };
            self.merge(Self((part * UNIT) as u128, (whole * UNIT) as u128));
        }
    }

    pub fn merge(&mut self, other: Self) {
        *self = Self(self.0.saturating_add(other.0), self.1.saturating_add(other.1));
    }

    pub fn whole(self) -> f64 {
        self.1 as f64 / UNIT
    }

    pub fn value(self) -> Option<f64> {
        (self.1 > 0).then(|| self.0 as f64 / self.1 as f64)
    }
}

/// Milliseconds of work for a candidate's whole sweep, with pauses left out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Times {
    /// Fitting the model.
    pub build: f64,
    /// Finding the test users' neighbors.
    pub neighbors: f64,
    /// Predicting and ranking.
    pub prediction: f64,
}

/// One candidate on one fold, or on a share of its users.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct FoldTally {
    pub candidate: usize,
    pub fold: usize,
    pub users: usize,
    /// How many of them training has never seen, and who show nothing either.
    pub unknown_users: usize,
    pub ratings: usize,
    /// Errors are summed in units of this, the scale's span.
    pub span: f64,
    /// How many items training knows.
    pub catalog: usize,
    pub time: Times,
    /// By K.
    pub tallies: Vec<Tally>,
    /// Single neighbors' errors, by bin of similarity.
    pub bins: Vec<Quotient>,
}

/// The sums for one K.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Tally {
    /// Absolute error, squared error (per user: its root), and coverage.
    pub errors: [Quotient; 3],
    /// By N: precision, recall, F1, nDCG, hit rate, reciprocal rank and novelty.
    pub lists: Vec<[Quotient; 7]>,
    /// Each item's best place in any list, counted from 0.
    pub best_places: Vec<u32>,
}

impl FoldTally {
    /// Takes in another share of the same fold.
    pub fn merge(&mut self, other: &Self) {
        self.users += other.users;
        self.unknown_users += other.unknown_users;
        self.ratings += other.ratings;
        // Each share fitted the same model.
        self.time.build = self.time.build.max(other.time.build);
        self.time.neighbors += other.time.neighbors;
        self.time.prediction += other.time.prediction;
        merge_each(&mut self.bins, &other.bins);
        for (tally, other) in self.tallies.iter_mut().zip(&other.tallies) {
            merge_each(&mut tally.errors, &other.errors);
            merge_each(tally.lists.as_flattened_mut(), other.lists.as_flattened());
            let places = tally.best_places.iter_mut().zip(&other.best_places);
            places.for_each(|(place, &other)| *place = other.min(*place));
        }
    }
}

fn merge_each(ratios: &mut [Quotient], others: &[Quotient]) {
    ratios.iter_mut().zip(others).for_each(|(ratio, &other)| ratio.merge(other));
}
