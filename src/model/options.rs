//! The settings of a model, and of one call.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::data::Scale;
use crate::error::ensure;
use crate::search::kernel::Kernel;
use crate::search::similarity::{Comparison, Similarity, genetic};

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
    /// Probabilistic matrix factorization.
    Pmf,
    /// Bayesian non-negative matrix factorization.
    Bnmf,
    /// The profile's own items vote for those with a similar mean rating.
    MDistance,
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
    /// `Pmf` and `Bnmf`: how many factors.
    pub factors: Option<usize>,
    /// `Pmf` and `Bnmf`: how many passes over the ratings.
    pub iterations: Option<usize>,
    /// `Pmf`: whether it learns a mean and biases too.
    pub biases: Option<bool>,
    /// `Pmf`: λ.
    pub regularization: Option<f64>,
    /// `Pmf`: η.
    pub learning_rate: Option<f64>,
    /// `Bnmf`: how far a user's groups overlap.
    pub alpha: Option<f64>,
    /// `Bnmf`: how much evidence it takes to say that a group likes an item.
    pub beta: Option<f64>,
    /// `Bnmf`: whether predictions fall in five equal bins. By default they do on a scale of 1 to 5.
    pub binned: Option<bool>,
    /// `MDistance`: items vote if their mean lies closer than this.
    pub radius: Option<f64>,
    /// The genetic similarity's weights. Unless they are given, `fit` learns them.
    pub genetic_weights: Option<genetic::Weights>,
}

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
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
        let weights = self.genetic_weights.into_iter().flatten();
        let ranges = [
            ("factors", self.factors() as f64, 1.0, 1000.0),
            ("iterations", self.iterations() as f64, 1.0, 10_000.0),
            ("regularization", self.regularization(), 0.0, 10.0),
            ("learningRate", self.learning_rate(), 1e-6, 1.0),
            ("alpha", self.alpha(), 1e-3, 1e3),
            ("beta", self.beta(), 1e-2, 1e3),
            ("radius", self.radius.unwrap_or(0.0), 0.0, 1e13),
        ];
        let weights = weights.map(|weight| ("geneticWeights", weight, -1.0, 1.0));
        for (name, value, low, high) in ranges.into_iter().chain(weights) {
            ensure!(
                (low..=high).contains(&value),
                InvalidOption,
                "{name} must be from {low} to {high}"
            );
        }
        Ok(())
    }

    /// How many neighbors vote.
    pub fn k(&self) -> usize {
        self.k.unwrap_or(if self.method == Method::Blend { 300 } else { 100 })
    }

    // The factor models' defaults are the paper's.

    pub(crate) fn factors(&self) -> usize {
        self.factors.unwrap_or(50)
    }

    pub(crate) fn iterations(&self) -> usize {
        self.iterations.unwrap_or(80)
    }

    pub(crate) fn biases(&self) -> bool {
        self.biases.unwrap_or(true)
    }

    pub(crate) fn regularization(&self) -> f64 {
        self.regularization.unwrap_or(0.055)
    }

    pub(crate) fn learning_rate(&self) -> f64 {
        self.learning_rate.unwrap_or(0.01)
    }

    pub(crate) fn alpha(&self) -> f64 {
        self.alpha.unwrap_or(0.8)
    }

    pub(crate) fn beta(&self) -> f64 {
        self.beta.unwrap_or(5.0)
    }

    pub(crate) fn binned(&self, scale: Scale) -> bool {
        self.method == Method::Bnmf && self.binned.unwrap_or((scale.low, scale.high) == (1.0, 5.0))
    }

    /// By default 0.3 on a scale of 1 to 5, and the same share of any other.
    pub(crate) fn radius(&self, scale: Scale) -> f64 {
        self.radius.unwrap_or(0.3 * f64::from(scale.span()) / 4.0)
    }

    pub(crate) fn rng(&self) -> fastrand::Rng {
        fastrand::Rng::with_seed(self.seed.unwrap_or(1).into())
    }

    pub(crate) fn comparison(&self) -> Comparison {
        Comparison {
            similarity: self.similarity,
            kernel: self.kernel,
            density_threshold: self.density_threshold,
            genetic_weights: self.genetic_weights,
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
