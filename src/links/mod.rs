//! What items say about one another. It needs no user, so `blend` and the published model share it.

mod catalog;
mod rating;
mod recency;
mod repeats;
mod signals;
mod trend;

pub(crate) use rating::Noise;
pub(crate) use recency::Recency;
pub(crate) use repeats::Repeats;
pub(crate) use signals::Signals;
pub(crate) use trend::Trend;
use wide::f32x4;

use crate::data::Csr;
use crate::rank::{Basis, Cause, Query, Scores, Sum, Vote};
use crate::{Result, format, memory};

/// The items' weight in a score is 1 for a profile of this length, and grows slowly with it.
const USUAL_LENGTH: f64 = 20.0;
const LENGTH_EXPONENT: f64 = 0.2;
/// In a history they count this much, over the square root of the likes' summed weights.
const HISTORY_GAIN: f64 = 0.8;
/// Widely liked items gather votes from everywhere, so scores are divided by likes to this power.
const DAMPING_EXPONENT: f32 = 0.175;

/// Weighted links between items, laid out for queries. Items that are newer have none.
pub(crate) struct Links {
    /// For each item, the items that vote for it, and their weights. All are above zero.
    pub voters: Csr,
    pub noise: Noise,
    /// For each item, the items that it votes for.
    targets: Csr,
    /// What each item's score is multiplied by. Always up to date.
    pub damping: Vec<f32>,
    /// The damping of the most liked item, which puts undamped terms on the scale of these links.
    pub unit: f32,
}

impl Links {
    pub fn new(basis: &dyn Basis, voters: Csr, noise: Noise) -> Result<Self> {
        let targets = voters.transpose(voters.len())?;
        let damping = memory::filled(1.0, basis.popularity().len())?;
        let mut links = Self { voters, noise, targets, damping, unit: 1.0 };
        (0..basis.popularity().len() as u32).for_each(|item| links.recount(basis, item));
        Ok(links)
    }

    /// Refuses stored links that no fit could have made.
    pub fn restore(basis: &dyn Basis, voters: Csr, noise: Noise) -> Result<Self> {
        Self::new(basis, checked(voters, basis)?, noise)
    }

    /// Follows a change to an item's likes.
    pub fn recount(&mut self, basis: &dyn Basis, item: u32) {
        let popularity = basis.popularity();
        self.damping.resize(popularity.len(), 1.0);
        let damping = (popularity[item as usize].likes as f32 + 1.0).powf(-DAMPING_EXPONENT);
        let before = std::mem::replace(&mut self.damping[item as usize], damping);
        self.unit = match before == self.unit && damping > before {
            true => self.damping.iter().copied().fold(1.0, f32::min),
            false => self.unit.min(damping),
        };
    }

    /// Adds the votes of the items that the profile likes, and damps all that has been scored.
    pub fn score(&self, basis: &dyn Basis, query: &Query, recency: Recency, scores: &mut Scores) {
        let (likes, total) = recency.weigh(&query.timeline, basis.scale());
        let gain = match query.timeline.steps {
            1 => (query.row().len() as f64 / USUAL_LENGTH).powf(LENGTH_EXPONENT),
            _ => HISTORY_GAIN / f64::from(total).sqrt(),
        };
        add_votes(&self.targets, &likes, Cause::Item, gain, scores);
        scores.multiply(&self.damping);
    }

    /// Adds up the biases, the votes of some `people` and those of the profile's own items.
    /// `erratic` is [`Noise::of_person`]. Returns the reliability, if anyone voted.
    pub fn predict(
        &self,
        basis: &dyn Basis,
        query: &Query,
        item: u32,
        people: &[Vote],
        erratic: f64,
        rating: &mut Sum,
    ) -> Option<f64> {
        let biases = basis.biases();
        let vote = |(own, weight): (u32, f32)| {
            let value = biases.surprise(query.row().get(own)?, query.bias(biases), own);
            Some(Vote { cause: Cause::Item(own), weight: weight.into(), value })
        };
        let items = Vec::from_iter(self.voters.row_or_empty(item).iter().filter_map(vote));
        let noise = erratic * self.noise.of_item(item);
        rating::predict(biases, query, item, [people, &items], noise, rating)
    }
}

/// Adds each of the weighted `likes`' votes for the items that it links to.
pub(crate) fn add_votes(
    links: &Csr,
    likes: &[(u32, f32)],
    cause: impl Fn(u32) -> Cause,
    gain: f64,
    scores: &mut Scores,
) {
    for &(own, weight) in likes {
        let gain = gain * f64::from(weight);
        scores.add_row(links.row_or_empty(own), cause(own), gain);
    }
}

/// The largest of these, or 0. In wasm, `f32::max` would be a call for each.
fn largest(values: &[f32]) -> f32 {
    let (fours, rest) = values.as_chunks::<4>();
    let most = fours.iter().fold(f32x4::ZERO, |most, &four| most.fast_max(four.into()));
    most.to_array().iter().chain(rest).copied().fold(0.0, f32::max)
}

/// Refuses stored links that no fit could have made.
fn checked(links: Csr, basis: &dyn Basis) -> Result<Csr> {
    let Csr { offsets, indices, values } = &links;
    let sound = (1..=basis.popularity().len() + 1).contains(&offsets.len())
        && offsets.is_sorted()
        && [indices.len(), values.len()] == [offsets[offsets.len() - 1] as usize; 2]
        && indices.iter().all(|&item| (item as usize) < links.len())
        && values.iter().all(|&weight| weight > 0.0 && weight.is_finite());
    format::check(sound, "item weights").map(|()| links)
}
