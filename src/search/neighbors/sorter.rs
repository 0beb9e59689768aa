//! Sorts short lists by spreading them over buckets of similarity, which leaves an insertion sort
//! little to do. The spreading is stable, and ties mostly arrive in id order, so they cost nothing.

use super::key::{Key, keep_best};

/// Scratch space, reused from list to list.
#[derive(Debug, Default)]
pub(super) struct Sorter {
    /// Where each bucket starts in `sorted`.
    starts: Vec<u32>,
    sorted: Vec<Key>,
}

impl Sorter {
    /// The best `k`, best first.
    #[inline(never)]
    pub fn best(&mut self, keys: &[Key], k: usize) -> &[Key] {
        /// Past this many ties in a bucket, an insertion sort would turn quadratic.
        const CROWDED: u32 = 32;
        let Self { starts, sorted } = self;
        let buckets = Buckets::count(keys, starts);
        let (mut total, mut fullest) = (0, 0);
        for start in starts.iter_mut() {
            fullest |= *start;
            total += std::mem::replace(start, total);
        }
        // Only whole buckets can be left unsorted.
        let needed = starts.partition_point(|&start| (start as usize) < k);
        let kept = starts.get(needed).map_or(keys.len(), |&end| end as usize);
        sorted.resize(sorted.len().max(keys.len()), Key::default());
        scatter(keys, buckets, starts, sorted);
        if fullest >= CROWDED {
            let mut start = 0;
            for &end in &starts[..needed] {
                if end - start >= CROWDED {
                    sorted[start as usize..end as usize].sort_unstable();
                }
                start = end;
            }
        }
        insertion_sort(&mut sorted[..kept]);
        &sorted[..kept.min(k)]
    }

    /// Drops all but the best `k`, of which there must be that many.
    /// Returns the key that a newcomer must beat.
    #[inline(never)]
    pub fn thin(&mut self, keys: &mut Vec<Key>, k: usize) -> Key {
        if k < 64 {
            // So few are quick to sort later, whatever their order.
            return keep_best(keys, k);
        }
        let buckets = Buckets::count(keys, &mut self.starts);
        let (mut last, mut before) = (0, 0);
        while before + (self.starts[last] as usize) < k {
            before += self.starts[last] as usize;
            last += 1;
        }
        // Only the bucket that holds the k-th key needs a closer look, and the order survives.
        self.sorted.clone_from(keys);
        retain(&mut self.sorted, |key| buckets.of(key) == last);
        let bar = keep_best(&mut self.sorted, k - before);
        retain(keys, |key| key <= bar);
        bar
    }
}

/// `Vec::retain` with no branch to mispredict.
#[inline(always)]
fn retain(keys: &mut Vec<Key>, keep: impl Fn(Key) -> bool) {
    let (slots, mut kept) = (&mut keys[..], 0);
    for at in 0..slots.len() {
        let key = slots[at];
        slots[kept] = key;
        kept += usize::from(keep(key));
    }
    keys.truncate(kept);
}

/// Equal steps of level, down from the best similarity of a list.
#[derive(Clone, Copy)]
struct Buckets {
    best: u32,
    range: u32,
    shift: u32,
}

impl Buckets {
    /// Chooses about as many buckets as there are keys, and counts the keys in each.
    #[inline(always)]
    fn count(keys: &[Key], counts: &mut Vec<u32>) -> Self {
        /// Levels are logarithmic, so a similarity of zero would stretch the range until all the
        /// others shared a bucket. Instead, whatever is under 1/64 of the best shares the last one.
        const WIDEST: u32 = 6 << 23;
        let (best, worst) = keys.iter().fold((u32::MAX, 0), |(best, worst), key| {
            (key.level().min(best), key.level().max(worst))
        });
        let range = worst.saturating_sub(best).min(WIDEST);
        let shift = (range | 1).ilog2().saturating_sub((keys.len() | 1).ilog2());
        let buckets = Self { best, range, shift };
        counts.clear();
        counts.resize((range >> shift) as usize + 1, 0);
        let counts = &mut counts[..];
        keys.iter().for_each(|&key| counts[buckets.of(key)] += 1);
        buckets
    }

    #[inline(always)]
    fn of(self, key: Key) -> usize {
        ((key.level() - self.best).min(self.range) >> self.shift) as usize
    }
}

#[inline(never)]
fn scatter(keys: &[Key], buckets: Buckets, starts: &mut [u32], sorted: &mut [Key]) {
    for &key in keys {
        let next = &mut starts[buckets.of(key)];
        let at = std::mem::replace(next, *next + 1);
        sorted[at as usize] = key;
    }
}

/// The four worst keys so far ride along in registers, so that a key that is only a little out of
/// place moves with no branch to mispredict.
#[inline(never)]
fn insertion_sort(keys: &mut [Key]) {
    let Some(first) = keys.first_chunk_mut::<4>() else { return keys.sort_unstable() };
    first.sort_unstable();
    let [mut a, mut b, mut c, mut d] = *first;
    for at in 4..keys.len() {
        let (key, mut hole) = (keys[at], at - 4);
        if key < a {
            while hole > 0 && key < keys[hole - 1] {
                keys[hole] = keys[hole - 1];
                hole -= 1;
            }
        }
        keys[hole] = key.min(a);
        (a, b, c, d) = (key.max(a).min(b), key.max(b).min(c), key.max(c).min(d), key.max(d));
    }
    let end = keys.len() - 4;
    keys[end..].copy_from_slice(&[a, b, c, d]);
}
