//! Publishing: from people's ratings to the file that [`Published`](super::Published) serves.
//!
//! [`from_releases`] never sees the ratings. It asks a [`Curator`] for sums over people, and all that
//! it does with the answers is post-processing, which costs no privacy. Its constants were chosen on
//! other splits than the benchmark reports.

mod exact;
mod items;
mod options;
mod pairs;
mod plan;
mod survey;
mod table;
mod tastes;
#[cfg(test)]
mod tests;
mod write;

use items::List;
pub use options::{LeftOut, PublishOptions};
use plan::{Mix, SURVEY, Shares};
use survey::{Stated, Survey};
use table::{merged, scaled};

use crate::data::{Catalog, Content, Csr, Ids, Item, Kind, Ratings, Scale};
use crate::error::ensure;
use crate::links::{Noise, Repeats, Signals, Trend};
use crate::privacy::{Curator, Gaussian, Mechanism};
use crate::rank::{Biases, Popularity};
use crate::task::Pace;
use crate::{Result, memory};

/// The most links that an item has in one table.
const LINKS: usize = 70;
/// About how many people stand behind a total of 1. The ranker thinks in people.
const PEOPLE_PER_TOTAL: f32 = 20.0;
/// The usual item's recent likes, as a share of its likes.
const RECENT: f32 = 0.1;

/// The file for these ratings. `like_above` is the threshold, if the publisher has stated one.
pub(crate) async fn publish(
    ratings: &Ratings,
    like_above: Option<f32>,
    options: &PublishOptions,
    pace: &Pace,
) -> Result<Vec<u8>> {
    options.check()?;
    memory::work_on(ratings.users().size() + ratings.items().size())?;
    let (guarantee, min_support) = (options.guarantee(), options.min_support());
    let learned = match guarantee {
        Some(it) => {
            let mut noise = Gaussian::new(it.epsilon, it.delta, min_support.unwrap_or(1))?;
            privately(ratings, like_above, &mut noise, pace).await?
        }
        None => exact::learn(ratings, min_support.unwrap_or(1), pace).await?,
    };
    learned.write(guarantee, min_support)
}

/// Of the ratings themselves, this takes only what is public: their kind, and what was stated.
async fn privately(
    ratings: &Ratings,
    like_above: Option<f32>,
    noise: &mut dyn Mechanism,
    pace: &Pace,
) -> Result<Learned> {
    let is_in_order = ratings.items().present().is_sorted();
    let ratings = if is_in_order { ratings } else { &ratings.compacted()? };
    let public = Public {
        stated: Stated::new(ratings.scale(), like_above)?,
        catalog: memory::collect(ratings.catalog().given())?,
        nearest: None,
    };
    from_releases(&mut Curator::new(ratings, noise)?, &public, pace).await
}

/// What is known without asking anybody.
struct Public<'a> {
    stated: Stated,
    catalog: Vec<&'a Item>,
    /// Where the data itself is public: each listed item's nearest.
    nearest: Option<&'a Csr>,
}

/// All that a file holds. Every list is by item, in id order.
struct Learned {
    scale: Scale,
    ids: Ids,
    catalog: Catalog,
    popularity: Vec<Popularity>,
    biases: Biases,
    noise: Noise,
    /// A weight in everybody's scores, and the recent likes that an item needs for all of it.
    crowd: (f32, f32),
    tastes: Csr,
    voters: Csr,
    similar: Option<Csr>,
    signals: Signals,
}

async fn from_releases<'a>(
    curator: &mut Curator<'a>,
    public: &Public<'a>,
    pace: &Pace,
) -> Result<Learned> {
    let survey = Survey::take(curator, SURVEY, public.stated)?;
    let (shares, scale) = (Shares::new(&survey, public), survey.scale);
    let list = List::select(curator, shares.items, &public.catalog, scale)?;
    ensure!(
        list.len() > 1 || public.nearest.is_some() || !public.catalog.is_empty(),
        NoRatings,
        "too few people have the same items for a private model to name them. Give a catalog \
         (loadRatings' catalog option), whose items are public, or gather more people's data. For \
         data that is public anyway, set epsilon to Infinity"
    );
    let catalog = list.describe(curator, shares.labels, &public.catalog)?;
    pace.checkpoint("publishing", 1, 4).await;

    let people = |total: &f32| ((total * PEOPLE_PER_TOTAL).round() as u32).max(1);
    let popularity = list.totals.iter().map(people).map(|it| Popularity { raters: it, likes: it });
    let popularity = memory::collect(popularity)?;
    let mut recent = None;
    if let Some(now) = survey.now {
        let rises = list.rises(curator, shares.trend, scale, now)?;
        let likes = rises.iter().zip(&popularity).map(|(rise, it)| rise * RECENT * it.likes as f32);
        recent = Some((memory::collect(likes)?, RECENT));
    }
    let biases = match scale.kind {
        Kind::Ratings => list.biases(curator, shares.biases, scale)?,
        _ => Biases { mean: scale.like().into(), users: Vec::new(), items: Vec::new() },
    };
    pace.checkpoint("publishing", 2, 4).await;

    let mix = Mix::new(&survey, public);
    let tastes = tastes::learn(curator, shares.tastes, &list, scale, mix.popularity)?;
    pace.checkpoint("publishing", 3, 4).await;
    let (mut likely, mut pairs) = (Csr::default(), Csr::default());
    if shares.pairs > 0.0 {
        likely = match public.nearest {
            Some(nearest) => merged(&[nearest, &tastes], list.len(), 2 * LINKS)?,
            None => pairs::likely(&list, &Content::new(&list.ids, catalog.given())?, &tastes)?,
        };
        let complements = merged(&[&tastes], list.len(), mix.complements)?;
        pairs = pairs::learn(curator, shares.pairs, &list, &survey, [&likely, &complements])?;
    }

    let parts = [(&tastes, mix.tastes), (&pairs, mix.pairs), (&likely, mix.likely)];
    let [a, b, c] = parts.map(|(table, weight)| scaled(table, &list, weight));
    let tastes = merged(&[&a?, &b?, &c?], list.len(), mix.links)?;
    let baskets = scaled(&pairs, &list, mix.baskets)?;
    let trend = Trend::new(&popularity, recent)?;
    Ok(Learned {
        crowd: (mix.crowd, trend.recent().iter().copied().fold(1.0, f32::max)),
        signals: Signals {
            follows: Csr::default(),
            baskets,
            trend,
            repeats: Repeats { rates: Vec::new(), now: survey.now },
        },
        noise: Noise { usual: 1.0, items: Vec::new() },
        voters: Csr::default(),
        similar: None,
        ids: list.ids,
        scale,
        catalog,
        popularity,
        biases,
        tastes,
    })
}

fn is_like(scale: Scale, value: f32) -> bool {
    value > scale.like_above
}
