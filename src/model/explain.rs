//! The parts that add up to a score and to a rating.

use hashbrown::hash_map::{Entry, HashMap};
use serde::Serialize;

use super::scorer::{Cause, Source, Sum};
use super::{Query, Recommender, Request, Who};
use crate::Result;
use crate::data::Overlap;
use crate::data::{Axis, widen};
use crate::search::kernel::Ratio;
use crate::search::similarity::Similarity;

/// Why an item has its score and its predicted rating.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Explanation<'a> {
    /// The item's id.
    pub item: &'a str,
    /// As in a list of picks.
    pub score: f64,
    /// The predicted rating.
    pub rating: f64,
    /// How far the rating can be trusted, from 0 to 1.
    pub reliability: f64,
    /// Where the score comes from.
    pub source: Source,
    /// Their values add up to `score`. Largest first.
    pub score_parts: Vec<Part<'a>>,
    /// Their values add up to `rating`. Largest first.
    pub rating_parts: Vec<Part<'a>>,
}

/// One term of a sum. The optional fields describe a vote: a `"neighbor"`'s, or an `"item"`'s.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Part<'a> {
    /// What the term stands for, such as `"user-bias"`.
    pub kind: &'static str,
    /// What it adds.
    pub value: f64,
    /// The neighbor's id, or that of the profile's item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<&'a str>,
    /// The neighbor's rating of the explained item, or the profile's rating of its own item.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rating: Option<f64>,
    /// Of the neighbor to the profile, or of the two items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub similarity: Option<f64>,
    /// The counts behind their EJNR.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub overlap: Option<Overlap>,
}

impl Recommender {
    /// Traces an item's score, in a list with this `novelty`, and its predicted rating.
    pub fn explain<'a>(&'a self, who: Who, id: &'a str, novelty: f64) -> Result<Explanation<'a>> {
        let (query, item) = (self.query(who)?, self.data.find_item(id));
        let ranking = self.ranking(&query, &Request { novelty, ..Request::default() }, item)?;
        let mut sum = Sum::traced();
        let prediction = self.estimate(&query, item, &mut sum)?;
        // Most voters are in both sums, and comparing two long rows is the costly part.
        let mut described = HashMap::new();
        let mut parts = |terms: Vec<(Cause, f64)>| -> Result<Vec<Part>> {
            let mut parts = Vec::with_capacity(terms.len());
            for (cause, value) in terms.into_iter().filter(|&(_, value)| value != 0.0) {
                let part = match described.entry(cause) {
                    Entry::Occupied(known) => known.into_mut(),
                    Entry::Vacant(new) => new.insert(self.describe(cause, &query, item)?),
                };
                parts.push(Part { value, ..*part });
            }
            parts.sort_by(|a, b| b.value.abs().total_cmp(&a.value.abs()));
            Ok(parts)
        };
        Ok(Explanation {
            item: id,
            score: item.map_or(0.0, |item| ranking.scores.totals[item as usize]),
            rating: prediction.rating,
            reliability: prediction.reliability,
            source: item.map_or(Source::UnknownItem, |item| ranking.sources[item as usize]),
            score_parts: parts(ranking.scores.terms)?,
            rating_parts: parts(sum.terms.unwrap_or_default())?,
        })
    }

    fn describe(&self, cause: Cause, query: &Query, item: Option<u32>) -> Result<Part<'_>> {
        let ratings = &self.data.ratings;
        let raters = item.map(|item| ratings.items().row(item)).unwrap_or_default();
        let term = |kind| Ok(Part { kind, ..Part::default() });
        let (kind, axis, voter, own, rating) = match cause {
            Cause::Neighbor(user) => ("neighbor", Axis::Users, user, query.row(), raters.get(user)),
            Cause::Item(own) => ("item", Axis::Items, own, raters, query.row().get(own)),
            Cause::Mean => return term("mean"),
            Cause::UserBias => return term("user-bias"),
            Cause::ItemBias => return term("item-bias"),
            Cause::Popularity => return term("popularity"),
            Cause::Factors => return term("factors"),
            Cause::Novelty => return term("novelty"),
            Cause::Clipping => return term("clipping"),
        };
        let rows = ratings.matrix(axis).rows;
        let (id, rating) = (Some(rows.ids().name(voter)), rating.map(widen));
        let mut vote = Part { kind, id, rating, ..Part::default() };
        if self.data.published.is_none() {
            let overlap = Overlap::between(own, rows.row(voter), ratings.scale().like_above);
            let similarity = match self.data.options.similarity {
                Similarity::Ejnr => {
                    Some(Ratio::Ejnr.of_overlap(overlap)).filter(|ejnr| !ejnr.is_nan())
                }
                _ => self.data.search(axis)?.pair(own, voter),
            };
            (vote.similarity, vote.overlap) = (similarity.map(widen), Some(overlap));
        }
        Ok(vote)
    }
}
