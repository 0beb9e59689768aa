//! The only part that knows JavaScript: thin handles for the facade in `js/` to call.

mod convert;
#[cfg(feature = "full")]
mod eval;
mod model;
#[cfg(feature = "full")]
mod ratings;
#[cfg(feature = "full")]
mod read;
mod store;
mod task;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
