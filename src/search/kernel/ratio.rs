//! The similarities that are ratios of counts.

use std::ops::{Add, Div, Sub};

use crate::data::{Overlap, Row};

/// The similarities that need only counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ratio {
    /// agree / union: equation 10 of the paper.
    Ejnr,
    /// (agree − disagree) / union: equation 9.
    Jnr,
    /// common / union.
    Jaccard,
    /// agree + common, over nothing: the product of two rows, as `blend`'s regression needs it.
    Product,
}

impl Ratio {
    /// For one pair or a vector of pairs. `sizes` is the two rows' lengths added up.
    #[inline(always)]
    pub fn apply<T>(self, agree: T, common: T, sizes: T) -> T
    where
        T: Copy + Add<Output = T> + Sub<Output = T> + Div<Output = T>,
    {
        let shared = match self {
            Self::Ejnr => agree,
            Self::Jnr => agree + agree - common,
            Self::Jaccard => common,
            Self::Product => return agree + common,
        };
        shared / (sizes - common)
    }

    /// Calls `work` with this ratio as a constant, so that each ratio gets a loop of its own.
    #[inline(always)]
    pub fn specialize(self, work: impl FnOnce(Self)) {
        match self {
            Self::Ejnr => work(Self::Ejnr),
            Self::Jnr => work(Self::Jnr),
            Self::Jaccard => work(Self::Jaccard),
            Self::Product => work(Self::Product),
        }
    }

    /// NaN if the rows have nothing in common.
    #[inline]
    pub fn of_counts(self, agree: u32, common: u32, sizes: f32) -> f32 {
        if common == 0 { f32::NAN } else { self.apply(agree as f32, common as f32, sizes) }
    }

    #[inline]
    pub fn of_overlap(self, overlap: Overlap) -> f32 {
        let agree = overlap.shared_likes + overlap.shared_dislikes;
        let common = agree + overlap.disagreements;
        self.of_counts(agree, common, (overlap.union + common) as f32)
    }

    /// The `sparse` kernel.
    pub fn of_rows(self, a: Row, b: Row, like_above: f32) -> f32 {
        self.of_overlap(Overlap::between(a, b, like_above))
    }
}
