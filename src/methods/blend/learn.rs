//! What a blend learns when it is fitted.

use std::cmp::Reverse;

use super::ridge::regress;
use super::together::{baskets, follows};
use super::trust::Trust;
use crate::data::{Csr, Event, Row};
use crate::links::{Noise, Repeats, Signals};
use crate::methods::Data;
use crate::methods::item_graph::affordable_length;
use crate::methods::trending::{Fading, learn_trend};
use crate::rank::Basis;
use crate::task::{Pace, Share};
use crate::{Result, memory};

/// How many of an item's nearest items may get a weight.
const LINKS_PER_ITEM: usize = 100;
/// A catalog that would pass this many links gets fewer for each item.
const MOST_LINKS: usize = 16_000_000;
/// A rate of repeats is shrunk as if the item had this many more raters with the usual one.
const REPEAT_SHRINKAGE: f32 = 5.0;
/// However often others come back for an item, having it once says no more than having it twice.
const HIGHEST_REPEAT_RATE: f32 = 2.0;

pub(super) fn links_per_item(items: usize) -> usize {
    (MOST_LINKS / items.max(1)).clamp(1, LINKS_PER_ITEM)
}

/// What time and orders say of the items.
pub(crate) async fn learn_signals(data: &Data, pace: &Pace) -> Result<Signals> {
    let (ratings, trust) = (&data.ratings, Trust::learn(&data.ratings)?);
    let fading = Fading::learn(ratings, &pace.part(0.0, 0.1)).await?;
    Ok(Signals {
        trend: learn_trend(data, fading, &pace.part(0.1, 0.15)).await?,
        repeats: Repeats {
            rates: repeat_rates(data, &pace.part(0.15, 0.2)).await?,
            now: fading.now,
        },
        follows: follows(ratings, trust, fading, &pace.part(0.2, 0.7)).await?,
        baskets: baskets(ratings, trust, fading, &pace.part(0.7, 1.0)).await?,
    })
}

/// The share of each item's raters who came back for it, over that of all items. Milk has a high
/// one, and a sofa a low one. Empty if nobody ever came back.
async fn repeat_rates(data: &Data, pace: &Pace) -> Result<Vec<f32>> {
    let (users, mut again) = (data.ratings.users(), memory::filled(0u32, data.popularity().len())?);
    let mut ticker = pace.ticker("repeats", users.size());
    for (user, history) in (0..).zip(data.ratings.histories()) {
        if history.len() > users.row(user).len() {
            for had in data.query(user)?.timeline.items {
                again[had.item as usize] += u32::from(had.steps > 1);
            }
        }
        ticker.tick(user as usize).await;
    }
    let usual = again.iter().sum::<u32>() as f32 / data.ratings.count().max(1) as f32;
    if usual == 0.0 {
        return Ok(Vec::new());
    }
    memory::collect(again.iter().zip(data.popularity()).map(|(&again, item)| {
        let rate =
            (again as f32 / usual + REPEAT_SHRINKAGE) / (item.raters as f32 + REPEAT_SHRINKAGE);
        rate.min(HIGHEST_REPEAT_RATE)
    }))
}

/// The data to learn links from, if someone has so many items that comparing them all would take
/// quadratic time: a crawler, or a shared account. They keep their most rated ones.
pub(crate) async fn cut_long_users(data: &Data, pace: &Pace) -> Result<Option<Data>> {
    let Some(length) = affordable_length(&data.ratings)? else { return Ok(None) };
    let (popularity, places) = (data.popularity(), &data.item_ids().order().places);
    let rank = |item: u32| (Reverse(popularity[item as usize].raters), places[item as usize]);
    let first_cut = memory::try_collect(data.ratings.users().rows().map(|row| {
        if row.len() <= length {
            return Ok(None);
        }
        let mut ranks = memory::collect(row.indices.iter().map(|&item| rank(item)))?;
        Ok(Some(*ranks.select_nth_unstable(length).1))
    }))?;
    let stays =
        |user, _, event: Event| first_cut[user as usize].is_none_or(|cut| rank(event.item) < cut);
    let ratings = data.ratings.timeless().filter_events_paced(&stays, pace).await?;
    Data::new(ratings, data.search.clone(), None).map(Some)
}

/// Each item's nearest items, best first.
pub(crate) async fn nearest_items(data: &Data, pace: &Pace) -> Result<Csr> {
    let k = links_per_item(data.ratings.items().size());
    let graph = data.item_graph(k, Share::WHOLE, pace).await?;
    let mut nearest =
        Csr { offsets: graph.offsets, indices: graph.neighbors, values: graph.similarities };
    nearest.retain(|_, _, similarity| similarity > 0.0);
    Ok(nearest)
}

/// For each item, those of its `nearest` that vote for it, with their weights; and the noise.
pub(crate) async fn learn_links(data: &Data, nearest: Csr, pace: &Pace) -> Result<(Csr, Noise)> {
    let mut voters = regress(data, nearest, &pace.part(0.0, 0.9)).await?;
    voters.retain(|_, _, weight| weight > 0.0);
    Ok((voters, learn_noise(data, &pace.part(0.9, 1.0)).await?))
}

async fn learn_noise(data: &Data, pace: &Pace) -> Result<Noise> {
    data.learn_biases(&pace.part(0.0, 0.9)).await;
    let (biases, items) = (data.biases(), data.ratings.items());
    let mut squares = memory::with_capacity(items.size())?;
    let mut ticker = pace.part(0.9, 1.0).ticker("biases", items.size());
    for (item, row) in (0..).zip(items.rows()) {
        let surprise = |(user, rating)| biases.surprise(rating, biases.of_user(user), item);
        squares.push(Noise::squares(data.scale(), row.iter().map(surprise)));
        ticker.tick(item as usize).await;
    }
    let usual = (squares.iter().sum::<f64>() / data.ratings.count().max(1) as f64) as f32;
    let noise = Noise { usual, items: Vec::new() };
    let shrunk = |(&squares, row): (_, Row)| noise.shrunk(squares, row.len()) as f32;
    Ok(Noise { usual, items: memory::collect(squares.iter().zip(items.rows()).map(shrunk))? })
}
