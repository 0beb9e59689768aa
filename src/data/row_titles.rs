//! Descriptions that came in people's own rows, such as the lines of their orders.
//!
//! Rows differ on what an item is called, and one may say "Mug, engraved for Eve". So each person
//! has one vote on each of their items, the catalog shows the winner, and the few who said
//! something else are noted. When people leave the data, the vote is taken again without them.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashMap, HashTable};

use super::{Catalog, Item, Origin, Ratings, same_bytes};
use crate::sort::Arrange;
use crate::{Result, memory};

/// Stands for what a row says of its item: see [`Builder::description`](super::Builder::description).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Description(u32);

/// An item and a user, and what that user's rows call the item, if anything.
pub(crate) type Dissent = ((u32, u32), Option<Arc<Item>>);

#[derive(Debug, Default)]
pub(super) struct RowTitles {
    /// By item: the catalog's description, if it comes from rows.
    usual: Vec<Option<Arc<Item>>>,
    /// Those whose rows do not give that description, by item and then by user.
    dissent: Vec<Dissent>,
}

/// The descriptions in the rows so far. Only a row that differs from its item's first takes room.
#[derive(Debug, Default)]
pub(super) struct Mentions {
    all: Vec<(Box<[u8]>, Arc<Item>)>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// By item, up to the last whose first row has a description.
    first: Vec<Option<Description>>,
    /// By the number of the row.
    unusual: Vec<(u32, Option<Description>)>,
}

impl Mentions {
    pub fn intern(
        &mut self,
        key: &[u8],
        describe: impl FnOnce() -> Result<Item>,
    ) -> Result<Description> {
        let Self { all, table, hasher, .. } = self;
        let hash = hasher.hash_one(key);
        if let Some(&known) = table.find(hash, |&at| same_bytes(&all[at as usize].0, key)) {
            return Ok(Description(known));
        }
        let (at, item) = (all.len() as u32, Item { origin: Origin::Rows, ..describe()? });
        memory::room_for(key.len())?;
        memory::push(all, (key.into(), Arc::new(item)))?;
        let rehash = |&at: &u32| hasher.hash_one(&*all[at as usize].0);
        memory::reserved(table.try_reserve(1, rehash))?;
        table.insert_unique(hash, at, rehash);
        Ok(Description(at))
    }

    #[inline]
    pub fn note(
        &mut self,
        row: u32,
        item: u32,
        is_new: bool,
        said: Option<Description>,
    ) -> Result<()> {
        if said == self.first.get(item as usize).copied().flatten() {
            Ok(())
        } else if is_new {
            let missing = item as usize + 1 - self.first.len();
            memory::reserve(&mut self.first, missing)?;
            self.first.resize(item as usize, None);
            self.first.push(said);
            Ok(())
        } else {
            memory::push(&mut self.unusual, (row, said))
        }
    }

    /// Sums the rows up by person. `pairs` has the indices of each row's user and item, and
    /// `item_indices` the index of each item that was noted.
    pub fn by_pair(
        self,
        pairs: impl Iterator<Item = (u32, u32)> + Clone,
        item_indices: &[u32],
    ) -> Result<Said> {
        let mut said = Said { all: self.all, ..Said::default() };
        if !said.any() {
            return Ok(said);
        }
        said.usual = memory::filled(None, item_indices.len())?;
        for (&first, &item) in self.first.iter().zip(item_indices) {
            said.usual[item as usize] = first;
        }
        let rows = || {
            let mut unusual = self.unusual.iter().peekable();
            (0..).zip(pairs.clone()).map(move |(row, pair)| {
                (pair, unusual.next_if(|next| next.0 == row).map(|next| next.1))
            })
        };
        memory::reserved(said.others.try_reserve(self.unusual.len()))?;
        said.others.extend(rows().filter_map(|(pair, unusual)| unusual.map(|_| (pair, None))));
        for (pair, unusual) in rows() {
            if let Some(last) = said.others.get_mut(&pair) {
                *last = unusual.unwrap_or(said.usual[pair.1 as usize]).or(*last);
            }
        }
        Ok(said)
    }
}

/// What each person's last row that described an item said of it.
#[derive(Default)]
pub(super) struct Said {
    all: Vec<(Box<[u8]>, Arc<Item>)>,
    usual: Vec<Option<Description>>,
    others: HashMap<(u32, u32), Option<Description>>,
}

impl Said {
    pub fn any(&self) -> bool {
        !self.all.is_empty()
    }

    pub fn by(&self, user: u32, item: u32) -> Option<&Arc<Item>> {
        let said = self.others.get(&(user, item)).unwrap_or(&self.usual[item as usize]);
        said.map(|Description(at)| &self.all[at as usize].1)
    }
}

impl Ratings {
    /// What this user's own rows call an item, unless a given catalog describes it. The answer
    /// depends on nobody else's rows.
    pub fn described_by(&self, user: u32, item: u32) -> Option<&Arc<Item>> {
        let RowTitles { usual, dissent } = &*self.row_titles;
        let usual = usual.get(item as usize)?.as_ref()?;
        // A pair that `rate` has added came with no row.
        self.users().loaded_row(user).get(item)?;
        let place = dissent.binary_search_by_key(&(item, user), |entry| entry.0);
        place.map_or(Some(usual), |place| dissent[place].1.as_ref())
    }

    /// Whether any description comes from people's rows.
    pub fn has_row_titles(&self) -> bool {
        !self.row_titles.usual.is_empty()
    }

    /// Each item and user for which [`Self::described_by`] differs from the catalog, in that order.
    pub(crate) fn dissent(&self) -> impl Iterator<Item = ((u32, u32), Option<&Arc<Item>>)> + Clone {
        let titled = (0..).zip(&self.row_titles.usual).filter(|(_, usual)| usual.is_some());
        titled.flat_map(move |(item, usual)| {
            let users = self.items().row(item).indices.iter();
            let said = users.map(move |&user| ((item, user), self.described_by(user, item)));
            said.filter(|(_, said)| *said != usual.as_ref())
        })
    }

    /// These ratings with a catalog that may hold descriptions from rows, and the dissent from those.
    pub(crate) fn with_catalog(
        mut self,
        catalog: Arc<Catalog>,
        dissent: Vec<Dissent>,
    ) -> Result<Self> {
        let is_from_rows = |item: &&Arc<Item>| item.origin == Origin::Rows;
        if catalog.items().iter().any(|item| is_from_rows(&item)) {
            let ids = self.items().ids();
            let usual = |item| catalog.shared(ids.name(item)).filter(is_from_rows).cloned();
            let usual = memory::collect((0..ids.len() as u32).map(usual))?;
            self.row_titles = Arc::new(RowTitles { usual, dissent });
        }
        self.catalog = catalog;
        Ok(self)
    }

    /// These ratings with a catalog. If there are `any` descriptions in rows, those of the catalog
    /// that came from rows give way to what most people have `said(user, item)`.
    pub(crate) fn described<'a>(
        self,
        catalog: Arc<Catalog>,
        any: bool,
        said: impl Fn(u32, u32) -> Option<&'a Arc<Item>>,
    ) -> Result<Self> {
        if !any {
            return self.with_catalog(catalog, Vec::new());
        }
        let stands = |item: &&Arc<Item>| item.origin != Origin::Rows;
        let mut items = memory::collect(catalog.items().iter().filter(stands).cloned())?;
        let (mut dissent, mut votes) = (Vec::new(), Vec::new());
        for (item, row) in (0..).zip(self.items().rows()) {
            if catalog.shared(self.items().ids().name(item)).filter(stands).is_some() {
                continue;
            }
            votes.clear();
            memory::reserve(&mut votes, row.len())?;
            votes.extend(row.indices.iter().filter_map(|&user| said(user, item)));
            let Some(usual) = most_common(&mut votes) else { continue };
            memory::push(&mut items, usual.clone())?;
            for &user in row.indices.iter().filter(|&&user| said(user, item) != Some(usual)) {
                memory::push(&mut dissent, ((item, user), said(user, item).cloned()))?;
            }
        }
        self.with_catalog(Arc::new(catalog.with_items(items)), dissent)
    }
}

/// Of equally common ones, the first in the alphabet, so that the order of the rows plays no part.
fn most_common<'a>(votes: &mut [&'a Arc<Item>]) -> Option<&'a Arc<Item>> {
    if votes.iter().all(|item| Arc::ptr_eq(item, votes[0])) {
        return votes.first().copied();
    }
    votes.arrange_by_key(|&item| (&item.title, item.year, &item.genres, &item.tags));
    votes.chunk_by(|a, b| a == b).rev().max_by_key(|same| same.len()).map(|same| same[0])
}
