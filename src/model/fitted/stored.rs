//! Saving a model whole, and loading it without learning anything again.

use super::{Options, Recommender};
use crate::Result;
use crate::error::ensure;
use crate::format::{Kind, Sections, Sink, Writer};
use crate::methods::Data;
use crate::rank::{Basis, Biases, LastQuery};
use crate::task::{self, Pace};

impl Recommender {
    /// Everything that the model holds, its users' ratings included.
    ///
    /// ```
    /// use ejnr::{Options, Ratings, Recommend, Recommender, Who};
    ///
    /// let ratings = Ratings::new([("ann", "Alien", Some(5.0)), ("ben", "Heat", Some(2.0))])?;
    /// let model = Recommender::fit(&ratings, Options::default())?;
    /// let loaded = Recommender::load(&model.save()?)?;
    /// assert_eq!(loaded.predict(Who::User("ann"), "Heat"), model.predict(Who::User("ann"), "Heat"));
    /// # Ok::<(), ejnr::Error>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.save_to(&mut bytes).map(|()| bytes)
    }

    pub(crate) fn save_to(&self, sink: &mut dyn Sink) -> Result<()> {
        let biases = self.data.biases();
        Writer::write(Kind::Saved, sink, &|file| {
            file.put_ratings(&self.data.ratings)?;
            self.options.save(file);
            file.put("biases.mean", &biases.mean);
            file.put("biases.users", &biases.users);
            file.put("biases.items", &biases.items);
            self.scorer.save(file);
            Ok(())
        })
    }

    /// The model that [`Self::save`] wrote, in this release or an earlier one.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        let file = Sections::open(bytes)?;
        ensure!(file.kind == Kind::Saved, InvalidModel, "this is not a model that save() wrote");
        task::run(async |pace| Self::restore(&file, pace).await)
    }

    pub(in crate::model) async fn restore(file: &Sections<'_>, pace: &Pace) -> Result<Self> {
        let (ratings, options) =
            (file.ratings(&pace.part(0.0, 0.6)).await?, Options::restore(file)?);
        let biases = Biases::restore(file, file.list("biases.users")?)?;
        let data = Data::new(ratings.with_catalog_items()?, options.search.clone(), Some(biases))?;
        pace.checkpoint("loading", 6, 10).await;
        let scorer = options.method.restore_scorer(&data, file, &pace.part(0.6, 0.7)).await?;
        let model = Self { options, data, scorer, last_query: LastQuery::default() };
        pace.checkpoint("loading", 7, 10).await;
        model.index(&pace.part(0.7, 1.0)).await.map(|()| model)
    }
}
