//! The calls behind the facade's `evaluate` and `splitRatings`.

use std::rc::Rc;

use js_sys::{Array, Object, Uint8Array};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::convert::{copy_in, copy_out, to_js};
use super::fitted::model_options;
use super::options::{Given, TASK_OPTIONS, option, options};
use super::ratings::RatingsHandle;
use super::task::Task;
use crate::error::ensure;
use crate::eval::{
    Basket, ByTime, Candidate, HoldOut, KFold, Paper, Plan, Split, Visitors, hold_out_paced,
};
use crate::task::Share;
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
    Time,
    NextItem,
    Basket,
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
        let model = model_options(model, &["label", "rankBy", "likesOnly"])?;
        Rc::make_mut(&mut self.0).methods.push(Candidate { options: model, ..options(own, &[])? });
        Ok(())
    }

    #[wasm_bindgen(js_name = addPublished)]
    pub fn add_published(&mut self, own: &Object, publishing: &Object) -> Result<()> {
        let published = Some(options(publishing, &["method", "label", "rankBy", "likesOnly"])?);
        Rc::make_mut(&mut self.0).methods.push(Candidate { published, ..options(own, &[])? });
        Ok(())
    }

    /// `test` counts only for a given split.
    #[wasm_bindgen(js_name = setSplit)]
    pub fn set_split(&mut self, kind: JsValue, given: &Object, test: &RatingsHandle) -> Result<()> {
        let mut given = Given::new(given, &["type"]);
        let split = match option("type", &kind)?.unwrap_or_default() {
            SplitType::KFold => Split::KFold(given.read()?),
            SplitType::HoldOut => Split::HoldOut(given.read()?),
            SplitType::Paper => Split::Paper(given.read()?),
            SplitType::Visitors => Split::Visitors(given.read()?),
            SplitType::Time => Split::Time(given.read()?),
            SplitType::NextItem => Split::NextItem,
            SplitType::Basket => Split::Basket(given.read()?),
            SplitType::Given => Split::Given(Box::new(test.0.clone())),
        };
        let all_read = given.all_read();
        let _: (KFold, HoldOut, Paper, Visitors, ByTime, Basket) = (
            given.read()?,
            given.read()?,
            given.read()?,
            given.read()?,
            given.read()?,
            given.read()?,
        );
        given.close()?;
        ensure!(all_read, InvalidOption, "the split has an option that belongs to another type");
        Rc::make_mut(&mut self.0).split = split;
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
        Ok(to_js(&self.0.report(shares)?))
    }
}

#[wasm_bindgen]
impl RatingsHandle {
    /// The training and the test ratings.
    #[wasm_bindgen(js_name = holdOut)]
    pub fn hold_out(&self, given: &Object) -> Result<Task> {
        let (ratings, options) = (self.0.clone(), options(given, TASK_OPTIONS)?);
        Ok(Task::new(async move |pace| {
            let (train, test) = hold_out_paced(&ratings, options, pace).await?;
            Ok(Array::of2(&Self(train).into(), &Self(test).into()))
        }))
    }

    /// For another worker of a pool.
    #[wasm_bindgen(js_name = toBytes)]
    pub fn to_bytes(&self) -> Result<Uint8Array> {
        copy_out(&self.0.to_bytes()?)
    }

    #[wasm_bindgen(js_name = fromBytes)]
    pub fn from_bytes(bytes: &Uint8Array) -> Result<Self> {
        crate::Ratings::from_bytes(&copy_in(bytes)?).map(Self)
    }
}
