//! Probabilistic matrix factorization (Salakhutdinov and Mnih 2008), by default with the biases of
//! Koren, Bell and Volinsky (2009), by stochastic gradient descent on `error² + λ·‖factors‖²`.

use wide::f32x8;

use super::table::{Table, dot};
use super::{Factors, Learned, Steps, Taste};
use crate::model::{Data, Options};
use crate::task::Pace;
use crate::{Result, memory};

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

    #[inline]
    fn error(self, steps: f32, user_bias: f32, item_bias: f32, product: f32) -> f32 {
        steps - self.mean - item_bias - user_bias - product
    }

    #[inline]
    fn factors(self, own: f32x8, theirs: f32x8, error: f32) -> f32x8 {
        own * (1.0 - self.rate * self.penalty) + theirs * (self.rate * error)
    }

    #[inline]
    fn bias(self, own: f32, error: f32) -> f32 {
        own + self.bias_rate * (error - self.penalty * own)
    }

    /// Moves a user, and each item that they rated, a step toward that rating.
    fn train(
        self,
        user: &mut [f32x8],
        bias: &mut f32,
        ratings: &[(u32, f32)],
        items: &mut Learned,
    ) {
        let after_last = vec![f32x8::ZERO; user.len()];
        let mut product = dot(user, items.factors.row(ratings[0].0));
        for (at, &(item, steps)) in ratings.iter().enumerate() {
            let item_bias = &mut items.biases[item as usize];
            let error = self.error(steps, *bias, *item_bias, product);
            (*bias, *item_bias) = (self.bias(*bias, error), self.bias(*item_bias, error));
            let (moved, next) = match ratings.get(at + 1) {
                Some(&(next, _)) => items.factors.row_mut_beside(item, next),
                None => (items.factors.row_mut(item), &after_last[..]),
            };
            // The next product is summed on the way, where its additions wait for nothing.
            let mut sum = f32x8::ZERO;
            for ((p, q), &next) in user.iter_mut().zip(moved).zip(next) {
                (*p, *q) = (self.factors(*p, *q, error), self.factors(*q, *p, error));
                sum += *p * next;
            }
            product = sum.reduce_add();
        }
    }
}

pub(super) async fn fit(data: &Data, pace: &Pace) -> Result<Factors> {
    let Data { ratings, options, .. } = data;
    let (steps, mut rng) = (Steps::new(ratings.scale()), options.rng());
    let mut rows = memory::with_capacity(ratings.users().size())?;
    for user in ratings.users().present() {
        rows.push((user, steps.in_id_order(ratings.users().row(user), ratings.items())?));
    }
    let total: f64 = rows.iter().flat_map(|row| &row.1).map(|entry| f64::from(entry.1)).sum();
    // With no biases, the factors' product is the rating itself, from 1 to 5.
    let mean = if options.biases() { (total / ratings.count().max(1) as f64) as f32 } else { -1.0 };
    let mut start =
        |side| Learned::new(side, Table::draw(side, options.factors(), || 0.2 * rng.f32() - 0.1)?);
    let (mut users, mut items) = (start(ratings.users())?, start(ratings.items())?);

    let descent = Descent::new(options, mean);
    let mut ticker = pace.ticker("factorizing", options.iterations());
    for iteration in 0..options.iterations() {
        for (user, row) in &rows {
            let bias = &mut users.biases[*user as usize];
            descent.train(users.factors.row_mut(*user), bias, row, &mut items);
            ticker.tick(iteration).await;
        }
    }
    Ok(Factors { steps, mean, users, items, trials: Table::default() })
}

/// The user's half of training, with the items held still.
pub(super) fn fold_in(model: &Factors, ratings: &[(u32, f32)], options: &Options) -> Taste {
    let descent = Descent::new(options, model.mean);
    let (mut factors, mut bias) = (vec![f32x8::ZERO; options.factors().div_ceil(8)], 0.0);
    for &(item, steps) in std::iter::repeat_n(ratings, options.iterations()).flatten() {
        let (theirs, item_bias) =
            (model.items.factors.row(item), model.items.biases[item as usize]);
        let error = descent.error(steps, bias, item_bias, dot(&factors, theirs));
        for (p, &q) in factors.iter_mut().zip(theirs) {
            *p = descent.factors(*p, q, error);
        }
        bias = descent.bias(bias, error);
    }
    Taste { factors, bias }
}
