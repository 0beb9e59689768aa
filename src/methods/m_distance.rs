//! `m-distance` (Zheng, Min, Zhang and Chen 2016): two items are neighbors if their mean ratings lie
//! within a radius, and a prediction is the plain mean of a person's ratings of the neighbors.

use serde::{Deserialize, Serialize};

use super::knn::count;
use super::means::Means;
use super::{Data, Recipe, Scorer};
use crate::Result;
use crate::data::Scale;
use crate::error::ensure_within;
use crate::format::{Sections, Writer};
use crate::rank::{Basis, Cause, Query, Scores, Source, Sum, Vote};
use crate::task::Pace;

/// The options of `m-distance`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct MDistance {
    /// `m-distance`: items vote if their mean lies closer than this. Default: 0.3 on a scale of
    /// 1 to 5, and the same share of any other.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<f64>,
}

impl MDistance {
    fn radius(&self, scale: Scale) -> f64 {
        self.radius.unwrap_or(0.3 * f64::from(scale.span()) / 4.0)
    }
}

impl Recipe for MDistance {
    type Fitted = NearMeans;

    fn check(&self) -> Result<()> {
        ensure_within("radius", self.radius.unwrap_or(0.0), 0.0, 1e13)
    }

    fn on_scale(&self, scale: Scale) -> Self {
        Self { radius: Some(self.radius(scale)) }
    }

    async fn fit(&self, _: &Data, _: &Pace) -> Result<NearMeans> {
        Ok(NearMeans { options: self.clone(), means: Means::default() })
    }

    fn save_options(&self, file: &mut Writer) {
        file.put_optional("radius", self.radius);
    }

    fn restore_options(file: &Sections) -> Result<Self> {
        Ok(Self { radius: file.optional("radius")? })
    }
}

pub(super) struct NearMeans {
    options: MDistance,
    means: Means,
}

impl NearMeans {
    /// The query's ratings of the other items whose means lie near this one's.
    fn voters(&self, data: &Data, query: &Query, item: u32) -> impl Iterator<Item = (u32, f32)> {
        let means = self.means.of(data.ratings.items());
        let radius = self.options.radius(data.scale());
        query.row().iter().filter(move |&(own, _)| {
            own != item && (means[own as usize] - means[item as usize]).abs() < radius
        })
    }
}

impl Scorer for NearMeans {
    fn source(&self) -> Source {
        Source::Neighbors
    }

    /// Each liked neighbor counts 1.
    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let like_above = data.scale().like_above;
        for item in 0..scores.totals.len() as u32 {
            for (own, _) in self.voters(data, query, item).filter(|vote| vote.1 > like_above) {
                scores.add(item, Cause::Item(own), 1.0);
            }
        }
        Ok(())
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let vote =
            |(own, rating)| Vote { cause: Cause::Item(own), weight: 1.0, value: f64::from(rating) };
        let votes = Vec::from_iter(self.voters(data, query, item).map(vote));
        Ok((!votes.is_empty()).then(|| count(&votes, false, data, sum)))
    }

    fn update(&mut self, data: &Data, _user: u32, item: u32) {
        self.means.update(data.ratings.items(), item);
    }
}
