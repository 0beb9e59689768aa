//! Writes the sections that `file.rs` reads.

use super::super::file::{SIMILARITY_STEPS, WEIGHT_STEPS};
use super::Learned;
use crate::data::Csr;
use crate::format::{Kind, Writer};
use crate::{Guarantee, Result};

/// An item with this many raters brings half of the crowd's part into a profile's scores.
const MAINSTREAM_RATERS: f32 = 80.0;

impl Learned {
    pub fn write(
        &self,
        guarantee: Option<Guarantee>,
        min_support: Option<usize>,
    ) -> Result<Vec<u8>> {
        let (size, mut bytes) = (self.popularity.len() as u32, Vec::new());
        let ids = (0..size).map(|item| self.ids.name(item));
        Writer::write(Kind::Published, &mut bytes, &|file| {
            file.put_optional("guarantee", guarantee.map(|it| (it.epsilon, it.delta)));
            file.put_optional("min-support", min_support.map(|it| it.min(u32::MAX as usize)));
            file.put_scale(self.scale);
            file.put_list("items", ids.clone());
            let described = ids.clone().map(|id| self.catalog.get(id));
            let described =
                described.map(|it| it.map(|it| (&it.title, it.year, &it.genres, &it.tags)));
            file.put_list("items.catalog", described);
            file.put_list("items.raters", self.popularity.iter().map(|item| item.raters));
            file.put_list("items.likes", self.popularity.iter().map(|item| item.likes));
            file.put("crowd", &self.crowd);
            file.put("crowd.mainstream", &MAINSTREAM_RATERS);
            file.put("biases.mean", &self.biases.mean);
            file.put("biases.items", &self.biases.items);
            file.put("noise.usual", &self.noise.usual);
            file.put("noise.items", &self.noise.items);
            self.signals.trend.save(file);
            self.signals.repeats.save(file);
            put_links(file, "items.tastes", &self.tastes);
            put_links(file, "items.voters", &self.voters);
            put_links(file, "items.follows", &self.signals.follows);
            put_links(file, "items.baskets", &self.signals.baskets);
            if let Some(similar) = &self.similar {
                let steps = |ejnr: f32| (ejnr * SIMILARITY_STEPS).ceil() as u16;
                file.section("items.similar", |body| push_rows(body, similar, steps));
            }
            Ok(())
        })?;
        Ok(bytes)
    }
}

/// The largest weight, and each weight's square root in steps of that one's.
fn put_links(file: &mut Writer, tag: &str, links: &Csr) {
    let largest = links.values.iter().copied().fold(0.0, f32::max);
    let root = |weight: f32| ((weight / largest).sqrt() * WEIGHT_STEPS).round() as u8;
    file.section(tag, |body| {
        body.push(&largest);
        push_rows(body, links, root);
    });
}

/// Each row's items with their `stored` values, less those that come to 0.
fn push_rows<T>(body: &mut Writer, rows: &Csr, stored: impl Fn(f32) -> T)
where
    T: serde::Serialize + Default + PartialEq,
{
    body.push(&rows.len());
    for row in (0..rows.len() as u32).map(|row| rows.row(row)) {
        let kept = row.iter().map(|(item, value)| (item, stored(value)));
        let kept = kept.filter(|entry| entry.1 != T::default());
        body.push(&kept.clone().count());
        kept.for_each(|entry| body.push(&entry));
    }
}
