//! Who is like whom, and what is like what.

use serde::Serialize;

use super::{Recommender, Who};
use crate::Result;
use crate::data::{Axis, Side, widen};
use crate::error::ensure;
use crate::search::neighbors::{Graph, Neighbor};
use crate::task::Pace;

/// A user or an item, and how like the query it is.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Similar<'a> {
    /// Its id.
    pub id: &'a str,
    /// Its similarity to the query.
    pub similarity: f64,
}

impl Recommender {
    /// The similarity of `who` to a user, where it is defined.
    pub fn similarity(&self, who: Who, user: &str) -> Result<Option<f64>> {
        let (query, user) = (self.query(who)?, self.data.people()?.user(user)?);
        Ok(self.data.search(Axis::Users)?.pair(query.row(), user).map(widen))
    }

    /// The similarity of two items, where it is defined.
    pub fn item_similarity(&self, a: &str, b: &str) -> Result<Option<f64>> {
        let (a, b) = (self.data.ratings.items().row(self.item(a)?), self.item(b)?);
        Ok(self.data.search(Axis::Items)?.pair(a, b).map(widen))
    }

    /// The users most like `who`.
    pub fn similar_users(&self, who: Who, count: usize) -> Result<Vec<Similar<'_>>> {
        let query = self.query(who)?;
        let nearest = self.data.search(Axis::Users)?.find(query.row(), query.user).nearest(count);
        Ok(named(self.data.ratings.users(), nearest))
    }

    /// The items most like this one.
    pub fn similar_items(&self, item: &str, count: usize) -> Result<Vec<Similar<'_>>> {
        let item = self.item(item)?;
        let nearest = match &self.data.published {
            Some(published) => published.similar(item).take(count).collect(),
            None => self.data.search(Axis::Items)?.find_row(item).nearest(count),
        };
        Ok(named(self.data.ratings.items(), nearest))
    }

    /// The ids of all users or items, in id order, and the `k` nearest of each as places among them.
    /// With `only`, the graph has a row for just those ids.
    pub async fn neighbor_graph(
        &self,
        axis: Axis,
        k: usize,
        only: Option<&[String]>,
        pace: &Pace,
    ) -> Result<(Vec<&str>, Graph)> {
        ensure!(k > 0, InvalidOption, "k must be at least 1");
        let search = self.data.search(axis)?;
        let rows = search.matrix.rows;
        let present = Vec::from_iter(rows.present());
        let find = |id: &String| {
            if axis == Axis::Users { self.data.ratings.user(id) } else { self.item(id) }
        };
        let graph =
            match only.map(|ids| ids.iter().map(find).collect::<Result<Vec<_>>>()).transpose()? {
                Some(queries) => search.partial_graph(k, &queries, &present, pace).await?,
                None => search.graph(k, &present, pace).await?,
            };
        Ok((present.iter().map(|&row| rows.ids().name(row)).collect(), graph))
    }
}

fn named(side: &Side, neighbors: Vec<Neighbor>) -> Vec<Similar<'_>> {
    neighbors
        .iter()
        .map(|near| Similar { id: side.ids().name(near.index), similarity: widen(near.similarity) })
        .collect()
}
