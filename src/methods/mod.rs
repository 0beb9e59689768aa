//! The methods that a model can be fitted with. Each is a type that holds its options, and has one
//! file or folder here, and one line in the list below.

mod bias;
mod blend;
mod data;
mod factors;
mod item_graph;
mod kept;
mod knn;
mod m_distance;
mod means;
mod nearby;
mod recipe;
mod trending;

pub use bias::{Bias, Popular};
pub use blend::Blend;
pub(crate) use blend::{cut_long_users, learn_links, learn_signals, nearest_items};
pub(crate) use data::Data;
pub use factors::{Bnmf, Pmf};
pub use knn::{Aggregation, ItemKnn, UserKnn, Voting};
pub use m_distance::MDistance;
pub use nearby::Neighborhood;
use recipe::Recipe;
pub(crate) use recipe::{Scorer, Traits};
use serde::{Deserialize, Serialize};
pub use trending::Trending;

use crate::Result;
use crate::data::Scale;
use crate::format::{Sections, Writer};
use crate::task::Pace;

/// Where a method's options are read from, when all methods share one flat set of names.
#[cfg(target_arch = "wasm32")]
pub(crate) trait FlatOptions {
    fn read<T: serde::de::DeserializeOwned>(&mut self) -> Result<T>;
}

/// Makes [`Method`], each call of which goes to the [`Recipe`] that it holds.
macro_rules! methods {
    ($($(#[$doc:meta])* $method:ident,)*) => {
        /// How a model picks and predicts, with that method's own options.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "method", rename_all = "kebab-case")]
        #[non_exhaustive]
        pub enum Method {
            $($(#[$doc])* $method($method),)*
        }

        /// How a model picks and predicts.
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
        #[serde(rename_all = "kebab-case")]
        pub(crate) enum MethodName {
            $($method,)*
        }

        #[cfg(target_arch = "wasm32")]
        #[wasm_bindgen::prelude::wasm_bindgen(typescript_custom_section)]
        const EVERY_OPTION: &str =
            concat!("export type MethodOptions =", $(" & ", stringify!($method),)* ";");

        $(impl From<$method> for Method {
            fn from(options: $method) -> Self {
                Self::$method(options)
            }
        })*

        impl Method {
            pub(crate) fn name(&self) -> MethodName {
                match self { $(Self::$method(_) => MethodName::$method,)* }
            }

            pub(crate) fn traits(&self) -> Traits {
                match self { $(Self::$method(options) => options.traits(),)* }
            }

            pub(crate) fn check(&self) -> Result<()> {
                match self { $(Self::$method(options) => options.check(),)* }
            }

            pub(crate) fn on_scale(&self, scale: Scale) -> Self {
                match self { $(Self::$method(options) => options.on_scale(scale).into(),)* }
            }

            pub(crate) fn item_graph(&self, data: &Data) -> Result<Option<usize>> {
                match self { $(Self::$method(options) => options.item_graph(data),)* }
            }

            pub(crate) async fn fit(&self, data: &Data, pace: &Pace) -> Result<Box<dyn Scorer>> {
                Ok(match self {
                    $(Self::$method(options) => Box::new(options.fit(data, pace).await?),)*
                })
            }

            pub(crate) fn save(&self, file: &mut Writer) {
                file.put_choice("method", self.name());
                match self { $(Self::$method(options) => options.save_options(file),)* }
            }

            pub(crate) fn restore(file: &Sections) -> Result<Self> {
                match file.choice("method")? {
                    $(MethodName::$method => $method::restore_options(file).map(Self::from),)*
                }
            }

            pub(crate) async fn restore_scorer(
                &self,
                data: &Data,
                file: &Sections<'_>,
                pace: &Pace,
            ) -> Result<Box<dyn Scorer>> {
                Ok(match self {
                    $(Self::$method(options) => Box::new(options.restore(data, file, pace).await?),)*
                })
            }

            /// The named method. The others' options are read and checked too, so that a wrong
            /// value is refused even where it would have no effect.
            #[cfg(target_arch = "wasm32")]
            pub(crate) fn read(name: MethodName, options: &mut impl FlatOptions) -> Result<Self> {
                let all = [$(Self::$method(options.read()?),)*];
                all.iter().try_for_each(Self::check)?;
                Ok(all[name as usize].clone())
            }
        }
    };
}

methods! {
    /// The nearest users and the profile's own items vote together.
    Blend,
    /// The nearest users vote.
    UserKnn,
    /// The profile's own items vote for their nearest items.
    ItemKnn,
    /// Probabilistic matrix factorization.
    Pmf,
    /// Bayesian non-negative matrix factorization.
    Bnmf,
    /// The profile's own items vote for those with a similar mean rating.
    MDistance,
    /// The mean, and a bias for the user and for the item.
    Bias,
    /// The most liked items.
    Popular,
    /// The items most liked of late.
    Trending,
}

impl Default for Method {
    fn default() -> Self {
        Blend::default().into()
    }
}
