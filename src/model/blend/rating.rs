//! A blend's predicted rating, and how far to trust it.

use serde::{Deserialize, Serialize};

use crate::data::Row;
use crate::model::bias::add_biases;
use crate::model::scorer::{Cause, Sum};
use crate::model::{Data, Query};

/// The neighbors, the nearest of whom weighs 1.
const PEOPLE: Panel = Panel { gain: 0.9, doubt: 5.0 };
/// The profile's own items, with their learned weights.
const ITEMS: Panel = Panel { gain: 1.35, doubt: 0.22 };
/// A variance is shrunk as if it had this many more ratings with the usual one.
const VARIANCE_SHRINKAGE: f64 = 5.0;

/// One vote on a rating.
pub(super) struct Ballot {
    pub cause: Cause,
    pub weight: f64,
    /// How far the voter's rating lies above what the biases expect.
    pub surprise: f64,
}

/// A kind of voter.
struct Panel {
    /// What the mean surprise is multiplied by.
    gain: f64,
    /// The weight of a vote for no surprise at all.
    doubt: f64,
}

impl Panel {
    /// Adds the votes to the rating. Returns their share of the weight, from 0 to 1.
    fn count(&self, ballots: &[Ballot], rating: &mut Sum) -> f64 {
        let cast: f64 = ballots.iter().map(|ballot| ballot.weight).sum();
        let all = cast + self.doubt;
        for ballot in ballots {
            rating.add(ballot.cause, self.gain * ballot.weight * ballot.surprise / all);
        }
        cast / all
    }
}

/// How far ratings stray from the biases: mean squares, in quarters of the scale.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Noise {
    pub usual: f32,
    pub items: Vec<f32>,
}

impl Noise {
    pub fn learn(data: &Data) -> Self {
        let (biases, items) = (data.biases(), data.ratings.items());
        let squares = Vec::from_iter((0..).zip(items.rows()).map(|(item, row)| {
            let surprise = |(user, rating)| biases.surprise(rating, biases.of_user(user), item);
            squares(data, row.iter().map(surprise))
        }));
        let usual = (squares.iter().sum::<f64>() / data.ratings.count().max(1) as f64) as f32;
        let shrunk = |(&squares, row): (_, Row)| shrink(squares, row.len(), usual) as f32;
        Self { usual, items: squares.iter().zip(items.rows()).map(shrunk).collect() }
    }

    pub fn is_sound(&self) -> bool {
        self.items.iter().chain([&self.usual]).all(|&noise| noise >= 0.0 && noise.is_finite())
    }

    /// How many times as erratic as usual this person is.
    pub fn of_person(&self, data: &Data, query: &Query) -> f64 {
        let (biases, bias) = (data.biases(), query.bias(data));
        let surprises =
            query.row().iter().map(|(item, rating)| biases.surprise(rating, bias, item));
        let noise = shrink(squares(data, surprises), query.row().len(), self.usual);
        if self.usual > 0.0 { noise / f64::from(self.usual) } else { 1.0 }
    }

    pub fn of_item(&self, item: u32) -> f64 {
        f64::from(*self.items.get(item as usize).unwrap_or(&self.usual))
    }
}

fn squares(data: &Data, surprises: impl Iterator<Item = f64>) -> f64 {
    let quarter = f64::from(data.ratings.scale().span()) / 4.0;
    surprises.map(|surprise| surprise * surprise).sum::<f64>() / (quarter * quarter)
}

fn shrink(squares: f64, count: usize, usual: f32) -> f64 {
    (squares + VARIANCE_SHRINKAGE * f64::from(usual)) / (count as f64 + VARIANCE_SHRINKAGE)
}

/// Adds up the biases and both kinds of vote. The reliability that it returns is high where much
/// weight was cast, and where the person and the item make little `noise`.
pub(super) fn predict(
    data: &Data,
    query: &Query,
    item: u32,
    [people, items]: [&[Ballot]; 2],
    noise: f64,
    rating: &mut Sum,
) -> Option<f64> {
    if people.is_empty() && items.is_empty() {
        return None;
    }
    add_biases(data, query, Some(item), rating);
    let support = PEOPLE.count(people, rating).midpoint(ITEMS.count(items, rating));
    Some(support.powf(0.25) / (1.0 + noise))
}
