//! Collects events in any order, and packs them by user and by item.

use super::guests::{GUEST, Owners};
use super::infer::{Seen, Stray};
use super::interner::Interner;
use super::pending::Pending;
use super::row_titles::Mentions;
use super::scale::check_size;
use super::subset::Kept;
use super::{Catalog, Description, Event, Item, Kind, MAX_TIME, Ratings, Reading, Scale, Time};
use crate::Result;
use crate::error::ensure;
use crate::task::{self, Pace};

/// Stands for a like with no rating until the scale is known.
const UNRATED: f32 = f32::NAN;

/// An event as it is given.
#[derive(Clone, Copy, Debug, Default)]
pub struct Entry<'a> {
    /// With none, a guest: one person for each order, or for each entry that has no order.
    pub user: Option<&'a str>,
    /// The item's id.
    pub item: &'a str,
    /// What the user made of it.
    pub value: Value,
    /// When.
    pub time: Option<Time>,
    /// The id of the order or session.
    pub order: Option<&'a str>,
    /// What the row itself says of the item, from [`Builder::description`].
    pub description: Option<Description>,
}

/// What an event says beyond who had what.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Value {
    /// Nothing. Among ratings it is a like, and among counts it is 1.
    #[default]
    None,
    /// Of two ratings of one item, the later stands.
    Rating(f32),
    /// A quantity or a number of plays. Counts add up, and a negative one is a return.
    Count(f32),
}

/// Makes [`Ratings`], one event at a time.
///
/// ```
/// use ejnr::data::{Builder, Catalog, Entry, Value};
///
/// let mut builder = Builder::default();
/// for count in [10.0, -1.0] {
///     let value = Value::Count(count);
///     builder.add(Entry { user: Some("ben"), item: "tea", value, ..Entry::default() })?;
/// }
/// assert_eq!(builder.finish(Catalog::default())?.ratings_of("ben")?[0].rating, 9.0);
/// # Ok::<(), ejnr::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Builder {
    users: Interner,
    items: Interner,
    orders: Interner,
    pending: Pending,
    mentions: Mentions,
    seen: Seen,
    scale: Option<Scale>,
    has_counts: bool,
    pub(crate) reading: Reading,
}

impl Builder {
    /// A builder for ratings on this scale. With none, the scale is inferred from the data.
    pub fn new(scale: Option<Scale>) -> Self {
        Self { scale, ..Self::default() }
    }

    /// Adds a rating, or a like if there is none.
    #[inline]
    pub fn push(&mut self, user: &str, item: &str, rating: Option<f32>) -> Result<()> {
        let value = rating.map_or(Value::None, Value::Rating);
        self.add(Entry { user: Some(user), item, value, ..Entry::default() })
    }

    /// Adds an event. After an error, the builder must be dropped.
    #[inline]
    pub fn add(&mut self, entry: Entry) -> Result<()> {
        self.reading.rows += 1;
        let is_sound = entry.time.is_none_or(|time| (-MAX_TIME..=MAX_TIME).contains(&time));
        ensure!(is_sound, InvalidArgument, "a time lies thousands of years from now");
        let value = self.note(entry.value)?;
        let next = self.items.len() as u32;
        let item = self.items.intern(entry.item)?;
        let user = entry.user.map_or(Ok(GUEST), |user| self.users.intern(user))?;
        self.mentions.note(self.pending.len() as u32, item, item == next, entry.description)?;
        let order = entry.order.map(|order| self.orders.intern(order)).transpose()?;
        self.pending.push(user, Event { item, value, time: entry.time, order })
    }

    /// A row's own description of its item. `key` must tell it from any other, of any item;
    /// `describe` is called only if the key is new.
    pub fn description(
        &mut self,
        key: &[u8],
        describe: impl FnOnce() -> Result<Item>,
    ) -> Result<Description> {
        self.mentions.intern(key, describe)
    }

    /// The highest rating or count so far; minus infinity before the first.
    pub(crate) fn highest(&self) -> f32 {
        self.seen.most
    }

    /// It grows when a value is the first of its size, as each [`Stray`] is.
    pub(crate) fn sizes_seen(&self) -> usize {
        self.seen.sizes
    }

    /// Whether any event so far is of this item.
    pub(crate) fn has_item(&self, id: &str) -> bool {
        self.items.contains(id)
    }

    /// There must be one.
    pub(crate) fn first_item(&self) -> &str {
        self.items.name(0)
    }

    /// How many events there are.
    pub(crate) fn len(&self) -> usize {
        self.pending.len()
    }

    /// Changes the times of events, given by their numbers in ascending order.
    pub(crate) fn retime(&mut self, times: &[(u32, Time)]) {
        self.pending.retime(times);
    }

    pub(crate) fn item_count(&self) -> usize {
        self.items.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.pending.len() == 0
    }

    /// A value that would mislead the inference of the scale.
    pub(crate) fn stray(&self) -> Option<Stray> {
        self.seen.stray().filter(|_| self.scale.is_none() && !self.has_counts)
    }

    #[inline]
    fn note(&mut self, value: Value) -> Result<f32> {
        let (Value::Rating(number) | Value::Count(number)) = value else { return Ok(UNRATED) };
        check_size(number)?;
        if let Some(scale) = self.scale {
            return scale.check(number).inspect(|&rating| self.seen.add(rating));
        }
        let is_count = matches!(value, Value::Count(_));
        ensure!(
            is_count == self.has_counts || self.seen.is_empty(),
            InvalidArgument,
            "ratings and counts do not mix; leave one of them out"
        );
        self.has_counts = is_count;
        self.reading.returns += usize::from(is_count && number < 0.0);
        self.seen.add(number);
        Ok(number)
    }

    /// Packs the events, with the catalog that was given for them, which may be empty.
    pub fn finish(self, catalog: Catalog) -> Result<Ratings> {
        task::run(async |pace| self.pack(catalog, pace).await)
    }

    /// As [`finish`](Self::finish), with pauses.
    pub async fn pack(mut self, catalog: Catalog, pace: &Pace) -> Result<Ratings> {
        ensure!(!self.is_empty(), NoRatings, "there are no ratings");
        self.stray().map_or(Ok(()), |stray| Err(stray.refusal()))?;
        let scale = match self.scale {
            Some(scale) => scale,
            None if self.has_counts => Scale::of_counts(1.0),
            None => self.seen.scale(),
        };
        self.name_guests()?;
        drop(self.orders);
        let (users, user_indices) = self.users.finish()?;
        let (items, item_indices) = self.items.finish()?;
        let (given, like) = (self.pending.len(), scale.like());
        let pause = pace.part(0.0, 0.0);
        for (done, (user, item, value)) in self.pending.entries().enumerate() {
            if done % (1 << 16) == 0 {
                pause.checkpoint("sorting", 0, 1).await;
            }
            (*user, *item) = (user_indices[*user as usize], item_indices[*item as usize]);
            *value = if value.is_nan() { like } else { *value };
        }
        let said = self.mentions.by_pair(self.pending.pairs(), &item_indices)?;

        let mut log = self.pending.gather(users.len(), &pace.part(0.0, 0.3)).await?;
        // Anything left among the chunks would break up the space that the next rows need.
        drop((self.pending, user_indices, item_indices));
        log.settle(scale.kind, &pace.part(0.3, 0.5)).await?;
        let events = log.rows.indices.len();
        ensure!(events > 0, NoRatings, "there are no ratings: all that was bought was returned");
        let (users, items) = if events < given {
            Kept::prune(&users, &items, &mut log, &pace.part(0.5, 0.5)).await?
        } else {
            (Kept::all(users), Kept::all(items))
        };
        let pace = pace.part(0.5, 1.0);
        let mut ratings = Ratings::from_log(users.ids, items.ids, log, scale, &pace).await?;
        if scale.kind == Kind::Counts {
            ratings.scale = Scale::of_counts(ratings.highest());
        }
        ratings.reading = Reading { duplicates: events - ratings.count(), ..self.reading };
        ratings.described(catalog.into(), said.any(), |user, item| {
            said.by(users.old.of(user), items.old.of(item))
        })
    }

    fn name_guests(&mut self) -> Result<()> {
        if self.pending.users_and_orders().all(|(&mut user, _)| user != GUEST) {
            return Ok(());
        }
        let rows = self.pending.users_and_orders().map(|(user, order)| (*user, order));
        let (mut owners, named) = (Owners::new(self.orders.len(), rows)?, self.users.len());
        for (user, order) in self.pending.users_and_orders().filter(|(user, _)| **user == GUEST) {
            *user = owners.of(order, &self.orders, &mut self.users)?;
            self.reading.guests += usize::from(*user as usize >= named);
        }
        Ok(())
    }
}
