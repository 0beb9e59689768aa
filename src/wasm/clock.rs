//! The host's clock, which pages, workers and Node all call `performance`.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(thread_local_v2, js_name = performance)]
    static PERFORMANCE: web_sys::Performance;
}

pub(crate) fn now_ms() -> f64 {
    PERFORMANCE.with(web_sys::Performance::now)
}
