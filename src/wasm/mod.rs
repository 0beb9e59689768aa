//! The only part that knows JavaScript: thin handles for the facade in `js/` to call.

#[cfg(feature = "full")]
mod arrays;
mod convert;
#[cfg(feature = "full")]
mod eval;
#[cfg(feature = "full")]
mod fitted;
mod model;
mod options;
#[cfg(feature = "full")]
mod ratings;
#[cfg(feature = "full")]
mod read;
mod schema;
#[cfg(feature = "full")]
mod shares;
mod task;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const ID: &str = r#"/** Opaque text. The number 196 means "196". */
export type Id = string | number;"#;

#[wasm_bindgen(start)]
fn start() {
    console_error_panic_hook::set_once();
}
