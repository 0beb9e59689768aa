//! The rows most like a query. Each module builds on those before it: `kernel` counts, `similarity`
//! scores, `neighbors` selects, and `evolution` learns the one similarity that has weights.

pub(crate) mod evolution;
pub mod kernel;
pub mod neighbors;
pub mod similarity;
