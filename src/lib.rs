//! A recommender that is small and fast enough to run on the visitor's device: k-nearest-neighbor
//! collaborative filtering on EJNR, the bitset similarity of Zhu et al. (2018). It builds natively,
//! and as the WebAssembly inside the `ejnr` npm package.
//!
//! ```
//! use ejnr::{Options, Ratings, Recommend, Recommender, Request, Who};
//!
//! let ratings = Ratings::new([
//!     ("ann", "Alien", Some(5.0)),
//!     ("ann", "Aliens", Some(5.0)),
//!     ("ben", "Alien", Some(1.0)),
//!     ("ben", "Amélie", Some(5.0)),
//! ])?;
//! let model = Recommender::fit(&ratings, Options::default())?;
//! let picks = model.recommend(Who::Profile(&[("Alien", Some(5.0))]), &Request::default())?;
//! assert_eq!(picks[0].item, "Aliens");
//! # Ok::<(), ejnr::Error>(())
//! ```
//!
//! | to | use |
//! | --- | --- |
//! | get [`Ratings`] | [`Ratings::new`] for rows, [`read`] for files, [`generate`] for made-up ones |
//! | fit a model | [`Recommender::fit`], with one of the [`methods`] |
//! | list, predict and explain | the calls of [`Recommend`] |
//! | keep a model | [`Recommender::save`], whose file holds everyone's ratings |
//! | give one to others | [`Recommender::publish`], and [`Published`] to serve it |
//! | measure one | [`eval`] |
//!
//! Every call blocks until it is done. The long ones also have a form that can pause, report
//! progress and be cancelled: see [`task`]. `examples/recommend.rs` goes from a file to picks.
//!
//! Without the default feature `full`, the crate holds only what it takes to serve a published model.

#[cfg_attr(target_arch = "wasm32", path = "wasm/clock.rs")]
mod clock;
pub mod data;
mod error;
#[cfg(feature = "full")]
pub mod eval;
mod format;
#[cfg(feature = "full")]
pub mod generate;
mod links;
mod memory;
#[cfg(feature = "full")]
pub mod methods;
mod model;
#[cfg(feature = "full")]
mod privacy;
mod rank;
#[cfg(feature = "full")]
pub mod read;
#[cfg(feature = "full")]
pub mod search;
mod sort;
pub mod task;
#[cfg(target_arch = "wasm32")]
#[allow(missing_docs, reason = "the facade in js/ documents these calls")]
mod wasm;

pub use error::{Code, Error, Facts, Result};
pub use model::{Contents, Guarantee, Model, Published, ScaleInUse};
pub use rank::{
    Explanation, Part, PartKind, Prediction, RankBy, Recommend, Recommendation, Request, Similar,
    SimilarRequest, Source, Strategy, Who,
};
#[cfg(feature = "full")]
pub use {
    data::Ratings,
    model::{GraphOptions, LeftOut, Lists, NeighborGraph, Options, PublishOptions, Recommender},
};
