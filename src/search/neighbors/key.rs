//! The order of candidates: the greatest similarity first, and on a tie the first id.

/// A candidate as one integer, so that the better of two is simply the smaller.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key(u64);

impl Key {
    /// `place` is the candidate's place in id order.
    #[inline]
    pub fn new(similarity: f32, place: u32) -> Self {
        Self(u64::from(level(similarity)) << 32 | u64::from(place))
    }

    /// The key that every candidate of this similarity beats.
    pub fn last_of(similarity: f32) -> Self {
        Self::new(similarity, u32::MAX)
    }

    #[inline]
    pub fn similarity(self) -> f32 {
        from_level(self.level())
    }

    #[inline]
    pub fn level(self) -> u32 {
        (self.0 >> 32) as u32
    }

    #[inline]
    pub fn place(self) -> u32 {
        self.0 as u32
    }
}

/// An integer that falls as the similarity rises, by 2²³ each time it doubles.
#[inline]
pub(super) fn level(similarity: f32) -> u32 {
    // Adding zero turns −0 into 0.
    flip((similarity + 0.0).to_bits())
}

#[inline]
pub(super) fn from_level(level: u32) -> f32 {
    f32::from_bits(flip(level))
}

/// Negative floats already fall as their bits rise. This reverses the others.
#[inline]
fn flip(bits: u32) -> u32 {
    bits ^ (!(bits.cast_signed() >> 31).cast_unsigned() >> 1)
}

/// Drops all but the best `k`, in no order. Returns the key that a newcomer must beat.
pub(crate) fn keep_best(keys: &mut Vec<Key>, k: usize) -> Key {
    if keys.len() < k {
        return Key::last_of(f32::NEG_INFINITY);
    }
    let bar = *keys.select_nth_unstable(k - 1).1;
    keys.truncate(k);
    bar
}
