//! What is popular now, as against what has ever been.

use crate::format::{self, Sections};
use crate::rank::{Cause, Popularity, Scores};
use crate::{Result, memory};

/// An item's rise or fall is shrunk as if it had this many more likes, both recent and expected.
const SHRINKAGE: f32 = 0.5;
/// A score follows that rise or fall to this power.
const LIFT_EXPONENT: f32 = 0.4;
/// Among items that the catalog matches equally, those liked more go first, by this power.
const LEAN_EXPONENT: f32 = 0.2;

/// Each item's likes, where an old one counts for less than a new one.
pub(crate) struct Trend {
    /// Faded likes, by item. Where nothing fades, these are the likes themselves.
    recent: Vec<f32>,
    /// What the average like has faded to, if likes fade at all.
    remaining: Option<f32>,
    /// The likes that `recent` accounts for.
    likes: Vec<u32>,
    /// What each item's score is multiplied by.
    lift: Vec<f32>,
    /// Its recent likes, to the power of [`LEAN_EXPONENT`].
    lean: Vec<f32>,
}

impl Trend {
    /// `faded` holds the first items' faded likes, and what the average like has faded to.
    pub fn new(popularity: &[Popularity], faded: Option<(Vec<f32>, f32)>) -> Result<Self> {
        let (mut recent, remaining) = faded.map_or((Vec::new(), None), |it| (it.0, Some(it.1)));
        let likes = memory::collect(popularity.iter().take(recent.len()).map(|item| item.likes))?;
        recent.truncate(likes.len());
        let (lift, lean) = (memory::filled(1.0, likes.len())?, memory::filled(1.0, likes.len())?);
        let mut trend = Self { recent, remaining, likes, lift, lean };
        (0..popularity.len() as u32).for_each(|item| trend.recount(popularity, item));
        Ok(trend)
    }

    pub fn restore(popularity: &[Popularity], file: &Sections) -> Result<Self> {
        let Some(remaining) = file.optional::<f32>("trend.remaining")? else {
            return Self::new(popularity, None);
        };
        let recent: Vec<f32> = file.list("trend.likes")?;
        let sound = recent.iter().chain([&remaining]).all(|it| *it >= 0.0 && it.is_finite());
        format::check(sound, "trend")?;
        Self::new(popularity, Some((recent, remaining)))
    }

    #[cfg(feature = "full")]
    pub fn save(&self, file: &mut format::Writer) {
        if let Some(remaining) = self.remaining {
            file.put("trend.remaining", &remaining);
            file.put("trend.likes", &self.recent);
        }
    }

    /// Follows a change to an item's likes. A like that is added counts as given now.
    pub fn recount(&mut self, popularity: &[Popularity], item: u32) {
        let (size, at) = (popularity.len(), item as usize);
        self.likes.resize(size, 0);
        self.recent.resize(size, 0.0);
        self.lift.resize(size, 1.0);
        self.lean.resize(size, 1.0);
        let likes = popularity[at].likes;
        let added = likes.saturating_sub(std::mem::replace(&mut self.likes[at], likes));
        let recent = (self.recent[at] + added as f32).min(likes as f32);
        self.recent[at] = recent;
        self.lean[at] = (recent + 1.0).powf(LEAN_EXPONENT);
        if let Some(remaining) = self.remaining {
            self.lift[at] =
                ((recent + SHRINKAGE) / (likes as f32 * remaining + SHRINKAGE)).powf(LIFT_EXPONENT);
        }
    }

    /// What the average like has faded to, if likes fade at all.
    #[cfg(feature = "full")]
    pub fn remaining(&self) -> Option<f32> {
        self.remaining
    }

    /// Each item's faded likes. None exceeds its likes.
    pub fn recent(&self) -> &[f32] {
        &self.recent
    }

    /// How far to trust a match by the catalog alone: 1 for the item that is most liked now.
    pub fn lean(&self) -> impl Fn(u32) -> f32 {
        let most = super::largest(&self.lean).max(1.0);
        move |item| self.lean[item as usize] / most
    }

    /// Raises the scores of items that are liked more of late than their record would suggest, and
    /// lowers the others'.
    pub fn apply(&self, scores: &mut Scores) {
        if self.remaining.is_some() {
            scores.lift(Cause::Trend, &self.lift);
        }
    }
}
