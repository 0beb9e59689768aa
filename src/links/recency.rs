//! How much each of a person's likes counts: the further back, the less.

use crate::data::Scale;
use crate::rank::{Had, Timeline};

/// A like that is `age` steps old counts (age + 1)^-decay, for the latest `steps` steps.
#[derive(Clone, Copy)]
pub(crate) struct Recency {
    pub decay: f32,
    pub steps: u32,
}

impl Recency {
    /// What someone is after just now shows in their last few steps.
    pub const INTENT: Self = Self { decay: 1.25, steps: 10 };
    /// Their taste changes slowly.
    pub const TASTE: Self = Self { decay: 0.25, steps: u32::MAX };

    /// The liked items with their weights, and the sum of those.
    pub fn weigh(self, timeline: &Timeline, scale: Scale) -> (Vec<(u32, f32)>, f32) {
        let counts = |had: &&Had| had.rating > scale.like_above && had.age < self.steps;
        let weighed = |had: &Had| match had.age {
            0 => (had.item, 1.0),
            age => (had.item, (age as f32 + 1.0).powf(-self.decay)),
        };
        let likes = Vec::from_iter(timeline.items.iter().filter(counts).map(weighed));
        let total = likes.iter().map(|like| like.1).sum();
        (likes, total)
    }
}
