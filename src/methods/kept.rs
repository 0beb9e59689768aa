//! A list for each user or item, worked out when it is first needed and then kept.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Result, memory};

/// The most entries that are kept. Past this, or short of memory, lists are worked out each time.
pub(super) const MOST_KEPT: usize = 16_000_000;

pub(super) struct KeptLists<T> {
    lists: OnceLock<Vec<OnceLock<Vec<T>>>>,
    entries: AtomicUsize,
}

impl<T> Default for KeptLists<T> {
    fn default() -> Self {
        Self { lists: OnceLock::new(), entries: AtomicUsize::new(0) }
    }
}

impl<T: Clone> KeptLists<T> {
    /// The list at `index`, of `size` in all.
    #[inline]
    pub fn get(
        &self,
        index: u32,
        size: usize,
        make: impl FnOnce() -> Result<Vec<T>>,
    ) -> Result<Cow<'_, [T]>> {
        let slot = &self.lists.get_or_init(|| vec![OnceLock::new(); size])[index as usize];
        if let Some(list) = slot.get() {
            return Ok(list.into());
        }
        let list = make()?;
        if self.entries.load(Relaxed) > MOST_KEPT || memory::room_for(memory::margin()).is_err() {
            return Ok(list.into());
        }
        self.entries.fetch_add(list.len(), Relaxed);
        Ok(slot.get_or_init(|| list).into())
    }

    /// How many lists are kept.
    pub fn len(&self) -> usize {
        self.lists.get().into_iter().flatten().filter(|list| list.get().is_some()).count()
    }

    /// Drops a list that is out of date, of `size` that there now are.
    pub fn forget(&mut self, index: u32, size: usize) {
        if let Some(lists) = self.lists.get_mut() {
            lists.resize(size, OnceLock::new());
            *self.entries.get_mut() -= lists[index as usize].take().map_or(0, |list| list.len());
        }
    }
}
