//! What someone is due to have again.

use crate::Result;
use crate::data::{Kind, MAX_TIME, Scale, Time};
use crate::format::{self, Sections};
use crate::rank::{Cause, Had, Scores, Source, Timeline};

/// An item that someone has only just had again keeps this share of its score.
const NOT_DUE: f32 = 0.5;

/// What is known of how items are had again. The default, which knows nothing, serves too.
#[derive(Default)]
pub(crate) struct Repeats {
    /// How often each item is had a second time, where 1 is usual.
    pub rates: Vec<f32>,
    /// The time at which the data ends.
    pub now: Option<Time>,
}

impl Repeats {
    pub fn restore(file: &Sections) -> Result<Self> {
        let (rates, now) = (file.list::<f32>("repeats.rates")?, file.optional("repeats.now")?);
        let sound = rates.iter().all(|rate| *rate > 0.0 && rate.is_finite())
            && now.is_none_or(|now: Time| now.unsigned_abs() <= MAX_TIME as u64);
        format::check(sound, "repeats").map(|()| Self { rates, now })
    }

    #[cfg(feature = "full")]
    pub fn save(&self, file: &mut format::Writer) {
        file.put("repeats.rates", &self.rates);
        file.put_optional("repeats.now", self.now);
    }

    /// Adds, for each of the person's own likes, the share of their steps that it is in. Having had
    /// it once says less than having come back for it, so the first time counts as the item's rate.
    pub fn score(&self, timeline: &Timeline, scale: Scale, gain: f32, scores: &mut Scores) {
        // Counts with no times, such as plays, are all that there is to tell a habit by.
        let by_count = scale.kind == Kind::Counts && timeline.latest.is_none();
        let times = |had: &Had| if by_count { had.rating.max(1.0) } else { had.steps as f32 };
        let chances = timeline.items.iter().map(times).fold(timeline.steps as f32, f32::max);
        let now = timeline.latest.max(self.now);
        for had in timeline.items.iter().filter(|had| had.rating > scale.like_above) {
            let rate = self.rates.get(had.item as usize).copied().unwrap_or(1.0);
            let share = (times(had) - 1.0 + rate) / (chances + 1.0);
            let value = gain * share * (NOT_DUE + (1.0 - NOT_DUE) * due(had, now));
            scores.sources[had.item as usize] = Source::Repeat;
            scores.add(had.item, Cause::Repeat, value.into());
        }
    }
}

/// How much of this person's usual wait for the item has passed, from 0 to 1.
fn due(had: &Had, now: Option<Time>) -> f32 {
    match (had.between, now) {
        (Some([first, last]), Some(now)) if first < last => {
            let wait = (last - first) as f32 / (had.steps - 1) as f32;
            ((now - last) as f32 / wait).min(1.0)
        }
        _ => 1.0,
    }
}
