//! A dataset's catalog, with where each description came from.

use std::sync::Arc;

use super::{Body, Sections, Writer, check, corrupt};
use crate::data::{Catalog, Item, Origin, Ratings, compare_ids};
use crate::{Result, memory};

/// An origin is stored as its place here.
const ORIGINS: [Origin; 3] = [Origin::Catalog, Origin::Rows, Origin::Unknown];

impl Writer<'_> {
    pub(super) fn put_catalog(&mut self, ratings: &Ratings) {
        let items = ratings.catalog().items().iter();
        let origin = |item: &Arc<Item>| ORIGINS.iter().take_while(|&&it| it != item.origin).count();
        self.put_list("catalog.ids", items.clone().map(|item| &item.id));
        self.put_list("catalog.titles", items.clone().map(|item| &item.title));
        self.put_list("catalog.years", items.clone().map(|item| item.year));
        self.put_list("catalog.genres", items.clone().map(|item| &item.genres));
        self.put_list("catalog.tags", items.clone().map(|item| &item.tags));
        self.put_list("catalog.origins", items.map(origin));
        self.put("catalog.imdb", ratings.catalog().imdb());
        self.section("catalog.dissent", |body| {
            body.push(&ratings.dissent().count());
            for (pair, said) in ratings.dissent() {
                body.push(&(pair, said.map(|it| (&it.title, it.year, &it.genres, &it.tags))));
            }
        });
    }
}

impl Sections<'_> {
    /// These ratings with the file's catalog.
    pub(super) fn describe(&self, ratings: Ratings) -> Result<Ratings> {
        let (users, items) = (ratings.users().size(), ratings.items().ids());
        let take_dissent = |body: &mut Body| {
            let (item, user, has_said): (u32, u32, bool) = body.take()?;
            check((item as usize) < items.len() && (user as usize) < users, "catalog")?;
            let take_said = || -> Result<_> {
                let (id, title, year) =
                    (memory::owned(items.name(item))?, body.text()?, body.take()?);
                let (genres, tags) = (body.texts()?, body.texts()?);
                Ok(Arc::new(Item { id, title, year, genres, tags, origin: Origin::Rows }))
            };
            Ok(((item, user), has_said.then(take_said).transpose()?))
        };
        let tag = "catalog.dissent";
        let dissent = if self.has(tag) { self.list_of(tag, take_dissent)? } else { Vec::new() };
        check(dissent.is_sorted_by(|a, b| a.0 < b.0), "catalog")?;
        ratings.with_catalog(Arc::new(self.catalog()?), dissent)
    }

    fn catalog(&self) -> Result<Catalog> {
        // Version 1 has no origins, nor tags.
        let new = |body: &mut Body| {
            Ok(Item { id: body.text()?, origin: Origin::Unknown, ..Item::default() })
        };
        let mut items = self.list_of("catalog.ids", new)?;
        check(items.is_sorted_by(|a, b| compare_ids(&a.id, &b.id).is_lt()), "catalog")?;
        let mut fill = |tag, take: fn(&mut Body, &mut Item) -> Result<()>| {
            let mut body = self.body(tag)?;
            check(body.take_count()? == items.len(), tag)?;
            items.iter_mut().try_for_each(|item| take(&mut body, item))?;
            body.close()
        };
        fill("catalog.titles", |body, item| body.text().map(|it| item.title = it))?;
        fill("catalog.years", |body, item| body.take().map(|it| item.year = it))?;
        fill("catalog.genres", |body, item| body.texts().map(|it| item.genres = it))?;
        if self.has("catalog.origins") {
            fill("catalog.tags", |body, item| body.texts().map(|it| item.tags = it))?;
            fill("catalog.origins", |body, item| {
                let origin = ORIGINS.get(body.take::<usize>()?).ok_or_else(|| corrupt("catalog"));
                origin.map(|&it| item.origin = it)
            })?;
        }
        let imdb = self.list_of("catalog.imdb", |body| Ok((body.take()?, body.text()?)))?;
        Ok(Catalog::within_memory(items)?.with_imdb(imdb))
    }
}
