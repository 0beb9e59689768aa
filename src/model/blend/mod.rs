//! `blend`, the default method: the nearest people and the profile's own items vote together.
//!
//! ```text
//! score  = (share of the neighbors who like it + weights from the items you like) / likes^0.175
//! rating = mean + your bias + its bias + the neighbors' surprises + your own items' surprises
//! ```
//!
//! People carry short profiles, and items long ones. The constants were chosen together on five
//! datasets, on other splits than the benchmark reports.

mod items;
mod published;
mod rating;
mod ridge;

pub(crate) use items::Learned;
use items::{Items, nearest_items};
pub use published::DEFAULT_MIN_SUPPORT;
pub(crate) use published::Published;
use rating::Ballot;

use super::nearby::{Nearby, Voter};
use super::scorer::{Cause, Scorer, Scores, Source, Sum};
use super::{Data, Neighborhood, Query};
use crate::Result;
use crate::data::Axis;
use crate::format::Writer;
use crate::search::neighbors::Neighbor;
use crate::task::Pace;

pub(crate) struct Blend {
    items: Items,
}

/// What is worked out once for each person.
struct Person {
    nearby: Nearby,
    noise: f64,
}

impl Person {
    /// Those of the K nearest who are at all alike, nearest first.
    fn neighbors(&self, data: &Data, query: &Query) -> &[Neighbor] {
        let alike = self.nearby.nearest.partition_point(|neighbor| neighbor.similarity > 0.0);
        &self.nearby.nearest[..query.k(data).min(alike)]
    }

    /// How they rated an item.
    fn ballots(&self, data: &Data, query: &Query, item: u32) -> Vec<Ballot> {
        let (neighbors, biases) = (self.neighbors(data, query), data.biases());
        let Some(nearest) = neighbors.first() else { return Vec::new() };
        let ballot = |Voter { index, similarity, rating }| Ballot {
            cause: Cause::Neighbor(index),
            weight: f64::from(similarity / nearest.similarity).powi(2),
            surprise: biases.surprise(rating, biases.of_user(index), item),
        };
        let (raters, ids) = (data.ratings.items().row(item), data.ratings.users().ids());
        let voters = self.nearby.voters(raters, neighbors.len(), &ids.order().places);
        voters.into_iter().map(ballot).collect()
    }
}

impl Blend {
    pub async fn fit(data: &Data, pace: &Pace) -> Result<Self> {
        let nearest = nearest_items(data, &pace.part(0.0, 0.4)).await?;
        let learned = Learned::new(data, nearest, &pace.part(0.4, 1.0)).await?;
        data.search(Axis::Users)?;
        Ok(Self { items: Items::new(data, learned)? })
    }

    pub fn learned(&self) -> &Learned {
        &self.items.learned
    }

    pub fn restore(data: &Data, learned: Learned) -> Result<Self> {
        Ok(Self { items: Items::restore(data, learned)? })
    }

    fn person<'a>(&self, data: &Data, query: &'a Query) -> Result<&'a Person> {
        query.memo(|| {
            let found = data.search(Axis::Users)?.find(query.row(), query.user);
            let nearby = Nearby::new(&found, data.options.k(), Neighborhood::PerUser);
            Ok(Person { nearby, noise: self.learned().noise.of_person(data, query) })
        })
    }
}

/// Adds the share of the neighbors who like each item. Similarity alone favors those who rated
/// little, so each also weighs as much as the number of items that it rests on.
fn add_likes(data: &Data, query: &Query, neighbors: &[Neighbor], scores: &mut Scores) {
    let mut rated = vec![false; scores.totals.len()];
    query.row().indices.iter().for_each(|&item| rated[item as usize] = true);
    let row = |neighbor: &Neighbor| data.ratings.users().row(neighbor.index);
    let weights = Vec::from_iter(neighbors.iter().map(|neighbor| {
        let common = row(neighbor).indices.iter().filter(|&&item| rated[item as usize]).count();
        f64::from(neighbor.similarity) * common as f64
    }));
    let total: f64 = weights.iter().sum();
    for (neighbor, weight) in neighbors.iter().zip(weights) {
        scores.add_likes(data, neighbor.index, weight / total);
    }
}

impl Scorer for Blend {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    fn search(&self, data: &Data, query: &Query, _item: Option<u32>) -> Result<()> {
        self.person(data, query).map(drop)
    }

    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        add_likes(data, query, self.person(data, query)?.neighbors(data, query), scores);
        self.items.score(data, query, scores);
        scores.multiply(self.items.damping());
        Ok(())
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let person = self.person(data, query)?;
        let people = person.ballots(data, query, item);
        let items = self.items.ballots(data, query, item);
        let noise = person.noise * self.learned().noise.of_item(item);
        Ok(rating::predict(data, query, item, [&people, &items], noise, sum))
    }

    fn save(&self, writer: &mut Writer) -> Result<()> {
        writer.put(self.learned())
    }

    fn update(&mut self, data: &Data, _user: u32, item: u32) {
        self.items.recount(data, item);
    }
}
