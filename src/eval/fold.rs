//! One fold: the ratings that a model may see, and the users to test it on.

use super::split::{Draws, HoldOut, KFold, Paper, Visitors};
use super::{Plan, Share, Split};
use crate::data::RowBuf;
use crate::error::ensure;
use crate::{Ratings, Result, memory};

pub(super) struct Fold {
    pub train: Ratings,
    pub cases: Vec<Case>,
}

/// A test user. Indices are those of the training ratings.
pub(super) struct Case {
    /// `None` for somebody that training has never seen, who shows only `given`.
    pub user: Option<u32>,
    pub given: RowBuf,
    /// In id order, with `None` for an item that training has never seen.
    pub held_out: Vec<(Option<u32>, f32)>,
}

impl Fold {
    pub fn new(ratings: &Ratings, plan: &Plan, number: usize, share: Share) -> Result<Self> {
        let source = if let Split::Given(test) = &plan.split { test } else { ratings };
        memory::work_on(source.users().size() + source.items().size())?;
        let round = if let Split::KFold(_) = plan.split { 0 } else { number };
        let draws = Draws::new(source, plan.seed, round);
        let withheld = |user, item| match plan.split {
            Split::KFold(KFold { folds }) => {
                (draws.pair(user, item) * folds as f64) as usize == number
            }
            Split::HoldOut(HoldOut { share, .. }) => draws.pair(user, item) < share,
            Split::Given(_) => true,
            Split::Paper(Paper { users, items, .. }) => {
                draws.user(user) < users && draws.item(item) < items
            }
            Split::Visitors(Visitors { share, .. }) => draws.user(user) < share,
        };
        let train = match &plan.split {
            Split::Given(test) => check_apart(ratings, test).map(|()| ratings.clone())?,
            _ => ratings.filter(|user, item| !withheld(user, item))?,
        };
        ensure!(train.count() > 0, NoRatings, "the split leaves no rating to train on");

        let given =
            if let Split::Visitors(Visitors { given, .. }) = plan.split { given } else { 0 };
        let withheld_of =
            |user| source.users().row(user).iter().filter(move |&(item, _)| withheld(user, item));
        let is_tested = |&user: &u32| withheld_of(user).nth(given).is_some();
        let mut users = Vec::from_iter(source.users().present().filter(is_tested));
        if let Some(sample) = plan.sample {
            users.sort_unstable_by_key(|&user| draws.sampling_order(user));
            users.truncate(sample);
        }

        let item_ids = source.items().ids();
        let known = |item| train.items().find(item_ids.name(item));
        let known = Vec::from_iter((0..source.items().size() as u32).map(known));
        let mut cases = memory::with_capacity(users.len().div_ceil(share.of))?;
        for user in users.into_iter().skip(share.index).step_by(share.of) {
            let mut entries = memory::collect(withheld_of(user))?;
            if given > 0 {
                entries.sort_by(|a, b| draws.pair(user, a.0).total_cmp(&draws.pair(user, b.0)));
            }
            let (shown, hidden) = entries.split_at_mut(given);
            hidden.sort_unstable_by_key(|entry| item_ids.order().places[entry.0 as usize]);
            let mut held_out = memory::with_capacity(hidden.len())?;
            held_out.extend(hidden.iter().map(|&(item, rating)| (known[item as usize], rating)));
            let shown =
                shown.iter().filter_map(|&(item, rating)| Some((known[item as usize]?, rating)));
            let user = train.users().find(source.users().ids().name(user));
            cases.push(Case { user, given: shown.collect(), held_out });
        }
        Ok(Self { train, cases })
    }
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
