//! What a method must provide. It builds each figure as a sum, naming the cause of every term, so
//! an explanation is the same computation with the terms kept.

use serde::Serialize;

use super::{Data, Query};
use crate::Result;
use crate::format::Writer;

/// Where a figure comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    /// Evidence from similar users or items.
    Neighbors,
    /// Evidence from a factor model.
    Factors,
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
        matches!(self, Self::Neighbors | Self::Factors)
    }
}

/// Why a term is in a sum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cause {
    Mean,
    UserBias,
    ItemBias,
    Popularity,
    Factors,
    Novelty,
    Clipping,
    /// This user's rating of the item.
    Neighbor(u32),
    /// The profile's rating of this item.
    Item(u32),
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
    pub explained: Option<u32>,
    pub terms: Vec<(Cause, f64)>,
}

impl Scores {
    #[inline]
    pub fn add(&mut self, item: u32, cause: Cause, value: f64) {
        self.totals[item as usize] += value;
        if self.explained == Some(item) {
            self.terms.push((cause, value));
        }
    }

    /// Adds `value` to each item that a neighbor likes.
    pub fn add_likes(&mut self, data: &Data, neighbor: u32, value: f64) {
        let (row, like_above) =
            (data.ratings.users().row(neighbor), data.ratings.scale().like_above);
        let totals = &mut self.totals[..];
        for (item, rating) in row.iter() {
            // Multiplied, since a branch on likes would be a coin toss for the processor.
            totals[item as usize] += value * f64::from(u8::from(rating > like_above));
        }
        if self.explained.and_then(|item| row.get(item)).is_some_and(|rating| rating > like_above) {
            self.terms.push((Cause::Neighbor(neighbor), value));
        }
    }

    /// Multiplies each item's score, and so each of its terms, by its factor.
    pub fn multiply(&mut self, factors: &[f32]) {
        self.totals.iter_mut().zip(factors).for_each(|(total, &by)| *total *= f64::from(by));
        if let Some(item) = self.explained {
            self.terms.iter_mut().for_each(|term| term.1 *= f64::from(factors[item as usize]));
        }
    }
}

/// A fitted method. Ids, filters, fallbacks and clipping are not its concern.
pub(crate) trait Scorer: Send + Sync {
    /// What its evidence is called.
    fn source(&self) -> Source;

    /// Does now the search for neighbors that predicting `item`, or else scoring, would begin with,
    /// so that it can be timed apart.
    fn search(&self, _data: &Data, _query: &Query, _item: Option<u32>) -> Result<()> {
        Ok(())
    }

    /// Adds the evidence for each item.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()>;

    /// What each item scores with no evidence, where that is not left to the usual fallback.
    fn prior(&self) -> Option<&[f32]> {
        None
    }

    /// Adds up the predicted rating, and returns its reliability. With no evidence it adds nothing
    /// and returns `None`.
    fn predict(
        &self,
        data: &Data,
        query: &Query,
        item: u32,
        rating: &mut Sum,
    ) -> Result<Option<f64>>;

    /// Writes what was learned, for `stored.rs` to read back.
    fn save(&self, _writer: &mut Writer) -> Result<()> {
        Ok(())
    }

    /// Follows a change to one rating, which `data` already shows. The indices may be new.
    fn update(&mut self, _data: &Data, _user: u32, _item: u32) {}
}
