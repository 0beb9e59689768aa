//! Who may vote on a prediction.

use std::sync::{Mutex, PoisonError};

use crate::model::Neighborhood;
use crate::neighbors::{Found, Key, Neighbor, Sieve, keep_best};
use crate::ratings::Row;

/// What one search found.
pub(super) struct Nearby {
    /// The K nearest, best first.
    pub nearest: Vec<Neighbor>,
    neighborhood: Neighborhood,
    /// Every row's similarity, by index.
    similarities: Vec<f32>,
    /// Reused from prediction to prediction.
    scratch: Mutex<(Sieve, Vec<f32>)>,
}

/// A neighbor with a rating to offer.
#[derive(Clone, Copy)]
pub(super) struct Voter {
    pub index: u32,
    pub similarity: f32,
    pub rating: f32,
}

impl Nearby {
    pub fn new(found: &Found, k: usize, neighborhood: Neighborhood) -> Self {
        let (nearest, similarities) = (found.nearest(k), found.by_index());
        Self { nearest, neighborhood, similarities, scratch: Mutex::default() }
    }

    /// Those of `raters` who may vote, in the order of their indices. `k` is at most the K that was
    /// searched for, and `places` is the id order of the rows.
    pub fn voters(&self, raters: Row, k: usize, places: &[u32]) -> Vec<Voter> {
        let Some(kth) = self.nearest.get(k - 1).or(self.nearest.last()) else { return Vec::new() };
        let (sieve, near) = &mut *self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        gather(&self.similarities, raters.indices, near);
        let floor = match self.neighborhood {
            Neighborhood::PerUser => kth.similarity,
            Neighborhood::PerItem => sieve.floor(near, k),
        };
        let mut voters = Vec::from_iter(sieve.reaching(near, floor).iter().map(|&at| Voter {
            index: raters.indices[at as usize],
            similarity: near[at as usize],
            rating: raters.values[at as usize],
        }));

        let key = |voter: &Voter| Key::new(voter.similarity, places[voter.index as usize]);
        let last = match self.neighborhood {
            Neighborhood::PerUser => Key::new(kth.similarity, places[kth.index as usize]),
            Neighborhood::PerItem if voters.len() <= k => return voters,
            Neighborhood::PerItem => keep_best(&mut voters.iter().map(key).collect(), k),
        };
        voters.retain(|voter| key(voter) <= last);
        voters
    }
}

/// Looks up the similarities of these rows, eight at a time, since wasm engines do not unroll loops.
fn gather(similarities: &[f32], rows: &[u32], into: &mut Vec<f32>) {
    let (eights, rest) = rows.as_chunks::<8>();
    into.resize(rows.len(), 0.0);
    let (whole, last) = into.as_chunks_mut::<8>();
    for (into, rows) in whole.iter_mut().zip(eights) {
        *into = std::array::from_fn(|at| similarities[rows[at] as usize]);
    }
    last.iter_mut().zip(rest).for_each(|(into, &row)| *into = similarities[row as usize]);
}
