//! Models to bytes and back.

use js_sys::{Object, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::options;
use super::model::{ModelHandle, NoOptions, TASK_OPTIONS};
use super::task::Task;
use crate::model::DEFAULT_MIN_SUPPORT;
use crate::{Recommender, Result, memory};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct PublishOptions {
    min_support: Option<usize>,
}

#[wasm_bindgen]
impl ModelHandle {
    pub fn save(&self) -> Result<Vec<u8>> {
        self.0.save()
    }

    pub fn publish(&self, given: &Object) -> Result<Vec<u8>> {
        let PublishOptions { min_support } = options(given, &[])?;
        self.0.publish(min_support.unwrap_or(DEFAULT_MIN_SUPPORT))
    }

    /// Copies the bytes itself, since the glue code's copy would trap if memory ran out.
    pub fn load(stored: &Uint8Array, given: &Object) -> Result<Task> {
        let NoOptions {} = options(given, TASK_OPTIONS)?;
        let mut bytes = memory::filled(0, stored.length() as usize)?;
        stored.copy_to(&mut bytes);
        Ok(Task::new(async move |pace| Recommender::load_paced(&bytes, pace).await.map(Self::from)))
    }
}
