//! `trending`, and how fast likes fade, which `blend` needs too.
//!
//! A shop's bestsellers turn over in days, and a film library's in years, so the half-life is found
//! by trial: it is the one under which the earlier likes best foretell the latest tenth of them.

use serde::{Deserialize, Serialize};

use super::{Data, Recipe, Scorer};
use crate::data::{Event, History, Time};
use crate::format::{Sections, Writer};
use crate::links::Trend;
use crate::rank::{Basis, Source};
use crate::task::Pace;
use crate::{Ratings, Result, memory};

/// Half-lives are tried from the data's whole span down, each half of the one before.
const HALF_LIVES: usize = 8;
/// The span is taken from a sample of this many times, less its ends, so a mistyped year is harmless.
const SAMPLE: usize = 4096;
/// The share of the forecast that is spread evenly, for items that nobody has liked before.
const SURPRISE: f32 = 0.03;
/// How much a half-life must add to the log-likelihood to be believed.
const LEAST_GAIN: f64 = 10.0;

/// `trending`: the items most liked of late. With no times in the data it is `popular`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Trending {}

impl Recipe for Trending {
    type Fitted = Trend;

    async fn fit(&self, data: &Data, pace: &Pace) -> Result<Trend> {
        let fading = Fading::learn(&data.ratings, &pace.part(0.0, 0.6)).await?;
        learn_trend(data, fading, &pace.part(0.6, 1.0)).await
    }

    async fn restore(&self, data: &Data, file: &Sections<'_>, _: &Pace) -> Result<Trend> {
        Trend::restore(data.popularity(), file)
    }
}

impl Scorer for Trend {
    fn source(&self) -> Source {
        Source::Popular
    }

    fn recent_likes(&self) -> Option<&[f32]> {
        Some(self.recent())
    }

    fn save(&self, file: &mut Writer) {
        self.save(file);
    }

    fn update(&mut self, data: &Data, _user: u32, item: u32) {
        self.recount(data.popularity(), item);
    }
}

/// The data's calendar.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Fading {
    /// When the data ends. `None` if its times are no dates, but only put each history in order.
    pub now: Option<Time>,
    /// In milliseconds. `None` if old likes say as much as new ones.
    pub half_life: Option<f32>,
}

impl Fading {
    /// What an event of this time counts for, from 0 to 1. One with no time does not fade.
    pub fn weight(self, time: Option<Time>) -> f32 {
        match (self.now, time, self.half_life) {
            (Some(now), Some(time), Some(half_life)) => {
                ((time - now).min(0) as f32 / half_life).exp2()
            }
            _ => 1.0,
        }
    }

    pub async fn learn(ratings: &Ratings, pace: &Pace) -> Result<Self> {
        let Some([start, cut, now]) = calendar(ratings, pace).await else {
            return Ok(Self::default());
        };
        // By item: its likes before the cut, unfaded and then under each half-life; and those after.
        let mut before = memory::filled([0.0f32; HALF_LIVES + 1], ratings.items().size())?;
        let mut after = memory::filled(0u32, before.len())?;
        let (span, mut ticker) =
            ((now - start) as f32, pace.ticker("fading", ratings.users().size()));
        for (user, history) in (0..).zip(ratings.histories()) {
            for Event { item, time, .. } in liked_events(ratings, user, history) {
                match time {
                    Some(time) if time <= cut => {
                        let [unfaded, faded @ ..] = &mut before[item as usize];
                        *unfaded += 1.0;
                        // Halving the half-life squares the weight.
                        let mut weight = ((time - cut) as f32 / span).exp2();
                        for likes in faded {
                            *likes += weight;
                            weight = if weight > 1e-9 { weight * weight } else { 0.0 };
                        }
                    }
                    Some(_) => after[item as usize] += 1,
                    None => {}
                }
            }
            ticker.tick(user as usize).await;
        }

        let even = SURPRISE / ratings.items().present().count() as f32;
        let likelihoods: [f64; HALF_LIVES + 1] = std::array::from_fn(|trial| {
            let total = before.iter().map(|likes| likes[trial]).sum::<f32>().max(1.0);
            let foretold = before.iter().zip(&after).filter(|(_, likes)| **likes > 0);
            let each = foretold.map(|(before, &likes)| {
                f64::from(likes) * f64::from(before[trial] / total * (1.0 - SURPRISE) + even).ln()
            });
            each.sum()
        });
        let best = (1..=HALF_LIVES).max_by(|&a, &b| likelihoods[a].total_cmp(&likelihoods[b]));
        let best = best.filter(|&best| likelihoods[best] > likelihoods[0] + LEAST_GAIN);
        Ok(Self { now: Some(now), half_life: best.map(|best| span / (1 << (best - 1)) as f32) })
    }
}

/// When the data starts, when its latest tenth does, and when it ends.
async fn calendar(ratings: &Ratings, pace: &Pace) -> Option<[Time; 3]> {
    pace.checkpoint("fading", 0, 1).await;
    let [earliest, _] = ratings.has_times().then(|| ratings.time_span())??;
    let stride = ratings.histories().map(History::len).sum::<usize>().div_ceil(SAMPLE);
    let (mut times, mut place, mut ticker) = (Vec::new(), 0, pace.ticker("fading", 1));
    let (mut timed, mut together) = (0, 0);
    for history in ratings.histories() {
        let start = history.iter().find_map(|event| event.time);
        timed += usize::from(start.is_some());
        together += usize::from(start == Some(earliest));
        times.extend((place..history.len()).step_by(stride).filter_map(|at| history.get(at).time));
        place = (place + stride - history.len() % stride) % stride;
        ticker.tick(0).await;
    }
    // Where most histories start at the same instant, each counts its own steps: 1, 2, 3.
    if 2 * together > timed {
        return None;
    }
    times.sort_unstable();
    let last = times.len().checked_sub(1)?;
    let [start, cut, now] = [last / 100, last - last / 10, last - last / 1000].map(|at| times[at]);
    (start < now).then_some([start, cut, now])
}

/// A user's events of the items that they like, oldest first.
pub(super) fn liked_events<'a>(
    ratings: &'a Ratings,
    user: u32,
    history: History<'a>,
) -> impl DoubleEndedIterator<Item = Event> + 'a {
    let (row, like_above) = (ratings.users().row(user), ratings.scale().like_above);
    // Where an item recurs, it is the sum of its counts or the last of its ratings that decides.
    let recurs = history.len() > row.len();
    history.iter().filter(move |event| {
        like_above < if recurs { row.get(event.item).unwrap_or(event.value) } else { event.value }
    })
}

/// Each person's like of an item fades from the last time that they had it.
pub(super) async fn learn_trend(data: &Data, fading: Fading, pace: &Pace) -> Result<Trend> {
    if fading.half_life.is_none() {
        return Trend::new(data.popularity(), None);
    }
    let mut recent = memory::filled(0.0f32, data.popularity().len())?;
    let mut counted_for = memory::filled(u32::MAX, recent.len())?;
    let mut ticker = pace.ticker("fading", data.ratings.users().size());
    for (user, history) in (0..).zip(data.ratings.histories()) {
        for Event { item, time, .. } in liked_events(&data.ratings, user, history).rev() {
            if std::mem::replace(&mut counted_for[item as usize], user) != user {
                recent[item as usize] += fading.weight(time);
            }
        }
        ticker.tick(user as usize).await;
    }
    let likes: u32 = data.popularity().iter().map(|item| item.likes).sum();
    let remaining = recent.iter().sum::<f32>() / likes.max(1) as f32;
    Trend::new(data.popularity(), Some((recent, remaining)))
}
