//! A rating predicted from votes, and how far to trust it.

use crate::Result;
use crate::data::Scale;
use crate::format::{self, Sections};
use crate::rank::{Basis, Biases, Query, Sum, Vote, add_biases};

/// The neighbors, the nearest of whom weighs 1.
const PEOPLE: Weighting = Weighting { gain: 0.9, shrinkage: 5.0 };
/// The profile's own items, with their learned weights.
const ITEMS: Weighting = Weighting { gain: 1.35, shrinkage: 0.22 };
/// A variance is shrunk as if it had this many more ratings with the usual one.
const VARIANCE_SHRINKAGE: f64 = 5.0;

/// How one kind of vote counts.
struct Weighting {
    /// What the mean surprise is multiplied by.
    gain: f64,
    /// The weight of a vote for no surprise at all.
    shrinkage: f64,
}

impl Weighting {
    /// Adds the votes to the rating. Returns their share of the weight, from 0 to 1.
    fn count(&self, votes: &[Vote], rating: &mut Sum) -> f64 {
        let cast: f64 = votes.iter().map(|vote| vote.weight).sum();
        let all = cast + self.shrinkage;
        for vote in votes {
            rating.add(vote.cause, self.gain * vote.weight * vote.value / all);
        }
        cast / all
    }
}

/// How far ratings stray from the biases: mean squares, in quarters of the scale.
#[derive(Clone, Debug)]
pub(crate) struct Noise {
    pub usual: f32,
    pub items: Vec<f32>,
}

impl Noise {
    pub fn restore(file: &Sections) -> Result<Self> {
        let (usual, items) = (file.get("noise.usual")?, file.list::<f32>("noise.items")?);
        let sound = items.iter().chain([&usual]).all(|&noise| noise >= 0.0 && noise.is_finite());
        format::check(sound, "noise").map(|()| Self { usual, items })
    }

    /// How many times as erratic as usual this person is.
    pub fn of_person(&self, basis: &dyn Basis, query: &Query) -> f64 {
        let (biases, bias) = (basis.biases(), query.bias(basis.biases()));
        let surprises =
            query.row().iter().map(|(item, rating)| biases.surprise(rating, bias, item));
        let noise = self.shrunk(Self::squares(basis.scale(), surprises), query.row().len());
        if self.usual > 0.0 { noise / f64::from(self.usual) } else { 1.0 }
    }

    pub fn of_item(&self, item: u32) -> f64 {
        f64::from(*self.items.get(item as usize).unwrap_or(&self.usual))
    }

    /// The sum of the surprises' squares, in quarters of the scale.
    pub fn squares(scale: Scale, surprises: impl Iterator<Item = f64>) -> f64 {
        let quarter = f64::from(scale.span()) / 4.0;
        surprises.map(|surprise| surprise * surprise).sum::<f64>() / (quarter * quarter)
    }

    /// The mean of `count` squares, drawn toward the usual one.
    pub fn shrunk(&self, squares: f64, count: usize) -> f64 {
        (squares + VARIANCE_SHRINKAGE * f64::from(self.usual)) / (count as f64 + VARIANCE_SHRINKAGE)
    }
}

/// Adds up the biases and both kinds of vote. The reliability that it returns is high where much
/// weight was cast, and where the person and the item make little `noise`.
pub(super) fn predict(
    biases: &Biases,
    query: &Query,
    item: u32,
    [people, items]: [&[Vote]; 2],
    noise: f64,
    rating: &mut Sum,
) -> Option<f64> {
    if people.is_empty() && items.is_empty() {
        return None;
    }
    add_biases(biases, query, Some(item), rating);
    let support = PEOPLE.count(people, rating).midpoint(ITEMS.count(items, rating));
    Some(support.powf(0.25) / (1.0 + noise))
}
