//! Saving a model whole, and loading it without learning anything again.

use super::bias::{BestRated, Biases, MostLiked};
use super::blend::{Blend, Published};
use super::factors::Factors;
use super::knn::Knn;
use super::m_distance::MDistance;
use super::{Data, Method, Options, Recommender, Scorer};
use crate::Result;
use crate::data::Axis;
use crate::error::full_build_only;
use crate::format::{self, Kind, Reader, Writer};
use crate::task::{self, Pace};

/// No bias lies further from zero than two ratings can from each other, with room to spare.
const LARGEST_BIAS: f64 = 1e14;

impl Recommender {
    /// Everything that the model holds, its users' ratings included.
    ///
    /// ```
    /// use ejnr::{Options, Ratings, Recommender, Who};
    ///
    /// let ratings = Ratings::new([("ann", "Alien", Some(5.0)), ("ben", "Heat", Some(2.0))])?;
    /// let model = Recommender::fit(&ratings, Options::default())?;
    /// let loaded = Recommender::load(&model.save()?)?;
    /// assert_eq!(loaded.predict(Who::User("ann"), "Heat"), model.predict(Who::User("ann"), "Heat"));
    /// # Ok::<(), ejnr::Error>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>> {
        if let Some(published) = &self.data.published {
            return published.to_bytes();
        }
        full_build_only!();
        let mut writer = Writer::new(Kind::Saved);
        writer.put_ratings(&self.data.ratings)?;
        writer.put(&(&self.data.options, self.data.biases()))?;
        self.scorer.save(&mut writer)?;
        writer.finish()
    }

    /// An item-only model with no user's id or row, in which each item and each link between two
    /// rests on at least `min_support` people. It is learned anew from the ratings as they stand,
    /// whichever method was fitted.
    ///
    /// ```
    /// use ejnr::{Options, Ratings, Recommender};
    ///
    /// let orders = [("ann", "tea", None), ("ben", "tea", None), ("ben", "wig", None)];
    /// let model = Recommender::fit(&Ratings::new(orders)?, Options::default())?;
    /// let published = Recommender::load(&model.publish(2)?)?;
    /// assert!(published.knows_item("tea") && !published.knows_item("wig"));
    /// # Ok::<(), ejnr::Error>(())
    /// ```
    pub fn publish(&self, min_support: usize) -> Result<Vec<u8>> {
        full_build_only!();
        let ratings = self.data.people()?;
        task::run(async |pace| Published::learn(ratings, min_support, pace).await)?.to_bytes()
    }

    /// A saved or published model.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        task::run(async |pace| Self::load_paced(bytes, pace).await)
    }

    /// [`Self::load`] as a call that can pause.
    pub async fn load_paced(bytes: &[u8], pace: &Pace) -> Result<Self> {
        let (kind, mut reader) = Reader::open(bytes)?;
        let model = match kind {
            #[cfg(feature = "full")]
            Kind::Saved => Self::restore(&mut reader, pace).await?,
            Kind::Published => reader.take::<Published>()?.serve()?,
            _ => return Err(format::corrupt("header")),
        };
        reader.close().map(|()| model)
    }

    async fn restore(reader: &mut Reader<'_>, pace: &Pace) -> Result<Self> {
        let ratings = reader.take_ratings(pace).await?;
        let (options, biases): (Options, Biases) = reader.take()?;
        format::check(options.check().is_ok(), "options")?;
        let each = biases.users.iter().chain(&biases.items).map(|&bias| f64::from(bias));
        format::check(each.chain([biases.mean]).all(|bias| bias.abs() <= LARGEST_BIAS), "biases")?;

        let mut data = Data::new(ratings, options);
        data.biases = biases.into();
        let scorer: Box<dyn Scorer> = match data.options.method {
            Method::Blend => Box::new(Blend::restore(&data, reader.take()?)?),
            Method::UserKnn => Box::new(Knn::new(Axis::Users)),
            Method::ItemKnn => Box::new(Knn::new(Axis::Items)),
            Method::Bias => Box::new(BestRated),
            Method::Popular => Box::new(MostLiked),
            Method::Pmf | Method::Bnmf => Box::new(Factors::restore(&data, reader.take()?)?),
            Method::MDistance => Box::new(MDistance::default()),
        };
        Ok(Self::new(data, scorer))
    }
}
