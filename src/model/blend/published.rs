//! The item-only model that a shop can send to every browser: no user's id, and no user's row.

use serde::{Deserialize, Serialize};

use super::items::{Items, Learned, nearest_items};
use super::rating::{self, Noise};
use crate::data::{Csr, IdList, Ids, Ratings, Row, Scale, compare_ids, widen};
use crate::error::ensure;
use crate::format::{self, Kind, Writer};
use crate::model::bias::Biases;
use crate::model::data::Popularity;
use crate::model::scorer::{Scorer, Scores, Source, Sum};
use crate::model::{Data, Options, Query, Recommender};
use crate::search::neighbors::Neighbor;
use crate::task::Pace;
use crate::{Result, memory};

/// How many people each published figure rests on, unless the publisher says otherwise.
pub const DEFAULT_MIN_SUPPORT: usize = 5;
/// How many similar items are listed for each.
const SIMILAR_ITEMS: usize = 25;
/// With no neighbors to ask, the share of everybody who likes an item counts for this much.
/// Item weights alone lose to popularity for a short profile.
const CROWD: f32 = 0.35;

/// All that a published model holds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Published {
    scale: Scale,
    people: u32,
    mean: f64,
    noise: f32,
    /// In id order.
    items: Vec<Entry>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Entry {
    id: String,
    raters: u32,
    likes: u32,
    bias: f32,
    noise: f32,
    /// The items that vote for this one, and the square roots of their weights in 255ths.
    voters: Vec<(u32, u8)>,
    /// The nearest items, and their EJNR in thousandths.
    similar: Vec<(u32, u16)>,
}

impl Published {
    /// Learns afresh, so that nothing that is left out has shaped a weight.
    pub async fn learn(ratings: &Ratings, min_support: usize, pace: &Pace) -> Result<Self> {
        ensure!(min_support > 0, InvalidOption, "minSupport must be at least 1");
        let supported = ratings.filter(|_, item| ratings.items().row(item).len() >= min_support)?;
        ensure!(
            supported.count() > 0,
            NoRatings,
            "no item has the {min_support} raters that minSupport asks for"
        );
        let data = Data::new(supported, Options::default());
        let (users, items) = (data.ratings.users(), data.ratings.items());
        let mut nearest = nearest_items(&data, &pace.part(0.0, 0.4)).await?;
        keep_supported(&mut nearest, &data.ratings, min_support)?;
        let Learned { voters, noise } =
            Learned::new(&data, nearest.clone(), &pace.part(0.4, 1.0)).await?;

        let mut numbers = memory::filled(0, items.size())?;
        (0..).zip(items.present()).for_each(|(number, item)| numbers[item as usize] = number);
        let entry = |item: u32| {
            let links = |row| Row::iter(row).map(|(other, value)| (numbers[other as usize], value));
            let Popularity { raters, likes } = data.popularity[item as usize];
            Entry {
                id: items.ids().name(item).into(),
                raters,
                likes,
                bias: data.biases().items[item as usize],
                noise: noise.items[item as usize],
                voters: links(voters.row(item))
                    .map(|(other, weight)| (other, (weight.sqrt() * 255.0).round() as u8))
                    .filter(|&(_, root)| root > 0)
                    .collect(),
                similar: links(nearest.row(item))
                    .map(|(other, similarity)| (other, (similarity * 1000.0).ceil() as u16))
                    .take(SIMILAR_ITEMS)
                    .collect(),
            }
        };
        Ok(Self {
            scale: data.ratings.scale(),
            people: users.present().count() as u32,
            mean: data.biases().mean,
            noise: noise.usual,
            items: items.present().map(entry).collect(),
        })
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new(Kind::Published);
        writer.put(self)?;
        writer.finish()
    }

    /// The items most like this one, best first.
    pub fn similar(&self, item: u32) -> impl Iterator<Item = Neighbor> {
        let similar = self.items[item as usize].similar.iter();
        similar.map(|&(index, ejnr)| Neighbor { index, similarity: f32::from(ejnr) / 1000.0 })
    }

    /// The model that answers from these figures, unless no publisher could have written them.
    pub fn serve(self) -> Result<Recommender> {
        let sound = |entry: &Entry| {
            (entry.likes.max(1)..=self.people).contains(&entry.raters)
                && entry.bias.is_finite()
                && entry.similar.iter().all(|&(other, _)| (other as usize) < self.items.len())
        };
        format::check(
            Scale::new(self.scale.low, self.scale.high).is_ok()
                && self.scale.check(self.mean as f32).is_ok()
                && self.items.iter().all(sound)
                && self.items.is_sorted_by(|a, b| compare_ids(&a.id, &b.id).is_lt()),
            "items",
        )?;

        let weights = (0..).zip(&self.items).flat_map(|(item, entry)| {
            let weight = |root| (f32::from(root) / 255.0).powi(2);
            entry.voters.iter().map(move |&(other, root)| (item, other, weight(root)))
        });
        let learned = Learned {
            voters: Csr::gather(self.items.len(), weights)?,
            noise: Noise { usual: self.noise, items: self.each(|entry| entry.noise) },
        };
        let mut data = Data::new(self.no_ratings()?, Options::default());
        data.options.like_above = Some(widen(self.scale.like_above));
        data.popularity = self.each(|&Entry { raters, likes, .. }| Popularity { raters, likes });
        data.biases =
            Biases { mean: self.mean, users: Vec::new(), items: self.each(|entry| entry.bias) }
                .into();
        let items = Items::restore(&data, learned)?;
        let mut prior = self.each(|entry| CROWD * entry.likes as f32 / self.people as f32);
        prior.iter_mut().zip(items.damping()).for_each(|(prior, damping)| *prior *= damping);
        data.published = Some(self);
        Ok(Recommender::new(data, Box::new(ItemsAlone { items, prior })))
    }

    fn each<T>(&self, of: impl Fn(&Entry) -> T) -> Vec<T> {
        self.items.iter().map(of).collect()
    }

    /// The items' ids and the scale, as a dataset with no user.
    fn no_ratings(&self) -> Result<Ratings> {
        let mut ids = IdList::default();
        self.items.iter().try_for_each(|entry| ids.push(&entry.id))?;
        let no_rows = Csr::gather(0, std::iter::empty())?;
        Ratings::from_rows(
            Ids::default(),
            Ids::from_sorted(ids),
            no_rows,
            self.scale,
            Default::default(),
        )
    }
}

/// Keeps the links between two items that `min_support` people have both rated.
fn keep_supported(links: &mut Csr, ratings: &Ratings, min_support: usize) -> Result<()> {
    let raters = |item| ratings.items().row(item).indices.iter().map(|&user| user as usize);
    // Links come item by item, so each user need only remember the last item that they rated.
    let (mut last_rated, mut current) = (memory::filled(None, ratings.users().size())?, None);
    links.retain(|item, other, _| {
        if current.replace(item) != Some(item) {
            raters(item).for_each(|user| last_rated[user] = current);
        }
        raters(other).filter(|&user| last_rated[user] == current).nth(min_support - 1).is_some()
    });
    Ok(())
}

/// A blend in which the crowd stands in for the neighbors.
struct ItemsAlone {
    items: Items,
    prior: Vec<f32>,
}

impl Scorer for ItemsAlone {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        self.items.score(data, query, scores);
        scores.multiply(self.items.damping());
        Ok(())
    }

    fn prior(&self) -> Option<&[f32]> {
        Some(&self.prior)
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let noise = &self.items.learned.noise;
        let noise = query.memo(|| Ok(noise.of_person(data, query)))? * noise.of_item(item);
        let items = self.items.ballots(data, query, item);
        Ok(rating::predict(data, query, item, [&[], &items], noise, sum))
    }
}
