//! From sums to results.

use serde::Serialize;

use super::tally::{FoldTally, Quotient, Tally};
use super::{Average, Plan, Ranking, Split, Tallies, Times};
use crate::Result;
use crate::error::ensure;

/// What an evaluation found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Evaluation {
    /// The split, sample, ranking and averaging in words.
    pub protocol: String,
    /// By candidate, then K, then N.
    pub results: Vec<EvaluationResult>,
}

/// One candidate at one K and one N.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct EvaluationResult {
    /// The candidate's name.
    pub label: String,
    /// Its place in the plan.
    pub index: usize,
    /// How many neighbors voted, where the method has a K.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub k: Option<usize>,
    /// How long the lists were.
    pub count: usize,
    /// What they were drawn from.
    pub ranking: Ranking,
    /// The means over the folds.
    #[serde(flatten)]
    pub mean: FoldResult,
    /// The standard deviations over the folds, if there are several.
    pub spread: Measures,
    /// Each fold's figures.
    pub folds: Vec<FoldResult>,
    /// Single neighbors' errors over all folds, if the plan has bins for them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub error_by_similarity: Vec<SimilarityBin>,
}

/// One fold's figures.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct FoldResult {
    /// How good the answers were.
    #[serde(flatten)]
    pub measures: Measures,
    /// How many users were tested; in a basket split, how many orders.
    pub users: f64,
    /// How many of them the model knew nothing about, and so gave its fallback.
    pub unknown_users: f64,
    /// How many of their ratings were held out.
    pub ratings: f64,
    /// How long it took.
    pub time: Times,
}

/// How far one user's rating lies from a test user's, among pairs this similar.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct SimilarityBin {
    /// The least similarity in the bin.
    pub from: f64,
    /// Where the next bin begins.
    pub to: f64,
    /// How many ratings were compared.
    pub votes: f64,
    /// Their mean absolute difference.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mae: Option<f64>,
}

/// Lists the measures once, for both the struct and the code that treats them all alike.
macro_rules! measures {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        /// How good a method's answers were. A measure is absent where it is undefined.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(rename_all = "camelCase")]
        pub struct Measures {
            $($(#[$doc])* #[serde(skip_serializing_if = "Option::is_none")] pub $name: Option<f64>,)*
        }

        impl Measures {
            /// Sums up each measure over the folds in which it is defined.
            fn over(folds: &[FoldResult], summary: fn(&[f64]) -> Option<f64>) -> Self {
                let over = |of: fn(&Self) -> Option<f64>| {
                    summary(&Vec::from_iter(folds.iter().filter_map(|fold| of(&fold.measures))))
                };
                Self { $($name: over(|measures| measures.$name),)* }
            }
        }
    };
}

measures! {
    /// The mean absolute error.
    mae,
    /// The root mean squared error.
    rmse,
    /// The share of held-out ratings predicted without the fallback.
    coverage,
    /// The share of a list that is relevant.
    precision,
    /// The share of the relevant items that are listed.
    recall,
    /// The harmonic mean of precision and recall.
    f1,
    /// A list's discounted gain, over that of the best possible list.
    ndcg,
    /// The share of the lists that hold something relevant.
    hit_rate,
    /// The mean of 1 / the place of the first relevant item, or of 0 where a list has none.
    mrr,
    /// The share of the training items that appear in some list.
    catalog_coverage,
    /// The mean of −log₂(a listed item's share of the training ratings).
    novelty,
}

fn mean(values: &[f64]) -> Option<f64> {
    (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
}

fn deviation(values: &[f64]) -> Option<f64> {
    let mean = mean(values).filter(|_| values.len() > 1)?;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    Some((squares / (values.len() - 1) as f64).sqrt())
}

impl FoldResult {
    fn mean(folds: &[Self]) -> Self {
        let of =
            |figure: fn(&Self) -> f64| folds.iter().map(figure).sum::<f64>() / folds.len() as f64;
        Self {
            measures: Measures::over(folds, mean),
            users: of(|fold| fold.users),
            unknown_users: of(|fold| fold.unknown_users),
            ratings: of(|fold| fold.ratings),
            time: Times {
                build: of(|fold| fold.time.build),
                neighbors: of(|fold| fold.time.neighbors),
                prediction: of(|fold| fold.time.prediction),
            },
        }
    }
}

impl Plan {
    /// Merges what every share of this plan measured.
    pub fn report(&self, shares: Vec<Tallies>) -> Result<Evaluation> {
        let folds = self.split.folds();
        let mut merged: Vec<Option<FoldTally>> = vec![None; self.methods.len() * folds];
        for fold_tally in shares.into_iter().flat_map(|share| share.0) {
            match &mut merged[fold_tally.candidate * folds + fold_tally.fold] {
                Some(so_far) => so_far.merge(&fold_tally),
                empty => *empty = Some(fold_tally),
            }
        }
        let fold_tallies = Vec::from_iter(merged.into_iter().flatten());
        ensure!(
            fold_tallies.len() == self.methods.len() * folds,
            InvalidArgument,
            "a share is missing"
        );
        let tested = fold_tallies.iter().any(|fold_tally| fold_tally.ratings > 0);
        ensure!(tested, NoRatings, "the split holds out no rating to test on");
        ensure!(
            matches!(self.split, Split::Visitors(_) | Split::Basket(_))
                || fold_tallies.iter().any(|it| it.unknown_users < it.users),
            NoRatings,
            "no test user is in the training data, so every method would only give its fallback: \
             check that both sets use the same ids, or try a \"visitors\" split"
        );

        let mut results = Vec::new();
        for (index, (candidate, fold_tallies)) in
            self.methods.iter().zip(fold_tallies.chunks(folds)).enumerate()
        {
            let bins = self.bins(fold_tallies);
            for (at_k, k) in candidate.sweep().into_iter().enumerate() {
                for (at_count, &count) in self.count.iter().enumerate() {
                    let fold = |fold_tally: &FoldTally| {
                        self.fold_result(fold_tally, &fold_tally.tallies[at_k], at_count)
                    };
                    let folds = Vec::from_iter(fold_tallies.iter().map(fold));
                    results.push(EvaluationResult {
                        label: candidate.label(),
                        index,
                        k,
                        count,
                        ranking: self.ranking,
                        mean: FoldResult::mean(&folds),
                        spread: Measures::over(&folds, deviation),
                        folds,
                        error_by_similarity: bins.clone(),
                    });
                }
            }
        }
        Ok(Evaluation { protocol: self.describe(), results })
    }

    fn fold_result(&self, fold_tally: &FoldTally, tally: &Tally, at_count: usize) -> FoldResult {
        let [mae, squared, coverage] = tally.errors.map(Quotient::value);
        let [precision, recall, f1, ndcg, hit_rate, mrr, novelty] =
            tally.lists[at_count].map(Quotient::value);
        let rmse = match self.average_of_errors() {
            Average::Pooled => squared.map(f64::sqrt),
            Average::PerUser => squared,
        };
        let [mae, rmse] = [mae, rmse].map(|error| Some(error? * fold_tally.span));
        let count = u32::try_from(self.count[at_count]).unwrap_or(u32::MAX);
        let listed = tally.best_places.iter().filter(|&&place| place < count).count();
        let catalog_coverage =
            (self.ranking != Ranking::None).then_some(listed as f64 / fold_tally.catalog as f64);
        FoldResult {
            measures: Measures {
                mae,
                rmse,
                coverage,
                precision,
                recall,
                f1,
                ndcg,
                hit_rate,
                mrr,
                catalog_coverage,
                novelty,
            },
            users: fold_tally.users as f64,
            unknown_users: fold_tally.unknown_users as f64,
            ratings: fold_tally.ratings as f64,
            time: fold_tally.time,
        }
    }

    fn bins(&self, fold_tallies: &[FoldTally]) -> Vec<SimilarityBin> {
        let edges = self.similarity_bins.as_deref().unwrap_or_default().windows(2);
        let bin = |(at, edges): (usize, &[f64])| {
            let mut all = Quotient::default();
            fold_tallies.iter().for_each(|fold_tally| all.merge(fold_tally.bins[at]));
            let mae = all.value().map(|gap| gap * fold_tallies[0].span);
            SimilarityBin { from: edges[0], to: edges[1], votes: all.whole(), mae }
        };
        edges.take(fold_tallies[0].bins.len()).enumerate().map(bin).collect()
    }
}
