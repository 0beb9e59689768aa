//! Who is like whom, and what is like what.

use serde::Deserialize;

use super::Recommender;
use crate::data::{Axis, Overlap, widen};
use crate::error::ensure;
use crate::rank::{Basis, Cause, Part, Query, Recommend, Similar, Who};
use crate::search::Similarity;
use crate::search::kernel::Ratio;
use crate::search::neighbors::Graph;
use crate::task::{self, Pace, Share};
use crate::{Result, memory};

/// Which neighbor graph to make.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct GraphOptions {
    /// How many neighbors each row has. Default: the model's K.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub k: Option<usize>,
    /// Default: users.
    pub of: Axis,
    /// Compute the rows of just these ids, in this order. The graph's `ids` still lists everyone.
    #[cfg_attr(target_arch = "wasm32", tsify(type = "readonly Id[]"))]
    pub only: Option<Vec<String>>,
}

/// Users' or items' nearest neighbors.
#[derive(Clone, Debug, PartialEq)]
pub struct NeighborGraph<'a> {
    /// All users or all items, in id order.
    pub ids: Vec<&'a str>,
    /// A row for each of them, or for each that was asked for. Its neighbors index `ids`.
    pub graph: Graph,
}

impl Recommender {
    /// The similarity of `who` to a user, where it is defined.
    pub fn similarity(&self, who: Who, user: &str) -> Result<Option<f64>> {
        let (query, user) = (self.ranker().query(who)?, self.data.ratings.user(user)?);
        Ok(self.data.neighbors(Axis::Users)?.pair(query.row(), user).map(widen))
    }

    /// The similarity of two items, where it is defined.
    pub fn item_similarity(&self, a: &str, b: &str) -> Result<Option<f64>> {
        let (a, b) = (self.data.ratings.items().row(self.data.item(a)?), self.data.item(b)?);
        Ok(self.data.neighbors(Axis::Items)?.pair(a, b).map(widen))
    }

    /// The users most like `who`.
    pub fn similar_users(&self, who: Who, count: usize) -> Result<Vec<Similar<'_>>> {
        let query = self.ranker().query(who)?;
        let nearest =
            self.data.neighbors(Axis::Users)?.find(query.row(), query.user).nearest(count)?;
        memory::collect(nearest.iter().map(|near| Similar {
            id: self.ratings().users().ids().name(near.index),
            similarity: widen(near.similarity),
            source: None,
        }))
    }

    /// Every user's, or every item's, nearest neighbors.
    pub fn neighbor_graph(&self, options: &GraphOptions) -> Result<NeighborGraph<'_>> {
        task::run(async |pace| self.neighbor_graph_paced(options, Share::WHOLE, pace).await)
    }

    /// [`Self::neighbor_graph`] as a call that can pause, or one worker's share of it, for
    /// [`Graph::merge`].
    pub async fn neighbor_graph_paced(
        &self,
        GraphOptions { k, of, only }: &GraphOptions,
        share: Share,
        pace: &Pace,
    ) -> Result<NeighborGraph<'_>> {
        let k = k.unwrap_or(self.data.search.k());
        ensure!(k > 0, InvalidOption, "k must be at least 1");
        share.check()?;
        let search = self.data.index(*of, &pace.part(0.0, 0.0)).await?;
        let rows = search.matrix.rows;
        let present = memory::collect(rows.present())?;
        let find = |id: &String| match of {
            Axis::Users => self.data.ratings.user(id),
            Axis::Items => self.data.item(id),
        };
        let graph = match only {
            Some(ids) => {
                let queries = memory::try_collect(ids.iter().map(find))?;
                search.partial_graph(k, &queries, &present, share, pace).await?
            }
            None => search.graph(k, &present, share, pace).await?,
        };
        let ids = memory::collect(present.iter().map(|&row| rows.ids().name(row)))?;
        Ok(NeighborGraph { ids, graph })
    }

    /// Adds to a vote on `item` how alike the voter is, and why.
    pub(super) fn describe_voter<'a>(
        &'a self,
        cause: Cause,
        query: &Query,
        item: u32,
        part: &mut Part<'a>,
    ) -> Result<()> {
        let (users, items) = (self.data.ratings.users(), self.data.ratings.items());
        // Not every similarity is symmetric, so each pair is compared as the search compared it.
        let (axis, searched, found) = match cause {
            Cause::Neighbor(user) => {
                part.id = Some(users.ids().name(user));
                part.rating = items.row(item).get(user).map(widen);
                (Axis::Users, query.row(), user)
            }
            Cause::Item(own) => (Axis::Items, items.row(item), own),
            Cause::NearItem(own) => (Axis::Items, items.row(own), item),
            _ => return Ok(()),
        };
        let found_row = self.data.ratings.matrix(axis).rows.row(found);
        let overlap = Overlap::between(searched, found_row, self.data.scale().like_above);
        let similarity = match self.data.search.similarity {
            Similarity::Ejnr => Some(Ratio::Ejnr.of_overlap(overlap)).filter(|it| !it.is_nan()),
            _ => self.data.neighbors(axis)?.pair(searched, found),
        };
        (part.similarity, part.overlap) = (similarity.map(widen), Some(overlap));
        Ok(())
    }
}
