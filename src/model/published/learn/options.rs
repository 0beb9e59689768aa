//! The publisher's side of `publish`: what they ask for, and what only they get to know.

use serde::{Deserialize, Serialize};

use super::publish;
use crate::error::ensure;
use crate::{Guarantee, Published, Recommend, Recommender, Result, memory, task};

/// What an exact model's figures rest on, unless the publisher says otherwise.
const USUAL_MIN_SUPPORT: usize = 5;

/// What may be published.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct PublishOptions {
    /// How much one person may sway the file, from 0.01 to 100: less is more private. `Infinity`
    /// adds no noise and guarantees nothing, which suits data that is public anyway. Default: 8.
    pub epsilon: f64,
    /// The chance that `epsilon` does not hold, from 1e-15 to 0.01. Default: 1e-7.
    pub delta: f64,
    /// How many people must have had an item for the file to name it, unless a catalog does. In an
    /// exact model it also holds for both of two linked items, and the default is 5.
    pub min_support: Option<usize>,
}

impl Default for PublishOptions {
    fn default() -> Self {
        Self { epsilon: 8.0, delta: 1e-7, min_support: None }
    }
}

impl PublishOptions {
    pub(super) fn check(&self) -> Result<()> {
        let Self { epsilon, delta, min_support } = *self;
        ensure!(
            (0.01..=100.0).contains(&epsilon) || epsilon == f64::INFINITY,
            InvalidOption,
            "epsilon must be from 0.01 to 100, or Infinity for data that is public anyway"
        );
        ensure!((1e-15..=0.01).contains(&delta), InvalidOption, "delta must be from 1e-15 to 0.01");
        ensure!(min_support != Some(0), InvalidOption, "minSupport must be at least 1");
        Ok(())
    }

    pub(super) fn guarantee(&self) -> Option<Guarantee> {
        self.epsilon.is_finite().then_some(Guarantee { epsilon: self.epsilon, delta: self.delta })
    }

    pub(super) fn min_support(&self) -> Option<usize> {
        self.min_support.or(self.guarantee().is_none().then_some(USUAL_MIN_SUPPORT))
    }
}

/// What a published file lacks. This is exact, and so no more fit to give out than the data is.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct LeftOut<'a> {
    /// The items that somebody has had and that the file does not name, in id order.
    pub items: Vec<&'a str>,
    /// The items that it names, but without the title that the data has for them.
    pub titles: Vec<&'a str>,
    /// The share of the ratings, from 0 to 1, that are of `items`.
    pub share: f64,
}

impl Recommender {
    /// The file of a [`Published`] model: by default, differentially private for each person. It is
    /// learned anew from the ratings as they stand, whichever method was fitted. Each call draws new
    /// noise, so each file that is given out adds to what can be learned of a person.
    pub fn publish(&self, options: &PublishOptions) -> Result<Vec<u8>> {
        task::run(async |pace| {
            publish(self.ratings(), self.stated_like_above(), options, pace).await
        })
    }

    /// What of this model's data a file that it published does not have.
    pub fn left_out(&self, published: &Published) -> Result<LeftOut<'_>> {
        let (ratings, mut left_out) = (self.ratings(), LeftOut::default());
        let is_titled =
            |item: Option<&crate::data::Item>| item.is_some_and(|it| !it.title.is_empty());
        for item in ratings.items().present() {
            let id = ratings.items().ids().name(item);
            if !published.knows_item(id) {
                left_out.share += ratings.items().row(item).len() as f64;
                memory::push(&mut left_out.items, id)?;
            } else if is_titled(ratings.catalog().get(id))
                && !is_titled(published.catalog().get(id))
            {
                memory::push(&mut left_out.titles, id)?;
            }
        }
        left_out.share /= ratings.count().max(1) as f64;
        Ok(left_out)
    }
}
