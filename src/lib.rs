//! k-nearest-neighbor recommendations on the EJNR bitset similarity (Zhu et al. 2018).

#![cfg_attr(not(feature = "full"), allow(unused))]

#[cfg_attr(target_arch = "wasm32", path = "wasm/clock.rs")]
mod clock;
mod error;
pub mod eval;
pub mod generate;
pub mod kernel;
mod memory;
pub mod model;
pub mod neighbors;
pub mod ratings;
pub mod read;
pub mod similarity;
mod store;
pub mod task;
#[cfg(target_arch = "wasm32")]
#[allow(missing_docs, reason = "the facade in js/ documents these calls")]
mod wasm;

pub use error::{Code, Error, Result};
pub use model::{Method, Options, Recommender, Request, Who};
pub use ratings::Ratings;
