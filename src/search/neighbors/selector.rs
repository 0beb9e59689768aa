//! From one scan to its best keys.

use super::key::Key;
use super::sieve::Sieve;
use super::sorter::Sorter;
use crate::search::kernel::Scan;

/// Scratch space, reused from scan to scan.
#[derive(Debug, Default)]
pub(super) struct Selector {
    pub sieve: Sieve,
    pub sorter: Sorter,
    pub sifted: Vec<Key>,
}

impl Selector {
    /// Fills `sifted` with the best `k` and a few more, and returns the similarity that they reach.
    /// `place` gives each position's place in id order.
    #[inline]
    pub fn sift(&mut self, scan: &Scan, k: usize, place: impl Fn(usize) -> u32) -> f32 {
        let (scores, floor) = (&scan.scores[..], self.sieve.floor(&scan.scores, k));
        let hits = self.sieve.reaching(scores, floor).iter().map(|&at| at as usize);
        self.sifted.clear();
        match &scan.positions[..] {
            [] => self.sifted.extend(hits.map(|at| Key::new(scores[at], place(at)))),
            positions => self
                .sifted
                .extend(hits.map(|at| Key::new(scores[at], place(positions[at] as usize)))),
        }
        floor
    }

    /// The best `k`, best first.
    #[inline(never)]
    pub fn best(&mut self, scan: &Scan, k: usize, place: impl Fn(usize) -> u32) -> &[Key] {
        self.sift(scan, k, place);
        self.sorter.best(&self.sifted, k)
    }
}
