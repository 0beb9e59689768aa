//! One sort for all that is not hot.
//!
//! The standard library compiles its sorts anew for each use, at about 10 KB of wasm each. These
//! sort places by a comparison that is called through a pointer, so all uses share one copy. They
//! take a word for each element, which the [margin](crate::memory) has for each user or item.

use std::cmp::Ordering;

/// Stable sorts that cost next to no code.
pub(crate) trait Arrange<T> {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn arrange_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let mut sources = order(self.len(), &|a, b| compare(&self[a as usize], &self[b as usize]));
        // Follows each cycle of the order. A place that is done is its own source.
        for start in 0..self.len() {
            let mut at = start;
            loop {
                let source = std::mem::replace(&mut sources[at], at as u32) as usize;
                if source == start || source == at {
                    break;
                }
                self.swap(at, source);
                at = source;
            }
        }
    }
}

/// The places from 0 to `len`, in the order of what stands at them. Ties keep theirs.
#[inline(never)]
fn order(len: usize, compare: &dyn Fn(u32, u32) -> Ordering) -> Vec<u32> {
    let mut places = Vec::from_iter(0..len as u32);
    places.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorts_as_the_standard_stable_sort_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for len in 0..200 {
            let mut ours = Vec::from_iter((0..len).map(|at| (random.u8(..20), at)));
            let mut expected = ours.clone();
            expected.sort_by_key(|it| it.0);
            ours.arrange_by_key(|it| it.0);
            assert_eq!(ours, expected);
        }
    }
}
