//! `blend`, the default method: the nearest people and the profile's own items vote together.
//!
//! ```text
//! score  = trend × ((people + items) / likes^0.175 + follows + baskets + catalog + repeats)
//! rating = mean + your bias + its bias + the neighbors' surprises + your own items' surprises
//! ```
//!
//! People carry short profiles, and items long ones. The other terms are in [`Signals`], and each is
//! zero where the data lacks what it needs: times, orders or a catalog. The constants are the same
//! for all data, and were chosen on other splits than the benchmark reports.

mod learn;
mod ridge;
mod together;
mod trust;

pub(crate) use learn::{cut_long_users, learn_links, learn_signals, nearest_items};
use serde::{Deserialize, Serialize};
use trust::Trust;

use super::item_graph::affordable_length;
use super::nearby::{Nearby, Voter};
use super::{Data, Neighborhood, Recipe, Scorer, Traits};
use crate::data::{Axis, Csr};
use crate::format::{Sections, Writer};
use crate::links::{Links, Noise, Signals};
use crate::rank::{Basis, Cause, Query, Scores, Source, Sum, Vote};
use crate::search::neighbors::{Neighbor, alike};
use crate::task::Pace;
use crate::{Result, memory};

/// Where there are orders, they say more than customers do, and the neighbors count this much.
const PEOPLE_BESIDE_ORDERS: f64 = 0.3;
/// In a longer history they would count a twenty-fifth or less, and take half of the time.
const MOST_STEPS_WITH_PEOPLE: u32 = 4;

/// `blend`, the default method. It has no options of its own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Blend {}

impl Recipe for Blend {
    type Fitted = Blended;

    fn traits(&self) -> Traits {
        Traits {
            k: Some(300),
            searches: &[Axis::Users, Axis::Items],
            uses_biases: true,
            uses_catalog: true,
            ..Traits::default()
        }
    }

    fn item_graph(&self, data: &Data) -> Result<Option<usize>> {
        let k = learn::links_per_item(data.ratings.items().size());
        Ok(affordable_length(&data.ratings)?.is_none().then_some(k))
    }

    async fn fit(&self, data: &Data, pace: &Pace) -> Result<Blended> {
        let linked = if data.ratings.has_times() || data.ratings.has_orders() { 0.6 } else { 0.98 };
        let cut = cut_long_users(data, &pace.part(0.0, 0.0)).await?;
        let even = cut.as_ref().unwrap_or(data);
        let nearest = nearest_items(even, &pace.part(0.0, 0.4 * linked)).await?;
        let (voters, noise) = learn_links(even, nearest, &pace.part(0.4 * linked, linked)).await?;
        data.learn_biases(&pace.part(linked, linked)).await;
        let signals = learn_signals(data, &pace.part(linked, 1.0)).await?;
        data.content()?;
        data.index(Axis::Users, &pace.part(1.0, 1.0)).await?;
        Ok(Blended {
            links: Links::new(data, voters, noise)?,
            signals,
            trust: Trust::learn(&data.ratings)?,
        })
    }

    async fn restore(&self, data: &Data, file: &Sections<'_>, pace: &Pace) -> Result<Blended> {
        // A file of version 1 lacks much of what a blend now learns, but holds all the ratings.
        let Some(trust) = Trust::restore(file)? else { return self.fit(data, pace).await };
        let voters = Csr {
            offsets: file.list("links.offsets")?,
            indices: file.list("links.items")?,
            values: file.list("links.weights")?,
        };
        let links = Links::restore(data, voters, Noise::restore(file)?)?;
        Ok(Blended { links, signals: Signals::restore(data, file)?, trust })
    }
}

pub(super) struct Blended {
    links: Links,
    signals: Signals,
    trust: Trust,
}

/// What is worked out once for each person.
struct Person {
    nearby: Nearby,
    /// How many items each of the nearest shares with the person.
    common: Vec<u32>,
    noise: f64,
}

impl Person {
    /// Those of the K nearest who are at all alike, nearest first.
    fn neighbors(&self, data: &Data, query: &Query) -> &[Neighbor] {
        alike(&self.nearby.nearest, data.k(query))
    }

    /// Adds the share of the neighbors who like each item. Similarity alone favors those who rated
    /// little, so each also weighs as much as the number of items that it rests on.
    fn add_likes(
        &self,
        data: &Data,
        query: &Query,
        trust: Trust,
        gain: f64,
        scores: &mut Scores,
    ) -> Result<()> {
        let weights =
            self.neighbors(data, query).iter().zip(&self.common).map(|(near, &common)| {
                let trust = trust.of(data.ratings.users().row(near.index).len());
                (near.index, f64::from(near.similarity * trust) * f64::from(common))
            });
        let mut weights = Vec::from_iter(weights);
        let total: f64 = weights.iter().map(|weight| weight.1).sum();
        weights.iter_mut().for_each(|weight| weight.1 = gain * weight.1 / total);
        data.add_likes(&weights, scores)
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
            let common = nearby.nearest.iter().map(|near| found.common(query.row(), near.index));
            Ok(Person {
                common: memory::collect(common)?,
                nearby,
                noise: self.links.noise.of_person(data, query),
            })
        })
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
        // Neighbors are found with no regard to time, so in a history they give way to what does
        // know it: the items that follow the latest ones or, failing that, those items' own links.
        let steps = query.timeline.steps;
        if steps <= MOST_STEPS_WITH_PEOPLE {
            let gain = if data.ratings.has_orders() { PEOPLE_BESIDE_ORDERS } else { 1.0 };
            let gain = gain / f64::from(steps).powi(2);
            self.person(data, query)?.add_likes(data, query, self.trust, gain, scores)?;
        }
        self.links.score(data, query, self.signals.recency_of_links(), scores);
        self.signals.score(data, query, self.links.unit, scores)
    }

    fn recent_likes(&self) -> Option<&[f32]> {
        Some(self.signals.trend.recent())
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
        self.signals.save(file);
        self.trust.save(file);
    }

    fn update(&mut self, data: &Data, _user: u32, item: u32) {
        self.links.recount(data, item);
        self.signals.trend.recount(data.popularity(), item);
    }
}
