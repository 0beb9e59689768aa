//! Allocations that grow with the data. A plain `vec!` that fails would kill the wasm instance.

use crate::{Code, Error, Result};

pub(crate) fn exhausted() -> Error {
    Code::OutOfMemory.because("there is not enough memory for this much data")
}

pub(crate) fn with_capacity<T>(capacity: usize) -> Result<Vec<T>> {
    let mut vec = Vec::new();
    vec.try_reserve_exact(capacity)?;
    Ok(vec)
}

pub(crate) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>> {
    let mut vec = with_capacity(len)?;
    vec.resize(len, value);
    Ok(vec)
}
