//! k-nearest-neighbor recommendations on the EJNR bitset similarity (Zhu et al. 2018).

#[cfg_attr(target_arch = "wasm32", path = "wasm/clock.rs")]
mod clock;
mod error;
mod memory;
pub mod ratings;
pub mod task;

pub use error::{Code, Error, Result};
pub use ratings::Ratings;
