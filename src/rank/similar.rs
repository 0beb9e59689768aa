//! The items most like one item: by who has had them, and where few have, by the catalog.

use serde::{Deserialize, Serialize};

use super::top::top;
use super::{Ranker, Source};
use crate::{Code, Result, memory};

/// With this many raters, an item's neighbors owe nothing to the catalog.
const ENOUGH_RATERS: f64 = 5.0;

/// A user or an item, and how like the query it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Similar<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its similarity to the query.
    pub similarity: f64,
    /// `"catalog"` where the similarity rests more on that than on ratings. Otherwise absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

/// Which similar items to list.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct SimilarRequest {
    /// How many. Default: 10.
    pub count: usize,
    /// List only among these items.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Id[]"))]
    pub include: Option<Vec<String>>,
    /// Never list these.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Id[]"))]
    pub exclude: Vec<String>,
}

impl Default for SimilarRequest {
    fn default() -> Self {
        Self { count: 10, include: None, exclude: Vec::new() }
    }
}

impl<'a> Ranker<'a> {
    pub(super) fn similar_items(
        self,
        id: &str,
        SimilarRequest { count, include, exclude }: &SimilarRequest,
    ) -> Result<Vec<Similar<'a>>> {
        memory::room_for(0)?;
        let unknown = || Code::UnknownItem.because(format!("there is no item {id:?}"));
        let item = self.basis.find_listed(id)?.ok_or_else(unknown)?;
        let raters = f64::from(self.basis.popularity()[item as usize].raters);
        let (content, mut allowed) = (self.basis.content()?, self.allowed(include, exclude)?);
        allowed[item as usize] = false;
        let uses_catalog =
            content.describes(item) && (raters == 0.0 || self.evidence.uses_catalog());
        let is_thin = uses_catalog && raters < ENOUGH_RATERS;

        let wanted = if include.is_some() || is_thin { usize::MAX } else { *count };
        let mut nearest =
            self.evidence.nearest_items(item, wanted.saturating_add(exclude.len()))?;
        nearest.retain(|near| allowed[near.0 as usize]);
        let similar = |other: u32, similarity, by_catalog: bool| Similar {
            id: self.basis.item_ids().name(other),
            similarity,
            source: by_catalog.then_some(Source::Catalog),
        };
        if !uses_catalog || (!is_thin && nearest.len() >= *count) {
            let nearest = nearest.iter().take(*count);
            return memory::collect(nearest.map(|&(other, it)| similar(other, it, false)));
        }

        // A thin item mixes the two. For any other, the catalog only fills up a short list, below
        // the weakest of its neighbors.
        let by_ratings = (raters / ENOUGH_RATERS).min(1.0);
        let weakest = nearest.iter().map(|near| near.1).filter(|&it| it > 0.0).fold(1.0, f64::min);
        let by_catalog = if is_thin { 1.0 - by_ratings } else { weakest / 2.0 };
        let mut values = memory::filled(0.0, allowed.len())?;
        let mut sources = memory::filled(None, allowed.len())?;
        for (other, cosine) in content.cosines(item)?.into_iter().enumerate() {
            values[other] = by_catalog * f64::from(cosine.min(1.0));
            sources[other] = (cosine > 0.0).then_some(Source::Catalog);
        }
        for (other, similarity) in nearest {
            let (rated, at) = (by_ratings * similarity, other as usize);
            let described = if is_thin { values[at] } else { 0.0 };
            values[at] = rated + described;
            sources[at] =
                Some(if described > rated.max(0.0) { Source::Catalog } else { Source::Neighbors });
        }
        let best = top(self.basis, &values, *count, f64::NEG_INFINITY, |at| {
            allowed[at] && sources[at].is_some()
        });
        memory::collect(best.into_iter().map(|other| {
            similar(other, values[other as usize], sources[other as usize] == Some(Source::Catalog))
        }))
    }
}
