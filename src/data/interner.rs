//! Ids as they arrive, before their order is known.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

use super::{IdList, Ids, check_id, compare_ids, invert};
use crate::{Result, memory};

/// Numbers ids in the order they are first seen.
#[derive(Debug, Default)]
pub(super) struct Interner {
    list: IdList,
    /// Most ids are small whole numbers, which need no hashing. Each holds its index plus one.
    by_value: Vec<u32>,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Interner {
    pub fn len(&self) -> usize {
        self.list.len()
    }

    pub fn name(&self, number: u32) -> &str {
        self.list.get(number as usize)
    }

    pub fn contains(&self, id: &str) -> bool {
        match small_number(id) {
            Some(value) => self.by_value.get(value).is_some_and(|&known| known > 0),
            None => self.table.find(self.hasher.hash_one(id), |&at| self.name(at) == id).is_some(),
        }
    }

    #[inline]
    pub fn intern(&mut self, id: &str) -> Result<u32> {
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
        if let Some(&known) =
            table.find(hash, |&at| same_bytes(list.get(at as usize).as_bytes(), id.as_bytes()))
        {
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
    pub fn finish(self) -> Result<(Ids, Vec<u32>)> {
        let name = |number| self.name(number);
        let mut order = memory::with_capacity(self.list.len())?;
        order.extend(self.by_value.iter().filter_map(|known| known.checked_sub(1)));
        order.extend(&self.table);
        order.sort_unstable_by(|&a, &b| compare_ids(name(a), name(b)));
        let mut sorted = IdList::default();
        order.iter().try_for_each(|&index| sorted.push(name(index)))?;
        drop((self.list, self.table, self.by_value));
        memory::room_for(size_of_val(&order[..]))?;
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

/// As `==`, which in wasm calls a function that compares one byte at a time.
#[inline]
pub(crate) fn same_bytes(a: &[u8], b: &[u8]) -> bool {
    let ((words_a, rest_a), (words_b, rest_b)) = (a.as_chunks(), b.as_chunks());
    a.len() == b.len()
        && words_a
            .iter()
            .zip(words_b)
            .all(|(&a, &b)| u64::from_ne_bytes(a) == u64::from_ne_bytes(b))
        && rest_a.iter().zip(rest_b).all(|(a, b)| a == b)
}
