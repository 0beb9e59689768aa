//! The first release: what kind of data this is. Loading has worked out the same things, but from
//! everybody's rows exactly, so that one person could change them.

use crate::data::{Kind, MAX_TIME, Scale, Time};
use crate::privacy::{Curator, Key, Person};
use crate::sort::Arrange;
use crate::{Result, memory};

pub(super) const DAY: Time = 86_400_000;
const PERIOD: Time = 14 * DAY;
/// Times before 1971 are not dates, but places in a sequence.
const FIRST_PERIOD: i64 = 26;

/// What is public about the values: their kind, and whatever the publisher has stated.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    pub kind: Kind,
    pub scale: Option<Scale>,
    pub like_above: Option<f32>,
}

impl Stated {
    pub fn new(loaded: Scale, like_above: Option<f32>) -> Result<Self> {
        let is_stated = loaded.kind == Kind::Ratings && loaded.is_stated();
        let scale = is_stated.then(|| Scale::new(loaded.low, loaded.high)).transpose()?;
        Ok(Self { kind: loaded.kind, scale, like_above })
    }
}

pub(super) struct Survey {
    pub scale: Scale,
    /// The end of the last period in which many people were seen for the last time.
    pub now: Option<Time>,
    pub has_orders: bool,
    /// Whether rows carry titles.
    pub has_labels: bool,
}

impl Survey {
    pub fn take(curator: &mut Curator, share: f64, stated: Stated) -> Result<Self> {
        let needs_scale = stated.kind == Kind::Ratings && stated.scale.is_none();
        let found = curator.select(share, std::iter::empty(), |person, keys| {
            if needs_scale {
                add_ratings(person, keys)?;
            }
            let (time, order) = person.last_event();
            let period = time.map(|time| Key::Period(time.div_euclid(PERIOD)));
            keys.extend(period.map(|period| (period, 1.0)));
            keys.extend(order.map(|_| (Key::Orders, 0.4)));
            keys.extend(person.describes_items().then_some((Key::Labels, 0.4)));
            Ok(())
        })?;

        let ratings = memory::collect(found.iter().filter_map(|&(key, total)| match key {
            Key::Rating(bits) => Some((f32::from_bits(bits), total.ceil() as u32)),
            _ => None,
        }))?;
        let mut scale = match stated {
            Stated { scale: Some(scale), .. } => scale,
            // Too few people to tell: stars are the likeliest.
            _ if needs_scale && ratings.is_empty() => Scale::infer([(1.0, 50), (5.0, 50)]),
            _ if needs_scale => Scale::infer(ratings),
            Stated { kind, .. } => Scale { kind, ..Scale::infer([]) },
        };
        scale.like_above = stated.like_above.unwrap_or(scale.like_above);
        let now = found.iter().rev().find_map(|&(key, _)| match key {
            Key::Period(period @ FIRST_PERIOD..) => Some(MAX_TIME.min((period + 1) * PERIOD)),
            _ => None,
        });
        let has = |wanted| found.iter().any(|&(key, _)| key == wanted);
        Ok(Self { scale, now, has_orders: has(Key::Orders), has_labels: has(Key::Labels) })
    }
}

/// The ratings that a person gives, each weighing the square root of its share of theirs.
fn add_ratings(person: Person, keys: &mut Vec<(Key, f32)>) -> Result<()> {
    let mut ratings = memory::collect(person.values().iter().map(|&rating| rounded(rating)))?;
    ratings.arrange_by(f32::total_cmp);
    let share = |same: &[f32]| same.len() as f32 / ratings.len() as f32;
    let mut runs = ratings.chunk_by(|a, b| a == b);
    runs.try_for_each(|same| {
        memory::push(keys, (Key::Rating(same[0].to_bits()), share(same).sqrt()))
    })
}

/// Ratings from a slider must coincide to be counted: to tenths up to 1, halves up to 10, then fives.
fn rounded(rating: f32) -> f32 {
    let steps = match rating.abs() {
        ..=1.0 => 10.0,
        ..=10.0 => 2.0,
        ..=20.0 => 1.0,
        _ => return (rating / 5.0).round() * 5.0,
    };
    // Adding 0 turns −0 into 0.
    (rating * steps).round() / steps + 0.0
}
