//! The settings of a model, and of one call.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::error::ensure;
use crate::kernel::Kernel;
use crate::similarity::{Comparison, Similarity};

/// How a model picks and predicts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Method {
    /// The nearest users and the profile's own items vote together.
    #[default]
    Blend,
    /// The nearest users vote.
    UserKnn,
    /// The profile's own items vote for their nearest items.
    ItemKnn,
    /// The mean, and a bias for the user and for the item.
    Bias,
    /// The most liked items.
    Popular,
}

/// How the neighbors' ratings become a prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    /// Their mean.
    Mean,
    /// Their mean, weighted by similarity. Only positive similarities count.
    WeightedMean,
    /// The query's mean, plus how far they lie from their own means.
    DeviationFromMean,
    /// The biases' prediction, plus how far they lie from theirs, shrunk where few vote.
    #[default]
    Residual,
}

/// Who may vote on a prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Neighborhood {
    /// The query's K nearest, whether or not they have a rating to offer: Algorithm 1.
    #[default]
    PerUser,
    /// The K nearest among those who have one.
    PerItem,
}

/// What to fit. `None` stands for a default that depends on the method or the data.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// How the model picks and predicts.
    pub method: Method,
    /// What makes neighbors near.
    pub similarity: Similarity,
    /// How many neighbors vote.
    pub k: Option<usize>,
    /// How their ratings become a prediction.
    pub aggregation: Aggregation,
    /// Who may vote.
    pub neighborhood: Neighborhood,
    /// Ratings above this are likes.
    pub like_above: Option<f64>,
    /// How similarities are computed.
    pub kernel: Kernel,
    /// Rows (for `Columns`: columns) at or below this share of filled cells stay sorted lists.
    pub density_threshold: Option<f64>,
    /// Seeds the methods that draw random numbers.
    pub seed: Option<u32>,
}

impl Options {
    pub(super) fn check(&self) -> Result<()> {
        ensure!(self.k != Some(0), InvalidOption, "k must be at least 1");
        ensure!(
            self.like_above.is_none_or(f64::is_finite),
            InvalidOption,
            "likeAbove must be a finite number"
        );
        ensure!(
            self.density_threshold.is_none_or(|share| (0.0..=1.0).contains(&share)),
            InvalidOption,
            "densityThreshold must be from 0 to 1: the paper's 0.6% is 0.006"
        );
        Ok(())
    }

    /// How many neighbors vote.
    pub fn k(&self) -> usize {
        self.k.unwrap_or(if self.method == Method::Blend { 300 } else { 100 })
    }

    pub(crate) fn comparison(&self) -> Comparison {
        Comparison {
            similarity: self.similarity,
            kernel: self.kernel,
            density_threshold: self.density_threshold,
        }
    }
}

/// What a list is ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum RankBy {
    /// The summed evidence.
    #[default]
    Score,
    /// The predicted rating, as in the paper. Over a whole catalog this finds only obscure items.
    Rating,
}

/// How a group's tastes are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Strategy {
    /// By the members' mean.
    #[default]
    Average,
    /// By the least pleased member.
    LeastMisery,
}

/// Which list to make.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    /// How many picks.
    pub count: usize,
    /// Recommend only among these items.
    pub include: Option<Vec<String>>,
    /// Never recommend these.
    pub exclude: Vec<String>,
    /// From 0 (familiar picks) to 1 (obscure ones).
    pub novelty: f64,
    /// What the list is ranked by.
    pub rank_by: RankBy,
}

impl Default for Request {
    fn default() -> Self {
        Self { count: 10, include: None, exclude: Vec::new(), novelty: 0.0, rank_by: RankBy::Score }
    }
}
