//! How a model looks for neighbors.

use serde::{Deserialize, Serialize};

use super::evolution::{Predictor, evolve};
use super::kernel::Kernel;
use super::similarity::{Comparison, Similarity, genetic};
use crate::Result;
use crate::data::Matrix;
use crate::error::{ensure, ensure_within};
use crate::format::{Sections, Writer};
use crate::task::Pace;

/// K where neither the options nor the method name one.
const USUAL_K: usize = 100;

/// What makes users or items neighbors. Every model has these, since any can list similar users
/// and items, whether or not its method lets them vote.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct SearchOptions {
    /// Default: EJNR.
    pub similarity: Similarity,
    /// How many neighbors vote. Default: 300 for `blend`, otherwise 100.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// How similarities are computed. It changes the speed, never the answer.
    pub kernel: Kernel,
    /// Rows (for `columns`: columns) at or below this share of filled cells stay sorted lists.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub density_threshold: Option<f64>,
    /// `genetic`: five weights from −1 to 1, smallest difference first. Default: evolved by `fit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly number[]"))]
    pub genetic_weights: Option<genetic::Weights>,
    /// Seeds whatever draws random numbers. Default: 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u32>,
}

impl SearchOptions {
    /// How many neighbors are looked for.
    pub fn k(&self) -> usize {
        self.k.unwrap_or(USUAL_K)
    }

    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.k != Some(0), InvalidOption, "k must be at least 1");
        ensure!(
            self.density_threshold.is_none_or(|share| (0.0..=1.0).contains(&share)),
            InvalidOption,
            "densityThreshold must be from 0 to 1: the paper's 0.6% is 0.006"
        );
        let mut weights = self.genetic_weights.into_iter().flatten();
        weights.try_for_each(|weight| ensure_within("geneticWeights", weight, -1.0, 1.0))
    }

    /// Whether the similarity has weights that are yet to be learned.
    pub(crate) fn must_evolve(&self) -> bool {
        self.similarity == Similarity::Genetic && self.genetic_weights.is_none()
    }

    pub(crate) async fn evolve(&mut self, matrix: Matrix<'_>, predictor: Predictor, pace: &Pace) {
        let rng = &mut fastrand::Rng::with_seed((*self.seed.get_or_insert(1)).into());
        self.genetic_weights = Some(evolve(matrix, self.k(), predictor, rng, pace).await);
    }

    /// Less what the similarity has no use for.
    pub(crate) fn in_force(self) -> Self {
        match self.similarity {
            Similarity::Genetic => self,
            _ => Self { genetic_weights: None, seed: None, ..self },
        }
    }

    pub(crate) fn comparison(&self) -> Comparison {
        let Self { similarity, kernel, density_threshold, genetic_weights, .. } = *self;
        Comparison { similarity, kernel, density_threshold, genetic_weights }
    }

    pub(crate) fn save(&self, file: &mut Writer) {
        file.put_choice("similarity", self.similarity);
        file.put_optional("k", self.k);
        file.put_choice("kernel", self.kernel);
        file.put_optional("density-threshold", self.density_threshold);
        file.put_optional("genetic-weights", self.genetic_weights);
        file.put_optional("genetic-seed", self.seed);
    }

    pub(crate) fn restore(file: &Sections) -> Result<Self> {
        Ok(Self {
            similarity: file.choice("similarity")?,
            k: file.optional("k")?,
            kernel: file.choice("kernel")?,
            density_threshold: file.optional("density-threshold")?,
            genetic_weights: file.optional("genetic-weights")?,
            seed: file.optional("genetic-seed")?,
        })
    }
}
