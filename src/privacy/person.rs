//! One person's own rows. Nothing here depends on anybody else's, or on an unreleased figure.

use crate::data::{Event, Item, Ratings, Time};

/// Stands for an item that is not on the released list.
pub(super) const UNLISTED: u32 = u32::MAX;

/// A customer with all their orders, or a guest with one. The data's own indices would tell who and
/// what else is in it, so an item goes by its id or by its place on the released list.
#[derive(Clone, Copy)]
pub(crate) struct Person<'a, 'l> {
    pub(super) ratings: &'a Ratings,
    pub(super) user: u32,
    /// Each item's place on the list, by the data's index.
    pub(super) places: &'l [u32],
}

impl<'a> Person<'a, '_> {
    /// The id and the rating or count of each of their items, listed or not, in id order.
    pub fn all_items(self) -> impl Iterator<Item = (&'a str, f32)> {
        let (ids, row) = (self.ratings.items().ids(), self.ratings.users().row(self.user));
        row.iter().map(|(item, value)| (ids.name(item), value))
    }

    /// Their ratings or counts, of all items.
    pub fn values(self) -> &'a [f32] {
        self.ratings.users().row(self.user).values
    }

    /// The place and the rating or count of each of their listed items, ascending.
    #[inline]
    pub fn items(self) -> impl Iterator<Item = (u32, f32)> + Clone {
        let row = self.ratings.users().row(self.user);
        row.iter().filter_map(move |(item, value)| Some((self.place(item)?, value)))
    }

    /// Their events of listed items, oldest first, with places for items.
    pub fn history(self) -> impl DoubleEndedIterator<Item = Event> + Clone {
        let events = self.ratings.history(self.user).iter();
        events.filter_map(move |event| Some(Event { item: self.place(event.item)?, ..event }))
    }

    /// The time of their last event, and its order.
    pub fn last_event(self) -> (Option<Time>, Option<u32>) {
        let last = self.ratings.history(self.user).iter().next_back();
        last.map_or((None, None), |event| (event.time, event.order))
    }

    /// Whether the rows of their first few items describe any that no catalog does.
    pub fn describes_items(self) -> bool {
        let items = self.ratings.users().row(self.user).indices;
        items.iter().take(4).any(|&item| self.ratings.described_by(self.user, item).is_some())
    }

    /// What their own rows call each of their listed items, where no catalog describes it.
    pub fn descriptions(self) -> impl Iterator<Item = (u32, &'a Item)> {
        let items = self.ratings.users().row(self.user).indices.iter();
        items.filter_map(move |&item| {
            Some((self.place(item)?, &**self.ratings.described_by(self.user, item)?))
        })
    }

    #[inline]
    fn place(self, item: u32) -> Option<u32> {
        Some(self.places[item as usize]).filter(|&place| place != UNLISTED)
    }
}
