//! What `epsilon: Infinity` adds: the links that a fitted `blend` has. They are taken straight from
//! the ratings, so no private file may come this way.

use super::survey::Stated;
use super::table::{Strongest, merged};
use super::{LINKS, Learned, Public, from_releases};
use crate::data::{Csr, IdOrder, Ratings};
use crate::error::ensure;
use crate::links::{Noise, Repeats, Signals, Trend};
use crate::methods::{Data, cut_long_users, learn_links, learn_signals, nearest_items};
use crate::privacy::{Curator, Exact};
use crate::rank::{Basis, Biases};
use crate::search::SearchOptions;
use crate::task::Pace;
use crate::{Result, memory};

/// How many similar items are listed for each.
const SIMILAR_ITEMS: usize = 25;
/// How many of an item's nearest are looked at.
const NEAREST: usize = 100;

pub(super) async fn learn(ratings: &Ratings, min_support: usize, pace: &Pace) -> Result<Learned> {
    // It learns anew without the items that fall short, so that they have shaped nothing.
    let supported = ratings.filter(|_, item| ratings.items().row(item).len() >= min_support)?;
    ensure!(
        supported.count() > 0 || ratings.catalog().given().next().is_some(),
        NoRatings,
        "no item has the {min_support} people that minSupport asks for: lower it, or give a catalog"
    );
    let kept = supported.compacted()?.with_like_above(ratings.scale().like_above);
    drop(supported);
    let data = Data::new(kept.with_catalog_items()?, SearchOptions::default(), None)?;
    let ratings = &data.ratings;
    // The data has the catalog's unrated items last, while the file is in id order.
    let order = ratings.items().ids().order();
    let supported = |links| keep_supported(links, ratings, min_support, |index| index);
    let cut = cut_long_users(&data, &pace.part(0.0, 0.0)).await?;
    let even = cut.as_ref().unwrap_or(&data);
    let nearest = supported(nearest_items(even, &pace.part(0.0, 0.3)).await?)?;

    let likely = reordered(&nearest, order, NEAREST)?;
    let scale = ratings.scale();
    let public = Public {
        stated: Stated { kind: scale.kind, scale: Some(scale), like_above: None },
        catalog: memory::collect(ratings.catalog().given())?,
        nearest: Some(&likely),
    };
    let mut mechanism = Exact { min_support };
    let mut curator = Curator::new(ratings, &mut mechanism)?;
    let learned = from_releases(&mut curator, &public, &pace.part(0.3, 0.5)).await?;

    let (voters, noise) = learn_links(even, nearest, &pace.part(0.5, 0.8)).await?;
    let Signals { follows, baskets, trend, repeats } =
        learn_signals(&data, &pace.part(0.8, 1.0)).await?;
    let timed = |links| reordered(&supported(links)?, order, LINKS);
    let (popularity, biases) = (in_order(data.popularity(), order)?, data.biases());
    let recent = in_order(trend.recent(), order)?;
    Ok(Learned {
        biases: Biases {
            mean: biases.mean,
            users: Vec::new(),
            items: in_order(&biases.items, order)?,
        },
        noise: Noise { items: in_order(&noise.items, order)?, ..noise },
        voters: reordered(&voters, order, NEAREST)?,
        similar: Some(merged(&[&likely], likely.len(), SIMILAR_ITEMS)?),
        signals: Signals {
            follows: timed(follows)?,
            baskets: timed(baskets)?,
            trend: Trend::new(&popularity, trend.remaining().map(|it| (recent, it)))?,
            repeats: Repeats { rates: in_order(&repeats.rates, order)?, ..repeats },
        },
        tastes: keep_supported(learned.tastes, ratings, min_support, |at| {
            order.indices[at as usize]
        })?,
        popularity,
        ..learned
    })
}

/// Figures by index, put in id order. No figures stay none.
fn in_order<T: Copy>(figures: &[T], order: &IdOrder) -> Result<Vec<T>> {
    memory::collect(order.indices.iter().filter_map(|&index| figures.get(index as usize).copied()))
}

/// Each item's `most` strongest links, with places in id order for indices.
fn reordered(links: &Csr, order: &IdOrder, most: usize) -> Result<Csr> {
    let mut table = Strongest::new(most);
    for &item in order.indices.iter().take(links.len()) {
        let row = links.row_or_empty(item).iter();
        table.add_row(row.map(|(other, weight)| (order.places[other as usize], weight)))?;
    }
    Ok(table.finish())
}

/// Keeps the links between two items that `min_support` people have both had. `index` finds an
/// item of the links in the ratings.
fn keep_supported(
    mut links: Csr,
    ratings: &Ratings,
    min_support: usize,
    index: impl Fn(u32) -> u32,
) -> Result<Csr> {
    let raters = |item| ratings.items().row(index(item)).indices.iter().map(|&user| user as usize);
    // Links come item by item, so each user need only remember the last item that they rated.
    let (mut last_rated, mut current) = (memory::filled(None, ratings.users().size())?, None);
    links.retain(|item, other, _| {
        if current.replace(item) != Some(item) {
            raters(item).for_each(|user| last_rated[user] = current);
        }
        raters(other).filter(|&user| last_rated[user] == current).nth(min_support - 1).is_some()
    });
    Ok(links)
}
