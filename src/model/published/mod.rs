//! The item-only model that a shop can send to every browser: no user's id, and no user's row.
//!
//! It scores as `blend` does, with two terms in place of the nearest people: the *tastes* of those
//! who like the profile's items, and a little of what the whole *crowd* likes. Any table of links
//! may be empty. A private file, an exact one and one of version 1 differ only in which are.

mod file;
#[cfg(feature = "full")]
mod learn;

#[cfg(feature = "full")]
pub(crate) use learn::publish;
#[cfg(feature = "full")]
pub use learn::{LeftOut, PublishOptions};
use serde::Serialize;

use crate::data::{self, Catalog, Content, Csr, Ids, Scale, widen};
use crate::error::ensure;
use crate::format::{Kind, Sections};
use crate::links::{Links, Recency, Signals, add_votes};
use crate::rank::{
    Basis, Biases, Cause, Evidence, LastQuery, Popularity, Query, Ranker, Recommend, Scores,
    Source, Sum, top,
};
use crate::{Code, Result, memory};

/// The votes by taste are divided by this power of the number of likes.
const LENGTH_EXPONENT: f64 = 0.8;
/// Where baskets speak for someone's latest orders, tastes look further back.
const ORDERS: Recency = Recency { decay: 0.6, steps: u32::MAX };
/// Where similarity is taken from scores, this score makes two items half alike.
const HALF_ALIKE: f64 = 0.3;

/// A model that knows items alone. It answers for profiles, through [`Recommend`].
///
/// ```
/// use ejnr::{Options, PublishOptions, Published, Ratings, Recommend, Recommender};
///
/// let names = Vec::from_iter((0..500).map(|n| format!("customer {n}")));
/// let orders = names.iter().flat_map(|name| [(&**name, "tea", None), (name, "cups", None)]);
/// let ratings = Ratings::new(orders.chain([("eve", "wig", None)]))?;
/// let model = Recommender::fit(&ratings, Options::default())?;
/// let published = Published::load(&model.publish(&PublishOptions::default())?)?;
/// assert_eq!(published.contents().guarantee.unwrap().epsilon, 8.0);
/// assert_eq!(model.left_out(&published)?.items, ["wig"]);
/// # Ok::<(), ejnr::Error>(())
/// ```
pub struct Published {
    bytes: Vec<u8>,
    guarantee: Option<Guarantee>,
    min_support: Option<usize>,
    items: Items,
    /// For each item, those that people who like it like too.
    tastes: Csr,
    links: Links,
    signals: Signals,
    /// Each item's nearest items by EJNR, best first. Only exact data can tell these.
    similar: Option<Csr>,
    /// The crowd's part in each item's score.
    prior: Vec<f32>,
    /// A like of an item with this many raters brings half of that part with it.
    mainstream: f32,
    last_query: LastQuery,
}

struct Items {
    ids: Ids,
    popularity: Vec<Popularity>,
    scale: Scale,
    /// The scale comes from noisy counts, which may have missed its rarest ratings.
    is_scale_estimated: bool,
    biases: Biases,
    catalog: Catalog,
    content: Content,
}

/// Differential privacy for each person: with all of one person's rows or with none, any set of
/// files is at most e^epsilon times as likely, plus delta.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Guarantee {
    /// How much one person can have swayed the file.
    pub epsilon: f64,
    /// The chance that `epsilon` does not hold.
    pub delta: f64,
}

/// What a published model says of itself.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Contents {
    /// Absent if the file carries none: it is exact, or of version 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub guarantee: Option<Guarantee>,
    /// The `minSupport` that it was published with, if any. Version 1 does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_support: Option<usize>,
    /// How many items it names.
    pub items: usize,
    /// How many of those have a title.
    pub titles: usize,
    /// How many links between items it holds.
    pub links: usize,
    /// The ratings that it takes and predicts.
    pub scale: ScaleInUse,
}

/// The range and the kind of a published model's ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct ScaleInUse {
    /// The lowest rating.
    pub low: f64,
    /// The highest rating.
    pub high: f64,
    /// Ratings above this are likes.
    pub like_above: f64,
    /// What the data's values were. Only of ratings does a predicted one mean anything.
    pub kind: data::Kind,
}

impl Published {
    /// The model that `publish` wrote, in this release or an earlier one.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let file = Sections::open(bytes)?;
        let is_published = file.kind == Kind::Published;
        ensure!(is_published, InvalidModel, "this is not a model that publish() wrote");
        Self::restore(&file, bytes)
    }

    /// The file that it was loaded from.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The descriptions that came with it.
    pub fn catalog(&self) -> &Catalog {
        &self.items.catalog
    }

    /// Its guarantee, and what it holds.
    pub fn contents(&self) -> Contents {
        let Signals { follows, baskets, .. } = &self.signals;
        let tables = [&self.tastes, &self.links.voters, follows, baskets];
        let Scale { low, high, like_above, kind, .. } = self.items.scale;
        let [low, high, like_above] = [low, high, like_above].map(widen);
        Contents {
            guarantee: self.guarantee,
            min_support: self.min_support,
            items: self.items.popularity.len(),
            titles: self.catalog().given().filter(|item| !item.title.is_empty()).count(),
            links: tables.iter().map(|table| table.indices.len()).sum(),
            scale: ScaleInUse { low, high, like_above, kind },
        }
    }

    /// In a history, tastes and the crowd give way to what follows what, as `blend`'s people do.
    fn timeless_share(&self, query: &Query) -> f32 {
        match self.signals.follows.indices.is_empty() {
            true => 1.0,
            false => (query.timeline.steps as f32).powi(-2),
        }
    }
}

impl Basis for Items {
    fn item_ids(&self) -> &Ids {
        &self.ids
    }

    fn popularity(&self) -> &[Popularity] {
        &self.popularity
    }

    fn scale(&self) -> Scale {
        self.scale
    }

    fn check_rating(&self, rating: f32) -> Result<f32> {
        let (Scale { low, high, .. }, span) = (self.scale, self.scale.span());
        let is_near = self.is_scale_estimated && (low - span..=high + span).contains(&rating);
        self.scale.check(rating).or_else(|off| is_near.then(|| rating.clamp(low, high)).ok_or(off))
    }

    fn content(&self) -> Result<&Content> {
        Ok(&self.content)
    }

    fn biases(&self) -> &Biases {
        &self.biases
    }
}

impl Recommend for Published {
    fn ranker(&self) -> Ranker<'_> {
        Ranker { evidence: self, basis: &self.items }
    }
}

impl Evidence for Published {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    fn user(&self, _: &str) -> Result<Query> {
        Err(Code::Unsupported.because("a published model knows no users: give it a profile"))
    }

    fn last_query(&self) -> &LastQuery {
        &self.last_query
    }

    fn uses_catalog(&self) -> bool {
        true
    }

    fn score(&self, query: &Query, scores: &mut Scores) -> Result<()> {
        let recency = self.signals.recency_of_links();
        let of_tastes = if self.signals.baskets.indices.is_empty() { recency } else { ORDERS };
        let (likes, total) = of_tastes.weigh(&query.timeline, self.items.scale);
        let gain = f64::from(total).powf(-LENGTH_EXPONENT) * f64::from(self.timeless_share(query));
        add_votes(&self.tastes, &likes, Cause::Item, gain, scores);
        self.links.score(&self.items, query, recency, scores);
        self.signals.score(&self.items, query, self.links.unit, scores)
    }

    /// The crowd speaks for those who like what it likes. Otherwise one bestseller would outrank the
    /// weak evidence beside every rare item.
    fn prior(&self, query: &Query) -> Option<(&[f32], f32)> {
        let Items { popularity, scale, .. } = &self.items;
        let (likes, total) = Recency::TASTE.weigh(&query.timeline, *scale);
        let mainstream = |&(item, weight): &(u32, f32)| {
            let raters = popularity[item as usize].raters as f32 + 1.0;
            weight * (raters / (raters + self.mainstream))
        };
        let gain =
            if likes.is_empty() { 1.0 } else { likes.iter().map(mainstream).sum::<f32>() / total };
        Some((&self.prior, gain * self.timeless_share(query)))
    }

    fn vote(&self, query: &Query, item: u32, rating: &mut Sum) -> Result<Option<f64>> {
        let erratic = *query.memo(|| Ok(self.links.noise.of_person(&self.items, query)))?;
        Ok(self.links.predict(&self.items, query, item, &[], erratic, rating))
    }

    fn nearest_items(&self, item: u32, count: usize) -> Result<Vec<(u32, f64)>> {
        if let Some(similar) = &self.similar {
            let nearest = similar.row_or_empty(item).iter().take(count);
            return memory::collect(nearest.map(|(other, ejnr)| (other, widen(ejnr))));
        }
        // Otherwise they are the picks for someone who likes this item and nothing else.
        let profile = [(self.items.ids.name(item), None, None)];
        let mut scores = Scores::new(self.items.popularity.len(), self.source(), None)?;
        self.score(&Query::of_profile(&self.items, profile.into_iter())?, &mut scores)?;
        let (totals, half) = (scores.totals, HALF_ALIKE * f64::from(self.links.unit));
        let best =
            top(&self.items, &totals, count, 0.0, |at| at != item as usize && totals[at] > 0.0);
        let alike = |other: u32| totals[other as usize] / (totals[other as usize] + half);
        memory::collect(best.into_iter().map(|other| (other, alike(other))))
    }
}
