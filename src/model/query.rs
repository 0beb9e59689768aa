//! Whom a call is about.

use std::any::Any;
use std::sync::OnceLock;

use super::Data;
use crate::data::{Row, RowBuf};
use crate::{Code, Result};

/// A known user, or a profile, which is never stored.
#[derive(Clone, Copy, Debug)]
pub enum Who<'a> {
    /// A user's id.
    User(&'a str),
    /// Items and their ratings. An item with no rating is liked.
    Profile(&'a [(&'a str, Option<f32>)]),
}

/// A [`Who`] in the model's own indices, with whatever has been worked out about it so far.
pub(crate) struct Query {
    pub user: Option<u32>,
    /// A sweep lowers this to let fewer neighbors vote than were searched for.
    pub most_voters: usize,
    ratings: RowBuf,
    bias: OnceLock<f64>,
    memo: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Query {
    pub fn new(user: Option<u32>, ratings: RowBuf) -> Self {
        Self {
            user,
            most_voters: usize::MAX,
            ratings,
            bias: OnceLock::new(),
            memo: OnceLock::new(),
        }
    }

    pub fn of_user(data: &Data, user: u32) -> Self {
        Self::new(Some(user), data.ratings.users().row(user).into())
    }

    /// Items that the model has never seen are skipped.
    pub fn of_profile(data: &Data, profile: &[(&str, Option<f32>)]) -> Result<Self> {
        let scale = data.ratings.scale();
        let mut known = Vec::with_capacity(profile.len());
        for &(item, rating) in profile {
            let rating = scale.check(rating.unwrap_or(scale.like()));
            let rating = rating
                .map_err(|error| Code::InvalidRating.because(format!("item {item:?}: {error}")))?;
            known.extend(data.find_item(item).map(|item| (item, rating)));
        }
        Ok(Self::new(None, known.into_iter().collect()))
    }

    pub fn row(&self) -> Row<'_> {
        self.ratings.as_row()
    }

    /// How many neighbors vote.
    pub fn k(&self, data: &Data) -> usize {
        data.options.k().min(self.most_voters)
    }

    /// How far above the items' usual ratings this person rates.
    pub fn bias(&self, data: &Data) -> f64 {
        *self.bias.get_or_init(|| data.biases().of_profile(self.row()))
    }

    /// The method's own work on this query, such as its neighbors, done once. A method must always
    /// ask for the same type.
    pub fn memo<T: Any + Send + Sync>(&self, work: impl FnOnce() -> Result<T>) -> Result<&T> {
        if self.memo.get().is_none() {
            let done = work()?;
            self.memo.get_or_init(|| Box::new(done));
        }
        Ok(self
            .memo
            .get()
            .and_then(|memo| memo.downcast_ref())
            .expect("a method keeps one type of memo"))
    }
}
