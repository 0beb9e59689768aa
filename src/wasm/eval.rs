//! The calls behind the facade's `evaluate` and `splitRatings`.

use std::rc::Rc;

use js_sys::{Array, Object};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::convert::{option, options, to_js};
use super::model::TASK_OPTIONS;
use super::ratings::RatingsHandle;
use super::task::Task;
use crate::error::ensure;
use crate::eval::{Candidate, Plan, Share, Split, hold_out};
use crate::{Code, Result};

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum SplitType {
    KFold,
    #[default]
    HoldOut,
    Given,
    Paper,
    Visitors,
}

#[derive(Default, PartialEq, Deserialize)]
struct SplitNumbers {
    folds: Option<usize>,
    repeats: Option<usize>,
    given: Option<usize>,
    share: Option<f64>,
    users: Option<f64>,
    items: Option<f64>,
}

#[derive(Deserialize)]
struct HoldOutOptions {
    share: Option<f64>,
    seed: Option<u32>,
}

/// A plan, which the facade fills in piece by piece.
#[wasm_bindgen]
pub struct PlanHandle(Rc<Plan>);

#[wasm_bindgen]
impl PlanHandle {
    #[wasm_bindgen(constructor)]
    pub fn new(given: &Object) -> Result<Self> {
        let plan = options(given, &[TASK_OPTIONS, &["methods", "split"]].concat())?;
        Ok(Self(Rc::new(Plan { methods: Vec::new(), ..plan })))
    }

    #[wasm_bindgen(js_name = addCandidate)]
    pub fn add_candidate(&mut self, own: &Object, model: &Object) -> Result<()> {
        let model = options(model, &["label", "rankBy", "likesOnly"])?;
        Rc::make_mut(&mut self.0).methods.push(Candidate { options: model, ..options(own, &[])? });
        Ok(())
    }

    /// `test` counts only for a given split.
    #[wasm_bindgen(js_name = setSplit)]
    pub fn set_split(&mut self, kind: JsValue, given: &Object, test: &RatingsHandle) -> Result<()> {
        let mut left: SplitNumbers = options(given, &["type"])?;
        let fifth = |share: &mut Option<f64>| share.take().unwrap_or(0.2);
        let mut repeats = |usual| left.repeats.take().unwrap_or(usual);
        Rc::make_mut(&mut self.0).split = match option("type", kind)? {
            SplitType::KFold => Split::KFold { folds: left.folds.take().unwrap_or(5) },
            SplitType::HoldOut => {
                Split::HoldOut { share: fifth(&mut left.share), repeats: repeats(1) }
            }
            SplitType::Given => Split::Given(Box::new(test.0.clone())),
            SplitType::Paper => Split::Paper {
                users: fifth(&mut left.users),
                items: fifth(&mut left.items),
                repeats: repeats(5),
            },
            SplitType::Visitors => Split::Visitors {
                given: left.given.take().unwrap_or(5),
                share: fifth(&mut left.share),
                repeats: repeats(1),
            },
        };
        let all_used = left == SplitNumbers::default();
        ensure!(all_used, InvalidOption, "the split has an option that belongs to another type");
        Ok(())
    }

    pub fn run(&self, ratings: &RatingsHandle, index: usize, of: usize) -> Task {
        let (plan, ratings) = (self.0.clone(), ratings.0.clone());
        Task::new(async move |pace| {
            Ok(to_js(&plan.run(&ratings, Share { index, of }, pace).await?))
        })
    }

    pub fn report(&self, shares: JsValue) -> Result<JsValue> {
        let shares = serde_wasm_bindgen::from_value(shares)
            .map_err(|_| Code::InvalidArgument.because("these are no shares of an evaluation"))?;
        // A struct with flattened fields is a map to serde.
        let plain = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
        Ok(self.0.report(shares)?.serialize(&plain).unwrap_throw())
    }
}

#[wasm_bindgen]
impl RatingsHandle {
    /// The training and the test ratings.
    #[wasm_bindgen(js_name = holdOut)]
    pub fn hold_out(&self, given: &Object) -> Result<Array> {
        let HoldOutOptions { share, seed } = options(given, &[])?;
        let (train, test) = hold_out(&self.0, share.unwrap_or(0.2), seed.unwrap_or(1))?;
        Ok(Array::of2(&Self(train).into(), &Self(test).into()))
    }

    /// For another worker of a pool.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.0.to_bytes()
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        crate::Ratings::from_bytes(bytes).map(Self)
    }
}
