//! Which list to make.

use serde::{Deserialize, Serialize};

/// What a list is ranked by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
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
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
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
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Request {
    /// How many picks. Default: 10.
    pub count: usize,
    /// Recommend only among these items.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Id[] | ReadonlySet<Id>"))]
    pub include: Option<Vec<String>>,
    /// Never recommend these.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Id[] | ReadonlySet<Id>"))]
    pub exclude: Vec<String>,
    /// From 0 (the default: familiar picks) to 1 (obscure ones).
    pub novelty: f64,
    /// From 0 (the default) to 1: fewer near-duplicates in one list. It changes no score.
    pub diversity: f64,
    /// Whether items that were had and liked before may come back. Default: false.
    pub repeats: bool,
    /// Default: the score. The rating is the paper's, and finds only obscure items in a catalog.
    pub rank_by: RankBy,
}

impl Default for Request {
    fn default() -> Self {
        Self {
            count: 10,
            include: None,
            exclude: Vec::new(),
            novelty: 0.0,
            diversity: 0.0,
            repeats: false,
            rank_by: RankBy::Score,
        }
    }
}

impl Request {
    /// How many of the best items the list is chosen from.
    pub(super) fn candidates(&self) -> usize {
        if self.diversity > 0.0 { self.count.max(super::diversity::CANDIDATES) } else { self.count }
    }
}
