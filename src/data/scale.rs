//! What the numbers mean: their range, and which of them are likes.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;

/// Sums of squares over millions of ratings must stay finite in `f32`.
const LARGEST_RATING: f32 = 1e12;

/// Low, high, and the rating above which a like begins. The first to hold the data is its scale.
const USUAL: [(f32, f32, f32); 9] = [
    (0.0, 1.0, 0.0),
    (-1.0, 1.0, 0.0),
    (1.0, 5.0, 3.0),
    (0.5, 4.0, 3.0),
    (0.5, 5.0, 3.0),
    (0.0, 5.0, 3.0),
    (1.0, 10.0, 6.0),
    (0.0, 10.0, 6.0),
    (-10.0, 10.0, 0.0),
];

/// The range of the ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The lowest rating.
    pub low: f32,
    /// The highest rating.
    pub high: f32,
    /// Unless a model says otherwise, ratings above this are likes.
    pub like_above: f32,
    /// The values count plays or purchases, so `high` is only the most seen so far.
    pub counts: bool,
}

impl Scale {
    /// A stated scale. Likes lie above zero if it spans zero, and otherwise in its top two fifths.
    pub fn new(low: f32, high: f32) -> Result<Self> {
        ensure!(
            -LARGEST_RATING <= low && low < high && high <= LARGEST_RATING,
            InvalidOption,
            "scale must be [low, high] with low below high, not [{low}, {high}]"
        );
        let like_above = match USUAL.iter().find(|usual| (usual.0, usual.1) == (low, high)) {
            Some(usual) => usual.2,
            None if low < 0.0 && 0.0 < high => 0.0,
            None => (2.0 * low + 3.0 * high) / 5.0,
        };
        Ok(Self { low, high, like_above, counts: false })
    }

    /// Plays or purchases: any count above zero is a like.
    #[cfg(feature = "full")]
    pub(super) fn of_counts(most: f32) -> Self {
        Self { low: 0.0, high: most.max(1.0), like_above: 0.0, counts: true }
    }

    /// The smallest usual scale that holds the data.
    #[cfg(feature = "full")]
    pub(super) fn infer(seen: &Seen) -> Result<Self> {
        let holds = |usual: &&(f32, f32, f32)| usual.0 <= seen.least && seen.most <= usual.1;
        match USUAL.iter().find(holds) {
            // On a sliding scale from 0 to 1, 0.1 is no like.
            Some((0.0, 1.0, _)) if seen.fractions => {
                Ok(Self { like_above: 0.6, ..Self::new(0.0, 1.0)? })
            }
            Some(usual) => Self::new(usual.0, usual.1),
            None if seen.least < 0.0 => {
                let reach = seen.most.max(-seen.least);
                Self::new(-reach, reach)
            }
            // Percentages gather in the upper half, while most counts are small.
            None if seen.most <= 100.0 && seen.sum >= 40.0 * seen.count as f64 => {
                Self::new(0.0, 100.0)
            }
            None => Ok(Self::of_counts(seen.most)),
        }
    }

    /// Refuses a rating that is not on the scale.
    pub fn check(&self, rating: f32) -> Result<f32> {
        let Self { low, high, .. } = *self;
        let most = if self.counts { LARGEST_RATING } else { high };
        ensure!(
            low <= rating && rating <= most,
            InvalidRating,
            "rating {rating} is off the scale of {low} to {high}"
        );
        Ok(rating)
    }

    /// The rating that stands for a like with no rating: 4 on a scale of 1 to 5.
    pub fn like(&self) -> f32 {
        let typical = if self.counts {
            self.like_above.floor() + 1.0
        } else {
            self.like_above.midpoint(self.high).ceil()
        };
        typical.clamp(self.low, self.high)
    }

    /// The distance from the lowest rating to the highest.
    pub fn span(&self) -> f32 {
        self.high - self.low
    }
}

/// What [`Scale::infer`] needs to know of the ratings.
#[derive(Debug)]
#[cfg(feature = "full")]
pub(super) struct Seen {
    pub least: f32,
    pub most: f32,
    sum: f64,
    count: usize,
    fractions: bool,
}

#[cfg(feature = "full")]
impl Default for Seen {
    fn default() -> Self {
        Self { least: f32::INFINITY, most: f32::NEG_INFINITY, sum: 0.0, count: 0, fractions: false }
    }
}

#[cfg(feature = "full")]
impl Seen {
    #[inline]
    pub fn add(&mut self, rating: f32) -> Result<()> {
        ensure!(
            rating.abs() <= LARGEST_RATING,
            InvalidRating,
            "a rating must be a number within ±10¹², not {rating}"
        );
        if rating < self.least {
            self.least = rating;
        }
        if rating > self.most {
            self.most = rating;
        }
        self.sum += f64::from(rating);
        self.count += 1;
        self.fractions |= rating.trunc() != rating;
        Ok(())
    }
}
