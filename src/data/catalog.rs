//! What is known of the items: titles, genres and tags.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::compare_ids;
use crate::sort::Arrange;

/// What a catalog says of an item.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Item {
    /// The id that the ratings use.
    pub id: String,
    /// The title, without its year. Empty if the catalog has none.
    pub title: String,
    /// The year of release.
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub year: Option<u16>,
    /// The genres, as the catalog names them.
    pub genres: Vec<String>,
    /// Any other labels, such as a brand. JavaScript sees them only where there are some.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(target_arch = "wasm32", tsify(optional))]
    pub tags: Vec<String>,
    /// Where this description comes from.
    #[serde(skip)]
    pub origin: Origin,
}

impl Item {
    fn update(&mut self, later: Self) {
        self.year = later.year.or(self.year);
        if !later.title.is_empty() {
            self.title = later.title;
        }
        for (own, later) in [(&mut self.genres, later.genres), (&mut self.tags, later.tags)] {
            if !later.is_empty() {
                *own = later;
            }
        }
    }
}

/// Where a description comes from, which decides whether it may be published.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// A catalog that was given as one. It is nobody's personal data.
    #[default]
    Catalog,
    /// People's own rows, such as the lines of their orders: see
    /// [`Ratings::described_by`](super::Ratings::described_by).
    Rows,
    /// Either of them. Version 1 of the stored format does not say.
    Unknown,
}

/// Descriptions of items, whether anybody has had them or not.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Catalog {
    items: Vec<Arc<Item>>,
    /// IMDb's number for a film, and its id here.
    imdb: Arc<Vec<(u32, String)>>,
}

impl Catalog {
    /// [`Self::new`], unless memory would run out.
    pub(crate) fn within_memory(items: Vec<Item>) -> crate::Result<Self> {
        crate::memory::room_for(2 * size_of_val(&items[..])).map(|()| Self::new(items))
    }

    /// Of the descriptions of one id, the last that has a field gives it.
    pub fn new(mut items: Vec<Item>) -> Self {
        items.arrange_by(|a, b| compare_ids(&a.id, &b.id));
        items.dedup_by(|later, kept| {
            let is_same = later.id == kept.id;
            if is_same {
                kept.update(std::mem::take(later));
            }
            is_same
        });
        Self::default().with_items(items.into_iter().map(Arc::new).collect())
    }

    /// No id may come twice.
    pub(super) fn with_items(&self, mut items: Vec<Arc<Item>>) -> Self {
        items.arrange_by(|a, b| compare_ids(&a.id, &b.id));
        Self { items, imdb: self.imdb.clone() }
    }

    /// Adds IMDb's numbers: 114709 for tt0114709, each with the id of its item.
    pub fn with_imdb(self, imdb: Vec<(u32, String)>) -> Self {
        Self { imdb: Arc::new(imdb), ..self }
    }

    /// IMDb's numbers, each with the id of its item.
    pub fn imdb(&self) -> &[(u32, String)] {
        &self.imdb
    }

    /// The description of the item with this id.
    pub fn get(&self, id: &str) -> Option<&Item> {
        self.shared(id).map(Arc::as_ref)
    }

    pub(super) fn shared(&self, id: &str) -> Option<&Arc<Item>> {
        let place = self.items.binary_search_by(|item| compare_ids(&item.id, id)).ok()?;
        Some(&self.items[place])
    }

    /// Every description, in id order.
    pub fn items(&self) -> &[Arc<Item>] {
        &self.items
    }

    /// The descriptions that were given as a catalog, in id order. None, if no catalog was given.
    pub fn given(&self) -> impl Iterator<Item = &Item> + Clone {
        self.items.iter().map(Arc::as_ref).filter(|item| item.origin == Origin::Catalog)
    }
}
