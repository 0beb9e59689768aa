//! Titles and genres, where they came with the ratings.

use serde::{Deserialize, Serialize};

use super::compare_ids;

/// What a catalog says of an item.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// The id that the ratings use.
    pub id: String,
    /// The title, without its year.
    pub title: String,
    /// The year of release.
    pub year: Option<u16>,
    /// The genres, as the catalog names them.
    pub genres: Vec<String>,
}

/// Descriptions of items, rated or not.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalog {
    items: Vec<Item>,
    /// IMDb's number for a film, and its id here.
    imdb: Vec<(u32, String)>,
}

impl Catalog {
    /// The last description of a repeated id wins.
    pub fn new(mut items: Vec<Item>) -> Self {
        items.reverse();
        items.sort_by(|a, b| compare_ids(&a.id, &b.id));
        items.dedup_by(|a, b| a.id == b.id);
        Self { items, imdb: Vec::new() }
    }

    /// Adds IMDb's numbers: 114709 for tt0114709, each with the id of its item.
    pub fn with_imdb(self, imdb: Vec<(u32, String)>) -> Self {
        Self { imdb, ..self }
    }

    /// IMDb's numbers, each with the id of its item.
    pub fn imdb(&self) -> &[(u32, String)] {
        &self.imdb
    }

    /// The description of the item with this id.
    pub fn get(&self, id: &str) -> Option<&Item> {
        let place = self.items.binary_search_by(|item| compare_ids(&item.id, id)).ok()?;
        Some(&self.items[place])
    }

    /// Every description, in id order.
    pub fn items(&self) -> &[Item] {
        &self.items
    }
}
