//! Parts of a dataset, in which nothing stays behind of what was left out.

use std::sync::Arc;

use hashbrown::HashMap;

use super::settle::renumber;
use super::{Catalog, Event, IdList, Ids, Item, Kind, Log, Origin, RangeSource, Ratings, Scale};
use crate::task::{self, Pace};
use crate::{Result, memory};

/// Whether to keep a user's event, which has this place in their history.
type Keep<'a> = dyn Fn(u32, usize, Event) -> bool + 'a;

impl Ratings {
    /// The ratings for which `keep(user, item)` holds, under the same indices and scale.
    /// `keep` is asked more than once about each pair.
    pub fn filter(&self, keep: impl Fn(u32, u32) -> bool) -> Result<Self> {
        self.filter_events(|user, _, event| keep(user, event.item))
    }

    /// What the events for which `keep(user, place, event)` holds add up to, under the same indices
    /// and scale. `place` is the event's in the user's [history](Self::history). `keep` is asked
    /// twice about each.
    pub fn filter_events(&self, keep: impl Fn(u32, usize, Event) -> bool) -> Result<Self> {
        task::run(async |pace| self.filter_events_paced(&keep, pace).await)
    }

    /// [`Self::filter_events`] as a call that can pause.
    pub async fn filter_events_paced(&self, keep: &Keep<'_>, pace: &Pace) -> Result<Self> {
        let (users, items) = (self.users().ids(), self.items().ids());
        memory::work_on(users.len() + items.len())?;
        let log = self.log_of(0..users.len() as u32, keep, &pace.part(0.0, 0.4)).await?;
        let subset = self.of_log(users.clone(), items.clone(), log, &pace.part(0.4, 1.0)).await?;
        subset.described(self.catalog.clone(), self.has_row_titles(), |user, item| {
            self.described_by(user, item)
        })
    }

    /// The same dataset, as if these users had never been in it.
    pub fn without(&self, users: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let mut gone = memory::filled(false, self.users().size())?;
        for user in users {
            gone[self.user(user.as_ref())? as usize] = true;
        }
        task::run(async |pace| self.of_users(&|user| !gone[user as usize], pace).await)
    }

    /// The same ratings, less all that is left of those that were filtered out or taken back: the
    /// ids that now have none, titles from their rows, and a top of the scale that only they
    /// reached. Indices change.
    pub fn compacted(&self) -> Result<Self> {
        task::run(async |pace| self.compacted_paced(pace).await)
    }

    /// [`Self::compacted`] as a call that can pause.
    pub async fn compacted_paced(&self, pace: &Pace) -> Result<Self> {
        self.of_users(&|_| true, pace).await
    }

    async fn of_users(&self, keep: &dyn Fn(u32) -> bool, pace: &Pace) -> Result<Self> {
        memory::work_on(self.users().size() + self.items().size())?;
        let stays = |user| keep(user) && !self.users().row(user).is_empty();
        let users = Kept::among(self.users().ids(), stays)?;
        let old_users = (0..users.ids.len() as u32).map(|user| users.old.of(user));
        let mut log = self.log_of(old_users, &|_, _, _| true, &pace.part(0.0, 0.4)).await?;
        let items = Kept::items_of(self.items().ids(), &mut log, &pace.part(0.4, 0.4)).await?;

        let catalog = self.catalog_for(&items.ids)?;
        let mut subset = self.of_log(users.ids, items.ids, log, &pace.part(0.4, 1.0)).await?;
        subset.scale = subset.own_scale();
        subset.described(catalog, self.has_row_titles(), |user, item| {
            self.described_by(users.old.of(user), items.old.of(item))
        })
    }

    async fn log_of(
        &self,
        users: impl ExactSizeIterator<Item = u32> + Clone,
        keep: &Keep<'_>,
        pace: &Pace,
    ) -> Result<Log> {
        let kept = |user| {
            let events = self.history(user).iter().enumerate();
            events.filter_map(move |(place, event)| keep(user, place, event).then_some(event))
        };
        let (mut events, mut ticker) = (0, pace.ticker("splitting", 2 * users.len()));
        for (done, user) in users.clone().enumerate() {
            events += kept(user).count();
            ticker.tick(done).await;
        }
        let mut log = Log::with_capacity(users.len(), events, self.has_times(), self.has_orders())?;
        let mut orders = HashMap::new();
        for (done, user) in (users.len()..).zip(users) {
            ticker.tick(done).await;
            orders.clear();
            for event in kept(user) {
                let order = event.order.map(|order| renumber(&mut orders, order)).transpose()?;
                log.push(Event { order, ..event });
            }
            log.end_user();
        }
        Ok(log)
    }

    async fn of_log(&self, users: Ids, items: Ids, log: Log, pace: &Pace) -> Result<Self> {
        let mut subset = Self::from_log(users, items, log, self.scale, pace).await?;
        subset.reading.columns = self.reading.columns.clone();
        Ok(subset)
    }

    /// The catalog, less what may have come from the rows of an item that is not among these.
    fn catalog_for(&self, items: &Ids) -> Result<Arc<Catalog>> {
        let stays = |item: &&Arc<Item>| {
            item.origin != Origin::Unknown
                || items.find(&item.id).is_some()
                || self.items().ids().find(&item.id).is_none()
        };
        let has_number = |(_, id): &&(u32, String)| {
            items.find(id).is_some()
                || self.items().ids().find(id).is_none()
                || self.catalog.get(id).is_some_and(|item| item.origin == Origin::Catalog)
        };
        let imdb = self.catalog.imdb();
        if self.catalog.items().iter().all(|it| stays(&it)) && imdb.iter().all(|it| has_number(&it))
        {
            return Ok(self.catalog.clone());
        }
        let kept = memory::collect(self.catalog.items().iter().filter(stays).cloned())?;
        let imdb_bytes: usize = imdb.iter().map(|it| 4 * size_of_val(it) + it.1.len()).sum();
        memory::room_for(imdb_bytes)?;
        let imdb = imdb.iter().filter(has_number).cloned().collect();
        Ok(Arc::new(self.catalog.with_items(kept).with_imdb(imdb)))
    }

    /// The scale, taken anew from these values where it was taken from the highest of them.
    fn own_scale(&self) -> Scale {
        match self.scale {
            Scale { kind: Kind::Counts, like_above, .. } => {
                Scale { like_above, ..Scale::of_counts(self.highest()) }
            }
            Scale { range: RangeSource::Open, .. } if self.count() > 0 => {
                Scale::infer(self.entries().map(|(.., rating)| (rating, 1)))
            }
            scale => scale,
        }
    }

    pub(super) fn highest(&self) -> f32 {
        self.entries().map(|(.., value)| value).fold(0.0, f32::max)
    }
}

/// The users or the items that stay, numbered anew in id order.
pub(super) struct Kept {
    pub ids: Ids,
    pub old: OldIndices,
}

/// None, if no index has changed.
pub(super) struct OldIndices(Option<Vec<u32>>);

impl OldIndices {
    pub fn of(&self, new: u32) -> u32 {
        self.0.as_ref().map_or(new, |old| old[new as usize])
    }
}

impl Kept {
    pub fn all(ids: Ids) -> Self {
        Self { ids, old: OldIndices(None) }
    }

    /// The users and the items that a log has events of, under whose new indices it is put. Its
    /// users must be in id order.
    pub async fn prune(
        users: &Ids,
        items: &Ids,
        log: &mut Log,
        pace: &Pace,
    ) -> Result<(Self, Self)> {
        memory::work_on(users.len() + items.len())?;
        let users = Self::among(users, |user| !log.rows.span(user).is_empty())?;
        log.rows.offsets.dedup();
        Ok((users, Self::items_of(items, log, pace).await?))
    }

    async fn items_of(items: &Ids, log: &mut Log, pace: &Pace) -> Result<Self> {
        const RUN: usize = 1 << 18;
        let mut is_had = memory::filled(false, items.len())?;
        for run in log.rows.indices.chunks(RUN) {
            run.iter().for_each(|&item| is_had[item as usize] = true);
            pace.checkpoint("sorting", 0, 1).await;
        }
        let kept = Self::among(items, |item| is_had[item as usize])?;
        let mut new = memory::filled(0, items.len())?;
        (0..kept.ids.len() as u32).for_each(|item| new[kept.old.of(item) as usize] = item);
        for run in log.rows.indices.chunks_mut(RUN) {
            run.iter_mut().for_each(|item| *item = new[*item as usize]);
            pace.checkpoint("sorting", 1, 1).await;
        }
        Ok(kept)
    }

    fn among(ids: &Ids, stays: impl Fn(u32) -> bool) -> Result<Self> {
        let old = memory::collect(ids.order().indices.iter().copied().filter(|&at| stays(at)))?;
        let mut list = IdList::default();
        old.iter().try_for_each(|&index| list.push(ids.name(index)))?;
        Ok(Self { ids: Ids::from_sorted(list), old: OldIndices(Some(old)) })
    }
}
