//! The item-only model that a shop can send to every browser: no user's id, and no user's row.

#[cfg(feature = "full")]
mod learn;

#[cfg(feature = "full")]
pub use learn::PublishOptions;
#[cfg(feature = "full")]
pub(crate) use learn::publish;
use serde::de::DeserializeOwned;

use crate::data::{Csr, Ids, Scale, compare_ids, widen};
use crate::error::ensure;
use crate::format::{self, Kind, Sections};
use crate::links::{Content, Links, Noise, Recency};
use crate::rank::{
    Basis, Biases, Evidence, LastQuery, Popularity, Query, Ranker, Recommend, Scores, Source, Sum,
};
use crate::{Code, Result, memory};

/// With no neighbors to ask, the share of everybody who likes an item counts for this much.
/// Item weights alone lose to popularity for a short profile.
const CROWD: f32 = 0.35;
/// A weight is stored as its square root, in this many steps.
const WEIGHT_STEPS: f32 = 255.0;
const SIMILARITY_STEPS: f32 = 1000.0;

/// A model that knows items alone. It answers for profiles, through [`Recommend`].
///
/// ```
/// use ejnr::{Options, PublishOptions, Published, Ratings, Recommend, Recommender};
///
/// let orders = [("ann", "tea", None), ("ben", "tea", None), ("ben", "wig", None)];
/// let model = Recommender::fit(&Ratings::new(orders)?, Options::default())?;
/// let published = Published::load(&model.publish(&PublishOptions { min_support: 2 })?)?;
/// assert!(published.knows_item("tea") && !published.knows_item("wig"));
/// # Ok::<(), ejnr::Error>(())
/// ```
pub struct Published {
    bytes: Vec<u8>,
    items: Items,
    links: Links,
    /// Each item's nearest items, best first.
    similar: Csr,
    /// The crowd's part in each item's score.
    prior: Vec<f32>,
    last_query: LastQuery,
}

struct Items {
    ids: Ids,
    popularity: Vec<Popularity>,
    scale: Scale,
    biases: Biases,
    content: Content,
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

    /// The range of the ratings that it takes and predicts.
    pub fn scale(&self) -> Scale {
        self.items.scale
    }

    /// Refuses figures that no publisher could have written.
    pub(super) fn restore(file: &Sections, bytes: &[u8]) -> Result<Self> {
        let people: u32 = file.get("people")?;
        let items = Items::restore(file, people)?;
        let size = items.popularity.len();
        let weight = |root: u8| (f32::from(root) / WEIGHT_STEPS).powi(2);
        let voters = item_lists(file, "items.voters", size, weight)?;
        let similarity = |steps: u16| f32::from(steps) / SIMILARITY_STEPS;
        let similar = item_lists(file, "items.similar", size, similarity)?;
        let links = Links::restore(&items, voters, Noise::restore(file)?)?;
        let crowd = |(item, damping): (&Popularity, &f32)| {
            CROWD * item.likes as f32 / people as f32 * damping
        };
        let prior = memory::collect(items.popularity.iter().zip(&links.damping).map(crowd))?;
        let bytes = memory::room_for(bytes.len()).map(|()| bytes.to_vec())?;
        Ok(Self { bytes, items, links, similar, prior, last_query: LastQuery::default() })
    }
}

impl Items {
    fn restore(file: &Sections, people: u32) -> Result<Self> {
        let (scale, ids) = (file.scale()?, file.ids("items")?);
        memory::work_on(ids.len())?;
        let (raters, likes) = (file.list::<u32>("items.raters")?, file.list("items.likes")?);
        let biases = Biases::restore(file, Vec::new())?;
        let sound = [raters.len(), likes.len()] == [ids.len(); 2]
            && raters
                .iter()
                .zip(&likes)
                .all(|(raters, &likes)| (1.max(likes)..=people).contains(raters))
            && scale.check(biases.mean as f32).is_ok()
            && (1..ids.len()).all(|at| compare_ids(ids.get(at - 1), ids.get(at)).is_lt());
        format::check(sound, "items")?;
        let popularity =
            raters.into_iter().zip(likes).map(|(raters, likes)| Popularity { raters, likes });
        let ids = Ids::from_sorted(ids);
        Ok(Self {
            content: Content::new(&ids, std::iter::empty())?,
            ids,
            popularity: memory::collect(popularity)?,
            scale,
            biases,
        })
    }
}

/// For each of `size` items, a list of other items, each with a value.
fn item_lists<Stored: DeserializeOwned>(
    file: &Sections,
    tag: &'static str,
    size: usize,
    value: impl Fn(Stored) -> f32,
) -> Result<Csr> {
    let mut lists = Csr { offsets: vec![0], indices: Vec::new(), values: Vec::new() };
    file.list_of(tag, |body| {
        for _ in 0..body.take_count()? {
            let (item, stored): (u32, _) = body.take()?;
            format::check((item as usize) < size, tag)?;
            memory::push(&mut lists.indices, item)?;
            memory::push(&mut lists.values, value(stored))?;
        }
        memory::push(&mut lists.offsets, lists.indices.len() as u32)
    })?;
    format::check(lists.len() == size, tag).map(|()| lists)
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

/// A blend in which the crowd stands in for the neighbors.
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

    fn score(&self, query: &Query, scores: &mut Scores) -> Result<()> {
        self.links.score(&self.items, query, Recency::TASTE, scores);
        Ok(())
    }

    fn prior(&self) -> Option<&[f32]> {
        Some(&self.prior)
    }

    fn vote(&self, query: &Query, item: u32, rating: &mut Sum) -> Result<Option<f64>> {
        let erratic = *query.memo(|| Ok(self.links.noise.of_person(&self.items, query)))?;
        Ok(self.links.predict(&self.items, query, item, &[], erratic, rating))
    }

    fn nearest_items(&self, item: u32, count: usize) -> Result<Vec<(u32, f64)>> {
        let similar = |(other, ejnr)| (other, widen(ejnr));
        memory::collect(self.similar.row(item).iter().take(count).map(similar))
    }
}
