//! Bayesian non-negative matrix factorization (Hernando, Bobadilla and Ortega 2016).
//!
//! A user is a mixture of groups, `G`; each group likes an item with a chance of `E⁺ / (E⁺ + E⁻)`;
//! a rating is the number of likes in four trials. An iteration shares out each rating among the
//! groups in proportion to
//!
//! ```text
//! exp ψ(G) · exp(likes·ψ(E⁺) + (4 − likes)·ψ(E⁻) − 4·ψ(E⁺ + E⁻))
//! ```
//!
//! The first factor, the *pull*, belongs to the user. The second, the *fit*, belongs to the item and
//! the rating. Each is worked out once, which leaves no `exp` and no ψ in the loop over ratings.

use fastrand::Rng;
use serde::{Deserialize, Serialize};
use wide::f32x8;

use super::table::{Table, add_scaled, dot, lanes};
use super::{Embeddings, Factors, Learner, STEPS, Steps, Taste, check_sizes};
use crate::data::Scale;
use crate::error::ensure_within;
use crate::format::{Sections, Writer};
use crate::methods::{Data, Recipe, Traits};
use crate::sort::Arrange;
use crate::task::Pace;
use crate::{Result, memory};

/// The options of `bnmf`. The defaults are the paper's.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default)]
pub struct Bnmf {
    /// How many groups of users. Default: 50.
    pub factors: usize,
    /// How many passes over the ratings. Default: 80.
    pub iterations: usize,
    /// `bnmf`: how far a user's groups overlap. Default: 0.8.
    pub alpha: f64,
    /// `bnmf`: how much evidence it takes to say that a group likes an item. Default: 5.
    pub beta: f64,
    /// `bnmf`: whether predictions fall in five equal bins. Default: only on a scale of 1 to 5.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub binned: Option<bool>,
    /// Seeds the first factors. Default: 1.
    pub seed: u32,
}

impl Default for Bnmf {
    fn default() -> Self {
        Self { factors: 50, iterations: 80, alpha: 0.8, beta: 5.0, binned: None, seed: 1 }
    }
}

impl Bnmf {
    fn binned(&self, scale: Scale) -> bool {
        self.binned.unwrap_or((scale.low, scale.high) == (1.0, 5.0))
    }
}

impl Recipe for Bnmf {
    type Fitted = Factors;

    fn traits(&self) -> Traits {
        Traits { slow_to_fit: true, ..Traits::default() }
    }

    fn check(&self) -> Result<()> {
        check_sizes(self.factors, self.iterations)?;
        ensure_within("alpha", self.alpha, 1e-3, 1e3)?;
        ensure_within("beta", self.beta, 1e-2, 1e3)
    }

    fn on_scale(&self, scale: Scale) -> Self {
        Self { binned: Some(self.binned(scale)), ..*self }
    }

    async fn fit(&self, data: &Data, pace: &Pace) -> Result<Factors> {
        infer(self, data, pace).await
    }

    fn save_options(&self, file: &mut Writer) {
        file.put("factors", &self.factors);
        file.put("iterations", &self.iterations);
        file.put("alpha", &self.alpha);
        file.put("beta", &self.beta);
        file.put_optional("binned", self.binned);
        file.put("seed", &self.seed);
    }

    fn restore_options(file: &Sections) -> Result<Self> {
        Ok(Self {
            factors: file.get("factors")?,
            iterations: file.get("iterations")?,
            alpha: file.get("alpha")?,
            beta: file.get("beta")?,
            binned: file.optional("binned")?,
            seed: file.get("seed")?,
        })
    }

    async fn restore(&self, data: &Data, file: &Sections<'_>, _: &Pace) -> Result<Factors> {
        Factors::restore(data, file, self.factors, |items| {
            let trials = Table::restore(file, "factors.trials", items, self.factors)?;
            Ok(Box::new(Posterior { options: self.clone(), trials }))
        })
    }
}

/// What folding a person in needs, besides the items' factors.
struct Posterior {
    options: Bnmf,
    /// How many trials lie behind each of those factors.
    trials: Table,
}

/// ψ, by its asymptotic series six steps further on.
fn digamma(x: f32x8) -> f32x8 {
    let two_steps = |x: f32x8| (x + x + 1.0) / (x * (x + 1.0));
    let steps = two_steps(x) + two_steps(x + 2.0) + two_steps(x + 4.0);
    let far = x + 6.0;
    let inverse = f32x8::ONE / far;
    let square = inverse * inverse;
    far.ln() - inverse * 0.5 - square * (1.0 / 12.0 - square * (1.0 / 120.0)) - steps
}

/// Replaces logarithms by numbers in the same proportions, none so small that a product of two
/// could vanish, and clears the padding.
fn exponentiate(logs: &mut [f32x8], groups: usize) {
    lanes(logs)[groups..].fill(f32::MIN);
    let most = logs.iter().fold(f32x8::splat(f32::MIN), |most, &log| most.fast_max(log));
    let most = most.reduce_max();
    logs.iter_mut().for_each(|log| *log = (*log - most).fast_max(f32x8::splat(-30.0)).exp());
    lanes(logs)[groups..].fill(0.0);
}

/// Scales a row of `G` to add up to 1.
fn to_shares(mixture: &mut [f32x8], groups: usize) {
    let (shares, padding) = lanes(mixture).split_at_mut(groups);
    let total: f32 = shares.iter().sum();
    shares.iter_mut().for_each(|share| *share /= total);
    padding.fill(0.0);
}

/// One user's side of an iteration.
fn set_pull(pull: &mut [f32x8], mixture: &[f32x8], groups: usize) {
    pull.iter_mut().zip(mixture).for_each(|(pull, &mixture)| *pull = digamma(mixture));
    exponentiate(pull, groups);
}

/// The next `G`, from the sum of `fit / (pull · fit)` over the user's ratings, which it clears.
fn set_mixture(mixture: &mut [f32x8], pull: &[f32x8], fits: &mut [f32x8], alpha: f32) {
    for ((mixture, &pull), fits) in mixture.iter_mut().zip(pull).zip(fits) {
        *mixture = pull * std::mem::take(fits) + alpha;
    }
}

/// The logarithm of an item's fit to no likes, and what each like adds to it.
fn log_fit(likes: f32x8, dislikes: f32x8) -> [f32x8; 2] {
    let against = digamma(dislikes);
    [(against - digamma(likes + dislikes)) * STEPS, digamma(likes) - against]
}

fn set_fit(fit: &mut [f32x8], log_fits: &[[f32x8; 2]], steps: f32, groups: usize) {
    fit.iter_mut().zip(log_fits).for_each(|(fit, &[base, slope])| *fit = base + slope * steps);
    exponentiate(fit, groups);
}

/// Cuts the steps into five equal bins, one for each whole rating.
fn bin(steps: f64) -> f64 {
    let most = f64::from(STEPS);
    (steps / most * (most + 1.0)).ceil().max(1.0) - 1.0
}

async fn infer(options: &Bnmf, data: &Data, pace: &Pace) -> Result<Factors> {
    let ratings = &data.ratings;
    let (users, items, groups) = (ratings.users(), ratings.items(), options.factors);
    let (alpha, beta) = (options.alpha as f32, f32x8::splat(options.beta as f32));
    let (steps, mut rng) = (Steps::new(ratings.scale()), Rng::with_seed(options.seed.into()));
    let mut columns = memory::with_capacity(items.size())?;
    for item in items.present() {
        let mut raters = steps.in_id_order(items.row(item), users)?;
        raters.arrange_by(|a, b| a.1.total_cmp(&b.1));
        columns.push((item, raters));
    }
    let mut random = |side| Table::draw(side, groups, || 1.0 - rng.f32());
    let (mut mixtures, mut likes, mut dislikes) = (random(users)?, random(items)?, random(items)?);
    let mut pulls = Table::zeros(users.size(), groups)?;
    let mut fits = Table::zeros(users.size(), groups)?;
    let mut fit = vec![f32x8::ZERO; groups.div_ceil(8)];
    let mut pulled = fit.clone();

    let mut ticker = pace.ticker("factorizing", options.iterations);
    for iteration in 0..options.iterations {
        for user in users.present() {
            if iteration > 0 {
                set_mixture(mixtures.row_mut(user), pulls.row(user), fits.row_mut(user), alpha);
            }
            set_pull(pulls.row_mut(user), mixtures.row(user), groups);
            ticker.tick(iteration).await;
        }
        for &(item, ref raters) in &columns {
            let (likes, dislikes) = (likes.row_mut(item), dislikes.row_mut(item));
            let log_fits =
                Vec::from_iter(likes.iter().zip(&*dislikes).map(|(&a, &b)| log_fit(a, b)));
            likes.fill(beta);
            dislikes.fill(beta);
            for alike in raters.chunk_by(|a, b| a.1 == b.1) {
                let steps = alike[0].1;
                set_fit(&mut fit, &log_fits, steps, groups);
                pulled.fill(f32x8::ZERO);
                for &(user, _) in alike {
                    let share = 1.0 / dot(pulls.row(user), &fit);
                    add_scaled(&mut pulled, share, pulls.row(user));
                    add_scaled(fits.row_mut(user), share, &fit);
                }
                pulled.iter_mut().zip(&fit).for_each(|(pulled, &fit)| *pulled *= fit);
                add_scaled(likes, steps, &pulled);
                add_scaled(dislikes, STEPS - steps, &pulled);
            }
            ticker.tick(iteration).await;
        }
    }

    for user in users.present() {
        set_mixture(mixtures.row_mut(user), pulls.row(user), fits.row_mut(user), alpha);
        to_shares(mixtures.row_mut(user), groups);
    }
    // An item's factor is the rating that the group expects, in steps.
    let (mut expected, mut trials) = (likes, dislikes);
    for item in items.present() {
        for (expected, trials) in expected.row_mut(item).iter_mut().zip(trials.row_mut(item)) {
            *trials += *expected;
            *expected *= STEPS / *trials;
        }
    }
    let (users, items) = (Embeddings::new(users, mixtures)?, Embeddings::new(items, expected)?);
    let learner = Box::new(Posterior { options: options.clone(), trials });
    Ok(Factors { steps, mean: 0.0, users, items, learner })
}

impl Learner for Posterior {
    fn fold_in(&self, model: &Factors, ratings: &[(u32, f32)]) -> Result<Taste> {
        let (options, groups) = (&self.options, self.options.factors);
        let mut fit_of = Table::zeros(ratings.len(), groups)?;
        for (at, &(item, steps)) in (0..).zip(ratings) {
            let counts = model.items.factors.row(item).iter().zip(self.trials.row(item));
            let log_fits = Vec::from_iter(counts.map(|(&expected, &trials)| {
                let likes = expected * trials / STEPS;
                log_fit(likes, (trials - likes).fast_max(f32x8::splat(options.beta as f32)))
            }));
            set_fit(fit_of.row_mut(at), &log_fits, steps, groups);
        }
        let [mut pull, mut fits] = std::array::from_fn(|_| vec![f32x8::ZERO; groups.div_ceil(8)]);
        let mut mixture = vec![f32x8::ONE; pull.len()];
        for _ in 0..options.iterations {
            set_pull(&mut pull, &mixture, groups);
            for fit in (0..ratings.len() as u32).map(|at| fit_of.row(at)) {
                add_scaled(&mut fits, 1.0 / dot(&pull, fit), fit);
            }
            set_mixture(&mut mixture, &pull, &mut fits, options.alpha as f32);
        }
        to_shares(&mut mixture, groups);
        Ok(Taste { factors: mixture, bias: 0.0 })
    }

    fn predicted(&self, product: f64, step: f64, scale: Scale) -> f64 {
        if self.options.binned(scale) { step * bin(product / step) } else { product }
    }

    fn save(&self, file: &mut Writer) {
        self.trials.save(file, "factors.trials");
    }
}
