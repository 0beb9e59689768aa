//! The only holder of the data. Each answer is a sum of people's bounded parts, as a
//! [`Mechanism`] releases it.

use hashbrown::HashMap;

use super::bound::{Clip, ONE, Part, keep_heaviest};
use super::mechanism::{Mechanism, Tally};
use super::person::{Person, UNLISTED};
use crate::data::{Ids, Item, Ratings};
use crate::{Result, memory};

/// Something that may be in the data or not, and whose very presence is private.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Key<'a> {
    /// An item's id.
    Item(&'a str),
    /// What a row calls the item at this place on the list.
    Label(u32, Label<'a>),
    /// A rating's bits, once rounded.
    Rating(u32),
    /// The period of someone's last event.
    Period(i64),
    /// That rows come in orders.
    Orders,
    /// That rows describe their items.
    Labels,
}

/// All of a description but its id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Label<'a> {
    pub title: &'a str,
    pub year: Option<u16>,
    pub genres: &'a [String],
    pub tags: &'a [String],
}

impl<'a> From<&'a Item> for Label<'a> {
    fn from(item: &'a Item) -> Self {
        Self { title: &item.title, year: item.year, genres: &item.genres, tags: &item.tags }
    }
}

/// Answers questions about people until the budget is spent. Each takes a `share` of the whole.
///
/// A statistic is an `Fn` of one [`Person`]: it must keep nothing from one person to the next.
pub(crate) struct Curator<'a> {
    ratings: &'a Ratings,
    mechanism: &'a mut dyn Mechanism,
    places: Vec<u32>,
}

impl<'a> Curator<'a> {
    /// The items must be numbered in id order. Otherwise the order of a person's row, and so the
    /// rounding of their part, would depend on who else had brought which item first.
    pub fn new(ratings: &'a Ratings, mechanism: &'a mut dyn Mechanism) -> Result<Self> {
        assert!(ratings.items().present().is_sorted(), "items are in id order");
        Ok(Self { ratings, mechanism, places: memory::filled(UNLISTED, ratings.items().size())? })
    }

    /// From now on, people's items go by their places on this list.
    pub fn list(&mut self, list: &Ids) {
        for (item, place) in (0..).zip(&mut self.places) {
            *place = list.find(self.ratings.items().ids().name(item)).unwrap_or(UNLISTED);
        }
    }

    /// The deviation of the noise in each figure of a release with this share.
    pub fn deviation(&self, share: f64) -> f32 {
        self.mechanism.deviation(share) as f32
    }

    /// A table of `rows` × `WIDTH` sums. Each person fills in a [`Part`] over the rows and returns
    /// weights over the columns. Both are clipped to length 1, and so their product is too.
    pub fn sum<const WIDTH: usize>(
        &mut self,
        share: f64,
        rows: usize,
        statistic: impl Fn(Person, &mut Part) -> Result<[f32; WIDTH]>,
    ) -> Result<Vec<[f32; WIDTH]>> {
        let mut sums = memory::filled([0i64; WIDTH], rows)?;
        let (mut people, mut part) = (memory::filled(0, rows)?, Part::new(rows)?);
        for person in self.people() {
            let columns = statistic(person, &mut part)?;
            let clip = Clip::of(columns.into_iter());
            let columns = columns.map(|weight| clip.apply(weight));
            // Most parts weigh all their rows alike, and 64-bit products are slow in wasm.
            let (mut last, mut products) = (0, [0; WIDTH]);
            for (row, weight) in part.drain() {
                if WIDTH == 1 || std::mem::replace(&mut last, weight) != weight {
                    products = columns.map(|column| i64::from(weight) * i64::from(column));
                }
                people[row] += 1;
                sums[row].iter_mut().zip(products).for_each(|(sum, product)| *sum += product);
            }
        }
        let mut released = memory::filled([0.0; WIDTH], rows)?;
        self.mechanism.release(share, sums.as_flattened(), &people, released.as_flattened_mut());
        Ok(released)
    }

    /// The keys that enough people have, and the `public` ones, each with its total weight. They
    /// come in the keys' own order. Each person's weights are clipped to length 1.
    pub fn select(
        &mut self,
        share: f64,
        public: impl Iterator<Item = Key<'a>>,
        statistic: impl Fn(Person<'a, '_>, &mut Vec<(Key<'a>, f32)>) -> Result<()>,
    ) -> Result<Vec<(Key<'a>, f32)>> {
        // With each tally goes the last person who added to it, who cannot do so twice.
        let mut tallies = HashMap::<Key, (Tally, Option<u32>)>::new();
        for key in public {
            make_room(&mut tallies)?;
            tallies.entry(key).or_default().0.is_public = true;
        }
        let mut keys = Vec::new();
        for person in self.people() {
            statistic(person, &mut keys)?;
            keep_heaviest(&mut keys, self.mechanism.most_keys())?;
            let clip = Clip::of(keys.iter().map(|key| key.1));
            for (key, weight) in keys.drain(..).map(|(key, weight)| (key, clip.apply(weight))) {
                if weight <= 0 {
                    continue;
                }
                make_room(&mut tallies)?;
                let (tally, last) = tallies.entry(key).or_default();
                if last.replace(person.user) != Some(person.user) {
                    tally.sum += i64::from(weight) * i64::from(ONE);
                    tally.people += 1;
                }
            }
        }
        let mut tallies = memory::collect(tallies.into_iter().map(|(key, held)| (key, held.0)))?;
        tallies.sort_unstable_by_key(|tally| tally.0);
        self.mechanism.select(share, &tallies)
    }

    fn people(&self) -> impl Iterator<Item = Person<'a, '_>> {
        let Self { ratings, ref places, .. } = *self;
        ratings.users().present().map(move |user| Person { ratings, user, places })
    }
}

#[inline]
fn make_room<V>(map: &mut HashMap<Key, V>) -> Result<()> {
    if map.len() < map.capacity() { Ok(()) } else { memory::reserved(map.try_reserve(1)) }
}
