//! The mean, and how far each user and item lies from it. Every method falls back on these.

use serde::{Deserialize, Serialize};

use super::scorer::{Cause, Scorer, Scores, Source, Sum};
use super::{Data, Query};
use crate::Result;
use crate::data::{Ratings, Row};

/// Each bias is shrunk as if it had this many more ratings at the mean.
const USER_SHRINKAGE: f64 = 5.0;
const ITEM_SHRINKAGE: f64 = 5.0;
const SWEEPS: usize = 5;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Biases {
    pub mean: f64,
    pub users: Vec<f32>,
    pub items: Vec<f32>,
}

impl Biases {
    /// Alternating least squares.
    pub fn learn(ratings: &Ratings) -> Self {
        let total: f64 = ratings.entries().map(|(.., rating)| f64::from(rating)).sum();
        let mut biases = Self {
            mean: total / ratings.count().max(1) as f64,
            users: Vec::new(),
            items: Vec::new(),
        };
        for _ in 0..SWEEPS {
            biases.items = ratings
                .items()
                .rows()
                .map(|row| biases.offset(row, &biases.users, ITEM_SHRINKAGE) as f32)
                .collect();
            biases.users =
                ratings.users().rows().map(|row| biases.of_profile(row) as f32).collect();
        }
        biases
    }

    fn offset(&self, row: Row, others: &[f32], shrinkage: f64) -> f64 {
        let above: f64 =
            row.iter().map(|(other, rating)| f64::from(rating) - at(others, other)).sum();
        (above - self.mean * row.len() as f64) / (row.len() as f64 + shrinkage)
    }

    pub fn of_profile(&self, row: Row) -> f64 {
        self.offset(row, &self.items, USER_SHRINKAGE)
    }

    /// How far a rating lies above what the biases expect of someone with this bias.
    #[inline]
    pub fn surprise(&self, rating: f32, user_bias: f64, item: u32) -> f64 {
        f64::from(rating) - self.mean - user_bias - self.of_item(item)
    }

    pub fn of_user(&self, user: u32) -> f64 {
        at(&self.users, user)
    }

    pub fn of_item(&self, item: u32) -> f64 {
        at(&self.items, item)
    }
}

/// Users and items that are newer than the biases have none.
#[inline]
fn at(biases: &[f32], index: u32) -> f64 {
    biases.get(index as usize).map_or(0.0, |&bias| f64::from(bias))
}

/// Adds the rating that the biases alone predict.
pub(crate) fn add_biases(data: &Data, query: &Query, item: Option<u32>, rating: &mut Sum) {
    rating.add(Cause::Mean, data.biases().mean);
    rating.add(Cause::UserBias, query.bias(data));
    if let Some(item) = item {
        rating.add(Cause::ItemBias, data.biases().of_item(item));
    }
}

/// The `bias` method: the best-rated items, for everyone.
pub(super) struct BestRated;

impl Scorer for BestRated {
    fn source(&self) -> Source {
        Source::Bias
    }

    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        for item in 0..scores.totals.len() as u32 {
            scores.add(item, Cause::Mean, data.biases().mean);
            scores.add(item, Cause::UserBias, query.bias(data));
            scores.add(item, Cause::ItemBias, data.biases().of_item(item));
        }
        Ok(())
    }

    fn predict(&self, _: &Data, _: &Query, _: u32, _: &mut Sum) -> Result<Option<f64>> {
        Ok(None)
    }
}

/// The `popular` method, which offers no evidence and so is all fallback.
pub(super) struct MostLiked;

impl Scorer for MostLiked {
    fn source(&self) -> Source {
        Source::Popular
    }

    fn score(&self, _: &Data, _: &Query, _: &mut Scores) -> Result<()> {
        Ok(())
    }

    fn predict(&self, _: &Data, _: &Query, _: u32, _: &mut Sum) -> Result<Option<f64>> {
        Ok(None)
    }
}
