//! `blend`, the default method: the nearest people and the profile's own items vote together.
//!
//! ```text
//! score  = (share of the neighbors who like it + weights from the items you like) / likes^0.175
//! rating = mean + your bias + its bias + the neighbors' surprises + your own items' surprises
//! ```
//!
//! People carry short profiles, and items long ones. The constants were chosen together on five
//! datasets, on other splits than the benchmark reports.

mod learn;
mod ridge;

pub(crate) use learn::{learn_links, nearest_items};
use serde::{Deserialize, Serialize};

use super::nearby::{Nearby, Voter};
use super::{Data, Neighborhood, Recipe, Scorer, Traits};
use crate::Result;
use crate::data::{Axis, Csr};
use crate::format::{Sections, Writer};
use crate::links::{Links, Noise};
use crate::rank::{Basis, Cause, Query, Scores, Source, Sum, Vote};
use crate::search::neighbors::Neighbor;
use crate::task::Pace;

/// `blend`, the default method. It has no options of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Blend {}

impl Recipe for Blend {
    type Fitted = Blended;

    fn traits(&self) -> Traits {
        Traits { k: Some(300), uses_biases: true, ..Traits::default() }
    }

    async fn fit(&self, data: &Data, pace: &Pace) -> Result<Blended> {
        let nearest = nearest_items(data, &pace.part(0.0, 0.4)).await?;
        let (voters, noise) = learn_links(data, nearest, &pace.part(0.4, 1.0)).await?;
        data.neighbors(Axis::Users)?;
        Ok(Blended { links: Links::new(data, voters, noise)? })
    }

    async fn restore(&self, data: &Data, file: &Sections<'_>, _: &Pace) -> Result<Blended> {
        let voters = Csr {
            offsets: file.list("links.offsets")?,
            indices: file.list("links.items")?,
            values: file.list("links.weights")?,
        };
        Ok(Blended { links: Links::restore(data, voters, Noise::restore(file)?)? })
    }
}

pub(super) struct Blended {
    links: Links,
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
        &self.nearby.nearest[..data.k(query).min(alike)]
    }

    /// How they rated an item.
    fn votes(&self, data: &Data, query: &Query, item: u32) -> Vec<Vote> {
        let (neighbors, biases) = (self.neighbors(data, query), data.biases());
        let Some(nearest) = neighbors.first() else { return Vec::new() };
        let vote = |Voter { index, similarity, rating }| Vote {
            cause: Cause::Neighbor(index),
            weight: f64::from(similarity / nearest.similarity).powi(2),
            value: biases.surprise(rating, biases.of_user(index), item),
        };
        let (raters, ids) = (data.ratings.items().row(item), data.ratings.users().ids());
        let voters = self.nearby.voters(raters, neighbors.len(), &ids.order().places);
        voters.into_iter().map(vote).collect()
    }
}

impl Blended {
    fn person<'a>(&self, data: &Data, query: &'a Query) -> Result<&'a Person> {
        query.memo(|| {
            let found = data.neighbors(Axis::Users)?.find(query.row(), query.user);
            let nearby = Nearby::new(&found, data.search.k(), Neighborhood::PerUser)?;
            Ok(Person { nearby, noise: self.links.noise.of_person(data, query) })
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
        data.add_likes(neighbor.index, weight / total, scores);
    }
}

impl Scorer for Blended {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    fn search(&self, data: &Data, query: &Query, _item: Option<u32>) -> Result<()> {
        self.person(data, query).map(drop)
    }

    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        add_likes(data, query, self.person(data, query)?.neighbors(data, query), scores);
        self.links.score(data, query, scores);
        Ok(())
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let person = self.person(data, query)?;
        let votes = person.votes(data, query, item);
        Ok(self.links.predict(data, query, item, &votes, person.noise, sum))
    }

    fn save(&self, file: &mut Writer) {
        let Links { voters, noise, .. } = &self.links;
        file.put("links.offsets", &voters.offsets);
        file.put("links.items", &voters.indices);
        file.put("links.weights", &voters.values);
        file.put("noise.usual", &noise.usual);
        file.put("noise.items", &noise.items);
    }

    fn update(&mut self, data: &Data, _user: u32, item: u32) {
        self.links.recount(data, item);
    }
}
