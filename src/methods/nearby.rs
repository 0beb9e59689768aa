//! Who may vote on a prediction.

use std::sync::{Mutex, OnceLock, PoisonError};

use serde::{Deserialize, Serialize};

use crate::data::Row;
use crate::search::neighbors::{Found, Key, Neighbor, Sieve, keep_best};
use crate::{Result, memory};

/// Who may vote on a prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Neighborhood {
    /// The query's K nearest, whether or not they have a rating to offer: Algorithm 1.
    #[default]
    PerUser,
    /// The K nearest among those who have one.
    PerItem,
}

/// What one search found.
pub(super) struct Nearby {
    /// The K nearest, best first.
    pub nearest: Vec<Neighbor>,
    neighborhood: Neighborhood,
    rows: usize,
    /// By index, the similarity of each row that may vote. A list alone has no need of it.
    similarities: OnceLock<Vec<f32>>,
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
    pub fn new(found: &Found, k: usize, neighborhood: Neighborhood) -> Result<Self> {
        let nearby = Self::among(found.nearest(k)?, found.rows())?;
        Ok(match neighborhood {
            Neighborhood::PerUser => nearby,
            Neighborhood::PerItem => {
                Self { neighborhood, similarities: found.by_index().into(), ..nearby }
            }
        })
    }

    /// Only these may vote, of so many `rows`.
    pub fn among(nearest: Vec<Neighbor>, rows: usize) -> Result<Self> {
        // Each of them may become a voter, a vote and a term.
        memory::room_for(128 * nearest.len())?;
        let (similarities, scratch) = Default::default();
        Ok(Self { nearest, neighborhood: Neighborhood::PerUser, rows, similarities, scratch })
    }

    fn similarities(&self) -> &[f32] {
        self.similarities.get_or_init(|| {
            let mut all = vec![f32::NAN; self.rows];
            self.nearest.iter().for_each(|near| all[near.index as usize] = near.similarity);
            all
        })
    }

    /// Those of `raters` who may vote, in the order of their indices. `k` is at most the K that was
    /// searched for, and `places` is the id order of the rows.
    pub fn voters(&self, raters: Row, k: usize, places: &[u32]) -> Vec<Voter> {
        let Some(kth) = self.nearest.get(k - 1).or(self.nearest.last()) else { return Vec::new() };
        let (sieve, near) = &mut *self.scratch.lock().unwrap_or_else(PoisonError::into_inner);
        gather(self.similarities(), raters, near);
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
        // Few lie past the last, but where they lie is a coin toss: so no branch, and no `retain`.
        let mut kept = 0;
        for at in 0..voters.len() {
            voters[kept] = voters[at];
            kept += usize::from(key(&voters[at]) <= last);
        }
        voters.truncate(kept);
        voters
    }
}

/// Looks up the raters' similarities, sixteen at a time, since wasm engines do not unroll loops.
fn gather(similarities: &[f32], raters: Row, into: &mut Vec<f32>) {
    let similarity = |row: u32| similarities[row as usize];
    let (runs, rest) = raters.indices.as_chunks::<16>();
    into.resize(raters.len(), 0.0);
    let (whole, last) = into.as_chunks_mut::<16>();
    for ((into, run), ratings) in whole.iter_mut().zip(runs).zip(raters.values.as_chunks::<16>().0)
    {
        for at in 0..16 {
            into[at] = similarity(run[at]);
        }
        // Some of these ratings are wanted next, and wasm has no other way to prefetch them.
        std::hint::black_box(ratings[0]);
    }
    last.iter_mut().zip(rest).for_each(|(into, &row)| *into = similarity(row));
}
