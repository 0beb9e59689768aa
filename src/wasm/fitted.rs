//! The calls that need a model's ratings. The facade never makes them on a published one.

use js_sys::{Object, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::convert::{copy_out, new_bytes, rating, to_js};
use super::model::{ModelHandle, NoOptions, PackedWho, with_who};
use super::options::{Given, TASK_OPTIONS, options};
use super::ratings::RatingsHandle;
use super::task::Task;
use crate::format::Sink;
use crate::methods::{FlatOptions, Method, MethodName};
use crate::{Model, Options, Recommender, Request, Result};

/// The options that belong neither to a method nor to the search.
#[derive(serde::Deserialize, tsify::Tsify)]
#[serde(rename_all = "camelCase")]
struct GeneralOptions {
    /// Default: "blend".
    #[tsify(optional)]
    method: Option<MethodName>,
    /// Ratings above this are likes. The default follows the scale: 3 on 1–5.
    #[tsify(optional)]
    like_above: Option<f64>,
}

#[derive(serde::Deserialize, tsify::Tsify)]
struct CountOptions {
    /// Default: 10.
    #[tsify(optional)]
    count: Option<usize>,
}

fn count(given: &Object) -> Result<usize> {
    Ok(options::<CountOptions>(given, &[])?.count.unwrap_or(Request::default().count))
}

impl FlatOptions for Given {
    fn read<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.read()
    }
}

/// JavaScript gives the options of every method side by side.
pub(super) fn model_options(given: &Object, also: &[&'static str]) -> Result<Options> {
    let mut given = Given::new(given, also);
    let (GeneralOptions { method, like_above }, search) = (given.read()?, given.read()?);
    let method = Method::read(method.unwrap_or(Method::default().name()), &mut given)?;
    given.close().map(|()| Options { method, search, like_above })
}

/// A file in the host's memory, so that a model that has filled wasm's can still be saved.
struct HostFile {
    bytes: Uint8Array,
    written: u32,
}

impl Sink for HostFile {
    fn open(&mut self, length: usize) -> Result<()> {
        new_bytes(length).map(|bytes| self.bytes = bytes)
    }

    fn write(&mut self, piece: &[u8]) {
        let start = self.written;
        self.written += piece.len() as u32;
        self.bytes.subarray(start, self.written).copy_from(piece);
    }
}

pub(super) fn save(model: &Recommender) -> Result<Uint8Array> {
    let mut file = HostFile { bytes: new_bytes(0)?, written: 0 };
    model.save_to(&mut file).map(|()| file.bytes)
}

pub(super) fn fitted(model: &Model) -> &Recommender {
    let Model::Fitted(model) = model else { unreachable!("the facade asks first") };
    model
}

impl From<Recommender> for ModelHandle {
    fn from(model: Recommender) -> Self {
        Self(Model::Fitted(model.into()).into())
    }
}

#[wasm_bindgen]
impl ModelHandle {
    pub fn fit(ratings: &RatingsHandle, given: &Object) -> Result<Task> {
        let (options, ratings) = (model_options(given, TASK_OPTIONS)?, ratings.0.clone());
        Ok(Task::new(async move |pace| {
            Recommender::fit_paced(&ratings, options, pace).await.map(Self::from)
        }))
    }

    pub fn refreshed(&mut self, given: &Object) -> Result<Task> {
        self.ensure_idle()?;
        let (model, NoOptions {}) = (self.0.clone(), options(given, TASK_OPTIONS)?);
        Ok(Task::new(async move |pace| fitted(&model).refreshed(pace).await.map(Self::from)))
    }

    pub fn publish(&self, given: &Object) -> Result<Uint8Array> {
        copy_out(&fitted(&self.0).publish(&options(given, &[])?)?)
    }

    #[wasm_bindgen(js_name = leftOut)]
    pub fn left_out(&self, stored: &Uint8Array) -> Result<JsValue> {
        let published = crate::Published::load(&super::convert::copy_in(stored)?)?;
        Ok(to_js(&fitted(&self.0).left_out(&published)?))
    }

    pub fn similarity(&self, who: PackedWho, user: &str) -> Result<Option<f64>> {
        with_who(who, |who| fitted(&self.0).similarity(who, user))
    }

    #[wasm_bindgen(js_name = itemSimilarity)]
    pub fn item_similarity(&self, a: &str, b: &str) -> Result<Option<f64>> {
        fitted(&self.0).item_similarity(a, b)
    }

    #[wasm_bindgen(js_name = similarUsers)]
    pub fn similar_users(&self, who: PackedWho, given: &Object) -> Result<JsValue> {
        with_who(who, |who| Ok(to_js(&fitted(&self.0).similar_users(who, count(given)?)?)))
    }

    pub fn rate(&mut self, user: &str, item: &str, packed: f32) -> Result<()> {
        self.changeable()?.rate(user, item, rating(packed))
    }

    pub fn unrate(&mut self, user: &str, item: &str) -> Result<bool> {
        self.changeable()?.unrate(user, item)
    }

    fn changeable(&mut self) -> Result<&mut Recommender> {
        let Model::Fitted(model) = self.exclusive()? else { unreachable!("the facade asks first") };
        Ok(model)
    }
}
