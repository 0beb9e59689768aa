//! What two rows have in common, by merging their sorted lists.

use serde::Serialize;

use super::Row;

/// The counts behind an EJNR, which is `(shared_likes + shared_dislikes) / union`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Overlap {
    /// Liked by both.
    pub shared_likes: u32,
    /// Disliked by both.
    pub shared_dislikes: u32,
    /// Liked by one and disliked by the other.
    pub disagreements: u32,
    /// Rated by either.
    pub union: u32,
}

impl Overlap {
    /// Compares two rows.
    pub fn between(a: Row, b: Row, like_above: f32) -> Self {
        let mut by_likes = [0; 3];
        a.for_each_common(b, |_, x, y| {
            by_likes[usize::from(x > like_above) + usize::from(y > like_above)] += 1
        });
        let [shared_dislikes, disagreements, shared_likes] = by_likes;
        let union = (a.len() + b.len()) as u32 - by_likes.iter().sum::<u32>();
        Self { shared_likes, shared_dislikes, disagreements, union }
    }
}
