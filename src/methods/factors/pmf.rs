//! Probabilistic matrix factorization (Salakhutdinov and Mnih 2008), by default with the biases of
//! Koren, Bell and Volinsky (2009), by stochastic gradient descent on `error² + λ·‖factors‖²`.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use wide::f32x8;

use super::table::{Table, dot};
use super::{Embeddings, Factors, Learner, Steps, Taste, check_sizes};
use crate::error::{ensure, ensure_within};
use crate::format::{Sections, Writer};
use crate::methods::{Data, Recipe, Traits};
use crate::task::Pace;
use crate::{Result, memory};

/// The options of `pmf`. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct Pmf {
    /// `pmf` and `bnmf`: how many factors. Default: 50.
    pub factors: usize,
    /// `pmf` and `bnmf`: how many passes over the ratings. Default: 80.
    pub iterations: usize,
    /// `pmf`: whether it learns a mean and biases too. Default: true.
    pub biases: bool,
    /// `pmf`: λ. Default: 0.055.
    pub regularization: f64,
    /// `pmf`: η. Default: 0.01.
    pub learning_rate: f64,
    /// Seeds the first factors. Default: 1.
    pub seed: u32,
}

impl Default for Pmf {
    fn default() -> Self {
        Self {
            factors: 50,
            iterations: 80,
            biases: true,
            regularization: 0.055,
            learning_rate: 0.01,
            seed: 1,
        }
    }
}

impl Recipe for Pmf {
    type Fitted = Factors;

    fn traits(&self) -> Traits {
        Traits { slow_to_fit: true, ..Traits::default() }
    }

    fn check(&self) -> Result<()> {
        check_sizes(self.factors, self.iterations)?;
        ensure_within("regularization", self.regularization, 0.0, 10.0)?;
        ensure_within("learningRate", self.learning_rate, 1e-6, 1.0)
    }

    async fn fit(&self, data: &Data, pace: &Pace) -> Result<Factors> {
        let model = descend(self, data, pace).await?;
        ensure!(model.is_sane(), InvalidOption, "the fit diverged; lower the learningRate");
        Ok(model)
    }

    fn save_options(&self, file: &mut Writer) {
        file.put("factors", &self.factors);
        file.put("iterations", &self.iterations);
        file.put("biases", &self.biases);
        file.put("regularization", &self.regularization);
        file.put("learning-rate", &self.learning_rate);
        file.put("seed", &self.seed);
    }

    fn restore_options(file: &Sections) -> Result<Self> {
        Ok(Self {
            factors: file.get("factors")?,
            iterations: file.get("iterations")?,
            biases: file.get("biases")?,
            regularization: file.get("regularization")?,
            learning_rate: file.get("learning-rate")?,
            seed: file.get("seed")?,
        })
    }

    async fn restore(&self, data: &Data, file: &Sections<'_>, _: &Pace) -> Result<Factors> {
        Factors::restore(data, file, self.factors, |_| Ok(Box::new(self.clone())))
    }
}

#[derive(Clone, Copy)]
struct Descent {
    mean: f32,
    rate: f32,
    bias_rate: f32,
    penalty: f32,
}

impl Descent {
    fn new(options: &Pmf, mean: f32) -> Self {
        let rate = options.learning_rate as f32;
        let bias_rate = if options.biases { rate } else { 0.0 };
        Self { mean, rate, bias_rate, penalty: options.regularization as f32 }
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
        items: &mut Embeddings,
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

async fn descend(options: &Pmf, data: &Data, pace: &Pace) -> Result<Factors> {
    let ratings = &data.ratings;
    let (steps, mut rng) = (Steps::new(ratings.scale()), Rng::with_seed(options.seed.into()));
    let mut rows = memory::with_capacity(ratings.users().size())?;
    for user in ratings.users().present() {
        rows.push((user, steps.in_id_order(ratings.users().row(user), ratings.items())?));
    }
    let total: f64 = rows.iter().flat_map(|row| &row.1).map(|entry| f64::from(entry.1)).sum();
    // With no biases, the factors' product is the rating itself, from 1 to 5.
    let mean = if options.biases { (total / ratings.count().max(1) as f64) as f32 } else { -1.0 };
    let mut start =
        |side| Embeddings::new(side, Table::draw(side, options.factors, || 0.2 * rng.f32() - 0.1)?);
    let (mut users, mut items) = (start(ratings.users())?, start(ratings.items())?);

    let descent = Descent::new(options, mean);
    let mut ticker = pace.ticker("factorizing", options.iterations);
    for iteration in 0..options.iterations {
        for (user, row) in &rows {
            let bias = &mut users.biases[*user as usize];
            descent.train(users.factors.row_mut(*user), bias, row, &mut items);
            ticker.tick(iteration).await;
        }
    }
    Ok(Factors { steps, mean, users, items, learner: Box::new(options.clone()) })
}

impl Learner for Pmf {
    /// The user's half of training.
    fn fold_in(&self, model: &Factors, ratings: &[(u32, f32)]) -> Result<Taste> {
        let descent = Descent::new(self, model.mean);
        let (mut factors, mut bias) = (vec![f32x8::ZERO; self.factors.div_ceil(8)], 0.0);
        for &(item, steps) in std::iter::repeat_n(ratings, self.iterations).flatten() {
            let (theirs, item_bias) =
                (model.items.factors.row(item), model.items.biases[item as usize]);
            let error = descent.error(steps, bias, item_bias, dot(&factors, theirs));
            for (p, &q) in factors.iter_mut().zip(theirs) {
                *p = descent.factors(*p, q, error);
            }
            bias = descent.bias(bias, error);
        }
        Ok(Taste { factors, bias })
    }
}
