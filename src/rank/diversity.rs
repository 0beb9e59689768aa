//! Fewer near-duplicates in one list, by greedy re-ranking in the manner of maximal marginal
//! relevance: each pick lowers the standing of the candidates that resemble it.

use super::Ranker;
use crate::{Result, memory};

/// How many of the best items compete.
pub(super) const CANDIDATES: usize = 300;
/// How many places are filled this way, as each costs a search. The rest follow by their standing.
const PLACES: usize = 100;
/// How many of a pick's nearest items, by who has had them, are taken to resemble it.
const NEAREST: usize = 50;

impl Ranker<'_> {
    /// Reorders `ranked`, which is best first, to fill `count` places.
    pub(super) fn diversify(
        self,
        ranked: &mut [u32],
        scores: &[f64],
        count: usize,
        diversity: f64,
    ) -> Result<()> {
        let (content, competing) = (self.basis.content()?, ranked.len().min(CANDIDATES));
        let mut left =
            Vec::from_iter(ranked[..competing].iter().map(|&it| (it, scores[it as usize])));
        let mut alike = memory::filled(0.0, scores.len())?;
        for (place, slot) in ranked[..competing].iter_mut().enumerate().take(count) {
            let best = (0..left.len()).reduce(|a, b| if left[b].1 > left[a].1 { b } else { a });
            let (pick, _) = left.remove(best.unwrap_or(0));
            *slot = pick;
            if place + 1 >= count.min(PLACES) {
                continue;
            }
            let nearest = self.evidence.nearest_items(pick, NEAREST)?;
            nearest.iter().for_each(|&(item, it)| alike[item as usize] = it.clamp(0.0, 1.0));
            for (item, standing) in &mut left {
                let resemblance = f64::from(content.cosine(pick, *item)).max(alike[*item as usize]);
                *standing -= standing.abs() * diversity * resemblance;
            }
            nearest.iter().for_each(|&(item, _)| alike[item as usize] = 0.0);
        }
        Ok(())
    }
}
