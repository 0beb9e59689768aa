//! The long calls that several workers can share. Alone, one takes share 0 of 1.

use js_sys::{Array, Float32Array, Object, Uint32Array};
use wasm_bindgen::prelude::*;

use super::arrays::{doubles, floats, integers, strings};
use super::convert::object;
use super::fitted::{fitted, model_options};
use super::model::ModelHandle;
use super::options::{Given, TASK_OPTIONS, options};
use super::ratings::RatingsHandle;
use super::task::Task;
use crate::search::neighbors::Graph;
use crate::task::{Pace, Share};
use crate::{GraphOptions, NeighborGraph, Recommender, Result, memory};

#[wasm_bindgen]
extern "C" {
    /// What [`graph_to_js`] made, in this worker or another.
    type GraphArrays;
    #[wasm_bindgen(method, getter)]
    fn offsets(this: &GraphArrays) -> Uint32Array;
    #[wasm_bindgen(method, getter)]
    fn neighbors(this: &GraphArrays) -> Uint32Array;
    #[wasm_bindgen(method, getter)]
    fn similarities(this: &GraphArrays) -> Float32Array;
}

fn graph_to_js(graph: &Graph, more: (&str, JsValue)) -> Result<JsValue> {
    Ok(object(&[
        more,
        ("offsets", integers(&graph.offsets)?),
        ("neighbors", integers(&graph.neighbors)?),
        ("similarities", floats(&graph.similarities)?),
    ]))
}

/// The whole graph, from its shares.
async fn merge(shares: &Array, k: usize, pace: &Pace) -> Result<Graph> {
    let mut whole: Option<Graph> = None;
    for share in shares.iter().map(JsCast::unchecked_into::<GraphArrays>) {
        let (offsets, neighbors) = (share.offsets(), share.neighbors());
        memory::room_for(4 * (offsets.length() as usize + 2 * neighbors.length() as usize))?;
        let part = Graph {
            offsets: offsets.to_vec(),
            neighbors: neighbors.to_vec(),
            similarities: share.similarities().to_vec(),
        };
        whole = Some(match whole {
            Some(whole) => whole.merge(&part, k, pace).await?,
            None => part,
        });
    }
    Ok(whole.unwrap_or_default())
}

#[derive(serde::Deserialize, tsify::Tsify)]
struct OnlyUsers {
    /// List for just these users, in this order. Default: everyone, in id order.
    #[tsify(optional, type = "readonly Id[]")]
    only: Option<Vec<String>>,
}

#[wasm_bindgen]
impl ModelHandle {
    #[wasm_bindgen(js_name = recommendAll)]
    pub fn recommend_all(&self, given: &Object, index: usize, of: usize) -> Result<Task> {
        let mut given = Given::new(given, TASK_OPTIONS);
        let (model, request, OnlyUsers { only }) = (self.0.clone(), given.read()?, given.read()?);
        given.close()?;
        Ok(Task::new(async move |pace| {
            let (model, share) = (fitted(&model), Share { index, of });
            let lists = model.recommend_all_paced(&request, only.as_deref(), share, pace).await?;
            Ok(object(&[
                ("users", strings(&lists.users)?),
                ("items", strings(&lists.items)?),
                ("offsets", integers(&lists.offsets)?),
                ("picks", integers(&lists.picks)?),
                ("scores", doubles(&lists.scores)?),
            ]))
        }))
    }

    #[wasm_bindgen(js_name = neighborGraph)]
    pub fn neighbor_graph(&self, given: &Object, index: usize, of: usize) -> Result<Task> {
        let (model, options) = (self.0.clone(), options(given, TASK_OPTIONS)?);
        Ok(Task::new(async move |pace| {
            let NeighborGraph { ids, graph } =
                fitted(&model).neighbor_graph_paced(&options, Share { index, of }, pace).await?;
            graph_to_js(&graph, ("ids", strings(&ids)?))
        }))
    }

    #[wasm_bindgen(js_name = mergeGraphs)]
    pub fn merge_graphs(&self, given: &Object, shares: Array, ids: JsValue) -> Result<Task> {
        let GraphOptions { k, .. } = options(given, TASK_OPTIONS)?;
        let k = k.unwrap_or(fitted(&self.0).settings().search.k());
        Ok(Task::new(async move |pace| graph_to_js(&merge(&shares, k, pace).await?, ("ids", ids))))
    }

    /// Its result is `null` if this fit has nothing to share.
    #[wasm_bindgen(js_name = fitShare)]
    pub fn fit_share(
        ratings: &RatingsHandle,
        given: &Object,
        index: usize,
        of: usize,
    ) -> Result<Task> {
        let (options, ratings) = (model_options(given, TASK_OPTIONS)?, ratings.0.clone());
        Ok(Task::new(async move |pace| {
            let share =
                Recommender::fit_share(&ratings, options, Share { index, of }, pace).await?;
            share.map_or(Ok(JsValue::NULL), |(graph, k)| graph_to_js(&graph, ("k", k.into())))
        }))
    }

    #[wasm_bindgen(js_name = fitFromShares)]
    pub fn fit_from_shares(
        ratings: &RatingsHandle,
        given: &Object,
        shares: Array,
        k: usize,
    ) -> Result<Task> {
        let (options, ratings) = (model_options(given, TASK_OPTIONS)?, ratings.0.clone());
        Ok(Task::new(async move |pace| {
            let graph = merge(&shares, k, &pace.part(0.0, 0.0)).await?;
            Recommender::fit_with(&ratings, options, Some(graph), pace).await.map(Self::from)
        }))
    }

    /// A second handle, which keeps the model busy until it is freed.
    pub fn pin(&self) -> Self {
        Self(self.0.clone())
    }
}
