//! What to evaluate, and by which protocol.

use serde::{Deserialize, Serialize};

use super::Split;
use crate::error::ensure;
use crate::format::name_of;
use crate::methods::Traits;
use crate::{Options, PublishOptions, RankBy, Result};

/// The most results that one evaluation may hold, counting each fold's.
const MAX_RESULTS: usize = 100_000;
const MAX_BINS: usize = 1000;

/// A method to evaluate.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Candidate {
    /// Names its results. Default: the method, with the similarity if it is plain kNN.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub label: Option<String>,
    /// What to fit.
    #[serde(skip)]
    pub options: Options,
    /// In place of that, a model to publish with these options.
    #[serde(skip)]
    pub published: Option<PublishOptions>,
    /// A list is a sweep over K, which searches for each user's neighbors once.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | readonly number[]"))]
    pub k: Option<Vec<usize>>,
    /// By default the score over the catalog, and the rating over held-out items.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub rank_by: Option<RankBy>,
    /// Trains on likes instead of stars: each rating becomes the top or the bottom of the scale.
    pub likes_only: bool,
}

/// What a user's list is drawn from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Ranking {
    /// Every item that they have not rated.
    #[default]
    WholeCatalog,
    /// Only their held-out items, as in the paper. This is far easier.
    HeldOutOnly,
    /// No lists are made.
    None,
}

/// How users' figures become one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Average {
    /// Every rating, or list entry, counts the same.
    Pooled,
    /// Every user counts the same.
    PerUser,
}

/// An evaluation to run.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Plan {
    /// All see the same folds.
    #[serde(skip)]
    pub methods: Vec<Candidate>,
    /// Which ratings are held out.
    #[serde(skip)]
    pub split: Split,
    /// Seeds the split and the sample. Default: 1.
    pub seed: u32,
    /// Tests at most this many users in each fold. Training still sees everyone.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub sample: Option<usize>,
    /// What a list is drawn from. Default: the whole catalog.
    pub ranking: Ranking,
    /// Whether lists may hold what the user has had before, which is then tested too. Default: false.
    pub repeats: bool,
    /// N, the length of a list. A list of them is a sweep. Default: 10.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "number | readonly number[]"))]
    pub count: Vec<usize>,
    /// Held-out ratings of at least this are relevant. By default, likes are.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub relevant_from: Option<f32>,
    /// Whether the fallback may predict what the method cannot. Default: true, unlike the paper.
    pub fallback: bool,
    /// By default errors are pooled, and lists are averaged per user.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub average: Option<Average>,
    /// Ascending edges, to bin single neighbors' errors by their similarity.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly number[]"))]
    pub similarity_bins: Option<Vec<f64>>,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            methods: vec![Candidate::default()],
            split: Split::default(),
            seed: 1,
            sample: None,
            ranking: Ranking::default(),
            repeats: false,
            count: vec![10],
            relevant_from: None,
            fallback: true,
            average: None,
            similarity_bins: None,
        }
    }
}

impl Candidate {
    pub(super) fn traits(&self) -> Traits {
        match self.published {
            Some(_) => Traits { uses_biases: true, slow_to_fit: true, ..Traits::default() },
            None => self.options.method.traits(),
        }
    }

    /// Each K to try; a single `None` for a method that has no K.
    pub(super) fn sweep(&self) -> Vec<Option<usize>> {
        let Some(usual) = self.traits().k else { return vec![None] };
        match &self.k {
            Some(sweep) => sweep.iter().copied().map(Some).collect(),
            None => vec![self.options.search.k.or(Some(usual))],
        }
    }

    pub(super) fn label(&self) -> String {
        let Options { method, search, .. } = &self.options;
        match (&self.label, method.traits().voters) {
            (Some(label), _) => label.clone(),
            (None, _) if self.published.is_some() => "published".to_owned(),
            (None, Some(_)) => format!("{} {}", name_of(method.name()), name_of(search.similarity)),
            (None, None) => name_of(method.name()),
        }
    }
}

impl Plan {
    pub(super) fn check(&self) -> Result<()> {
        let positive = |list: &[usize]| !list.is_empty() && !list.contains(&0);
        ensure!(!self.methods.is_empty(), InvalidOption, "methods must list at least one");
        for candidate in &self.methods {
            candidate.options.check()?;
            ensure!(
                candidate.k.as_deref().is_none_or(positive),
                InvalidOption,
                "k must be at least 1"
            );
        }
        self.split.check()?;
        ensure!(positive(&self.count), InvalidOption, "count must be at least 1");
        ensure!(self.sample != Some(0), InvalidOption, "sample must be at least 1");
        ensure!(
            self.relevant_from.is_none_or(f32::is_finite),
            InvalidOption,
            "relevantFrom must be a finite number"
        );
        ensure!(
            self.similarity_bins.as_ref().is_none_or(|edges| {
                (2..=MAX_BINS + 1).contains(&edges.len()) && edges.is_sorted_by(|a, b| a < b)
            }),
            InvalidOption,
            "similarityBins must be the ascending edges of 1 to {MAX_BINS} bins"
        );
        let sweeps: usize = self.methods.iter().map(|candidate| candidate.sweep().len()).sum();
        ensure!(
            sweeps.saturating_mul(self.count.len()).saturating_mul(self.split.folds())
                <= MAX_RESULTS,
            LimitExceeded,
            "the methods, their K, the counts and the folds multiply to more than {MAX_RESULTS}"
        );
        Ok(())
    }

    pub(super) fn average_of_errors(&self) -> Average {
        self.average.unwrap_or(Average::Pooled)
    }

    pub(super) fn average_of_lists(&self) -> Average {
        self.average.unwrap_or(Average::PerUser)
    }

    /// What a candidate's lists are ranked by, if there are any.
    pub(super) fn rank_by(&self, candidate: &Candidate) -> Option<RankBy> {
        match self.ranking {
            Ranking::WholeCatalog => Some(candidate.rank_by.unwrap_or(RankBy::Score)),
            Ranking::HeldOutOnly => Some(candidate.rank_by.unwrap_or(RankBy::Rating)),
            Ranking::None => None,
        }
    }

    /// The protocol in words.
    pub(super) fn describe(&self) -> String {
        let mut text = format!("{}; seed {}", self.split, self.seed);
        if let Some(sample) = self.sample {
            text += &format!("; a sample of at most {sample} test users a fold");
        }
        let manner = |average| match average {
            Average::Pooled => "pooled",
            Average::PerUser => "averaged per user",
        };
        let errors = manner(self.average_of_errors());
        text += &if self.fallback {
            format!(". Errors are {errors}, over every held-out rating.")
        } else {
            format!(". Errors are {errors}, over only the ratings predicted with no fallback.")
        };
        let source = match self.ranking {
            Ranking::WholeCatalog if self.repeats => "the whole catalog, with repeats",
            Ranking::WholeCatalog => "the whole catalog",
            Ranking::HeldOutOnly => "held-out items only, as in the paper, and not the catalog",
            Ranking::None => return text,
        };
        let relevant = match self.relevant_from {
            Some(least) => format!("ratings of {least} or more"),
            None => "likes".to_owned(),
        };
        let lists = manner(self.average_of_lists());
        format!("{text} Lists rank {source}; they are {lists}, and {relevant} are relevant.")
    }
}
