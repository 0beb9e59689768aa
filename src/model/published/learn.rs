//! Publishing: from a fitted model's ratings to the file that [`Published`](super::Published) serves.

use serde::Deserialize;

use super::{SIMILARITY_STEPS, WEIGHT_STEPS};
use crate::data::{Csr, Ratings, Row};
use crate::error::ensure;
use crate::format::{Kind, Writer};
use crate::methods::{Data, cut_long_users, learn_links, nearest_items};
use crate::rank::Basis;
use crate::search::SearchOptions;
use crate::task::{self, Pace};
use crate::{Recommender, Result, memory};

/// How many similar items are listed for each.
const SIMILAR_ITEMS: usize = 25;

/// What may be published.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct PublishOptions {
    /// How many people must have rated an item, or both of two linked items. Default: 5.
    pub min_support: usize,
}

impl Default for PublishOptions {
    fn default() -> Self {
        Self { min_support: 5 }
    }
}

impl Recommender {
    /// The file of a [`Published`](crate::Published) model. It is learned anew from the ratings as
    /// they stand, whichever method was fitted, so that nothing that is left out has shaped it.
    pub fn publish(&self, options: &PublishOptions) -> Result<Vec<u8>> {
        task::run(async |pace| publish(self.ratings(), options, pace).await)
    }
}

pub(crate) async fn publish(
    ratings: &Ratings,
    options: &PublishOptions,
    pace: &Pace,
) -> Result<Vec<u8>> {
    let min_support = options.min_support;
    ensure!(min_support > 0, InvalidOption, "minSupport must be at least 1");
    let supported = ratings.filter(|_, item| ratings.items().row(item).len() >= min_support)?;
    ensure!(
        supported.count() > 0,
        NoRatings,
        "no item has the {min_support} raters that minSupport asks for"
    );
    let data = Data::new(supported.compacted()?, SearchOptions::default(), None)?;
    drop(supported);
    let cut = cut_long_users(&data, &pace.part(0.0, 0.0)).await?;
    let even = cut.as_ref().unwrap_or(&data);
    let mut nearest = nearest_items(even, &pace.part(0.0, 0.4)).await?;
    keep_supported(&mut nearest, &data.ratings, min_support)?;
    memory::room_for(2 * size_of_val(&nearest.indices[..]))?;
    let (voters, noise) = learn_links(even, nearest.clone(), &pace.part(0.4, 1.0)).await?;

    let (items, popularity) = (0..nearest.len() as u32, data.popularity().iter());
    let roots = |row: Row| {
        let root =
            |(other, weight): (u32, f32)| (other, (weight.sqrt() * WEIGHT_STEPS).round() as u8);
        Vec::from_iter(row.iter().map(root).filter(|&(_, root)| root > 0))
    };
    let similar = |row: Row| {
        let steps = |(other, ejnr): (u32, f32)| (other, (ejnr * SIMILARITY_STEPS).ceil() as u16);
        Vec::from_iter(row.iter().map(steps).take(SIMILAR_ITEMS))
    };
    let mut bytes = Vec::new();
    Writer::write(Kind::Published, &mut bytes, &|file| {
        file.put_scale(data.scale());
        file.put("people", &data.ratings.users().size());
        file.put_list("items", items.clone().map(|item| data.item_ids().name(item)));
        file.put_list("items.raters", popularity.clone().map(|item| item.raters));
        file.put_list("items.likes", popularity.clone().map(|item| item.likes));
        file.put_list("items.voters", items.clone().map(|item| roots(voters.row(item))));
        file.put_list("items.similar", items.clone().map(|item| similar(nearest.row(item))));
        file.put("biases.mean", &data.biases().mean);
        file.put("biases.items", &data.biases().items);
        file.put("noise.usual", &noise.usual);
        file.put("noise.items", &noise.items);
        Ok(())
    })?;
    Ok(bytes)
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
