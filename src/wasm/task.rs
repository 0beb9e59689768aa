//! A long call, for the facade to run a slice at a time.

use std::pin::Pin;

use wasm_bindgen::prelude::*;

use super::convert::to_js;
use crate::Result;
use crate::task::Pace;

/// Short enough to leave a 60 Hz frame time to paint.
const SLICE_MS: f64 = 10.0;

#[wasm_bindgen]
pub struct Task {
    pace: Pace,
    call: Pin<Box<dyn Future<Output = Result<JsValue>>>>,
}

impl Task {
    pub(super) fn new<T: Into<JsValue>>(
        call: impl AsyncFnOnce(&Pace) -> Result<T> + 'static,
    ) -> Self {
        let pace = Pace::new(SLICE_MS);
        Self {
            pace: pace.clone(),
            call: Box::pin(async move { call(&pace).await.map(Into::into) }),
        }
    }
}

#[wasm_bindgen]
impl Task {
    /// The result, or `undefined` if there is more to do.
    pub fn resume(&mut self) -> Result<JsValue> {
        self.pace.resume(self.call.as_mut()).unwrap_or(Ok(JsValue::UNDEFINED))
    }

    pub fn progress(&self) -> JsValue {
        to_js(&self.pace.progress())
    }
}
