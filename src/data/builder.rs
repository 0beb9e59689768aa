//! Collects ratings in any order, and packs them by user and by item.

use std::hash::BuildHasher;
use std::sync::Arc;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::ids::invert;
use super::scale::Seen;
use super::{Catalog, Csr, IdList, Ids, MAX_RATINGS, Ratings, Scale, check_id, compare_ids};
use crate::error::ensure;
use crate::task::{self, Pace};
use crate::{Result, memory};

/// Entries are kept in chunks: regrowing one vector would strand its old copies in wasm memory.
/// They get larger as they go, since each growth of that memory may set off the host's collector.
const SMALLEST_CHUNK: usize = 1 << 16;
const LARGEST_CHUNK: usize = 1 << 20;
/// Stands for a like with no rating until the scale is known.
const UNRATED: f32 = f32::NAN;

/// Makes [`Ratings`], one rating at a time.
#[derive(Debug, Default)]
pub struct Builder {
    users: Interner,
    items: Interner,
    full: Vec<Vec<(u32, u32, f32)>>,
    filling: Vec<(u32, u32, f32)>,
    seen: Seen,
    scale: Option<Scale>,
    counts: bool,
}

impl Builder {
    /// A builder for ratings on this scale. With none, the scale is inferred from the data.
    pub fn new(scale: Option<Scale>) -> Self {
        Self { scale, ..Self::default() }
    }

    /// Says that the values count plays or purchases, however small they are.
    pub fn expect_counts(&mut self) {
        self.counts = true;
    }

    /// Adds a rating, or a like if there is none. The last of a repeated pair wins.
    #[inline]
    pub fn push(&mut self, user: &str, item: &str, rating: Option<f32>) -> Result<()> {
        if let Some(rating) = rating {
            self.seen.add(rating)?;
            self.scale.map(|scale| scale.check(rating)).transpose()?;
        }
        if self.filling.len() == self.filling.capacity() {
            self.start_chunk()?;
        }
        let entry = (self.items.intern(item)?, self.users.intern(user)?, rating.unwrap_or(UNRATED));
        self.filling.push(entry);
        Ok(())
    }

    /// The highest rating so far; minus infinity before the first.
    pub(crate) fn highest(&self) -> f32 {
        self.seen.most
    }

    /// How many different items have been rated.
    pub(crate) fn item_count(&self) -> usize {
        self.items.list.len()
    }

    #[cold]
    fn start_chunk(&mut self) -> Result<()> {
        let held: usize = self.full.iter().map(Vec::len).sum::<usize>() + self.filling.len();
        ensure!(held < MAX_RATINGS, LimitExceeded, "there are more than {MAX_RATINGS} ratings");
        let size = (held / 4).clamp(SMALLEST_CHUNK, LARGEST_CHUNK);
        let next = memory::with_capacity(size.min(MAX_RATINGS - held))?;
        self.full.push(std::mem::replace(&mut self.filling, next));
        Ok(())
    }

    /// Packs the ratings, with the descriptions of their items if there are any.
    pub fn finish(self, catalog: Catalog) -> Result<Ratings> {
        task::run(async |pace| self.pack(catalog, pace).await)
    }

    /// As [`finish`](Self::finish), with pauses.
    pub async fn pack(mut self, catalog: Catalog, pace: &Pace) -> Result<Ratings> {
        ensure!(self.users.list.len() > 0, NoRatings, "there are no ratings");
        let scale = match self.scale {
            Some(scale) => scale,
            None if self.counts && self.seen.least >= 0.0 => Scale::of_counts(self.seen.most),
            None => Scale::infer(&self.seen)?,
        };
        let (users, user_indices) = self.users.finish()?;
        let (items, item_indices) = self.items.finish()?;

        self.full.push(self.filling);
        let like = scale.like();
        let runs = Vec::from_iter(self.full.iter().flat_map(|chunk| chunk.chunks(SMALLEST_CHUNK)));
        let entries = |run: usize| {
            runs[run].iter().map(|&(item, user, value)| {
                let value = if value.is_nan() { like } else { value };
                (item_indices[item as usize], user_indices[user as usize], value)
            })
        };
        // Two stable passes sort each user's row by item, and leave repeats in their given order.
        let by_item =
            Csr::gather_paced(items.len(), runs.len(), entries, &pace.part(0.0, 0.4)).await?;
        drop(runs);
        // Anything left among the chunks would break up the space that the next rows need.
        drop((self.full, user_indices, item_indices));
        let mut by_user = by_item.transpose_paced(users.len(), &pace.part(0.4, 0.7)).await?;
        drop(by_item);
        let duplicates = by_user.drop_repeats();
        let by_item = by_user.transpose_paced(items.len(), &pace.part(0.7, 1.0)).await?;
        let mut ratings =
            Ratings::from_sides((users, by_user), (items, by_item), scale, Arc::new(catalog));
        ratings.duplicates = duplicates;
        Ok(ratings)
    }
}

/// Numbers ids in the order they are first seen.
#[derive(Debug, Default)]
struct Interner {
    list: IdList,
    /// Most ids are small whole numbers, which need no hashing. Each holds its index plus one.
    by_value: Vec<u32>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    #[inline]
    fn intern(&mut self, id: &str) -> Result<u32> {
        match small_number(id).map(|value| (value, self.by_value.get(value))) {
            Some((_, Some(&known @ 1..))) => Ok(known - 1),
            Some((value, _)) => self.add_number(id, value),
            None => self.intern_text(id),
        }
    }

    #[cold]
    fn add_number(&mut self, id: &str, value: usize) -> Result<u32> {
        if let Some(missing) = (value + 1).checked_sub(self.by_value.len()) {
            memory::reserve(&mut self.by_value, missing)?;
            self.by_value.resize(value + 1, 0);
        }
        self.list.push(id)?;
        self.by_value[value] = self.list.len() as u32;
        Ok(self.by_value[value] - 1)
    }

    fn intern_text(&mut self, id: &str) -> Result<u32> {
        let Self { list, table, hasher, .. } = self;
        let hash = hasher.hash_one(id);
        if let Some(&known) = table.find(hash, |&index| list.get(index as usize) == id) {
            return Ok(known);
        }
        check_id(id)?;
        let index = list.len() as u32;
        list.push(id)?;
        let rehash = |&index: &u32| hasher.hash_one(list.get(index as usize));
        if table.len() == table.capacity() {
            memory::reserved(table.try_reserve(1, rehash))?;
        }
        table.insert_unique(hash, index, rehash);
        Ok(index)
    }

    /// The ids in id order, and the index there of each number handed out.
    fn finish(self) -> Result<(Ids, Vec<u32>)> {
        let name = |index: u32| self.list.get(index as usize);
        let mut order = memory::with_capacity(self.list.len())?;
        order.extend(self.by_value.iter().filter_map(|known| known.checked_sub(1)));
        order.extend(&self.table);
        order.sort_unstable_by(|&a, &b| compare_ids(name(a), name(b)));
        let mut sorted = IdList::default();
        order.iter().try_for_each(|&index| sorted.push(name(index)))?;
        drop((self.list, self.table, self.by_value));
        Ok((Ids::from_sorted(sorted), invert(&order)))
    }
}

/// The value of a whole number of up to six digits. "007" is text, since it is not "7".
#[inline]
fn small_number(id: &str) -> Option<usize> {
    let digits = id.as_bytes();
    if !matches!(digits, [b'0'] | [b'1'..=b'9', ..]) || digits.len() > 6 {
        return None;
    }
    digits.iter().try_fold(0, |value, digit| {
        digit.is_ascii_digit().then(|| value * 10 + usize::from(digit - b'0'))
    })
}
