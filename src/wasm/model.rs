//! The handle behind the facade's `Recommender`, with the calls that any model answers.

use std::rc::Rc;

use js_sys::{Array, Object, Uint8Array};
use serde::{Deserialize, Serialize};
use tsify::Tsify;
use wasm_bindgen::prelude::*;

use super::convert::{copy_in, copy_out, rating, room_to_copy, to_js};
use super::options::{TASK_OPTIONS, option, options};
use super::task::Task;
use crate::data::time_of;
use crate::{Code, Model, Recommend, Result, Who, memory};

#[wasm_bindgen]
extern "C" {
    /// A `Who` as `packWho` in the facade makes it.
    pub type PackedWho;
    #[wasm_bindgen(method, getter)]
    fn user(this: &PackedWho) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn items(this: &PackedWho) -> Array;
    #[wasm_bindgen(method, getter)]
    fn ratings(this: &PackedWho) -> Vec<f32>;
    #[wasm_bindgen(method, getter)]
    fn times(this: &PackedWho) -> Vec<f64>;
}

/// Lends the unpacked `Who`s to `call`.
fn with_group<T>(packed: &[PackedWho], call: impl FnOnce(&[Who]) -> Result<T>) -> Result<T> {
    let owned = memory::try_collect(packed.iter().map(|who| {
        let (user, items) = (who.user(), who.items());
        room_to_copy(if user.is_string() { &user } else { &items })?;
        let items = Vec::from_iter(items.iter().filter_map(|item| item.as_string()));
        Ok((user.as_string(), items, who.ratings(), who.times()))
    }))?;
    let profiles = memory::try_collect(owned.iter().map(|(_, items, ratings, times)| {
        memory::try_collect(items.iter().zip(ratings).zip(times).map(|((item, &it), &time)| {
            let time = (!time.is_nan()).then(|| time_of(time)).transpose()?;
            Ok((item.as_str(), rating(it), time))
        }))
    }))?;
    let whos = owned.iter().zip(&profiles);
    let whos =
        whos.map(|((user, ..), profile)| user.as_deref().map_or(Who::History(profile), Who::User));
    call(&memory::collect(whos)?)
}

pub(super) fn with_who<T>(packed: PackedWho, call: impl FnOnce(Who) -> Result<T>) -> Result<T> {
    with_group(&[packed], |group| call(group[0]))
}

#[derive(Deserialize)]
pub(super) struct NoOptions {}

#[derive(Deserialize, Tsify)]
struct ExplainOptions {
    /// That of the list whose score is to be explained. Default: 0.
    #[serde(default)]
    novelty: f64,
}

/// A published model is a blend of EJNR, with nothing left to choose.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PublishedSettings {
    method: &'static str,
    similarity: &'static str,
    like_above: f64,
}

/// Running tasks share the model, which cannot change until they end.
#[wasm_bindgen]
pub struct ModelHandle(pub(super) Rc<Model>);

#[wasm_bindgen]
impl ModelHandle {
    pub fn load(stored: &Uint8Array, given: &Object) -> Result<Task> {
        let NoOptions {} = options(given, TASK_OPTIONS)?;
        let bytes = copy_in(stored)?;
        Ok(Task::new(async move |pace| Ok(Self(Model::load_paced(&bytes, pace).await?.into()))))
    }

    pub fn save(&self) -> Result<Uint8Array> {
        match &*self.0 {
            #[cfg(feature = "full")]
            Model::Fitted(model) => super::fitted::save(model),
            Model::Published(model) => copy_out(model.bytes()),
        }
    }

    pub fn settings(&self) -> JsValue {
        match &*self.0 {
            #[cfg(feature = "full")]
            Model::Fitted(model) => to_js(&model.settings()),
            Model::Published(model) => to_js(&PublishedSettings {
                method: "blend",
                similarity: "ejnr",
                like_above: model.contents().scale.like_above,
            }),
        }
    }

    /// Nothing, unless it is a published model.
    pub fn contents(&self) -> JsValue {
        match &*self.0 {
            #[cfg(feature = "full")]
            Model::Fitted(_) => JsValue::UNDEFINED,
            Model::Published(model) => to_js(&model.contents()),
        }
    }

    pub fn item(&self, id: &str) -> JsValue {
        to_js(&self.0.catalog().get(id))
    }

    pub fn catalog(&self) -> JsValue {
        to_js(&self.0.catalog().items())
    }

    pub fn recommend(&self, who: PackedWho, given: &Object) -> Result<JsValue> {
        let request = options(given, &[])?;
        with_who(who, |who| Ok(to_js(&self.0.recommend(who, &request)?)))
    }

    #[wasm_bindgen(js_name = recommendForGroup)]
    pub fn recommend_for_group(
        &self,
        members: &Array,
        strategy: &JsValue,
        given: &Object,
    ) -> Result<JsValue> {
        let strategy = option("strategy", strategy)?.unwrap_or_default();
        let request = options(given, &["strategy"])?;
        let members = memory::collect(members.iter().map(JsCast::unchecked_into))?;
        with_group(&members, |members| {
            Ok(to_js(&self.0.recommend_for_group(members, strategy, &request)?))
        })
    }

    pub fn predict(&self, who: PackedWho, item: &str) -> Result<JsValue> {
        with_who(who, |who| Ok(to_js(&self.0.predict(who, item)?)))
    }

    pub fn explain(&self, who: PackedWho, item: &str, given: &Object) -> Result<JsValue> {
        let ExplainOptions { novelty } = options(given, &[])?;
        with_who(who, |who| Ok(to_js(&self.0.explain(who, item, novelty)?)))
    }

    #[wasm_bindgen(js_name = knowsItem)]
    pub fn knows_item(&self, item: &str) -> bool {
        self.0.knows_item(item)
    }

    #[wasm_bindgen(js_name = similarItems)]
    pub fn similar_items(&self, item: &str, given: &Object) -> Result<JsValue> {
        Ok(to_js(&self.0.similar_items(item, &options(given, &[])?)?))
    }

    /// Refuses if a task is still using the model.
    #[wasm_bindgen(js_name = ensureIdle)]
    pub fn ensure_idle(&mut self) -> Result<()> {
        self.exclusive().map(drop)
    }

    pub(super) fn exclusive(&mut self) -> Result<&mut Model> {
        Rc::get_mut(&mut self.0).ok_or_else(|| {
            Code::Busy.because("the model is in a long call; await or abort that first")
        })
    }
}
