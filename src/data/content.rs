//! What the catalog says that items have in common.
//!
//! An item's *features* are its genres, its tags and the words of its title. Each weighs more the
//! rarer it is (its inverse document frequency), and two items match by the cosine of theirs. No
//! pair of items is stored: an index from each feature to its items finds all matches in one pass.

use hashbrown::HashMap;

use super::words::{for_each_word, key};
use super::{Csr, Ids, Item, Row};
use crate::{Result, memory};

/// A word of a title says less than a label that somebody chose.
const WORD_WEIGHT: f32 = 0.3;

pub(crate) struct Content {
    /// Each item's features, scaled to length 1. Those that no other item has are left out.
    features: Csr,
    /// Each feature's items.
    items: Csr,
    /// By item, whether the catalog describes it.
    described: Vec<bool>,
}

impl Content {
    /// Descriptions of items that are not among `ids` are passed over.
    pub fn new<'a>(ids: &Ids, catalog: impl Iterator<Item = &'a Item>) -> Result<Self> {
        let mut described = memory::filled(false, ids.len())?;
        let (mut numbers, mut entries, mut own) = (HashMap::new(), Vec::new(), Vec::new());
        for (index, item) in catalog.filter_map(|item| Some((ids.find(&item.id)?, item))) {
            described[index as usize] = true;
            memory::reserve(&mut own, item.genres.len() + item.tags.len() + item.title.len())?;
            own.extend(item.genres.iter().chain(&item.tags).map(|label| (key(label), false)));
            for_each_word(&item.title, |word| own.push((key(word), true)));
            own.sort_unstable();
            own.dedup();
            if numbers.capacity() < numbers.len() + own.len() {
                memory::reserved(numbers.try_reserve(own.len()))?;
            }
            for feature @ (_, is_word) in own.drain(..) {
                let next = numbers.len() as u32;
                let weight = if is_word { WORD_WEIGHT } else { 1.0 };
                memory::push(
                    &mut entries,
                    (*numbers.entry(feature).or_insert(next), index, weight),
                )?;
            }
        }

        let mut items = Csr::gather(numbers.len(), entries.iter().copied())?;
        drop(entries);
        let total = described.iter().filter(|&&it| it).count() as f32;
        let mut squares = memory::filled(0.0, ids.len())?;
        for feature in 0..items.len() as u32 {
            let span = items.span(feature);
            let rarity =
                if span.len() > 1 { ((total + 1.0) / span.len() as f32).ln() } else { 0.0 };
            for at in span {
                items.values[at] *= rarity;
                squares[items.indices[at] as usize] += items.values[at].powi(2);
            }
        }
        items.retain(|_, _, weight| weight > 0.0);
        for (weight, &item) in items.values.iter_mut().zip(&items.indices) {
            *weight /= f32::sqrt(squares[item as usize]);
        }
        Ok(Self { features: items.transpose(ids.len())?, items, described })
    }

    pub fn describes(&self, item: u32) -> bool {
        self.described.get(item as usize) == Some(&true)
    }

    /// How many features there are.
    pub fn size(&self) -> usize {
        self.items.len()
    }

    /// Whether no two items have a feature in common.
    pub fn is_empty(&self) -> bool {
        self.items.indices.is_empty()
    }

    pub fn features(&self, item: u32) -> Row<'_> {
        self.features.row_or_empty(item)
    }

    /// How well two items match, from 0 to 1.
    pub fn cosine(&self, a: u32, b: u32) -> f32 {
        let mut sum = 0.0;
        self.features(a).for_each_common(self.features(b), |_, a, b| sum += a * b);
        sum.min(1.0)
    }

    /// The cosine of one item with each item.
    pub fn cosines(&self, item: u32) -> Result<Vec<f32>> {
        self.matches(self.features(item).iter())
    }

    /// The product of some weighted features with each item's.
    pub fn matches(&self, features: impl Iterator<Item = (u32, f32)>) -> Result<Vec<f32>> {
        let mut matches = memory::filled(0.0, self.features.len())?;
        for (feature, wanted) in features.filter(|feature| feature.1 > 0.0) {
            for (item, weight) in self.items.row(feature).iter() {
                matches[item as usize] += wanted * weight;
            }
        }
        Ok(matches)
    }
}
