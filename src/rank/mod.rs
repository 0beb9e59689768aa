//! The one ranker behind both kinds of model. It owns ids, fallbacks, filters, clipping and
//! explanations; a model only offers its [`Evidence`].

mod basis;
mod explain;
mod group;
mod list;
mod predict;
mod query;
mod request;
mod sum;

pub(crate) use basis::{Basis, Biases, Popularity, add_biases};
pub use explain::{Explanation, Part, PartKind};
pub use list::Recommendation;
pub use predict::Prediction;
pub use query::Who;
pub(crate) use query::{LastQuery, Query};
pub use request::{RankBy, Request, Strategy};
use serde::Serialize;
pub use sum::Source;
pub(crate) use sum::{Cause, Scores, Sum, Vote};

use crate::{Result, memory};

/// What a fitted and a published model can both answer.
pub trait Recommend {
    /// The best items that `who` has not rated.
    fn recommend(&self, who: Who, request: &Request) -> Result<Vec<Recommendation<'_>>> {
        self.ranker().recommend(who, request)
    }

    /// The best items that no member has rated. Each member's best score counts as 1.
    fn recommend_for_group(
        &self,
        members: &[Who],
        strategy: Strategy,
        request: &Request,
    ) -> Result<Vec<Recommendation<'_>>> {
        self.ranker().recommend_for_group(members, strategy, request)
    }

    /// The rating that `who` would give an item, which the model need not know.
    fn predict(&self, who: Who, item: &str) -> Result<Prediction> {
        let ranker = self.ranker();
        ranker.predict(&*ranker.query(who)?, ranker.basis.find_item(item), &mut Sum::default())
    }

    /// Traces an item's score, in a list with this `novelty`, and its predicted rating.
    fn explain<'a>(&'a self, who: Who, item: &'a str, novelty: f64) -> Result<Explanation<'a>> {
        self.ranker().explain(who, item, novelty)
    }

    /// The items most like this one.
    fn similar_items(&self, item: &str, count: usize) -> Result<Vec<Similar<'_>>> {
        let Ranker { evidence, basis } = self.ranker();
        memory::room_for(0)?;
        evidence.nearest_items(basis.item(item)?, count)
    }

    /// Whether anybody has rated this item.
    fn knows_item(&self, item: &str) -> bool {
        self.ranker().basis.find_item(item).is_some()
    }

    #[doc(hidden)]
    fn ranker(&self) -> Ranker<'_>;
}

/// A user or an item, and how like the query it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Similar<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its similarity to the query.
    pub similarity: f64,
}

/// What a model tells the ranker. It builds each figure as a sum, naming the cause of every term,
/// so an explanation is the same computation with the terms kept.
pub(crate) trait Evidence {
    /// What its evidence is called.
    fn source(&self) -> Source;

    /// A known user.
    fn user(&self, id: &str) -> Result<Query>;

    fn last_query(&self) -> &LastQuery;

    /// Adds the evidence for each item.
    fn score(&self, query: &Query, scores: &mut Scores) -> Result<()>;

    /// What each item scores with no evidence, where that is not left to the usual fallback.
    fn prior(&self) -> Option<&[f32]> {
        None
    }

    /// Adds up the predicted rating, and returns its reliability. With no evidence it adds nothing
    /// and returns `None`.
    fn vote(&self, query: &Query, item: u32, rating: &mut Sum) -> Result<Option<f64>>;

    /// Fills in what only this model knows of a term in one of `item`'s sums.
    fn describe<'a>(
        &'a self,
        _cause: Cause,
        _query: &Query,
        _item: u32,
        _part: &mut Part<'a>,
    ) -> Result<()> {
        Ok(())
    }

    fn nearest_items(&self, item: u32, count: usize) -> Result<Vec<Similar<'_>>>;
}

/// A model, as the ranker sees it.
#[derive(Clone, Copy)]
pub struct Ranker<'a> {
    pub(crate) evidence: &'a dyn Evidence,
    pub(crate) basis: &'a dyn Basis,
}
