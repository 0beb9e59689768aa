//! The two methods that give everyone the same list.

use serde::{Deserialize, Serialize};

use super::{Data, Recipe, Scorer, Traits};
use crate::Result;
use crate::rank::{Basis, Cause, Query, Scores, Source};
use crate::task::Pace;

/// `bias`: the best-rated items. It has no options.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Bias {}

impl Recipe for Bias {
    type Fitted = Self;

    fn traits(&self) -> Traits {
        Traits { uses_biases: true, ..Traits::default() }
    }

    async fn fit(&self, _: &Data, _: &Pace) -> Result<Self> {
        Ok(Self {})
    }
}

impl Scorer for Bias {
    fn source(&self) -> Source {
        Source::Bias
    }

    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let biases = data.biases();
        for item in 0..scores.totals.len() as u32 {
            scores.add(item, Cause::Mean, biases.mean);
            scores.add(item, Cause::UserBias, query.bias(biases));
            scores.add(item, Cause::ItemBias, biases.of_item(item));
        }
        Ok(())
    }
}

/// `popular`: the most liked items. It offers no evidence, and so is all fallback.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Popular {}

impl Recipe for Popular {
    type Fitted = Self;

    async fn fit(&self, _: &Data, _: &Pace) -> Result<Self> {
        Ok(Self {})
    }
}

impl Scorer for Popular {
    fn source(&self) -> Source {
        Source::Popular
    }
}
