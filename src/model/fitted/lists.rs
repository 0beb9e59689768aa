//! Everyone's picks at once.

use super::Recommender;
use crate::error::ensure;
use crate::rank::{Basis, Recommend, Request};
use crate::task::{self, Pace, Share};
use crate::{Result, memory};

/// The most picks that one call may make.
const MAX_PICKS: u64 = 64_000_000;

/// A list for each user, in compressed sparse row form.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lists<'a> {
    /// Whose lists they are.
    pub users: Vec<&'a str>,
    /// Every item, in id order.
    pub items: Vec<&'a str>,
    /// User `u`'s picks lie from `offsets[u]` to `offsets[u + 1]`, best first.
    pub offsets: Vec<u32>,
    /// Each pick's place in `items`.
    pub picks: Vec<u32>,
    /// Each pick's score.
    pub scores: Vec<f64>,
}

impl Recommender {
    /// The items and scores that `recommend` gives each user, or `only` these. It is several times
    /// as fast, mostly since it predicts no ratings.
    pub fn recommend_all(&self, request: &Request, only: Option<&[String]>) -> Result<Lists<'_>> {
        task::run(async |pace| self.recommend_all_paced(request, only, Share::WHOLE, pace).await)
    }

    /// [`Self::recommend_all`] as a call that can pause. Shares are runs of users, one after another.
    pub async fn recommend_all_paced(
        &self,
        request: &Request,
        only: Option<&[String]>,
        share: Share,
        pace: &Pace,
    ) -> Result<Lists<'_>> {
        share.check()?;
        let (ranker, ratings, items) = (self.ranker(), &self.data.ratings, self.data.item_ids());
        let users = match only {
            Some(ids) => memory::try_collect(ids.iter().map(|id| ratings.user(id)))?,
            None => memory::collect(ratings.users().present())?,
        };
        let count = request.count.min(items.len());
        ensure!(
            users.len() as u64 * count as u64 <= MAX_PICKS,
            LimitExceeded,
            "{count} picks for each of {} users are more than {MAX_PICKS}; ask for fewer",
            users.len()
        );
        if only.is_none() {
            self.index(&pace.part(0.0, 0.0)).await?;
        }
        let edge = |index: usize| (users.len() as u64 * index as u64 / share.of as u64) as usize;
        let users = &users[edge(share.index)..edge(share.index + 1)];

        let (allowed, order) = (ranker.allowed(&request.include, &request.exclude)?, items.order());
        let mut lists = Lists {
            users: memory::collect(users.iter().map(|&user| ratings.users().ids().name(user)))?,
            items: memory::collect(order.indices.iter().map(|&item| items.name(item)))?,
            offsets: memory::filled(0, users.len() + 1)?,
            picks: memory::with_capacity(users.len() * count)?,
            scores: memory::with_capacity(users.len() * count)?,
        };
        let mut ticker = pace.ticker("recommending", users.len());
        for (done, &user) in users.iter().enumerate() {
            let (scores, picks) = ranker.list(&self.data.query(user)?, request, &allowed)?;
            lists.picks.extend(picks.iter().map(|&item| order.places[item as usize]));
            lists.scores.extend(picks.iter().map(|&item| scores.totals[item as usize]));
            lists.offsets[done + 1] = lists.picks.len() as u32;
            ticker.tick(done).await;
        }
        Ok(lists)
    }
}
