//! Text ids and the dense indices that stand for them.

use std::cmp::Ordering;
use std::sync::{Arc, OnceLock};

#[cfg(feature = "full")]
use crate::sort::Arrange;
use crate::{Result, memory};

/// The order in which ties break: whole numbers by value, then text.
pub fn compare_ids(a: &str, b: &str) -> Ordering {
    fn key(id: &str) -> (usize, &str, &str) {
        if id.bytes().all(|byte| byte.is_ascii_digit()) {
            let digits = id.trim_start_matches('0');
            (digits.len(), digits, id)
        } else {
            (usize::MAX, id, id)
        }
    }
    key(a).cmp(&key(b))
}

/// Many short strings in one allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct IdList {
    text: String,
    ends: Vec<usize>,
}

impl IdList {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn get(&self, index: usize) -> &str {
        let start = index.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.text[start..self.ends[index]]
    }

    pub fn push(&mut self, id: &str) -> Result<()> {
        if self.text.capacity() - self.text.len() < id.len() {
            memory::reserved(self.text.try_reserve(id.len()))?;
        }
        memory::reserve(&mut self.ends, 1)?;
        self.text.push_str(id);
        self.ends.push(self.text.len());
        Ok(())
    }

    /// As [`slice::binary_search`], for a list in id order.
    fn search(&self, id: &str) -> Result<usize, usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low.midpoint(high);
            match compare_ids(self.get(middle), id) {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Ok(middle),
            }
        }
        Err(low)
    }
}

/// The ids of all users, or of all items. Loaded ids are numbered in id order. An id added later
/// takes the next index, so that no other index moves.
#[derive(Clone, Debug, Default)]
pub struct Ids {
    loaded: Arc<IdList>,
    added: IdList,
    /// The added ids in id order.
    arrivals: Vec<Arrival>,
    order: OnceLock<IdOrder>,
}

#[derive(Clone, Copy, Debug)]
struct Arrival {
    index: u32,
    loaded_before: u32,
}

/// Where each index stands in id order.
#[derive(Clone, Debug)]
pub struct IdOrder {
    /// The place of each index.
    pub places: Vec<u32>,
    /// The index at each place.
    pub indices: Vec<u32>,
}

impl Ids {
    /// `sorted` must be in id order, with no repeats.
    pub(crate) fn from_sorted(sorted: IdList) -> Self {
        Self { loaded: Arc::new(sorted), ..Self::default() }
    }

    /// Ids in any order, each with its place in the list as its index. `None` if one is repeated.
    #[cfg(feature = "full")]
    pub(crate) fn from_list(mut list: IdList) -> Result<Option<Self>> {
        let out_of_order = |&at: &usize| compare_ids(list.get(at - 1), list.get(at)).is_ge();
        let sorted = (1..list.len()).find(out_of_order).unwrap_or(list.len());
        let mut added = IdList::default();
        (sorted..list.len()).try_for_each(|at| added.push(list.get(at)))?;
        list.ends.truncate(sorted);

        memory::room_for(added.len() * (size_of::<usize>() + 3 * size_of::<Arrival>()))?;
        let mut order = Vec::from_iter(0..added.len());
        order.arrange_by(|&a, &b| compare_ids(added.get(a), added.get(b)));
        let arrival = |&at: &usize| {
            let loaded_before = list.search(added.get(at)).err()? as u32;
            Some(Arrival { index: (sorted + at) as u32, loaded_before })
        };
        let distinct = order.windows(2).all(|pair| added.get(pair[0]) != added.get(pair[1]));
        let arrivals = order.iter().map(arrival).collect::<Option<_>>().filter(|_| distinct);
        Ok(arrivals.map(|arrivals| Self { added, arrivals, ..Self::from_sorted(list) }))
    }

    pub(crate) fn len(&self) -> usize {
        self.loaded.len() + self.added.len()
    }

    /// The id that `index` stands for.
    pub fn name(&self, index: u32) -> &str {
        match (index as usize).checked_sub(self.loaded.len()) {
            None => self.loaded.get(index as usize),
            Some(added) => self.added.get(added),
        }
    }

    pub(crate) fn find(&self, id: &str) -> Option<u32> {
        self.search(id).ok()
    }

    #[cfg(feature = "full")]
    pub(crate) fn find_or_add(&mut self, id: &str) -> Result<u32> {
        self.search(id).or_else(|(loaded_before, arrivals_before)| {
            let index = self.len() as u32;
            memory::reserve(&mut self.arrivals, 1)?;
            self.added.push(id)?;
            self.arrivals.insert(arrivals_before, Arrival { index, loaded_before });
            self.order.take();
            Ok(index)
        })
    }

    /// The index of `id`, or else how many loaded and how many added ids come before it.
    fn search(&self, id: &str) -> Result<u32, (u32, usize)> {
        self.loaded.search(id).map(|index| index as u32).or_else(|loaded_before| {
            self.arrivals
                .binary_search_by(|arrival| compare_ids(self.name(arrival.index), id))
                .map(|place| self.arrivals[place].index)
                .map_err(|arrivals_before| (loaded_before as u32, arrivals_before))
        })
    }

    /// The order in which ties break.
    pub fn order(&self) -> &IdOrder {
        self.order.get_or_init(|| {
            let mut indices = Vec::with_capacity(self.len());
            let mut next = 0;
            for arrival in &self.arrivals {
                indices.extend(next..arrival.loaded_before);
                indices.push(arrival.index);
                next = arrival.loaded_before;
            }
            indices.extend(next..self.loaded.len() as u32);
            IdOrder { places: invert(&indices), indices }
        })
    }
}

/// The inverse of a permutation.
pub(crate) fn invert(permutation: &[u32]) -> Vec<u32> {
    let mut inverse = vec![0; permutation.len()];
    for (place, &index) in (0..).zip(permutation) {
        inverse[index as usize] = place;
    }
    inverse
}
