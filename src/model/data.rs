//! What every method draws on: the ratings, and what is derived from them.

use std::sync::OnceLock;

use super::Options;
use super::bias::Biases;
use super::blend::Published;
use crate::Result;
use crate::data::{Axis, Ratings};
use crate::error::{ensure, full_build_only};
use crate::search::neighbors::Search;
use crate::search::similarity::Scanner;

/// How many rated an item, and how many of them like it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Popularity {
    pub raters: u32,
    pub likes: u32,
}

pub(crate) struct Data {
    pub ratings: Ratings,
    pub options: Options,
    /// By item. Always up to date.
    pub popularity: Vec<Popularity>,
    /// Learned when first needed, but always from the ratings as they were fitted.
    pub biases: OnceLock<Biases>,
    /// What a published model was loaded from. Its `ratings` hold ids and a scale, but no rating.
    pub published: Option<Published>,
    /// By axis. Made when first needed, and always up to date.
    scanners: [OnceLock<Box<dyn Scanner>>; 2],
}

impl Data {
    pub fn new(ratings: Ratings, options: Options) -> Self {
        let like_above = ratings.scale().like_above;
        let popularity = ratings
            .items()
            .rows()
            .map(|row| Popularity { raters: row.len() as u32, likes: row.likes(like_above) as u32 })
            .collect();
        Self {
            ratings,
            options,
            popularity,
            biases: OnceLock::new(),
            published: None,
            scanners: Default::default(),
        }
    }

    /// The ratings, for a call that cannot do without them.
    pub fn people(&self) -> Result<&Ratings> {
        ensure!(
            self.published.is_none(),
            Unsupported,
            "a published model holds no users' ratings: it serves only recommend, \
             recommendForGroup, predict and explain for profiles, and similarItems"
        );
        Ok(&self.ratings)
    }

    pub fn likes(&self, rating: f32) -> bool {
        rating > self.ratings.scale().like_above
    }

    /// The index of an item that somebody has rated.
    pub fn find_item(&self, id: &str) -> Option<u32> {
        self.ratings
            .items()
            .ids()
            .find(id)
            .filter(|&item| self.popularity[item as usize].raters > 0)
    }

    pub fn biases(&self) -> &Biases {
        self.biases.get_or_init(|| Biases::learn(&self.ratings))
    }

    /// Neighbor search among users, or among items.
    pub fn search(&self, axis: Axis) -> Result<Search<'_>> {
        full_build_only!();
        let (matrix, slot) = (self.people()?.matrix(axis), &self.scanners[axis as usize]);
        let scanner = match slot.get() {
            Some(scanner) => scanner,
            None => {
                let scanner = self.options.comparison().scanner(matrix, axis)?;
                slot.get_or_init(|| scanner)
            }
        };
        Ok(Search { matrix, scanner: scanner.as_ref() })
    }

    /// The indices of a user and an item, which are added if they are new.
    pub fn admit(&mut self, user: &str, item: &str) -> Result<(u32, u32)> {
        self.people()?;
        self.biases();
        let indices = self.ratings.admit(user, item)?;
        self.popularity.resize(self.ratings.items().size(), Popularity::default());
        Ok(indices)
    }

    /// Sets or removes a rating, and returns the one it replaces.
    pub fn set(&mut self, user: u32, item: u32, rating: Option<f32>) -> Option<f32> {
        self.biases();
        let replaced = self.ratings.set(user, item, rating);
        let [liked, likes] = [replaced, rating]
            .map(|rating| u32::from(rating.is_some_and(|rating| self.likes(rating))));
        let popularity = &mut self.popularity[item as usize];
        popularity.raters = self.ratings.items().row(item).len() as u32;
        popularity.likes = popularity.likes + likes - liked;

        for (axis, row, column) in [(Axis::Users, user, item), (Axis::Items, item, user)] {
            let slot = &mut self.scanners[axis as usize];
            if slot
                .get_mut()
                .is_some_and(|scanner| !scanner.update(self.ratings.matrix(axis), row, column))
            {
                slot.take();
            }
        }
        replaced
    }
}
