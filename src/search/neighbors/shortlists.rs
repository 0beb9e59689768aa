//! The candidates of every row at once, for a graph that scores each pair only once.

use super::key::Key;
use super::selector::Selector;
use crate::search::kernel::Scan;
use crate::{Result, memory};

/// For each position so far, the candidates that may yet be among its best `k`.
#[derive(Default)]
pub(super) struct Shortlists {
    k: usize,
    /// How long a list may grow before it is thinned.
    most: usize,
    /// The fewest keys that a list gets room for.
    room: usize,
    lists: Vec<List>,
    /// The similarity that a newcomer must reach, side by side for the sieve.
    floors: Vec<f32>,
    /// The positions whose floors were raised to shut out ties. Rows of one length arrive in id
    /// order, so once one has lost a tie on its id, the rest would too. The next length starts
    /// again from the first ids, and these floors are then lowered.
    raised: Vec<u32>,
    last_place: u32,
    listed_floors: Vec<f32>,
    selector: Selector,
}

struct List {
    keys: Vec<Key>,
    /// What a newcomer must beat.
    bar: Key,
}

impl Shortlists {
    pub fn new(size: usize, k: usize) -> Result<Self> {
        /// Regrowing lists is slow, so this many keys are shared out before anyone needs them.
        const SPARE_KEYS: usize = 4 << 20;
        Ok(Self {
            k,
            most: k + k.max(64),
            room: (SPARE_KEYS / size.max(1)).max(8),
            lists: memory::with_capacity(size)?,
            floors: memory::with_capacity(size)?,
            ..Self::default()
        })
    }

    pub fn of(&self, position: u32) -> &[Key] {
        &self.lists[position as usize].keys
    }

    /// Opens the next position's list with the best of its own scan.
    #[inline(never)]
    pub fn open_next(&mut self, scan: &Scan, places: &[u32]) -> Result<()> {
        let floor = self.selector.sift(scan, self.k, |position| places[position]);
        let Selector { sorter, sifted, .. } = &mut self.selector;
        let crowded = sifted.len() > self.k.midpoint(self.most);
        let bar = if crowded { sorter.thin(sifted, self.k) } else { Key::last_of(floor) };
        let mut keys = memory::with_capacity((2 * sifted.len()).max(self.room).min(self.most))?;
        keys.extend_from_slice(sifted);
        self.lists.push(List { keys, bar });
        self.floors.push(bar.similarity());
        Ok(())
    }

    /// Offers the row at `place` to each position that its scan scored.
    #[inline(never)]
    pub fn offer_to_each(&mut self, scan: &Scan, place: u32) -> Result<()> {
        let (k, lists, floors) = (self.k, &mut self.lists[..], &mut self.floors[..]);
        let (scores, positions) = (&scan.scores[..], &scan.positions[..]);
        if place < std::mem::replace(&mut self.last_place, place) {
            self.raised
                .drain(..)
                .for_each(|at| floors[at as usize] = lists[at as usize].bar.similarity());
        }
        self.listed_floors.clear();
        self.listed_floors.extend(positions.iter().map(|&position| floors[position as usize]));
        let Selector { sieve, sorter, .. } = &mut self.selector;
        let hits = sieve
            .reaching_each(scores, if positions.is_empty() { floors } else { &self.listed_floors });
        for &at in hits {
            let position = positions.get(at as usize).map_or(at, |&position| position);
            let (List { keys, bar }, key) =
                (&mut lists[position as usize], Key::new(scores[at as usize], place));
            if key > *bar {
                // It tied and lost on its id, and so would all that come later in id order.
                floors[position as usize] = bar.similarity().next_up();
                self.raised.push(position);
                continue;
            }
            if keys.len() == keys.capacity() {
                if keys.len() >= self.most {
                    *bar = sorter.thin(keys, k);
                    floors[position as usize] = bar.similarity();
                } else {
                    let more = keys.len().min(self.most - keys.len());
                    memory::reserved(keys.try_reserve_exact(more))?;
                }
            }
            keys.push(key);
        }
        Ok(())
    }
}
