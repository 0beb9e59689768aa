//! Which ratings are held out.
//!
//! Each random choice is a hash of the seed and the ids. So it depends neither on the order of the rows
//! nor on any rating's value, and workers agree on it without a word.

use std::fmt;

use serde::Deserialize;

use crate::data::Event;
use crate::data::Side;
use crate::error::ensure;
use crate::task::{self, Pace};
use crate::{Ratings, Result, memory};

/// The most folds, or repeats, of one evaluation.
const MAX_FOLDS: usize = 100;

/// A way to hold ratings out. Shares lie between 0 and 1, and each repeat is drawn afresh.
#[derive(Clone, Debug)]
pub enum Split {
    /// Every rating is held out once.
    KFold(KFold),
    /// A share of all ratings.
    HoldOut(HoldOut),
    /// Trains on all the ratings and tests on these, which must not repeat any of them.
    Given(Box<Ratings>),
    /// The ratings that a share of the users gave to a share of the items.
    Paper(Paper),
    /// A share of the users is never trained on, and each shows a few of their ratings.
    Visitors(Visitors),
    /// All that happened from some time on. Users who were there before it are tested.
    Time(ByTime),
    /// The last event of each user who has more than one.
    NextItem,
    /// A share of the orders, each of which shows a few of its items.
    Basket(Basket),
}

impl Default for Split {
    fn default() -> Self {
        Self::HoldOut(HoldOut::default())
    }
}

/// Declares options whose defaults stand beside them.
macro_rules! options {
    ($($(#[$doc:meta])* $name:ident { $(#[doc = $what:literal] $field:ident: $type:ty = $default:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(default)]
        pub struct $name {
            $(#[doc = $what] pub $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $default,)* }
            }
        }
    )*};
}

options! {
    /// Every rating is held out once.
    KFold {
        /// How many parts the ratings are dealt into. Default: 5.
        folds: usize = 5,
    }
    /// A share of all ratings is held out.
    HoldOut {
        /// Default: 0.2.
        share: f64 = 0.2,
        /// Default: 1.
        repeats: usize = 1,
    }
    /// The ratings that a share of the users gave to a share of the items are held out.
    Paper {
        /// Default: 0.2.
        users: f64 = 0.2,
        /// Default: 0.2.
        items: f64 = 0.2,
        /// Default: 5.
        repeats: usize = 5,
    }
    /// A share of the users is never trained on.
    Visitors {
        /// How many ratings each of them shows. Default: 5.
        given: usize = 5,
        /// Default: 0.2.
        share: f64 = 0.2,
        /// Default: 1.
        repeats: usize = 1,
    }
    /// A share of the orders is held out: the latest, if they have times.
    Basket {
        /// How many of an order's items are shown. Default: 1.
        given: usize = 1,
        /// Default: 0.2.
        share: f64 = 0.2,
    }
    /// The fold that a hold-out with this seed tests first.
    SplitOptions {
        /// The share of the ratings that goes to the test set. Default: 0.2.
        share: f64 = 0.2,
        /// Default: 1.
        seed: u32 = 1,
    }
}

/// The latest events are held out.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct ByTime {
    /// Their share of all events. Default: 0.2.
    pub share: f64,
    /// In place of a share, the time of the cut, as a number since 1970.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "Date | string | number"))]
    pub from: Option<f64>,
}

impl Default for ByTime {
    fn default() -> Self {
        Self { share: 0.2, from: None }
    }
}

impl Split {
    /// How many items each case shows, in place of being a known user.
    pub(super) fn given(&self) -> usize {
        match *self {
            Self::Visitors(Visitors { given, .. }) | Self::Basket(Basket { given, .. }) => given,
            _ => 0,
        }
    }

    pub(super) fn folds(&self) -> usize {
        match *self {
            Self::KFold(KFold { folds }) => folds,
            Self::Given(_) | Self::Time(_) | Self::NextItem | Self::Basket(_) => 1,
            Self::HoldOut(HoldOut { repeats, .. })
            | Self::Paper(Paper { repeats, .. })
            | Self::Visitors(Visitors { repeats, .. }) => repeats,
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        let (name, least, shares): (_, _, &[f64]) = match *self {
            Self::KFold(_) => ("folds", 2, &[]),
            Self::Given(_) | Self::NextItem => return Ok(()),
            Self::HoldOut(HoldOut { share, .. })
            | Self::Visitors(Visitors { share, .. })
            | Self::Time(ByTime { share, .. })
            | Self::Basket(Basket { share, .. }) => ("repeats", 1, &[share]),
            Self::Paper(Paper { users, items, .. }) => ("repeats", 1, &[users, items]),
        };
        let folds_fit = (least..=MAX_FOLDS).contains(&self.folds());
        ensure!(folds_fit, InvalidOption, "{name} must be from {least} to {MAX_FOLDS}");
        let shares_fit = shares.iter().all(|&share| 0.0 < share && share < 1.0);
        ensure!(shares_fit, InvalidOption, "a share to hold out must lie between 0 and 1");
        Ok(())
    }
}

impl fmt::Display for Split {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let percent = |share: f64| (share * 1e6).round() / 1e4;
        match *self {
            Self::KFold(KFold { folds }) => return write!(f, "{folds}-fold cross-validation"),
            Self::Given(_) => write!(f, "A given test set"),
            Self::HoldOut(HoldOut { share, .. }) => {
                write!(f, "{}% of the ratings held out", percent(share))
            }
            Self::Paper(Paper { users, items, .. }) => {
                let (users, items) = (percent(users), percent(items));
                write!(f, "The paper's split: what {users}% of users gave {items}% of items")
            }
            Self::Visitors(Visitors { given, share, .. }) => {
                write!(f, "{}% of users are visitors who show {given} ratings", percent(share))
            }
            Self::Time(ByTime { from: Some(_), .. }) => {
                write!(f, "Returning users' events from a given time on")
            }
            Self::Time(ByTime { share, from: None }) => {
                write!(f, "Returning users' events among the latest {}%", percent(share))
            }
            Self::NextItem => write!(f, "Each user's last event held out"),
            Self::Basket(Basket { given, share }) => {
                write!(
                    f,
                    "{}% of orders held out, each showing {given} of its items",
                    percent(share)
                )
            }
        }?;
        if self.folds() > 1 { write!(f, ", drawn {} times", self.folds()) } else { Ok(()) }
    }
}

/// A random number for each user, each item and each pair of them.
pub(super) struct Draws {
    users: Vec<u64>,
    items: Vec<u64>,
}

/// The finalizer of SplitMix64.
fn mix(bits: u64) -> u64 {
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

/// A number from 0 up to 1.
fn fraction(bits: u64) -> f64 {
    f64::from((bits >> 32) as u32) / (1u64 << 32) as f64
}

impl Draws {
    pub fn new(ratings: &Ratings, seed: u32, round: usize) -> Self {
        let draw = |side: &Side, axis: u64| {
            let start = mix(u64::from(seed) << 32 | (round as u64) << 2 | axis);
            let hash = |id: &str| id.bytes().fold(start, |hash, byte| mix(hash ^ u64::from(byte)));
            (0..side.size() as u32).map(|index| hash(side.ids().name(index))).collect()
        };
        Self { users: draw(ratings.users(), 1), items: draw(ratings.items(), 2) }
    }

    pub fn user(&self, user: u32) -> f64 {
        fraction(self.users[user as usize])
    }

    pub fn item(&self, item: u32) -> f64 {
        fraction(self.items[item as usize])
    }

    pub fn pair(&self, user: u32, item: u32) -> f64 {
        fraction(mix(self.users[user as usize] ^ self.items[item as usize]))
    }

    /// One number for a user's order, whichever way round its items come.
    pub fn basket(&self, user: u32, items: impl Iterator<Item = u32>) -> f64 {
        let all =
            items.fold(self.users[user as usize], |all, item| all ^ self.items[item as usize]);
        fraction(mix(all))
    }

    /// A second number for a user, unrelated to the first.
    pub fn sampling_order(&self, user: u32) -> u64 {
        mix(self.users[user as usize])
    }
}

/// The training and test ratings of the first fold of a [`Split::HoldOut`].
pub fn hold_out(ratings: &Ratings, options: SplitOptions) -> Result<(Ratings, Ratings)> {
    task::run(async |pace| hold_out_paced(ratings, options, pace).await)
}

/// [`hold_out`] as a call that can pause.
pub async fn hold_out_paced(
    ratings: &Ratings,
    SplitOptions { share, seed }: SplitOptions,
    pace: &Pace,
) -> Result<(Ratings, Ratings)> {
    memory::work_on(ratings.users().size() + ratings.items().size())?;
    Split::HoldOut(HoldOut { share, repeats: 1 }).check()?;
    let draws = Draws::new(ratings, seed, 0);
    let withheld = |user, _, event: Event| draws.pair(user, event.item) < share;
    let (train, test) = sides(ratings, &withheld, pace).await?;
    ensure!(train.count() > 0 && test.count() > 0, NoRatings, "there are too few ratings to split");
    Ok((train, test))
}

/// The events that are not `withheld`, and those that are.
pub(super) async fn sides(
    ratings: &Ratings,
    withheld: &dyn Fn(u32, usize, Event) -> bool,
    pace: &Pace,
) -> Result<(Ratings, Ratings)> {
    let stays = |user, place, event| !withheld(user, place, event);
    let train = ratings.filter_events_paced(&stays, &pace.part(0.0, 0.6)).await?;
    Ok((train, ratings.filter_events_paced(withheld, &pace.part(0.6, 1.0)).await?))
}
