//! A fitted model. [`Recommender`] owns ids, fallbacks and clipping; each method only scores.

mod bias;
mod blend;
mod data;
mod explain;
mod factors;
mod knn;
mod m_distance;
mod means;
mod nearby;
mod options;
mod query;
mod rank;
mod scorer;
mod similar;
mod stored;

use std::sync::{Arc, Mutex, PoisonError};

use serde::Serialize;

pub use blend::DEFAULT_MIN_SUPPORT;
pub(crate) use data::Data;
pub use explain::{Explanation, Part};
pub use options::{Aggregation, Method, Neighborhood, Options, RankBy, Request, Strategy};
pub(crate) use query::Query;
pub use query::Who;
pub use rank::Recommendation;
pub use scorer::Source;
use scorer::{Cause, Scorer, Sum};
pub use similar::Similar;

use crate::data::{Axis, Ratings, widen};
use crate::search::evolution;
use crate::search::similarity::Similarity;
use crate::task::{self, Pace};
use crate::{Code, Result};

/// A predicted rating.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Prediction {
    /// Always on the scale.
    pub rating: f64,
    /// From 0 to 1; errors fall as it rises.
    pub reliability: f64,
    /// Where the rating comes from.
    pub source: Source,
}

/// A fitted model.
///
/// ```
/// use ejnr::{Options, Ratings, Recommender, Request, Who};
///
/// let ratings = Ratings::new([
///     ("ann", "Alien", Some(5.0)),
///     ("ann", "Aliens", Some(5.0)),
///     ("ben", "Alien", Some(1.0)),
///     ("ben", "Amélie", Some(5.0)),
/// ])?;
/// let model = Recommender::fit(&ratings, Options::default())?;
/// let picks = model.recommend(Who::Profile(&[("Alien", Some(5.0))]), &Request::default())?;
/// assert_eq!(picks[0].item, "Aliens");
/// # Ok::<(), ejnr::Error>(())
/// ```
pub struct Recommender {
    pub(crate) data: Data,
    scorer: Box<dyn Scorer>,
    /// Calls come in runs about one person, who is then searched for only once.
    last_query: Mutex<Option<Arc<Query>>>,
}

impl Recommender {
    /// Fits a model. It shares the ratings, and copies only the rows that it later changes.
    pub fn fit(ratings: &Ratings, options: Options) -> Result<Self> {
        task::run(async |pace| Self::fit_paced(ratings, options, pace).await)
    }

    /// [`Self::fit`] as a call that can pause.
    pub async fn fit_paced(ratings: &Ratings, mut options: Options, pace: &Pace) -> Result<Self> {
        options.check()?;
        crate::memory::work_on(ratings.users().size() + ratings.items().size())?;
        let like_above = *options.like_above.get_or_insert(widen(ratings.scale().like_above));
        options.k = Some(options.k());
        let mut pace = pace.clone();
        if options.similarity == Similarity::Genetic && options.genetic_weights.is_none() {
            let axis = if options.method == Method::ItemKnn { Axis::Items } else { Axis::Users };
            let (matrix, rng) = (ratings.matrix(axis), &mut options.rng());
            options.genetic_weights =
                Some(evolution::evolve(matrix, options.k(), rng, &pace.part(0.0, 0.8)).await);
            pace = pace.part(0.8, 1.0);
        }
        let data = Data::new(ratings.with_like_above(like_above as f32), options);
        pace.checkpoint("indexing", 0, 1).await;
        let knn = |axis| data.search(axis).map(|_| Box::new(knn::Knn::new(axis)));
        let scorer: Box<dyn Scorer> = match data.options.method {
            Method::Blend => Box::new(blend::Blend::fit(&data, &pace).await?),
            Method::UserKnn => knn(Axis::Users)?,
            Method::ItemKnn => knn(Axis::Items)?,
            Method::Bias => Box::new(bias::BestRated),
            Method::Popular => Box::new(bias::MostLiked),
            Method::Pmf | Method::Bnmf => Box::new(factors::Factors::fit(&data, &pace).await?),
            Method::MDistance => Box::new(m_distance::MDistance::default()),
        };
        Ok(Self::new(data, scorer))
    }

    fn new(data: Data, scorer: Box<dyn Scorer>) -> Self {
        Self { data, scorer, last_query: Mutex::default() }
    }

    /// A model whose learned parts take in every `rate` and `unrate` so far.
    pub async fn refreshed(&self, pace: &Pace) -> Result<Self> {
        Self::fit_paced(&self.data.people()?.compacted()?, self.data.options.clone(), pace).await
    }

    /// The options, with their defaults filled in.
    pub fn options(&self) -> &Options {
        &self.data.options
    }

    /// The model's ratings as they now stand.
    pub fn ratings(&self) -> &Ratings {
        &self.data.ratings
    }

    /// The rating that `who` would give an item, which the model need not know.
    pub fn predict(&self, who: Who, item: &str) -> Result<Prediction> {
        self.predict_query(&*self.query(who)?, self.data.find_item(item))
    }

    /// Whether anybody has rated this item.
    pub fn knows_item(&self, item: &str) -> bool {
        self.data.find_item(item).is_some()
    }

    /// Adds or changes a rating; with none, a like. The user and the item may be new.
    pub fn rate(&mut self, user: &str, item: &str, rating: Option<f32>) -> Result<()> {
        let scale = self.data.ratings.scale();
        let rating = scale.check(rating.unwrap_or(scale.like()))?;
        let (user, item) = self.data.admit(user, item)?;
        self.set(user, item, Some(rating));
        Ok(())
    }

    /// Removes a rating. Returns whether there was one.
    pub fn unrate(&mut self, user: &str, item: &str) -> Result<bool> {
        let pair = self.data.people()?.users().find(user).zip(self.data.find_item(item));
        Ok(pair.and_then(|(user, item)| self.set(user, item, None)).is_some())
    }

    fn set(&mut self, user: u32, item: u32, rating: Option<f32>) -> Option<f32> {
        self.last_query = Mutex::default();
        let replaced = self.data.set(user, item, rating);
        self.scorer.update(&self.data, user, item);
        replaced
    }

    /// Searches now for the neighbors that predicting `item`, or else ranking, will need.
    pub(crate) fn search_ahead(&self, query: &Query, item: Option<u32>) -> Result<()> {
        self.scorer.search(&self.data, query, item)
    }

    /// Whether the method itself made a prediction, and not its fallback.
    pub(crate) fn made(&self, prediction: &Prediction) -> bool {
        prediction.source == self.scorer.source()
    }

    pub(crate) fn predict_query(&self, query: &Query, item: Option<u32>) -> Result<Prediction> {
        self.estimate(query, item, &mut Sum::default())
    }

    fn estimate(&self, query: &Query, item: Option<u32>, sum: &mut Sum) -> Result<Prediction> {
        let evidence =
            item.map(|item| self.scorer.predict(&self.data, query, item, sum)).transpose()?;
        let (source, reliability) = match evidence {
            Some(Some(reliability)) => (self.scorer.source(), reliability),
            Some(None) => (Source::Bias, 0.0),
            None => (Source::UnknownItem, 0.0),
        };
        if evidence.flatten().is_none() {
            bias::add_biases(&self.data, query, item, sum);
        }
        let scale = self.data.ratings.scale();
        let rating = sum.total.clamp(scale.low.into(), scale.high.into());
        sum.add(Cause::Clipping, rating - sum.total);
        Ok(Prediction { rating, reliability, source })
    }

    fn query(&self, who: Who) -> Result<Arc<Query>> {
        let query = match who {
            Who::User(id) => Query::of_user(&self.data, self.data.people()?.user(id)?),
            Who::Profile(profile) => Query::of_profile(&self.data, profile)?,
        };
        let mut last = self.last_query.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|last| (last.user, last.row()) != (query.user, query.row()));
        Ok(last.get_or_insert_with(|| Arc::new(query)).clone())
    }

    fn item(&self, id: &str) -> Result<u32> {
        self.data
            .find_item(id)
            .ok_or_else(|| Code::UnknownItem.because(format!("nobody has rated item {id:?}")))
    }
}
