//! Probabilistic matrix factorization (Salakhutdinov and Mnih 2008), by default with the biases of
//! Koren, Bell and Volinsky (2009).
//!
//! As in CF4J, an iteration moves every user with the items held still, and then every item. So a
//! new profile is learned by the very step that training uses.

use wide::f32x8;

use super::table::{Table, dot};
use super::{Factors, Learned, Steps, Taste};
use crate::Result;
use crate::model::{Data, Options};
use crate::ratings::Side;
use crate::task::Pace;

/// Stochastic gradient descent on `error² + λ·‖row‖²`.
#[derive(Clone, Copy)]
struct Descent {
    mean: f32,
    rate: f32,
    bias_rate: f32,
    penalty: f32,
}

impl Descent {
    fn new(options: &Options, mean: f32) -> Self {
        let rate = options.learning_rate() as f32;
        let bias_rate = if options.biases() { rate } else { 0.0 };
        Self { mean, rate, bias_rate, penalty: options.regularization() as f32 }
    }

    /// Moves one row a step toward each of its ratings.
    #[inline]
    fn pass(
        self,
        factors: &mut [f32x8],
        mut bias: f32,
        ratings: impl Iterator<Item = (u32, f32)>,
        others: &Learned,
    ) -> f32 {
        let keep = f32x8::splat(1.0 - self.rate * self.penalty);
        for (other, steps) in ratings {
            let theirs = others.factors.row(other);
            let error =
                steps - self.mean - others.biases[other as usize] - bias - dot(factors, theirs);
            let pull = f32x8::splat(self.rate * error);
            factors
                .iter_mut()
                .zip(theirs)
                .for_each(|(own, &theirs)| *own = *own * keep + theirs * pull);
            bias += self.bias_rate * (error - self.penalty * bias);
        }
        bias
    }
}

pub(super) async fn fit(data: &Data, pace: &Pace) -> Result<Factors> {
    let Data { ratings, options, .. } = data;
    let (steps, mut rng) = (Steps::new(ratings.scale()), options.rng());
    let total: f64 = ratings.entries().map(|(.., rating)| f64::from(steps.of(rating))).sum();
    // With no biases, the factors' product is the rating itself, from 1 to 5.
    let mean = if options.biases() { (total / ratings.count().max(1) as f64) as f32 } else { -1.0 };
    let mut start = |side: &Side| {
        let small = || 0.2 * rng.f32() - 0.1;
        Learned::new(side, Table::from_fn(side.size(), options.factors(), small)?)
    };
    let (mut users, mut items) = (start(ratings.users())?, start(ratings.items())?);

    let (descent, passes) = (Descent::new(options, mean), 2 * options.iterations());
    let (mut moving, mut still) = ((ratings.users(), &mut users), (ratings.items(), &mut items));
    for pass in 0..passes {
        let mut ticker = pace.ticker("factorizing", passes);
        let (side, own) = &mut moving;
        for ((index, row), bias) in (0..).zip(side.rows()).zip(&mut own.biases) {
            let row = row.iter().map(|(other, rating)| (other, steps.of(rating)));
            *bias = descent.pass(own.factors.row_mut(index), *bias, row, still.1);
            ticker.tick(pass).await;
        }
        std::mem::swap(&mut moving, &mut still);
    }
    Ok(Factors { steps, mean, users, items, trials: Table::default() })
}

pub(super) fn fold_in(model: &Factors, ratings: &[(u32, f32)], options: &Options) -> Taste {
    let descent = Descent::new(options, model.mean);
    let (mut factors, mut bias) = (vec![f32x8::ZERO; options.factors().div_ceil(8)], 0.0);
    for _ in 0..options.iterations() {
        bias = descent.pass(&mut factors, bias, ratings.iter().copied(), &model.items);
    }
    Taste { factors, bias }
}
