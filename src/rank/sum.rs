//! Figures as sums of terms, each with its cause.

use serde::Serialize;

use crate::data::Row;
use crate::{Result, memory};

/// Where a figure comes from. The first four are evidence about this person, the rest fallbacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// Evidence from similar users or items.
    Neighbors,
    /// Evidence from a factor model.
    Factors,
    /// Evidence from the catalog: the item's genres, tags or title match.
    Catalog,
    /// The person has had the item before, and is likely to again.
    Repeat,
    /// No evidence about this person: the item is widely liked.
    Popular,
    /// No evidence about this pair: the mean and the biases.
    Bias,
    /// The model has never seen the item.
    UnknownItem,
}

impl Source {
    /// Whether the figure rests on evidence, and is no fallback.
    pub fn is_evidence(self) -> bool {
        matches!(self, Self::Neighbors | Self::Factors | Self::Catalog | Self::Repeat)
    }
}

/// Why a term is in a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(feature = "full"), expect(dead_code, reason = "some causes belong to one method"))]
pub(crate) enum Cause {
    Mean,
    UserBias,
    ItemBias,
    Popularity,
    Factors,
    Novelty,
    Clipping,
    Trend,
    Repeat,
    /// This user's rating of the item.
    Neighbor(u32),
    /// The profile's rating of this item, which is among the scored item's nearest.
    Item(u32),
    /// The profile's rating of this item, among whose nearest the scored item is.
    NearItem(u32),
    /// The profile's like of this item, which the scored item tends to follow.
    Follows(u32),
    /// The profile's like of this item, with which the scored item shares orders.
    Basket(u32),
    /// The profile's like of this item, which the scored item matches in the catalog.
    Catalog(u32),
}

/// One voter's part in a predicted rating.
pub(crate) struct Vote {
    pub cause: Cause,
    pub weight: f64,
    /// How far the voter's rating lies above what was expected of it.
    pub value: f64,
}

/// A figure, and its terms if they are being kept.
#[derive(Debug, Default)]
pub(crate) struct Sum {
    pub total: f64,
    pub terms: Option<Vec<(Cause, f64)>>,
}

impl Sum {
    pub fn traced() -> Self {
        Self { total: 0.0, terms: Some(Vec::new()) }
    }

    #[inline]
    pub fn add(&mut self, cause: Cause, value: f64) {
        self.total += value;
        if let Some(terms) = &mut self.terms {
            terms.push((cause, value));
        }
    }
}

/// A score for every item, and the terms of the one that is being explained.
#[derive(Debug)]
pub(crate) struct Scores {
    /// By item. Zero means no evidence either way.
    pub totals: Vec<f64>,
    /// By item, where its score comes from.
    pub sources: Vec<Source>,
    pub explained: Option<u32>,
    pub terms: Vec<(Cause, f64)>,
}

impl Scores {
    pub fn new(items: usize, source: Source, explained: Option<u32>) -> Result<Self> {
        let (totals, sources) = (memory::filled(0.0, items)?, memory::filled(source, items)?);
        Ok(Self { totals, sources, explained, terms: Vec::new() })
    }

    #[inline]
    pub fn add(&mut self, item: u32, cause: Cause, value: f64) {
        self.totals[item as usize] += value;
        if self.explained == Some(item) {
            self.terms.push((cause, value));
        }
    }

    /// Adds many votes of one cause, each of which `vote` turns into an item and a value.
    #[cfg(feature = "full")]
    #[inline(always)]
    pub fn add_each<T>(&mut self, votes: &[T], cause: Cause, vote: impl Fn(&T) -> (u32, f64)) {
        let totals = &mut self.totals[..];
        let mut add = |each: &T| {
            let (item, value) = vote(each);
            totals[item as usize] += value;
        };
        // Four at a time, since wasm engines hardly unroll loops.
        let (fours, rest) = votes.as_chunks();
        for [a, b, c, d] in fours {
            add(a);
            add(b);
            add(c);
            add(d);
        }
        rest.iter().for_each(add);
        if let Some(explained) = self.explained {
            let own = votes.iter().map(&vote).filter(|vote| vote.0 == explained);
            self.terms.extend(own.map(|(_, value)| (cause, value)));
        }
    }

    /// Adds a row of links from one cause, each times `gain`.
    pub fn add_row(&mut self, links: Row, cause: Cause, gain: f64) {
        let totals = &mut self.totals[..];
        links.iter().for_each(|(item, link)| totals[item as usize] += gain * f64::from(link));
        if let Some(explained) = self.explained {
            let own = links.iter().filter(|link| link.0 == explained);
            self.terms.extend(own.map(|(_, link)| (cause, gain * f64::from(link))));
        }
    }

    /// Adds to each item's score a share of itself, as a term of its own.
    pub fn lift(&mut self, cause: Cause, factors: &[f32]) {
        let change = |total: f64, factor: f32| total * f64::from(factor - 1.0);
        if let Some(item) = self.explained.map(|item| item as usize) {
            self.terms.push((cause, change(self.totals[item], factors[item])));
        }
        self.totals.iter_mut().zip(factors).for_each(|(total, &by)| *total += change(*total, by));
    }

    /// Multiplies each item's score, and so each of its terms, by its factor.
    pub fn multiply(&mut self, factors: &[f32]) {
        self.totals.iter_mut().zip(factors).for_each(|(total, &by)| *total *= f64::from(by));
        if let Some(item) = self.explained {
            self.terms.iter_mut().for_each(|term| term.1 *= f64::from(factors[item as usize]));
        }
    }
}
