//! The options of plain kNN.

use serde::{Deserialize, Serialize};

use super::Knn;
use crate::Result;
use crate::data::Axis;
use crate::format::{Sections, Writer};
use crate::methods::{Data, Neighborhood, Recipe, Traits};
use crate::search::{Center, Predictor};
use crate::task::Pace;

/// How the neighbors' ratings become a prediction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Aggregation {
    /// Their mean.
    Mean,
    /// Their mean, weighted by similarity. Only positive similarities count.
    WeightedMean,
    /// The query's mean, plus how far they lie from their own means.
    DeviationFromMean,
    /// The biases' prediction, plus how far they lie from theirs, shrunk where few vote.
    #[default]
    Residual,
}

/// How plain kNN turns neighbors into a rating.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct Voting {
    /// `user-knn` and `item-knn`: how the neighbors' ratings become a prediction. Default: residual.
    pub aggregation: Aggregation,
    /// `user-knn` and `item-knn`: one list of K for every prediction (the default), or the K
    /// nearest among those who can vote on it.
    pub neighborhood: Neighborhood,
}

impl Voting {
    fn predictor(self) -> Predictor {
        Predictor {
            center: match self.aggregation {
                Aggregation::Mean | Aggregation::WeightedMean => Center::Nothing,
                Aggregation::DeviationFromMean => Center::RowMean,
                Aggregation::Residual => Center::Biases,
            },
            is_weighted: self.aggregation != Aggregation::Mean,
            per_item: self.neighborhood == Neighborhood::PerItem,
        }
    }
}

macro_rules! knn {
    ($(#[$doc:meta])* $method:ident, $axis:expr) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(transparent)]
        pub struct $method(pub Voting);

        impl Recipe for $method {
            type Fitted = Knn;

            fn traits(&self) -> Traits {
                let uses_biases = self.0.aggregation == Aggregation::Residual;
                let (voters, predictor) = (Some($axis), self.0.predictor());
                Traits { searches: &[$axis], k: Some(100), voters, predictor, uses_biases, ..Traits::default() }
            }

            async fn fit(&self, data: &Data, pace: &Pace) -> Result<Knn> {
                data.index($axis, pace).await.map(|_| Knn::new($axis, self.0))
            }

            fn save_options(&self, file: &mut Writer) {
                file.put_choice("aggregation", self.0.aggregation);
                file.put_choice("neighborhood", self.0.neighborhood);
            }

            fn restore_options(file: &Sections) -> Result<Self> {
                let aggregation = file.choice("aggregation")?;
                Ok(Self(Voting { aggregation, neighborhood: file.choice("neighborhood")? }))
            }

            fn item_graph(&self, data: &Data) -> Result<Option<usize>> {
                Ok(($axis == Axis::Items && data.lists_items_at_once()?).then(|| data.search.k()))
            }
        }
    };
}

knn! {
    /// The options of `user-knn`.
    UserKnn, Axis::Users
}

knn! {
    /// The options of `item-knn`.
    ItemKnn, Axis::Items
}
