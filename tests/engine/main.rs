//! The engine through its public API. One binary, so that the crate is linked once.

mod kernels;
