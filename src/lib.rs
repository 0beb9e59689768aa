//! k-nearest-neighbor recommendations on the EJNR bitset similarity (Zhu et al. 2018).

#![cfg_attr(not(feature = "full"), allow(unused))]

#[cfg_attr(target_arch = "wasm32", path = "wasm/clock.rs")]
mod clock;
pub mod data;
mod error;
pub mod eval;
mod format;
pub mod generate;
mod memory;
pub mod model;
pub mod read;
pub mod search;
pub mod task;
#[cfg(target_arch = "wasm32")]
#[allow(missing_docs, reason = "the facade in js/ documents these calls")]
mod wasm;

pub use data::Ratings;
pub use error::{Code, Error, Result};
pub use model::{Method, Options, Recommender, Request, Who};
