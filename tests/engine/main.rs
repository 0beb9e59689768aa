//! The engine through its public API. One binary, so that the crate is linked once.

mod events;
#[cfg(not(target_arch = "wasm32"))]
mod hostile;
mod kernels;
