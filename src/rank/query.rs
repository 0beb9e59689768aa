//! Whom a call is about.

use std::any::Any;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::{Basis, Biases, Ranker, Timeline};
use crate::data::{MAX_TIME, Row, RowBuf, Time};
use crate::error::ensure;
use crate::sort::Arrange;
use crate::{Code, Result, memory};

/// A known user, or a profile, which is never stored.
#[derive(Clone, Copy, Debug)]
pub enum Who<'a> {
    /// A user's id.
    User(&'a str),
    /// Items and their ratings. An item with no rating is liked.
    Profile(&'a [(&'a str, Option<f32>)]),
    /// A profile with times, in any order. An item may recur, and the latest counts most. An entry
    /// with no time is older than all others.
    History(&'a [(&'a str, Option<f32>, Option<Time>)]),
}

/// A [`Who`] in the model's own indices, with whatever has been worked out about it so far.
pub(crate) struct Query {
    pub user: Option<u32>,
    /// A sweep lowers this to let fewer neighbors vote than were searched for.
    #[cfg_attr(
        not(feature = "full"),
        expect(dead_code, reason = "a published model has no neighbors")
    )]
    pub most_voters: usize,
    /// Unlike the row, it also has the items that only the catalog knows.
    pub timeline: Timeline,
    ratings: RowBuf,
    bias: OnceLock<f64>,
    memo: OnceLock<Box<dyn Any + Send + Sync>>,
}

impl Query {
    pub fn new(user: Option<u32>, ratings: RowBuf, timeline: Timeline) -> Self {
        Self {
            user,
            most_voters: usize::MAX,
            timeline,
            ratings,
            bias: OnceLock::new(),
            memo: OnceLock::new(),
        }
    }

    /// Items that the model has never seen are skipped.
    pub fn of_profile<'a>(
        basis: &dyn Basis,
        profile: impl ExactSizeIterator<Item = (&'a str, Option<f32>, Option<Time>)>,
    ) -> Result<Self> {
        let scale = basis.scale();
        memory::room_for(128 * profile.len())?;
        let mut events = Vec::with_capacity(profile.len());
        for (item, rating, time) in profile {
            let rating = basis.check_rating(rating.unwrap_or(scale.like()));
            let rating = rating
                .map_err(|error| Code::InvalidRating.because(format!("item {item:?}: {error}")))?;
            let in_range = time.is_none_or(|time| (-MAX_TIME..=MAX_TIME).contains(&time));
            ensure!(in_range, InvalidArgument, "item {item:?}: its time is out of range");
            events.extend(basis.find_listed(item)?.map(|item| (item, rating, time)));
        }
        events.arrange_by_key(|event| event.2);
        let listed = RowBuf::from_iter(events.iter().map(|event| (event.0, event.1)));
        let timeline = Timeline::new(listed.as_row(), events.iter().map(|it| (it.0, it.2)))?;
        let is_rated = |entry: &(u32, f32)| basis.popularity()[entry.0 as usize].raters > 0;
        Ok(Self::new(None, listed.as_row().iter().filter(is_rated).collect(), timeline))
    }

    pub fn row(&self) -> Row<'_> {
        self.ratings.as_row()
    }

    /// The rated items that this person likes.
    #[cfg(feature = "full")]
    pub fn likes(&self, scale: crate::data::Scale) -> impl Iterator<Item = u32> {
        self.row().iter().filter(move |entry| entry.1 > scale.like_above).map(|(item, _)| item)
    }

    /// How far above the items' usual ratings this person rates.
    pub fn bias(&self, biases: &Biases) -> f64 {
        *self.bias.get_or_init(|| biases.offset(self.row(), &biases.items))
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

/// Calls come in runs about one person, who is then searched for only once.
#[derive(Default)]
pub(crate) struct LastQuery(Mutex<Option<Arc<Query>>>);

impl Ranker<'_> {
    pub(crate) fn query(self, who: Who) -> Result<Arc<Query>> {
        memory::room_for(0)?;
        let query = match who {
            Who::User(id) => self.evidence.user(id)?,
            Who::Profile(profile) => {
                Query::of_profile(self.basis, profile.iter().map(|it| (it.0, it.1, None)))?
            }
            Who::History(history) => Query::of_profile(self.basis, history.iter().copied())?,
        };
        let mut last = self.evidence.last_query().0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| (last.user, &last.timeline) != (query.user, &query.timeline));
        Ok(last.get_or_insert_with(|| Arc::new(query)).clone())
    }
}
