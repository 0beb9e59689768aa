//! The proof's one premise, as a test can check it. A file is learned from some people, and every
//! release is recorded. It is learned again with one more person, and given the same releases. Then
//! each exact sum must have moved by at most one unit, and the two files must be the same.

use std::collections::BTreeMap;

use super::bound::UNIT;
use super::curator::Key;
use super::mechanism::{Gaussian, Mechanism, Tally};
use crate::Result;

/// One release: the exact sums and the figures that came out, by cell or by key.
#[derive(Default)]
struct Release {
    share: f64,
    sums: BTreeMap<String, i64>,
    figures: BTreeMap<String, f32>,
}

pub(crate) struct Replay {
    noise: Gaussian,
    recorded: Vec<Release>,
    /// The next release to repeat, once the recording is over.
    next: Option<usize>,
    /// How far the added person moved each release, in units.
    pub moved: Vec<f64>,
}

impl Replay {
    pub fn recording(noise: Gaussian) -> Self {
        Self { noise, recorded: Vec::new(), next: None, moved: Vec::new() }
    }

    pub fn rewind(&mut self) {
        (self.next, self.moved) = (Some(0), Vec::new());
    }

    pub fn releases(&self) -> usize {
        self.recorded.len()
    }

    /// Records or checks a release, which may have up to `most_new` cells that it had not before.
    fn pass(&mut self, now: Release, most_new: usize) -> &BTreeMap<String, f32> {
        let Some(next) = &mut self.next else {
            self.recorded.push(now);
            return &self.recorded.last().unwrap().figures;
        };
        let then = &self.recorded[*next];
        *next += 1;
        assert_eq!(now.share, then.share);
        assert!(then.sums.keys().all(|cell| now.sums.contains_key(cell)), "a cell is gone");
        assert!(now.sums.len() - then.sums.len() <= most_new, "too many cells are new");
        let moved = now.sums.iter().map(|(cell, sum)| sum - then.sums.get(cell).unwrap_or(&0));
        let squares: i128 = moved.map(|by| i128::from(by).pow(2)).sum();
        assert!(squares <= (UNIT as i128).pow(2), "release {next} moved too far");
        self.moved.push((squares as f64).sqrt() / UNIT);
        &then.figures
    }
}

impl Mechanism for Replay {
    fn deviation(&self, share: f64) -> f64 {
        self.noise.deviation(share)
    }

    fn most_keys(&self) -> usize {
        self.noise.most_keys()
    }

    fn release(&mut self, share: f64, sums: &[i64], people: &[u32], released: &mut [f32]) {
        if self.next.is_none() {
            self.noise.release(share, sums, people, released);
        }
        let cells = (0..sums.len()).map(|cell| format!("{cell:09}"));
        let now = Release {
            share,
            sums: cells.clone().zip(sums.iter().copied()).collect(),
            figures: cells.zip(released.iter().copied()).collect(),
        };
        released.iter_mut().zip(self.pass(now, 0).values()).for_each(|(cell, &was)| *cell = was);
    }

    fn select<'a>(&mut self, share: f64, keys: &[(Key<'a>, Tally)]) -> Result<Vec<(Key<'a>, f32)>> {
        let chosen = if self.next.is_none() { self.noise.select(share, keys)? } else { Vec::new() };
        let name = |key: &Key| format!("{key:?}");
        let now = Release {
            share,
            sums: keys.iter().map(|(key, tally)| (name(key), tally.sum)).collect(),
            figures: chosen.iter().map(|(key, total)| (name(key), *total)).collect(),
        };
        let figures = self.pass(now, self.most_keys());
        Ok(keys.iter().filter_map(|(key, _)| Some((*key, *figures.get(&name(key))?))).collect())
    }
}
