//! Reads a published file, and refuses figures that no publisher could have written.

use serde::de::DeserializeOwned;

use super::{Guarantee, Items, Published};
use crate::data::{Catalog, Content, Csr, Ids, Item, Kind, compare_ids};
use crate::format::{self, Body, Sections};
use crate::links::{Links, Noise, Repeats, Signals, Trend};
use crate::rank::{Biases, LastQuery, Popularity};
use crate::{Result, memory};

/// A weight is stored as its square root, in this many steps.
pub(super) const WEIGHT_STEPS: f32 = 255.0;
pub(super) const SIMILARITY_STEPS: f32 = 1000.0;
/// No weight comes near this, and sums of such stay finite.
const LARGEST_WEIGHT: f32 = 1e9;

impl Published {
    pub(in crate::model) fn restore(file: &Sections, bytes: &[u8]) -> Result<Self> {
        let guarantee = file.optional("guarantee")?;
        let guarantee = guarantee.map(|(epsilon, delta)| Guarantee { epsilon, delta });
        let sound = |it: Guarantee| it.epsilon > 0.0 && (0.0..1.0).contains(&it.delta);
        format::check(guarantee.is_none_or(sound), "guarantee")?;
        let items = Items::restore(file, guarantee.is_some())?;
        let size = items.popularity.len();
        let links =
            Links::restore(&items, weights(file, "items.voters", size)?, Noise::restore(file)?)?;
        let signals = Signals {
            follows: weights(file, "items.follows", size)?,
            baskets: weights(file, "items.baskets", size)?,
            trend: Trend::restore(&items.popularity, file)?,
            repeats: Repeats::restore(file)?,
        };
        let similarity = |steps: u16| f32::from(steps) / SIMILARITY_STEPS;
        let similar = file.find("items.similar").map(|body| rows(body, size, similarity));

        let (crowd, full): (f32, f32) = file.get("crowd")?;
        let mainstream = file.optional("crowd.mainstream")?.unwrap_or(0.0);
        let in_range = [crowd, mainstream].iter().all(|it| (0.0..=LARGEST_WEIGHT).contains(it));
        format::check(in_range && full >= 1.0, "crowd")?;
        let recent = signals.trend.recent().iter().zip(&links.damping);
        Ok(Self {
            prior: memory::collect(recent.map(|(likes, damping)| crowd * likes / full * damping))?,
            tastes: weights(file, "items.tastes", size)?,
            similar: similar.transpose()?,
            min_support: file.optional("min-support")?,
            bytes: memory::room_for(bytes.len()).map(|()| bytes.to_vec())?,
            last_query: LastQuery::default(),
            mainstream,
            guarantee,
            items,
            links,
            signals,
        })
    }
}

impl Items {
    fn restore(file: &Sections, is_private: bool) -> Result<Self> {
        let (scale, ids) = (file.scale()?, file.ids("items")?);
        memory::work_on(ids.len())?;
        let (raters, likes) = (file.list::<u32>("items.raters")?, file.list("items.likes")?);
        let biases = Biases::restore(file, Vec::new())?;
        let sound = [raters.len(), likes.len()] == [ids.len(); 2]
            && raters.iter().zip(&likes).all(|(raters, likes)| raters >= likes)
            && biases.items.len() <= ids.len()
            && (1..ids.len()).all(|at| compare_ids(ids.get(at - 1), ids.get(at)).is_lt());
        format::check(sound, "items")?;
        let popularity =
            raters.into_iter().zip(likes).map(|(raters, likes)| Popularity { raters, likes });
        let ids = Ids::from_sorted(ids);
        let catalog = catalog(file, &ids)?;
        Ok(Self {
            content: Content::new(&ids, catalog.given())?,
            popularity: memory::collect(popularity)?,
            is_scale_estimated: is_private && scale.kind == Kind::Ratings && !scale.is_stated(),
            ids,
            catalog,
            scale,
            biases,
        })
    }
}

/// For each item, its description if it has one.
fn catalog(file: &Sections, ids: &Ids) -> Result<Catalog> {
    let Some(mut body) = file.find("items.catalog") else { return Ok(Catalog::default()) };
    format::check(body.take_count()? == ids.len(), "catalog")?;
    let mut items = Vec::new();
    for item in 0..ids.len() as u32 {
        if body.take()? {
            let (id, title, year) = (memory::owned(ids.name(item))?, body.text()?, body.take()?);
            let (genres, tags) = (body.texts()?, body.texts()?);
            memory::push(&mut items, Item { id, title, year, genres, tags, ..Item::default() })?;
        }
    }
    body.close()?;
    Catalog::within_memory(items)
}

/// A table of links, which has no rows if the file lacks it.
fn weights(file: &Sections, tag: &'static str, size: usize) -> Result<Csr> {
    let Some(mut body) = file.find(tag) else { return Ok(Csr::default()) };
    let largest: f32 = body.take()?;
    format::check((0.0..=LARGEST_WEIGHT).contains(&largest), tag)?;
    rows(body, size, |root: u8| largest * (f32::from(root) / WEIGHT_STEPS).powi(2))
}

/// For each of `size` items or for none, a list of other items, each with a value.
fn rows<Stored: DeserializeOwned>(
    mut body: Body,
    size: usize,
    value: impl Fn(Stored) -> f32,
) -> Result<Csr> {
    let mut rows = Csr::default();
    body.take_list(|body| {
        for _ in 0..body.take_count()? {
            let (item, stored): (u32, _) = body.take()?;
            format::check((item as usize) < size, "links")?;
            memory::push(&mut rows.indices, item)?;
            memory::push(&mut rows.values, value(stored))?;
        }
        memory::push(&mut rows.offsets, rows.indices.len() as u32)
    })?;
    format::check([0, size].contains(&rows.len()), "links")?;
    body.close().map(|()| rows)
}
