//! The half of a blend that needs no user: what items say about one another.

use serde::{Deserialize, Serialize};

use super::rating::{Ballot, Noise};
use super::ridge::regress;
use crate::data::{Axis, Csr};
use crate::model::scorer::{Cause, Scores};
use crate::model::{Data, Query};
use crate::task::Pace;
use crate::{Result, format, memory};

/// How many of an item's nearest items may get a weight.
const LINKS_PER_ITEM: usize = 100;
/// A catalog that would pass this many links gets fewer for each item.
const MOST_LINKS: usize = 16_000_000;
/// The items' say in a score is 1 for a profile of this length, and grows slowly with it.
const USUAL_LENGTH: f64 = 20.0;
const LENGTH_EXPONENT: f64 = 0.2;
/// Widely liked items gather votes from everywhere, so scores are divided by likes to this power.
const DAMPING_EXPONENT: f32 = 0.175;

/// What a blend learns when it is fitted.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Learned {
    /// For each item, the items that vote for it, and their weights. All are above zero.
    pub(super) voters: Csr,
    pub(super) noise: Noise,
}

/// Each item's nearest items, best first.
pub(super) async fn nearest_items(data: &Data, pace: &Pace) -> Result<Csr> {
    let size = data.ratings.items().size();
    let k = (MOST_LINKS / size.max(1)).clamp(1, LINKS_PER_ITEM);
    let graph = data.search(Axis::Items)?.graph(k, &Vec::from_iter(0..size as u32), pace).await?;
    let mut nearest =
        Csr { offsets: graph.offsets, indices: graph.neighbors, values: graph.similarities };
    nearest.retain(|_, _, similarity| similarity > 0.0);
    Ok(nearest)
}

impl Learned {
    pub(super) async fn new(data: &Data, nearest: Csr, pace: &Pace) -> Result<Self> {
        let mut voters = regress(data, nearest, pace).await?;
        voters.retain(|_, _, weight| weight > 0.0);
        Ok(Self { voters, noise: Noise::learn(data) })
    }
}

/// The learned parts, laid out for queries. Items that are newer than they are have no links.
pub(super) struct Items {
    pub learned: Learned,
    /// For each item, the items that it votes for.
    votes: Csr,
    /// What each item's score is multiplied by. Always up to date.
    damping: Vec<f32>,
}

impl Items {
    pub fn new(data: &Data, learned: Learned) -> Result<Self> {
        let votes = learned.voters.transpose(learned.voters.len())?;
        let damping = memory::filled(1.0, data.popularity.len())?;
        let mut items = Self { learned, votes, damping };
        (0..data.popularity.len() as u32).for_each(|item| items.recount(data, item));
        Ok(items)
    }

    /// Refuses stored parts that no fit could have made.
    pub fn restore(data: &Data, learned: Learned) -> Result<Self> {
        let Csr { offsets, indices, values } = &learned.voters;
        let sound = (1..=data.popularity.len() + 1).contains(&offsets.len())
            && offsets.is_sorted()
            && [indices.len(), values.len()] == [offsets[offsets.len() - 1] as usize; 2]
            && indices.iter().all(|&item| (item as usize) < learned.voters.len())
            && values.iter().all(|&weight| weight > 0.0 && weight.is_finite())
            && learned.noise.is_sound();
        format::check(sound, "item weights")?;
        Self::new(data, learned)
    }

    /// Follows a change to an item's likes.
    pub fn recount(&mut self, data: &Data, item: u32) {
        let likes = data.popularity[item as usize].likes as f32;
        self.damping.resize(data.popularity.len(), 1.0);
        self.damping[item as usize] = (likes + 1.0).powf(-DAMPING_EXPONENT);
    }

    pub fn damping(&self) -> &[f32] {
        &self.damping
    }

    /// Adds the votes of the items that the profile likes.
    pub fn score(&self, data: &Data, query: &Query, scores: &mut Scores) {
        let say = (query.row().len() as f64 / USUAL_LENGTH).powf(LENGTH_EXPONENT);
        for (own, _) in query.row().iter().filter(|&(_, rating)| data.likes(rating)) {
            for (item, weight) in self.votes.row_or_empty(own).iter() {
                scores.add(item, Cause::Item(own), say * f64::from(weight));
            }
        }
    }

    /// How the profile rated the items that vote for this one.
    pub fn ballots(&self, data: &Data, query: &Query, item: u32) -> Vec<Ballot> {
        let (biases, bias) = (data.biases(), query.bias(data));
        let ballot = |(own, weight): (u32, f32)| {
            let surprise = biases.surprise(query.row().get(own)?, bias, own);
            Some(Ballot { cause: Cause::Item(own), weight: weight.into(), surprise })
        };
        self.learned.voters.row_or_empty(item).iter().filter_map(ballot).collect()
    }
}
