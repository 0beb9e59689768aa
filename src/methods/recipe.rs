//! What a method must provide: a [`Recipe`] before it is fitted, and a [`Scorer`] after.

use super::Data;
use crate::Result;
use crate::data::{Axis, Scale};
use crate::format::{Sections, Writer};
use crate::rank::{Query, Scores, Source, Sum};
use crate::task::Pace;

/// A method's options.
pub(super) trait Recipe: Clone + Default {
    type Fitted: Scorer + 'static;

    fn traits(&self) -> Traits {
        Traits::default()
    }

    /// Refuses options that are out of range.
    fn check(&self) -> Result<()> {
        Ok(())
    }

    /// These options, with the defaults that depend on the scale filled in.
    fn on_scale(&self, _scale: Scale) -> Self {
        self.clone()
    }

    /// The K of the graph of items that a fit spends most of its time on, if it has one. Several
    /// workers can make that in shares.
    fn item_graph(&self, _data: &Data) -> Result<Option<usize>> {
        Ok(None)
    }

    async fn fit(&self, data: &Data, pace: &Pace) -> Result<Self::Fitted>;

    fn save_options(&self, _file: &mut Writer) {}

    fn restore_options(_file: &Sections) -> Result<Self> {
        Ok(Self::default())
    }

    /// Reads what [`Scorer::save`] wrote. A method that saves nothing is simply fitted.
    async fn restore(
        &self,
        data: &Data,
        _file: &Sections<'_>,
        pace: &Pace,
    ) -> Result<Self::Fitted> {
        self.fit(data, pace).await
    }
}

/// What others may know of a method without asking which one it is.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Traits {
    /// How many neighbors vote by default, if any do.
    pub k: Option<usize>,
    /// Whose neighbors decide, if the method is nothing but their vote.
    pub voters: Option<Axis>,
    /// How their votes become a rating.
    pub predictor: crate::search::Predictor,
    /// Whose neighbors its queries search for.
    pub searches: &'static [Axis],
    /// Whether fitting takes far longer than the queries of an evaluation.
    pub slow_to_fit: bool,
    /// Whether its own predictions, and not only the fallback's, rest on the biases.
    pub uses_biases: bool,
    /// Whether it draws on the catalog where ratings are thin.
    pub uses_catalog: bool,
}

/// A fitted method: the [`Evidence`](crate::rank::Evidence) of a model that has its ratings.
pub(crate) trait Scorer: Send + Sync {
    /// What its evidence is called.
    fn source(&self) -> Source;

    /// Does now the search for neighbors that predicting `item`, or else scoring, would begin with,
    /// so that it can be timed apart.
    fn search(&self, _data: &Data, _query: &Query, _item: Option<u32>) -> Result<()> {
        Ok(())
    }

    /// Adds the evidence for each item.
    fn score(&self, _data: &Data, _query: &Query, _scores: &mut Scores) -> Result<()> {
        Ok(())
    }

    /// Each item's likes with the old ones faded, if the fallback is to go by those.
    fn recent_likes(&self) -> Option<&[f32]> {
        None
    }

    /// Adds up the predicted rating, and returns its reliability. With no evidence it adds nothing
    /// and returns `None`.
    fn predict(&self, _: &Data, _: &Query, _item: u32, _rating: &mut Sum) -> Result<Option<f64>> {
        Ok(None)
    }

    /// Writes what was learned.
    fn save(&self, _file: &mut Writer) {}

    /// Follows a change to one rating, which `data` already shows. The indices may be new.
    fn update(&mut self, _data: &Data, _user: u32, _item: u32) {}
}
