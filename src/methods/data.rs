//! What every method draws on: the ratings, and what is derived from them.

use std::borrow::Cow;
use std::sync::{Mutex, OnceLock};

use super::kept::KeptLists;
use crate::data::{Axis, Content, Ids, Ratings, Row, Scale};
use crate::rank::{Basis, Biases, Cause, Popularity, Query, Scores, Timeline};
use crate::search::SearchOptions;
use crate::search::neighbors::{Graph, Neighbor, Search};
use crate::search::similarity::Scanner;
use crate::task::{self, Pace};
use crate::{Result, memory};

pub(crate) struct Data {
    pub ratings: Ratings,
    pub search: SearchOptions,
    /// By item. Always up to date.
    popularity: Vec<Popularity>,
    /// Learned when first needed, but always from the ratings as they were fitted.
    biases: OnceLock<Biases>,
    /// Made when first needed.
    content: OnceLock<Content>,
    /// By axis. Made when first needed, and always up to date.
    scanners: [OnceLock<Box<dyn Scanner>>; 2],
    /// The items that each user likes.
    liked: KeptLists<u32>,
    pub(super) item_lists: KeptLists<Neighbor>,
    /// The graph of items that other workers have made for this fit, until it is used.
    pub given_graph: Mutex<Option<Graph>>,
}

impl Data {
    /// `biases` are those of a stored model.
    pub fn new(ratings: Ratings, search: SearchOptions, biases: Option<Biases>) -> Result<Self> {
        memory::work_on(ratings.users().size() + ratings.items().size())?;
        let like_above = ratings.scale().like_above;
        let popularity =
            |row: Row| Popularity { raters: row.len() as u32, likes: row.likes(like_above) as u32 };
        Ok(Self {
            popularity: memory::collect(ratings.items().rows().map(popularity))?,
            biases: biases.map(OnceLock::from).unwrap_or_default(),
            content: OnceLock::new(),
            scanners: Default::default(),
            liked: KeptLists::default(),
            item_lists: KeptLists::default(),
            given_graph: Mutex::default(),
            ratings,
            search,
        })
    }

    /// Neighbor search among users, or among items.
    pub fn neighbors(&self, axis: Axis) -> Result<Search<'_>> {
        match self.scanners[axis as usize].get() {
            Some(scanner) => memory::room_for(0)
                .map(|()| Search { matrix: self.ratings.matrix(axis), scanner: scanner.as_ref() }),
            None => task::run(async |pace| self.index(axis, pace).await),
        }
    }

    /// As [`Self::neighbors`], with pauses if the index is yet to be made.
    pub async fn index(&self, axis: Axis, pace: &Pace) -> Result<Search<'_>> {
        let slot = &self.scanners[axis as usize];
        if slot.get().is_none() {
            let matrix = self.ratings.matrix(axis);
            let scanner = self.search.comparison().scanner(matrix, axis, pace).await?;
            slot.get_or_init(|| scanner);
        }
        self.neighbors(axis)
    }

    /// Learns the biases now, with pauses, unless they are known.
    pub async fn learn_biases(&self, pace: &Pace) {
        if self.biases.get().is_none() {
            let biases = learn_biases(&self.ratings, pace).await;
            self.biases.get_or_init(|| biases);
        }
    }

    pub fn query(&self, user: u32) -> Result<Query> {
        let row = self.ratings.users().row(user);
        let events = self.ratings.history(user).iter().map(|event| (event.item, event.time));
        Ok(Query::new(Some(user), row.into(), Timeline::new(row, events)?))
    }

    /// How many neighbors vote on a query.
    pub fn k(&self, query: &Query) -> usize {
        self.search.k().min(query.most_voters)
    }

    /// Adds each neighbor's value to the score of each item that they like.
    pub fn add_likes(&self, neighbors: &[(u32, f64)], scores: &mut Scores) -> Result<()> {
        for some in neighbors.chunks(32) {
            let lists = memory::try_collect(some.iter().map(|&(user, _)| self.liked(user)))?;
            // Wasm has no prefetch. Loads that nothing waits for bring these in from memory at once.
            let lines = lists.iter().flat_map(|liked| liked.iter().step_by(16).take(4));
            std::hint::black_box(lines.fold(0, |all, item| all | item));
            for (&(user, value), liked) in some.iter().zip(&lists) {
                scores.add_each(liked, Cause::Neighbor(user), |&item| (item, value));
            }
        }
        Ok(())
    }

    fn liked(&self, user: u32) -> Result<Cow<'_, [u32]>> {
        let (users, like_above) = (self.ratings.users(), self.scale().like_above);
        self.liked.get(user, users.size(), || {
            let row = users.row(user);
            let mut liked = memory::with_capacity(row.likes(like_above))?;
            liked.extend(row.iter().filter(|entry| entry.1 > like_above).map(|entry| entry.0));
            Ok(liked)
        })
    }

    /// Readies the data for [`Self::set`]. Changes may go on until memory is
    /// full, so they stop while there is still a second margin to answer queries in.
    pub fn prepare_change(&self) -> Result<()> {
        memory::work_on(self.ratings.users().size() + self.ratings.items().size())?;
        self.biases();
        memory::room_for(memory::margin())
    }

    /// The indices of a user and an item, which are added if they are new.
    pub fn admit(&mut self, user: &str, item: &str) -> Result<(u32, u32)> {
        let indices = self.ratings.admit(user, item);
        self.popularity.resize(self.ratings.items().size(), Popularity::default());
        indices
    }

    /// Sets or removes a rating, and returns the one it replaces.
    pub fn set(&mut self, user: u32, item: u32, rating: Option<f32>) -> Result<Option<f32>> {
        let Scale { kind, like_above, .. } = self.scale();
        let replaced = self.ratings.set(user, item, rating)?;
        if self.ratings.kind() != kind {
            self.scanners = Default::default();
        }
        let [liked, likes] = [replaced, rating]
            .map(|rating| u32::from(rating.is_some_and(|rating| rating > like_above)));
        let popularity = &mut self.popularity[item as usize];
        popularity.raters = self.ratings.items().row(item).len() as u32;
        popularity.likes = popularity.likes + likes - liked;

        self.liked.forget(user, self.ratings.users().size());
        self.item_lists = KeptLists::default();
        for (axis, row, column) in [(Axis::Users, user, item), (Axis::Items, item, user)] {
            let matrix = self.ratings.matrix(axis);
            let slot = &mut self.scanners[axis as usize];
            if slot.get_mut().is_some_and(|scanner| !scanner.update(matrix, row, column)) {
                slot.take();
            }
        }
        Ok(replaced)
    }
}

impl Basis for Data {
    fn item_ids(&self) -> &Ids {
        self.ratings.items().ids()
    }

    fn popularity(&self) -> &[Popularity] {
        &self.popularity
    }

    fn scale(&self) -> Scale {
        self.ratings.scale()
    }

    fn content(&self) -> Result<&Content> {
        if let Some(content) = self.content.get() {
            return Ok(content);
        }
        let catalog = self.ratings.catalog().items().iter().map(AsRef::as_ref);
        Content::new(self.item_ids(), catalog).map(|content| self.content.get_or_init(|| content))
    }

    fn biases(&self) -> &Biases {
        let learn = || task::run(async |pace| learn_biases(&self.ratings, pace).await);
        self.biases.get_or_init(learn)
    }
}

/// Alternating least squares.
async fn learn_biases(ratings: &Ratings, pace: &Pace) -> Biases {
    const SWEEPS: usize = 5;
    let (users, items) = (ratings.users(), ratings.items());
    let total = users.rows().flat_map(|row| row.values).fold(0.0, |sum, &it| sum + f64::from(it));
    let mean = total / ratings.count().max(1) as f64;
    let mut biases =
        Biases { mean, users: vec![0.0; users.size()], items: vec![0.0; items.size()] };
    let mut ticker = pace.ticker("biases", SWEEPS);
    for sweep in 0..SWEEPS {
        for (item, row) in items.rows().enumerate() {
            biases.items[item] = biases.offset(row, &biases.users) as f32;
            ticker.tick(sweep).await;
        }
        for (user, row) in users.rows().enumerate() {
            biases.users[user] = biases.offset(row, &biases.items) as f32;
            ticker.tick(sweep).await;
        }
    }
    biases
}
