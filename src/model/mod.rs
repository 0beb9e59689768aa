//! The two kinds of model: one that has its ratings, and one that is fit to give to anyone.

#[cfg(feature = "full")]
mod fitted;
mod published;

#[cfg(feature = "full")]
pub use fitted::{GraphOptions, Lists, NeighborGraph, Options, Recommender};
#[cfg(feature = "full")]
pub(crate) use published::publish;
pub use published::{Contents, Guarantee, Published, ScaleInUse};
#[cfg(feature = "full")]
pub use published::{LeftOut, PublishOptions};

use crate::Result;
use crate::data::Catalog;
use crate::format::{self, Kind, Sections};
use crate::rank::{Ranker, Recommend};
use crate::task::{self, Pace};

/// Whichever kind of model a file holds.
pub enum Model {
    /// One that `save` wrote.
    #[cfg(feature = "full")]
    Fitted(Box<Recommender>),
    /// One that `publish` wrote.
    Published(Box<Published>),
}

impl Model {
    /// Opens a saved or a published model, of this release or an earlier one.
    pub fn load(bytes: &[u8]) -> Result<Self> {
        task::run(async |pace| Self::load_paced(bytes, pace).await)
    }

    /// The descriptions of its items.
    pub fn catalog(&self) -> &Catalog {
        match self {
            #[cfg(feature = "full")]
            Self::Fitted(model) => model.ratings().catalog(),
            Self::Published(model) => model.catalog(),
        }
    }

    /// [`Self::load`] as a call that can pause.
    pub async fn load_paced(bytes: &[u8], pace: &Pace) -> Result<Self> {
        let file = Sections::open(bytes)?;
        pace.checkpoint("loading", 0, 1).await;
        Ok(match file.kind {
            #[cfg(feature = "full")]
            Kind::Saved => Self::Fitted(Recommender::restore(&file, pace).await?.into()),
            Kind::Published => Self::Published(Published::restore(&file, bytes)?.into()),
            _ => return Err(format::corrupt("header")),
        })
    }
}

impl Recommend for Model {
    fn ranker(&self) -> Ranker<'_> {
        match self {
            #[cfg(feature = "full")]
            Self::Fitted(model) => model.ranker(),
            Self::Published(model) => model.ranker(),
        }
    }
}
