//! From a method's votes to a rating: fallback and clipping.

use serde::Serialize;

use super::{Cause, Query, Ranker, Source, Sum, add_biases};
use crate::Result;
use crate::data::Kind;

/// A predicted rating.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Prediction {
    /// Always on the scale. Of counts, the count to expect. Bare events have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// From 0 to 1; errors fall as it rises.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reliability: Option<f64>,
    /// Where the rating comes from.
    pub source: Source,
}

/// A method's own figures, which exist for bare events too, though the rating is then always 1.
#[derive(Clone, Copy)]
pub(crate) struct Estimate {
    pub rating: f64,
    pub reliability: f64,
    pub source: Source,
}

impl Ranker<'_> {
    /// Leaves out a rating that would pass for a verdict, and is none.
    pub(super) fn shown(self, Estimate { rating, reliability, source }: Estimate) -> Prediction {
        let means_anything = self.basis.scale().kind != Kind::Events;
        let [rating, reliability] = [rating, reliability].map(|it| means_anything.then_some(it));
        Prediction { rating, reliability, source }
    }

    /// `item` is `None` if the model has never seen it.
    pub(crate) fn predict(
        self,
        query: &Query,
        item: Option<u32>,
        sum: &mut Sum,
    ) -> Result<Estimate> {
        let item = item.filter(|&item| self.basis.popularity()[item as usize].raters > 0);
        let voted = item.map(|item| self.evidence.vote(query, item, sum)).transpose()?;
        let (source, reliability) = match voted {
            Some(Some(reliability)) => (self.evidence.source(), reliability),
            Some(None) => (Source::Bias, 0.0),
            None => (Source::UnknownItem, 0.0),
        };
        if voted.flatten().is_none() {
            add_biases(self.basis.biases(), query, item, sum);
        }
        let scale = self.basis.scale();
        let rating = sum.total.clamp(scale.low.into(), scale.high.into());
        sum.add(Cause::Clipping, rating - sum.total);
        Ok(Estimate { rating, reliability, source })
    }
}
