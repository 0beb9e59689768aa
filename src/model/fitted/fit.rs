//! Fitting, by one worker or several.

use super::{Options, Recommender};
use crate::Result;
use crate::data::{Axis, Kind, Ratings};
use crate::error::ensure;
use crate::methods::Data;
use crate::rank::LastQuery;
use crate::search::neighbors::Graph;
use crate::task::{self, Pace, Share};

impl Recommender {
    /// Fits a model. It shares the ratings, and copies only the rows that it later changes.
    pub fn fit(ratings: &Ratings, options: impl Into<Options>) -> Result<Self> {
        task::run(async |pace| Self::fit_paced(ratings, options.into(), pace).await)
    }

    /// [`Self::fit`] as a call that can pause.
    pub async fn fit_paced(ratings: &Ratings, options: Options, pace: &Pace) -> Result<Self> {
        Self::fit_with(ratings, options, None, pace).await
    }

    /// One worker's share of the graph of items that this fit would begin with, if it has one.
    pub async fn fit_share(
        ratings: &Ratings,
        options: Options,
        share: Share,
        pace: &Pace,
    ) -> Result<Option<(Graph, usize)>> {
        share.check()?;
        if options.search.must_evolve() {
            return Ok(None);
        }
        let (options, data) = Self::prepare(ratings, options)?;
        let Some(k) = options.method.item_graph(&data)? else { return Ok(None) };
        Ok(Some((data.item_graph(k, share, pace).await?, k)))
    }

    /// As [`Self::fit_paced`], with the merged graphs of every [`Self::fit_share`].
    pub async fn fit_with(
        ratings: &Ratings,
        options: Options,
        graph: Option<Graph>,
        pace: &Pace,
    ) -> Result<Self> {
        let learning = if options.method.traits().voters == Some(Axis::Items) { 0.1 } else { 1.0 };
        let model = Self::learn(ratings, options, graph, &pace.part(0.0, learning)).await?;
        model.index(&pace.part(learning, 1.0)).await.map(|()| model)
    }

    /// Makes the indexes that the first queries would otherwise stall on.
    pub(super) async fn index(&self, pace: &Pace) -> Result<()> {
        let traits = self.options.method.traits();
        for &axis in traits.searches {
            self.data.index(axis, &pace.part(0.0, 0.0)).await?;
        }
        if traits.voters == Some(Axis::Items) {
            self.data.list_items(pace).await?;
        }
        Ok(())
    }

    /// The options with their defaults, and the data that the method will see.
    fn prepare(ratings: &Ratings, mut options: Options) -> Result<(Options, Data)> {
        options.check()?;
        ensure!(
            ratings.kind() != Kind::Events || !options.search.similarity.needs_ratings(),
            InvalidOption,
            "this similarity compares ratings, and the data has none; use \"ejnr\" or \"cosine\""
        );
        // The default is not kept, so that it can follow the scale at a refresh.
        let like_above = options.like_above.map_or(ratings.scale().like_above, |it| it as f32);
        let traits = options.method.traits();
        options.search.k = options.search.k.or(traits.k);
        options.search = options.search.in_force();
        let ratings = ratings.with_like_above(like_above).with_catalog_items()?;
        Data::new(ratings, options.search.clone(), None).map(|data| (options, data))
    }

    /// A fit that leaves each search until it is needed, so that an evaluation can time it.
    pub(crate) async fn learn(
        ratings: &Ratings,
        options: Options,
        graph: Option<Graph>,
        pace: &Pace,
    ) -> Result<Self> {
        let (mut options, mut data) = Self::prepare(ratings, options)?;
        let traits = options.method.traits();
        data.given_graph = graph.into();
        let mut pace = pace.clone();
        if options.search.must_evolve() {
            let matrix = data.ratings.matrix(traits.voters.unwrap_or(Axis::Users));
            options.search.evolve(matrix, traits.predictor, &pace.part(0.0, 0.8)).await;
            (data.search, pace) = (options.search.clone(), pace.part(0.8, 1.0));
        }
        pace.checkpoint("indexing", 0, 1).await;
        let scorer = options.method.fit(&data, &pace).await?;
        Ok(Self { options, data, scorer, last_query: LastQuery::default() })
    }

    /// Brings the learned parts up to date with every `rate` and `unrate` so far. It costs a fit.
    pub fn refresh(&mut self) -> Result<()> {
        task::run(async |pace| self.refreshed(pace).await).map(|fresh| *self = fresh)
    }

    /// The model that [`Self::refresh`] would leave, as a call that can pause.
    pub async fn refreshed(&self, pace: &Pace) -> Result<Self> {
        let ratings = self.data.ratings.compacted_paced(&pace.part(0.0, 0.2)).await?;
        Self::fit_paced(&ratings, self.options.clone(), &pace.part(0.2, 1.0)).await
    }
}
