//! Works out the scale from the ratings themselves.
//!
//! The highest rating given is taken for the top, so the top is always liked. That puts much trust
//! in one value, so a few that lie beyond a cliff are refused as strays.

use super::{Kind, RangeSource, Scale, widen};
use crate::{Code, Error};

/// Values are counted by the whole number at or above them, from −`REACH` to `REACH`.
const REACH: i32 = 101;
const BUCKETS: usize = 2 * REACH as usize + 1;
/// Fewer ratings than this may well have missed the top of their scale.
const AMPLE: usize = 50;
/// Strays are at most one value in this many.
const STRAY_RARITY: usize = 50;
/// The end of a scale is given at least this many times as often as all strays beyond it.
const CLIFF: usize = 10;

#[inline]
fn bucket(value: f32) -> usize {
    ((value.ceil() as i32).clamp(-REACH, REACH) + REACH) as usize
}

impl Scale {
    /// The scale of ratings that were each given so many times.
    pub fn infer(histogram: impl IntoIterator<Item = (f32, u32)>) -> Self {
        let mut seen = Seen::default();
        for (rating, times) in histogram.into_iter().filter(|&(_, times)| times > 0) {
            seen.add_many(rating, times);
        }
        seen.rating_scale()
    }
}

/// What inference needs to know of the ratings.
#[derive(Debug)]
pub(super) struct Seen {
    least: f32,
    pub most: f32,
    sum: f64,
    count: usize,
    fractions: bool,
    /// How many buckets hold any.
    pub sizes: usize,
    /// How many fell in each bucket, and the first that did.
    buckets: [(u32, f32); BUCKETS],
}

impl Default for Seen {
    fn default() -> Self {
        let (least, most) = (f32::INFINITY, f32::NEG_INFINITY);
        Self {
            least,
            most,
            sum: 0.0,
            count: 0,
            fractions: false,
            sizes: 0,
            buckets: [(0, 0.0); BUCKETS],
        }
    }
}

impl Seen {
    #[inline]
    pub fn add(&mut self, rating: f32) {
        self.add_many(rating, 1);
    }

    #[inline]
    fn add_many(&mut self, rating: f32, times: u32) {
        if rating < self.least {
            self.least = rating;
        }
        if rating > self.most {
            self.most = rating;
        }
        self.sum += f64::from(rating) * f64::from(times);
        self.count += times as usize;
        self.fractions |= rating.trunc() != rating;
        let (count, first) = &mut self.buckets[bucket(rating)];
        if *count == 0 {
            *first = rating;
            self.sizes += 1;
        }
        *count += times;
    }

    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The scale of values that were given as ratings, but may be counts all the same.
    pub fn scale(&self) -> Scale {
        let ones = self.within(1, 1);
        let has_long_tail = self.most > 10.0
            && !self.fractions
            && ones > 1
            && (2..=REACH).all(|value| self.within(value, value) < ones)
            && self.mean() < self.most / 4.0;
        if self.least >= 0.0 && (self.most > 100.0 || has_long_tail) {
            return Scale::of_counts(self.most);
        }
        self.rating_scale()
    }

    fn rating_scale(&self) -> Scale {
        let Self { least, most, count, fractions, .. } = *self;
        if count == 0 || (least, most) == (1.0, 1.0) {
            // Nothing but 1 is how many programs say "had it", though it may be one star.
            let range = if count > 0 { RangeSource::Open } else { RangeSource::Inferred };
            return Scale { kind: Kind::Events, range, ..Scale::of_ratings(0.0, 1.0) };
        }
        let (low, high) = self.range();
        let mut scale = Scale::of_ratings(low, high);
        let is_binary = high == 1.0 && (count >= AMPLE || low < 0.0);
        if low >= 0.0 && !is_binary && ![5.0, 10.0, 100.0].contains(&high) {
            scale.range = RangeSource::Open;
        }
        if (low, high) == (0.0, 1.0) && fractions {
            scale.like_above = 0.6;
        }
        if least < most && low >= 0.0 && high > 10.0 {
            // People use a wide scale in any way, so custom must be borne out by the data.
            let likes = self.within(scale.like_above as i32 + 1, REACH);
            if 3 * likes < count || 10 * likes > 9 * count {
                scale.like_above = self.middle();
            }
        }
        if least < most && most <= scale.like_above {
            scale.like_above = self.mean();
        }
        scale
    }

    fn range(&self) -> (f32, f32) {
        let Self { least, most, .. } = *self;
        if least < 0.0 {
            let reach = most.max(-least).ceil();
            let is_thin = reach > 1.0 && (self.count < AMPLE || self.fractions && reach > 5.0);
            let reach = if is_thin { reach.max(10.0) } else { reach };
            return (-reach, reach);
        }
        let is_thin = self.count < AMPLE;
        let high = match most.ceil() {
            ..=1.0 => return (0.0, 1.0),
            4.0 if least > 0.0 && least < 1.0 => 4.0,
            4.0 if is_thin => 5.0,
            ..=5.0 if is_thin && least == most => 5.0,
            8.0 | 9.0 if is_thin => 10.0,
            top @ ..=10.0 => top,
            ..=20.0 => return (0.0, 20.0),
            top => return (0.0, top.max(100.0)),
        };
        let low = [1.0, 0.5].into_iter().find(|&low| low <= least).unwrap_or(0.0);
        (low, high)
    }

    /// The whole number that parts the ratings most evenly.
    fn middle(&self) -> f32 {
        let cuts = self.least.ceil() as i32..(self.most.ceil() as i32).min(REACH);
        let unevenness = |&cut: &i32| (2 * self.within(cut + 1, REACH)).abs_diff(self.count);
        cuts.min_by_key(unevenness).map_or(self.mean(), |cut| cut as f32)
    }

    fn mean(&self) -> f32 {
        (self.sum / self.count as f64) as f32
    }

    /// How many ratings fell in the buckets of these whole numbers, and those between.
    fn within(&self, from: i32, to: i32) -> usize {
        (from..=to).map(|whole| self.buckets[(whole + REACH) as usize].0 as usize).sum()
    }

    fn lowest_from(&self, from: i32) -> Option<(usize, f32)> {
        let buckets = &self.buckets[(from + REACH) as usize..];
        buckets.iter().find(|bucket| bucket.0 > 0).map(|&(count, first)| (count as usize, first))
    }

    /// A value that is most likely no rating, and would change which ratings are likes.
    pub fn stray(&self) -> Option<Stray> {
        let is_rare = |strays: usize| strays > 0 && strays * STRAY_RARITY <= self.count;
        for top in [3, 4, 5, 6, 7, 10, 20, 100] {
            let strays = self.within(top + 1, REACH);
            // One 5 beside ratings of 1 to 4 is just the top of its scale.
            let is_rare_top = [5.0, 10.0].into_iter().any(|usual: f32| {
                self.most <= usual && top as f32 + 1.0 == usual && self.most > top as f32
            });
            if is_rare(strays) && self.within(top, top) >= CLIFF * strays && !is_rare_top {
                // The tail of a count falls away just as steeply, but all along.
                let is_tail =
                    (1..top).all(|at| self.within(at, at) >= 2 * self.within(at + 1, at + 1));
                let (_, value) = self.lowest_from(top + 1)?;
                return (!is_tail).then_some(Stray { value, count: strays, is_marker: false });
            }
        }
        let (lowest, value) = self.lowest_from(-REACH)?;
        let negatives = self.within(-REACH, -1);
        let (next, _) = self.lowest_from(1)?;
        let is_marker = self.most >= 5.0
            && (value == -1.0 && negatives == lowest && (!self.fractions || self.count >= AMPLE)
                || self.least == 0.0
                    && lowest >= 5
                    && 4 * lowest >= self.count
                    && lowest > 3 * next);
        if is_rare(negatives) && self.most > 1.0 && self.within(0, 1) >= CLIFF * negatives {
            return Some(Stray { value, count: negatives, is_marker: false });
        }
        is_marker.then_some(Stray { value, count: lowest, is_marker })
    }
}

/// A value that seems to be no rating.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stray {
    /// The first in its bucket.
    pub value: f32,
    count: usize,
    /// It is too common for a slip, and may mean "not rated".
    is_marker: bool,
}

impl Stray {
    pub fn refusal(self) -> Error {
        let (value, count) = (widen(self.value), self.count);
        let fault = if self.is_marker {
            format!("{value} may mean \"not rated\", as it stands apart from the other ratings")
        } else {
            format!("rating {value} is off the scale of nearly all the others; mend it")
        };
        let rows = if count == 1 { "1 row is".into() } else { format!("{count} rows are") };
        let error = Code::InvalidRating.because(format!(
            "{fault} ({rows} like it). If it is no rating, set unrated to {value}; if it is one, \
             state the scale"
        ));
        error.with(|facts| facts.value = Some(value.to_string())).settled_by(&["unrated", "scale"])
    }
}
