//! The rows most like a query. Each module builds on those before it: `kernel` counts, `similarity`
//! scores, `neighbors` selects, and `evolution` learns the one similarity that has weights.

mod evolution;
pub mod kernel;
pub mod neighbors;
mod options;
pub mod similarity;

pub(crate) use evolution::{Center, Predictor};
pub use kernel::Kernel;
pub use options::SearchOptions;
pub use similarity::Similarity;
