//! Who may vote on a prediction.

use crate::model::Neighborhood;
use crate::neighbors::{Found, Key, Neighbor, keep_best};
use crate::ratings::Row;

/// How many similarities are sampled to guess where a per-item neighborhood ends.
const SAMPLE: usize = 128;

/// What one search found.
pub(super) struct Nearby {
    /// The K nearest, best first.
    pub nearest: Vec<Neighbor>,
    neighborhood: Neighborhood,
    /// Every row's similarity, by index.
    similarities: Vec<f32>,
    /// For a per-item neighborhood: a sample of those that are defined, greatest first.
    quantiles: Vec<f32>,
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
        let (similarities, mut quantiles) = (found.by_index(), Vec::new());
        if neighborhood == Neighborhood::PerItem {
            let sample = similarities.iter().step_by(similarities.len() / SAMPLE + 1);
            let mut keys =
                Vec::from_iter(sample.filter(|it| !it.is_nan()).map(|&it| Key::new(it, 0)));
            keys.sort_unstable();
            quantiles.extend(keys.iter().map(|key| key.similarity()));
        }
        Self { nearest: found.nearest(k), neighborhood, similarities, quantiles }
    }

    /// Those of `raters` who may vote, in the order of their indices. `k` is at most the K that was
    /// searched for, and `places` is the id order of the rows.
    pub fn voters(&self, raters: Row, k: usize, places: &[u32]) -> Vec<Voter> {
        let key = |index: u32, similarity| Key::new(similarity, places[index as usize]);
        let (mut voters, last);
        if self.neighborhood == Neighborhood::PerUser {
            let Some(kth) = self.nearest.get(k - 1).or(self.nearest.last()) else { return vec![] };
            voters = self.reaching(raters, kth.similarity);
            last = key(kth.index, kth.similarity);
        } else {
            // If the raters are like everyone else, a little over `k` of them reach this guess.
            let share = (1.1 * k as f64 + 4.0) / raters.len() as f64;
            let guess = self.quantiles.get((share * self.quantiles.len() as f64 + 1.0) as usize);
            voters = guess
                .map(|&floor| self.reaching(raters, floor))
                .filter(|voters| voters.len() >= k)
                .unwrap_or_else(|| self.reaching(raters, f32::NEG_INFINITY));
            let keys = voters.iter().map(|voter| key(voter.index, voter.similarity));
            last = keep_best(&mut keys.collect(), k);
        }
        keep(&mut voters, |voter| key(voter.index, voter.similarity) <= last);
        voters
    }

    fn reaching(&self, raters: Row, floor: f32) -> Vec<Voter> {
        let similarity = |index: u32| self.similarities[index as usize];
        let (mut places, mut found) = (vec![0; raters.len()], 0);
        for (place, &index) in (0u32..).zip(raters.indices) {
            places[found] = place;
            found += usize::from(similarity(index) >= floor);
        }
        let voter = |&place: &u32| {
            let index = raters.indices[place as usize];
            Voter { index, similarity: similarity(index), rating: raters.values[place as usize] }
        };
        places[..found].iter().map(voter).collect()
    }
}

/// [`Vec::retain`] with no branch, which here would be a coin toss for the processor.
fn keep(voters: &mut Vec<Voter>, test: impl Fn(Voter) -> bool) {
    let mut kept = 0;
    for at in 0..voters.len() {
        let voter = voters[at];
        voters[kept] = voter;
        kept += usize::from(test(voter));
    }
    voters.truncate(kept);
}
