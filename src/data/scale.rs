//! What the numbers mean: their kind, their range, and which of them are likes.

use serde::Serialize;

use crate::Result;
use crate::error::ensure;

/// Sums of squares over millions of ratings must stay finite in `f32`.
const LARGEST_RATING: f32 = 1e12;

/// Low, high, and the rating above which a like begins, where custom differs from the general rule.
const CUSTOM: [(f32, f32, f32); 6] = [
    (0.0, 1.0, 0.0),
    (1.0, 5.0, 3.0),
    (0.5, 4.0, 3.0),
    (0.5, 5.0, 3.0),
    (1.0, 10.0, 6.0),
    (0.5, 10.0, 6.0),
];

/// What a dataset's values are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    /// Verdicts, which may be bad ones.
    Ratings,
    /// Quantities or plays. Any number of them is a like.
    Counts,
    /// Nothing but who had what. Every value is 1.
    Events,
}

#[cfg(feature = "full")]
impl Kind {
    /// The value that one user's events of one item, oldest first, come to.
    #[inline]
    pub(crate) fn merge(self, values: &[f32]) -> f32 {
        match (self, values) {
            (Self::Counts, [_, _, ..]) => {
                let sum: f64 = values.iter().copied().map(f64::from).sum();
                LARGEST_RATING.min(sum as f32)
            }
            _ => values[values.len() - 1],
        }
    }
}

/// The range of the values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The lowest rating.
    pub low: f32,
    /// The highest rating. Of counts, it is only the most seen so far.
    pub high: f32,
    /// Unless a model says otherwise, ratings above this are likes.
    pub like_above: f32,
    /// What the values are.
    pub kind: Kind,
    /// Where the range comes from.
    pub range: RangeSource,
}

/// Where a scale's range comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum RangeSource {
    /// The data.
    #[default]
    Inferred,
    /// The data, whose ratings may not have reached the top of their scale yet.
    Open,
    /// The caller, so it tells nothing of anybody's ratings.
    Stated,
}

impl Scale {
    /// A stated scale. Likes lie above zero if it spans zero, and otherwise in its top two fifths.
    pub fn new(low: f32, high: f32) -> Result<Self> {
        ensure!(
            -LARGEST_RATING <= low && low < high && high <= LARGEST_RATING,
            InvalidOption,
            "scale must be [low, high] with low below high, not [{low}, {high}]"
        );
        Ok(Self { range: RangeSource::Stated, ..Self::of_ratings(low, high) })
    }

    pub(super) fn of_ratings(low: f32, high: f32) -> Self {
        let like_above = match CUSTOM.iter().find(|custom| (custom.0, custom.1) == (low, high)) {
            Some(custom) => custom.2,
            None if low < 0.0 && 0.0 < high => 0.0,
            None => (2.0 * low + 3.0 * high) / 5.0,
        };
        Self { low, high, like_above, kind: Kind::Ratings, range: RangeSource::Inferred }
    }

    /// Plays or purchases: any count above zero is a like.
    #[cfg(feature = "full")]
    pub(super) fn of_counts(most: f32) -> Self {
        Self {
            low: 0.0,
            high: most.max(1.0),
            like_above: 0.0,
            kind: Kind::Counts,
            range: RangeSource::Inferred,
        }
    }

    /// Refuses a rating that is not on the scale.
    pub fn check(&self, rating: f32) -> Result<f32> {
        let Self { low, high, .. } = *self;
        ensure!(
            low <= rating && rating <= self.ceiling(),
            InvalidRating,
            "rating {rating} is off the scale of {low} to {high}"
        );
        Ok(rating)
    }

    /// The highest value that may yet come.
    fn ceiling(&self) -> f32 {
        match self.kind {
            Kind::Counts => LARGEST_RATING,
            _ if self.range == RangeSource::Open => {
                [5.0, 10.0, 100.0].into_iter().find(|&top| top >= self.high).unwrap_or(self.high)
            }
            _ => self.high,
        }
    }

    /// The scale once it holds this value, which has passed [`Self::check`].
    #[cfg(feature = "full")]
    pub(super) fn reaching(self, value: f32) -> Self {
        let is_verdict = self.kind == Kind::Events && value != 1.0;
        let kind = if is_verdict { Kind::Ratings } else { self.kind };
        Self { high: self.high.max(value), kind, ..self }
    }

    /// The rating that stands for a like with no rating: 4 on a scale of 1 to 5.
    pub fn like(&self) -> f32 {
        let typical = match self.kind {
            Kind::Counts => self.like_above.floor() + 1.0,
            _ => self.like_above.midpoint(self.high).ceil(),
        };
        typical.clamp(self.low, self.high)
    }

    /// Whether the caller gave the range.
    pub(crate) fn is_stated(&self) -> bool {
        self.range == RangeSource::Stated
    }

    /// The distance from the lowest rating to the highest.
    pub fn span(&self) -> f32 {
        self.high - self.low
    }
}

#[cfg(feature = "full")]
#[inline]
pub(super) fn check_size(value: f32) -> Result<()> {
    ensure!(
        value.abs() <= LARGEST_RATING,
        InvalidRating,
        "a rating or count must be a number within ±10¹², not {value}"
    );
    Ok(())
}
