//! The handle behind the facade's `Recommender`.

use std::rc::Rc;

use js_sys::{Float32Array, Object, Uint32Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{object, option, options, rating, strings, to_js};
use super::task::Task;
use crate::data::Axis;
use crate::error::full_build_only;
use crate::{Code, Recommender, Result, Who};

/// The options that the facade takes out of every long call's.
pub(super) const TASK_OPTIONS: &[&str] = &["signal", "onProgress"];

#[wasm_bindgen]
extern "C" {
    /// A `Who` as `packWho` in the facade makes it.
    pub type PackedWho;
    #[wasm_bindgen(method, getter)]
    fn user(this: &PackedWho) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn items(this: &PackedWho) -> Vec<String>;
    #[wasm_bindgen(method, getter)]
    fn ratings(this: &PackedWho) -> Vec<f32>;
}

/// Lends the unpacked `Who`s to `call`.
fn with_group<T>(packed: &[PackedWho], call: impl FnOnce(&[Who]) -> T) -> T {
    let owned = Vec::from_iter(packed.iter().map(|who| (who.user(), who.items(), who.ratings())));
    let profiles = Vec::from_iter(owned.iter().map(|(_, items, ratings)| {
        Vec::from_iter(
            items.iter().zip(ratings).map(|(item, &packed)| (item.as_str(), rating(packed))),
        )
    }));
    let whos = owned
        .iter()
        .zip(&profiles)
        .map(|((user, ..), profile)| user.as_deref().map_or(Who::Profile(profile), Who::User));
    call(&Vec::from_iter(whos))
}

fn with_who<T>(packed: PackedWho, call: impl FnOnce(Who) -> T) -> T {
    with_group(&[packed], |group| call(group[0]))
}

#[derive(Deserialize)]
pub(super) struct NoOptions {}

#[derive(Deserialize)]
struct CountOptions {
    count: Option<usize>,
}

fn count(given: &Object) -> Result<usize> {
    Ok(options::<CountOptions>(given, &[])?.count.unwrap_or(crate::Request::default().count))
}

#[derive(Deserialize)]
struct ExplainOptions {
    #[serde(default)]
    novelty: f64,
}

#[derive(Deserialize)]
struct GraphOptions {
    k: Option<usize>,
    #[serde(default)]
    of: Axis,
    only: Option<Vec<String>>,
}

/// Running tasks share the model, which cannot change until they end.
#[wasm_bindgen]
pub struct ModelHandle(pub(super) Rc<Recommender>);

impl From<Recommender> for ModelHandle {
    fn from(model: Recommender) -> Self {
        Self(Rc::new(model))
    }
}

#[wasm_bindgen]
impl ModelHandle {
    #[cfg(feature = "full")]
    pub fn fit(ratings: &super::ratings::RatingsHandle, given: &Object) -> Result<Task> {
        let (ratings, options) = (ratings.0.clone(), options(given, TASK_OPTIONS)?);
        Ok(Task::new(async move |pace| {
            Recommender::fit_paced(&ratings, options, pace).await.map(Self::from)
        }))
    }

    pub fn refreshed(&mut self, given: &Object) -> Result<Task> {
        full_build_only!();
        self.ensure_idle()?;
        let (model, NoOptions {}) = (self.0.clone(), options(given, TASK_OPTIONS)?);
        Ok(Task::new(async move |pace| model.refreshed(pace).await.map(Self::from)))
    }

    pub fn settings(&self) -> JsValue {
        to_js(self.0.options())
    }

    pub fn recommend(&self, who: PackedWho, given: &Object) -> Result<JsValue> {
        let request = options(given, &[])?;
        with_who(who, |who| Ok(to_js(&self.0.recommend(who, &request)?)))
    }

    #[wasm_bindgen(js_name = recommendForGroup)]
    pub fn recommend_for_group(
        &self,
        members: Vec<PackedWho>,
        strategy: JsValue,
        given: &Object,
    ) -> Result<JsValue> {
        let (strategy, request) = (option("strategy", strategy)?, options(given, &["strategy"])?);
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

    pub fn similarity(&self, who: PackedWho, user: &str) -> Result<Option<f64>> {
        with_who(who, |who| self.0.similarity(who, user))
    }

    #[wasm_bindgen(js_name = itemSimilarity)]
    pub fn item_similarity(&self, a: &str, b: &str) -> Result<Option<f64>> {
        self.0.item_similarity(a, b)
    }

    #[wasm_bindgen(js_name = similarUsers)]
    pub fn similar_users(&self, who: PackedWho, given: &Object) -> Result<JsValue> {
        with_who(who, |who| Ok(to_js(&self.0.similar_users(who, count(given)?)?)))
    }

    #[wasm_bindgen(js_name = similarItems)]
    pub fn similar_items(&self, item: &str, given: &Object) -> Result<JsValue> {
        Ok(to_js(&self.0.similar_items(item, count(given)?)?))
    }

    #[wasm_bindgen(js_name = neighborGraph)]
    pub fn neighbor_graph(&self, given: &Object) -> Result<Task> {
        full_build_only!();
        let (model, GraphOptions { k, of, only }) = (self.0.clone(), options(given, TASK_OPTIONS)?);
        Ok(Task::new(async move |pace| {
            let (ids, graph) = model
                .neighbor_graph(of, k.unwrap_or(model.options().k()), only.as_deref(), pace)
                .await?;
            // Copies, since a view of wasm memory dies when the memory grows.
            Ok(object([
                ("ids", strings(&ids).into()),
                ("offsets", Uint32Array::from(&graph.offsets[..]).into()),
                ("neighbors", Uint32Array::from(&graph.neighbors[..]).into()),
                ("similarities", Float32Array::from(&graph.similarities[..]).into()),
            ]))
        }))
    }

    pub fn rate(&mut self, user: &str, item: &str, packed: f32) -> Result<()> {
        self.exclusive()?.rate(user, item, rating(packed))
    }

    pub fn unrate(&mut self, user: &str, item: &str) -> Result<bool> {
        self.exclusive()?.unrate(user, item)
    }

    /// Refuses if a task is still using the model.
    #[wasm_bindgen(js_name = ensureIdle)]
    pub fn ensure_idle(&mut self) -> Result<()> {
        self.exclusive().map(drop)
    }

    fn exclusive(&mut self) -> Result<&mut Recommender> {
        Rc::get_mut(&mut self.0).ok_or_else(|| {
            Code::Busy.because("the model is in a long call; await or abort that first")
        })
    }
}
