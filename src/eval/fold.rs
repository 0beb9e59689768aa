//! One fold: the ratings that a model may see, and the cases to test it on.

use super::split::{Basket, ByTime, Draws, HoldOut, KFold, Paper, Visitors, sides};
use super::{Plan, Split};
use crate::data::{Event, History, Time, time_of};
use crate::error::ensure;
use crate::sort::Arrange;
use crate::task::{Pace, Share};
use crate::{Code, Ratings, Result, memory};

pub(super) struct Fold {
    /// The catalog's items have indices here, as they do in a model.
    pub train: Ratings,
    pub cases: Vec<Case>,
}

/// A test user, or a test order. Indices are those of the training ratings.
pub(super) struct Case {
    /// `None` for somebody that training has never seen, who shows only `given`.
    pub user: Option<u32>,
    pub given: Vec<(u32, f32)>,
    /// In id order, with `None` for an item that neither training nor the catalog knows.
    pub held_out: Vec<(Option<u32>, f32)>,
}

impl Fold {
    pub async fn new(
        ratings: &Ratings,
        plan: &Plan,
        number: usize,
        share: Share,
        pace: &Pace,
    ) -> Result<Self> {
        let source = if let Split::Given(test) = &plan.split { test } else { ratings };
        memory::work_on(source.users().size() + source.items().size())?;
        let round = if let Split::KFold(_) = plan.split { 0 } else { number };
        let draws = Draws::new(source, plan.seed, round);
        let drawn = |user, item| match plan.split {
            Split::KFold(KFold { folds }) => {
                (draws.pair(user, item) * folds as f64) as usize == number
            }
            Split::HoldOut(HoldOut { share, .. }) => draws.pair(user, item) < share,
            Split::Paper(Paper { users, items, .. }) => {
                draws.user(user) < users && draws.item(item) < items
            }
            Split::Visitors(Visitors { share, .. }) => draws.user(user) < share,
            _ => true,
        };
        // The test ratings are those of `test` that are `drawn`.
        let (train, test) = match &plan.split {
            Split::Given(test) => (check_apart(ratings, test).map(|()| ratings.timeless())?, None),
            Split::Time(_) | Split::NextItem | Split::Basket(_) => {
                let (train, test) = by_events(ratings, &plan.split, &draws, pace).await?;
                (train, Some(test))
            }
            _ => {
                let stays = |user, _, event: Event| !drawn(user, event.item);
                (ratings.timeless().filter_events_paced(&stays, pace).await?, None)
            }
        };
        ensure!(train.count() > 0, NoRatings, "the split leaves no rating to train on");
        let (train, test) = (train.with_catalog_items()?, test.as_ref().unwrap_or(source));

        let item_ids = test.items().ids();
        let known = |item| {
            let id = item_ids.name(item);
            let listed =
                || train.items().ids().find(id).filter(|_| train.catalog().get(id).is_some());
            train.items().find(id).or_else(listed)
        };
        let known = memory::collect((0..test.items().size() as u32).map(known))?;
        let is_basket = matches!(plan.split, Split::Basket(_));
        let trained =
            |user| train.users().find(test.users().ids().name(user)).filter(|_| !is_basket);
        // What a user has had before cannot be listed, unless repeats are asked for.
        let withheld_of = |user| {
            let had = trained(user).filter(|_| !plan.repeats).map(|it| train.users().row(it));
            let (known, drawn) = (&known, &drawn);
            let is_new = move |item: u32| {
                had.zip(known[item as usize]).and_then(|(had, it)| had.get(it)).is_none()
            };
            test.users()
                .row(user)
                .iter()
                .filter(move |&(item, _)| drawn(user, item) && is_new(item))
        };

        let given = plan.split.given();
        let (mut users, mut ticker) = (Vec::new(), pace.ticker("splitting", 1));
        for user in test.users().present() {
            if withheld_of(user).nth(given).is_some() {
                users.push(user);
            }
            ticker.tick(1).await;
        }
        if let Split::Time(_) = plan.split {
            let any = !users.is_empty();
            users.retain(|&user| trained(user).is_some());
            let advice = "so nothing is known of any test user: try a \"basket\" split";
            ensure!(
                !any || !users.is_empty(),
                NoRatings,
                "nobody comes back after the cut, {advice}"
            );
        }
        if let Some(sample) = plan.sample {
            users.arrange_by_key(|&user| draws.sampling_order(user));
            users.truncate(sample);
        }

        let mut cases = Vec::new();
        for user in users.into_iter().skip(share.index).step_by(share.of) {
            ticker.tick(1).await;
            let mut add_case = |mut entries: Vec<(u32, f32)>| {
                if entries.len() <= given {
                    return Ok(());
                }
                if given > 0 {
                    entries
                        .arrange_by(|a, b| draws.pair(user, a.0).total_cmp(&draws.pair(user, b.0)));
                }
                let (shown, hidden) = entries.split_at_mut(given);
                hidden.arrange_by_key(|entry| item_ids.order().places[entry.0 as usize]);
                let shown = shown.iter().filter_map(|it| Some((known[it.0 as usize]?, it.1)));
                let held_out =
                    memory::collect(hidden.iter().map(|it| (known[it.0 as usize], it.1)))?;
                let case = Case { user: trained(user), given: memory::collect(shown)?, held_out };
                memory::push(&mut cases, case)
            };
            if is_basket {
                for order in orders(test.history(user))?.chunk_by(|a, b| a.order == b.order) {
                    let row = test.users().row(user);
                    let entries = order.iter().filter_map(|it| Some((it.item, row.get(it.item)?)));
                    add_case(memory::collect(entries)?)?;
                }
            } else {
                add_case(memory::collect(withheld_of(user))?)?;
            }
        }
        Ok(Self { train, cases })
    }
}

/// The training and the test side of a split that goes by events, and not by pairs.
async fn by_events(
    ratings: &Ratings,
    split: &Split,
    draws: &Draws,
    pace: &Pace,
) -> Result<(Ratings, Ratings)> {
    if let &Split::Basket(Basket { share, .. }) = split {
        ensure!(ratings.has_orders(), InvalidOption, "a \"basket\" split needs rows with an order");
        let cut =
            if ratings.has_times() { Some(cut_for(ratings, share, pace).await?) } else { None };
        let (mut tested, mut ticker) = (Vec::new(), pace.ticker("splitting", 1));
        for (user, history) in (0..).zip(ratings.histories()) {
            ticker.tick(0).await;
            for order in orders(history)?.chunk_by(|a, b| a.order == b.order) {
                let is_tested = match cut {
                    Some(cut) => order.iter().any(|event| event.time >= Some(cut)),
                    None => draws.basket(user, order.iter().map(|event| event.item)) < share,
                };
                if is_tested {
                    memory::push(&mut tested, (user, order[0].order))?;
                }
            }
        }
        let withheld = |user, _, event: Event| tested.binary_search(&(user, event.order)).is_ok();
        return sides(ratings, &withheld, pace).await;
    }

    ensure!(ratings.has_times(), InvalidOption, "this split needs rows with a time");
    let Split::Time(ByTime { share, from }) = *split else {
        let is_last = |user, at, event: Event| {
            at > 0 && at + 1 == ratings.history(user).len() && event.time.is_some()
        };
        return sides(ratings, &is_last, pace).await;
    };
    let cut = match from {
        Some(from) => time_of(from)?,
        None => cut_for(ratings, share, pace).await?,
    };
    sides(ratings, &|_, _, event| event.time >= Some(cut), pace).await
}

/// The time from which on about this share of the timed events lie.
async fn cut_for(ratings: &Ratings, share: f64, pace: &Pace) -> Result<Time> {
    /// Counting into buckets first leaves few enough times to select among without a pause.
    const BUCKETS: usize = 4096;
    let no_times = || Code::InvalidOption.because("this split needs rows with a time");
    let [first, last] = ratings.time_span().ok_or_else(no_times)?;
    let bucket = |time: Time| ((time - first) / ((last - first) / BUCKETS as Time + 1)) as usize;
    let (mut counts, mut ticker) = (vec![0; BUCKETS], pace.ticker("splitting", 1));
    for history in ratings.histories() {
        history.iter().filter_map(|event| event.time).for_each(|time| counts[bucket(time)] += 1);
        ticker.tick(0).await;
    }
    let all: usize = counts.iter().sum();
    let (mut place, mut own) = ((((1.0 - share) * all as f64) as usize).min(all - 1), 0);
    while place >= counts[own] {
        place -= counts[own];
        own += 1;
    }
    let mut times = memory::with_capacity(counts[own])?;
    for history in ratings.histories() {
        times.extend(history.iter().filter_map(|it| it.time).filter(|&time| bucket(time) == own));
        ticker.tick(0).await;
    }
    Ok(*times.select_nth_unstable(place).1)
}

/// A user's events that belong to an order, by order, with each item once in each.
fn orders(history: History) -> Result<Vec<Event>> {
    let mut events = memory::collect(history.iter().filter(|event| event.order.is_some()))?;
    events.sort_unstable_by_key(|event| (event.order, event.item, std::cmp::Reverse(event.time)));
    events.dedup_by_key(|event| (event.order, event.item));
    Ok(events)
}

/// Refuses a test set that leaks.
fn check_apart(train: &Ratings, test: &Ratings) -> Result<()> {
    for (index, row) in (0..).zip(test.users().rows()) {
        let user = test.users().ids().name(index);
        let Some(trained) = train.users().find(user) else { continue };
        for item in row.indices.iter().map(|&item| test.items().ids().name(item)) {
            let seen = train.items().find(item).and_then(|at| train.users().row(trained).get(at));
            ensure!(
                seen.is_none(),
                InvalidOption,
                "user {user:?}'s rating of item {item:?} is in both the training and the test set"
            );
        }
    }
    Ok(())
}
