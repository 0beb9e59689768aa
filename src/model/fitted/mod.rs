//! A fitted model: a method, and the ratings that it draws on.

mod fit;
mod lists;
mod options;
mod similar;
mod stored;

pub use lists::Lists;
pub use options::Options;
pub use similar::{GraphOptions, NeighborGraph};

use crate::data::{Axis, Ratings, widen};
use crate::methods::{Data, Scorer};
use crate::rank::{
    Basis, Cause, Evidence, LastQuery, Part, Query, Ranker, Recommend, Scores, Source, Sum,
};
use crate::{Result, memory};

/// A fitted model. It holds everyone's ratings, and can take more. [`Recommend`] has its main calls.
///
/// ```
/// use ejnr::{Options, Ratings, Recommend, Recommender, Request, Who};
///
/// let ratings = Ratings::new([("ann", "Alien", Some(5.0)), ("ben", "Heat", Some(4.0))])?;
/// let mut model = Recommender::fit(&ratings, Options::default())?;
/// model.rate("ben", "Alien", Some(5.0))?;
/// assert_eq!(model.recommend(Who::User("ann"), &Request::default())?[0].item, "Heat");
/// # Ok::<(), ejnr::Error>(())
/// ```
pub struct Recommender {
    options: Options,
    pub(crate) data: Data,
    scorer: Box<dyn Scorer>,
    last_query: LastQuery,
}

impl Recommender {
    /// The options in force, with their defaults filled in.
    pub fn settings(&self) -> Options {
        let scale = self.data.scale();
        let like_above = self.options.like_above.or(Some(widen(scale.like_above)));
        Options { method: self.options.method.on_scale(scale), like_above, ..self.options.clone() }
    }

    /// The like threshold, if it was given and not taken from the data.
    pub(super) fn stated_like_above(&self) -> Option<f32> {
        self.options.like_above.map(|it| it as f32)
    }

    /// The model's ratings as they now stand.
    pub fn ratings(&self) -> &Ratings {
        &self.data.ratings
    }

    /// Adds or changes a rating; with none, a like. The user and the item may be new.
    pub fn rate(&mut self, user: &str, item: &str, rating: Option<f32>) -> Result<()> {
        let scale = self.data.scale();
        let rating = scale.check(rating.unwrap_or(scale.like()))?;
        self.data.prepare_change()?;
        let (user, item) = self.data.admit(user, item)?;
        self.set(user, item, Some(rating)).map(drop)
    }

    /// Removes a rating. Returns whether there was one.
    pub fn unrate(&mut self, user: &str, item: &str) -> Result<bool> {
        self.data.prepare_change()?;
        let pair = self.data.ratings.users().find(user).zip(self.data.find_item(item));
        pair.map_or(Ok(false), |(user, item)| Ok(self.set(user, item, None)?.is_some()))
    }

    fn set(&mut self, user: u32, item: u32, rating: Option<f32>) -> Result<Option<f32>> {
        self.last_query = LastQuery::default();
        let replaced = self.data.set(user, item, rating)?;
        self.scorer.update(&self.data, user, item);
        Ok(replaced)
    }

    /// Searches now for the neighbors that predicting `item`, or else ranking, will need.
    pub(crate) fn search_ahead(&self, query: &Query, item: Option<u32>) -> Result<()> {
        self.scorer.search(&self.data, query, item)
    }
}

impl Recommend for Recommender {
    fn ranker(&self) -> Ranker<'_> {
        Ranker { evidence: self, basis: &self.data }
    }
}

impl Evidence for Recommender {
    fn source(&self) -> Source {
        self.scorer.source()
    }

    fn user(&self, id: &str) -> Result<Query> {
        self.data.ratings.user(id).and_then(|user| self.data.query(user))
    }

    fn last_query(&self) -> &LastQuery {
        &self.last_query
    }

    fn score(&self, query: &Query, scores: &mut Scores) -> Result<()> {
        self.scorer.score(&self.data, query, scores)
    }

    fn recent_likes(&self) -> Option<&[f32]> {
        self.scorer.recent_likes()
    }

    fn uses_catalog(&self) -> bool {
        self.options.method.traits().uses_catalog
    }

    fn vote(&self, query: &Query, item: u32, rating: &mut Sum) -> Result<Option<f64>> {
        self.scorer.predict(&self.data, query, item, rating)
    }

    fn describe<'a>(
        &'a self,
        cause: Cause,
        query: &Query,
        item: u32,
        part: &mut Part<'a>,
    ) -> Result<()> {
        self.describe_voter(cause, query, item, part)
    }

    fn nearest_items(&self, item: u32, count: usize) -> Result<Vec<(u32, f64)>> {
        let found =
            self.data.neighbors(Axis::Items)?.find(self.data.ratings.items().row(item), Some(item));
        memory::collect(found.nearest(count)?.iter().map(|it| (it.index, widen(it.similarity))))
    }
}
