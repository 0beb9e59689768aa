//! The one ranker behind both kinds of model. It owns ids, fallbacks, filters, clipping and
//! explanations; a model only offers its [`Evidence`].

mod basis;
mod diversity;
mod explain;
mod group;
mod list;
mod predict;
mod query;
mod request;
mod similar;
mod sum;
mod timeline;
mod top;

pub(crate) use basis::{Basis, Biases, Popularity, add_biases};
pub use explain::{Explanation, Part, PartKind};
pub use list::Recommendation;
pub use predict::Prediction;
pub use query::Who;
pub(crate) use query::{LastQuery, Query};
pub use request::{RankBy, Request, Strategy};
pub use similar::{Similar, SimilarRequest};
pub use sum::Source;
pub(crate) use sum::{Cause, Scores, Sum, Vote};
pub(crate) use timeline::{Had, Timeline};
pub(crate) use top::top;

use crate::Result;

/// What a fitted and a published model can both answer.
pub trait Recommend {
    /// The best items that `who` has not had, unless the request asks for repeats.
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
        let (query, item) = (ranker.query(who)?, ranker.basis.find_item(item));
        Ok(ranker.shown(ranker.predict(&query, item, &mut Sum::default())?))
    }

    /// Traces an item's score, in a list with this `novelty`, and its predicted rating.
    fn explain<'a>(&'a self, who: Who, item: &'a str, novelty: f64) -> Result<Explanation<'a>> {
        self.ranker().explain(who, item, novelty)
    }

    /// The items most like this one, which need only be in the catalog.
    fn similar_items(&self, item: &str, request: &SimilarRequest) -> Result<Vec<Similar<'_>>> {
        self.ranker().similar_items(item, request)
    }

    /// Whether the model has any use for this item: somebody has had it, or the catalog speaks for it.
    fn knows_item(&self, item: &str) -> bool {
        let Ranker { evidence, basis } = self.ranker();
        basis.find_item(item).is_some()
            || evidence.uses_catalog() && basis.find_listed(item).is_ok_and(|it| it.is_some())
    }

    #[doc(hidden)]
    fn ranker(&self) -> Ranker<'_>;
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

    /// What each item scores with no evidence, where that is not left to the usual fallback; and
    /// how much of it this person gets.
    fn prior(&self, _query: &Query) -> Option<(&[f32], f32)> {
        None
    }

    /// Each item's likes with the old ones faded, if the fallback is to go by those.
    fn recent_likes(&self) -> Option<&[f32]> {
        None
    }

    /// Whether it draws on the catalog where ratings are thin.
    fn uses_catalog(&self) -> bool {
        false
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

    /// The items most like this one by who has had them, best first, with their similarities.
    fn nearest_items(&self, item: u32, count: usize) -> Result<Vec<(u32, f64)>>;
}

/// A model, as the ranker sees it.
#[derive(Clone, Copy)]
pub struct Ranker<'a> {
    pub(crate) evidence: &'a dyn Evidence,
    pub(crate) basis: &'a dyn Basis,
}
