//! The parts that add up to a score and to a rating.

use hashbrown::hash_map::{Entry, HashMap};
use serde::Serialize;

use super::{Cause, Query, Ranker, Request, Source, Sum, Who};
use crate::data::{Overlap, widen};
use crate::sort::Arrange;
use crate::{Result, memory};

/// Why an item has its score and its predicted rating.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Explanation<'a> {
    /// The item's id.
    pub item: &'a str,
    /// As in a list of picks.
    pub score: f64,
    /// The predicted rating. Bare events have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// How far the rating can be trusted, from 0 to 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reliability: Option<f64>,
    /// Where the score comes from.
    pub source: Source,
    /// Their values add up to `score`. Largest first.
    pub score_parts: Vec<Part<'a>>,
    /// Their values add up to `rating`. Largest first.
    pub rating_parts: Vec<Part<'a>>,
}

/// One term of a sum. The optional fields describe a vote, by a neighbor or by an item of the profile.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Part<'a> {
    /// What the term stands for.
    pub kind: PartKind,
    /// What it adds.
    pub value: f64,
    /// The neighbor's id, or that of the profile's item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a str>,
    /// The neighbor's rating of the explained item, or the profile's rating of its own item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// Of the neighbor to the profile, or of the two items. Absent in a published model.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similarity: Option<f64>,
    /// The counts behind their EJNR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<Overlap>,
}

/// What a term stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PartKind {
    /// A neighbor's vote.
    Neighbor,
    /// The vote of an item in the profile.
    Item,
    /// The vote of an item in a history, which this one tends to follow.
    Follows,
    /// The vote of an item in the profile, with which this one shares orders.
    Basket,
    /// The vote of an item in the profile, whose genres, tags or title this one shares.
    Catalog,
    /// How due the person is to have the item again.
    Repeat,
    /// What the item gains by being liked more of late than it used to be, or loses by being less.
    Trend,
    /// The mean rating.
    Mean,
    /// How generous the person is.
    UserBias,
    /// How well rated the item is.
    ItemBias,
    /// How widely the item is liked.
    Popularity,
    /// The product of the person's and the item's factors.
    Factors,
    /// The lift that `novelty` gives.
    Novelty,
    /// What keeps the rating on the scale.
    Clipping,
}

impl<'a> Ranker<'a> {
    pub(super) fn explain(self, who: Who, id: &'a str, novelty: f64) -> Result<Explanation<'a>> {
        let (query, item) = (self.query(who)?, self.basis.find_listed(id)?);
        let scores = self.score(&query, &Request { novelty, ..Request::default() }, item)?;
        let mut sum = Sum::traced();
        let prediction = self.shown(self.predict(&query, item, &mut sum)?);
        // Most voters are in both sums, and comparing two long rows is the costly part.
        let mut described = HashMap::new();
        let mut parts = |terms: Vec<(Cause, f64)>| -> Result<Vec<Part>> {
            memory::reserved(described.try_reserve(terms.len()))?;
            let mut parts = memory::with_capacity(terms.len())?;
            for (cause, value) in terms.into_iter().filter(|&(_, value)| value != 0.0) {
                let part = match described.entry(cause) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.describe(cause, &query, item)?),
                };
                parts.push(Part { value, ..*part });
            }
            memory::room_for(size_of_val(&parts[..]))?;
            parts.arrange_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
            Ok(parts)
        };
        // An item that nobody has had is known to a list only if something speaks for it.
        let source = item.map(|item| scores.sources[item as usize]).filter(|source| {
            prediction.source != Source::UnknownItem
                || matches!(source, Source::Catalog | Source::Repeat)
        });
        let (item, terms) =
            if source.is_some() { (item, scores.terms) } else { (None, Vec::new()) };
        Ok(Explanation {
            item: id,
            score: item.map_or(0.0, |item| scores.totals[item as usize]),
            rating: prediction.rating,
            reliability: prediction.reliability,
            source: source.unwrap_or(Source::UnknownItem),
            score_parts: parts(terms)?,
            rating_parts: parts(prediction.rating.and(sum.terms).unwrap_or_default())?,
        })
    }

    fn describe(self, cause: Cause, query: &Query, item: Option<u32>) -> Result<Part<'a>> {
        let kind = match cause {
            Cause::Neighbor(_) => PartKind::Neighbor,
            Cause::Item(_) | Cause::NearItem(_) => PartKind::Item,
            Cause::Follows(_) => PartKind::Follows,
            Cause::Basket(_) => PartKind::Basket,
            Cause::Catalog(_) => PartKind::Catalog,
            Cause::Repeat => PartKind::Repeat,
            Cause::Trend => PartKind::Trend,
            Cause::Mean => PartKind::Mean,
            Cause::UserBias => PartKind::UserBias,
            Cause::ItemBias => PartKind::ItemBias,
            Cause::Popularity => PartKind::Popularity,
            Cause::Factors => PartKind::Factors,
            Cause::Novelty => PartKind::Novelty,
            Cause::Clipping => PartKind::Clipping,
        };
        let mut part =
            Part { kind, value: 0.0, id: None, rating: None, similarity: None, overlap: None };
        if let Cause::Item(own)
        | Cause::NearItem(own)
        | Cause::Follows(own)
        | Cause::Basket(own)
        | Cause::Catalog(own) = cause
        {
            part.id = Some(self.basis.item_ids().name(own));
            part.rating = query.timeline.get(own).map(|had| widen(had.rating));
        }
        if let Some(item) = item {
            self.evidence.describe(cause, query, item, &mut part)?;
        }
        Ok(part)
    }
}
