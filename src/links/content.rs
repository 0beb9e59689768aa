//! What the catalog says that items have in common.
//!
//! An item's *features* are its genres, its tags and the words of its title. Each weighs more the
//! rarer it is (its inverse document frequency), and two items match by the cosine of theirs. No
//! pair of items is stored: an index from each feature to its items finds all matches in one pass.

use hashbrown::HashMap;

use super::words::{for_each_word, key};
use super::{Recency, Trend};
use crate::data::{Csr, Ids, Item};
use crate::rank::{Basis, Cause, Scores, Source, Timeline};
use crate::{Result, memory};

/// A word of a title says less than a label that somebody chose.
const WORD_WEIGHT: f32 = 0.3;
/// A feature that all the likes of a set share counts up to this many times more.
const THEME: f32 = 4.5;
/// A match below this share of the best one is chance, such as a common word.
const LEAST_MATCH: f32 = 0.1;
/// The catalog's weight falls with this power of the number who have had the profile's items.
const EVIDENCE_EXPONENT: f32 = 0.25;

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

    /// How well two items match, from 0 to 1.
    pub fn cosine(&self, a: u32, b: u32) -> f32 {
        let (mut sum, features) = (0.0, |item| self.features.row_or_empty(item));
        features(a).for_each_common(features(b), |_, a, b| sum += a * b);
        sum.min(1.0)
    }

    /// The cosine of one item with each item.
    pub fn cosines(&self, item: u32) -> Result<Vec<f32>> {
        self.matches(self.features.row_or_empty(item).iter())
    }

    fn matches(&self, features: impl Iterator<Item = (u32, f32)>) -> Result<Vec<f32>> {
        let mut matches = memory::filled(0.0, self.features.len())?;
        for (feature, wanted) in features.filter(|feature| feature.1 > 0.0) {
            for (item, weight) in self.items.row(feature).iter() {
                matches[item as usize] += wanted * weight;
            }
        }
        Ok(matches)
    }

    /// Adds each item's squared match with the person's latest likes. Call it once the other
    /// evidence is in, since it stands in for that where an item is too new to have any.
    pub fn score(
        &self,
        basis: &dyn Basis,
        timeline: &Timeline,
        trend: &Trend,
        gain: f32,
        scores: &mut Scores,
    ) -> Result<()> {
        let (mut likes, total) = Recency::INTENT.weigh(timeline, basis.scale());
        if likes.is_empty() || self.items.indices.is_empty() {
            return Ok(());
        }
        likes.iter_mut().for_each(|like| like.1 /= total);
        let popularity = basis.popularity();
        let scarcity = |&(item, weight): &(u32, f32)| {
            weight * (popularity[item as usize].raters as f32 + 2.0).powf(-EVIDENCE_EXPONENT)
        };
        let gain = gain * likes.iter().map(scarcity).sum::<f32>();

        let emphasis = self.themes(basis, timeline)?;
        let wanted = |&(own, weight): &(u32, f32)| {
            let (features, emphasis) = (self.features.row_or_empty(own).iter(), &emphasis);
            features.map(move |(feature, it)| (feature, it * weight * emphasis[feature as usize]))
        };
        let mut profile = memory::filled(0.0, self.items.len())?;
        likes.iter().flat_map(wanted).for_each(|(feature, it)| profile[feature as usize] += it);
        let mut matches = self.matches((0..).zip(profile))?;
        // An item that the person has had matches itself, which says nothing.
        for had in timeline.items.iter().filter(|had| self.describes(had.item)) {
            matches[had.item as usize] = 0.0;
        }

        let least = LEAST_MATCH * matches.iter().copied().fold(0.0, f32::max);
        let matches =
            (0..).zip(&matches).filter(|&(_, &it)| it > least).map(|(item, it)| (item, it * it));
        let (lean, usual) = (trend.lean(), usual_score(matches.clone(), basis, scores));
        for (item, square) in matches {
            let newness = (popularity[item as usize].raters as f32 + 1.0).powi(-2);
            let value = f64::from(square * (gain * lean(item) + usual * newness));
            if value > scores.totals[item as usize] {
                scores.sources[item as usize] = Source::Catalog;
            }
            scores.totals[item as usize] += value;
            if scores.explained == Some(item) {
                // Each like is credited with its part of the match.
                let features = self.features.row(item);
                let part = |like: &(u32, f32)| -> f64 {
                    let shared = wanted(like).filter_map(|(at, it)| Some(features.get(at)? * it));
                    shared.map(f64::from).sum()
                };
                let whole: f64 = likes.iter().map(part).sum();
                let term = |like: &(u32, f32)| (Cause::Catalog(like.0), value * part(like) / whole);
                scores.terms.extend(likes.iter().map(term));
            }
        }
        Ok(())
    }

    /// What each feature's weight is multiplied by. Three horror films have little else in common,
    /// and their mean is a poor match for any film. So a feature gains with the chance that two
    /// likes of the latest step both have it.
    fn themes(&self, basis: &dyn Basis, timeline: &Timeline) -> Result<Vec<f32>> {
        let (likes, count) = Recency { decay: 0.0, steps: 1 }.weigh(timeline, basis.scale());
        let mut themes = memory::filled(0.0f32, self.items.len())?;
        let features = likes.iter().flat_map(|like| self.features.row_or_empty(like.0).indices);
        features.for_each(|&feature| themes[feature as usize] += 1.0);
        let pairs = |count: f32| count * (count - 1.0);
        for theme in &mut themes {
            *theme = 1.0 + THEME * (pairs(*theme) / (pairs(count) + 1.0)).powi(3);
        }
        Ok(themes)
    }
}

/// What the items that people have had score for each unit of squared match, by least squares. A
/// new item is expected to do as well. That is much for another color of a bag, since the old colors
/// score high, and next to nothing for one more drama among thousands.
fn usual_score(
    squares: impl Iterator<Item = (u32, f32)>,
    basis: &dyn Basis,
    scores: &Scores,
) -> f32 {
    let (popularity, mut scored, mut all) = (basis.popularity(), 0.0, f32::MIN_POSITIVE);
    for (item, square) in squares.filter(|it| popularity[it.0 as usize].raters > 0) {
        scored += scores.totals[item as usize] as f32 * square;
        all += square * square;
    }
    scored / all
}
