//! `pmf` and `bnmf`, which learn in different ways and predict alike:
//! a mean, two biases and the product of two rows of factors.

mod bnmf;
mod pmf;
mod table;

use serde::{Deserialize, Serialize};
use table::{Table, all_sane, dot};
use wide::f32x8;

use super::scorer::{Cause, Scorer, Scores, Source, Sum};
use super::{Data, Method, Query};
use crate::data::{Row, Scale, Side};
use crate::error::ensure;
use crate::format::{self, Writer};
use crate::task::Pace;
use crate::{Result, memory};

/// Every scale is learned as if it ran from 0 to 4, so that one set of defaults suits all.
const STEPS: f32 = 4.0;

/// A fitted factor model.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Factors {
    steps: Steps,
    mean: f32,
    users: Learned,
    items: Learned,
    /// For `bnmf`: how many trials lie behind each of the items' factors.
    trials: Table,
}

/// Turns ratings into steps above the bottom of the scale.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Steps {
    low: f32,
    size: f32,
}

/// What was learned of all users, or of all items.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Learned {
    factors: Table,
    biases: Vec<f32>,
    /// False for rows that had no rating, and for users whose ratings have changed since.
    valid: Vec<bool>,
}

/// One person's factors and bias.
struct Taste {
    factors: Vec<f32x8>,
    bias: f32,
}

impl Steps {
    fn new(scale: Scale) -> Self {
        Self { low: scale.low, size: scale.span() / STEPS }
    }

    /// A row's ratings as steps, in the order of the `columns`' ids.
    fn in_id_order(self, row: Row, columns: &Side) -> Result<Vec<(u32, f32)>> {
        let mut entries = memory::with_capacity(row.len())?;
        // A count may lie above the most that was fitted.
        let steps = |rating: f32| ((rating - self.low) / self.size).min(STEPS);
        entries.extend(row.iter().map(|(column, rating)| (column, steps(rating))));
        let places = &columns.ids().order().places;
        entries.sort_by_key(|entry| places[entry.0 as usize]);
        Ok(entries)
    }
}

impl Learned {
    fn new(side: &Side, factors: Table) -> Result<Self> {
        let valid = side.rows().map(|row| !row.is_empty()).collect();
        Ok(Self { factors, biases: memory::filled(0.0, side.size())?, valid })
    }

    fn knows(&self, index: u32) -> bool {
        self.valid.get(index as usize) == Some(&true)
    }

    fn is_sound(&self, side: &Side, factors: usize) -> bool {
        let rows = self.valid.len();
        (rows <= side.size() && rows == self.biases.len())
            && self.factors.holds(rows, factors)
            && all_sane(&self.biases)
    }
}

impl Factors {
    pub async fn fit(data: &Data, pace: &Pace) -> Result<Self> {
        let model = match data.options.method {
            Method::Bnmf => bnmf::fit(data, pace).await?,
            _ => pmf::fit(data, pace).await?,
        };
        ensure!(model.is_sound(data), InvalidOption, "the fit diverged; lower the learningRate");
        Ok(model)
    }

    pub fn restore(data: &Data, stored: Self) -> Result<Self> {
        format::check(stored.is_sound(data), "factors").map(|()| stored)
    }

    fn is_sound(&self, data: &Data) -> bool {
        let (factors, Steps { low, size }) = (data.options.factors(), self.steps);
        (size > 0.0 && (low + size).is_finite() && all_sane(&[self.mean]))
            && self.users.is_sound(data.ratings.users(), factors)
            && self.items.is_sound(data.ratings.items(), factors)
            && (data.options.method == Method::Pmf
                || self.trials.holds(self.items.valid.len(), factors))
    }

    /// What was learned of a known user. Anyone else is learned now, with the items held still.
    fn taste<'a>(&self, data: &Data, query: &'a Query) -> Result<Option<&'a Taste>> {
        let taste = query.memo(|| {
            if let Some(user) = query.user.filter(|&user| self.users.knows(user)) {
                let factors = self.users.factors.row(user).to_vec();
                return Ok(Some(Taste { factors, bias: self.users.biases[user as usize] }));
            }
            let mut steps = self.steps.in_id_order(query.row(), data.ratings.items())?;
            steps.retain(|&(item, _)| self.items.knows(item));
            if steps.is_empty() {
                return Ok(None);
            }
            let mut taste = match data.options.method {
                Method::Bnmf => bnmf::fold_in(self, &steps, &data.options)?,
                _ => pmf::fold_in(self, &steps, &data.options),
            };
            Ok((all_sane(table::lanes(&mut taste.factors)) && all_sane(&[taste.bias]))
                .then_some(taste))
        })?;
        Ok(taste.as_ref())
    }

    /// The terms of a rating's height above the bottom of the scale.
    fn terms(&self, taste: &Taste, item: u32) -> [(Cause, f64); 4] {
        [
            (Cause::Mean, self.mean),
            (Cause::UserBias, taste.bias),
            (Cause::ItemBias, self.items.biases[item as usize]),
            (Cause::Factors, dot(&taste.factors, self.items.factors.row(item))),
        ]
        .map(|(cause, steps)| (cause, f64::from(steps) * f64::from(self.steps.size)))
    }
}

impl Scorer for Factors {
    fn source(&self) -> Source {
        Source::Factors
    }

    fn score(&self, data: &Data, query: &Query, scores: &mut Scores) -> Result<()> {
        let Some(taste) = self.taste(data, query)? else { return Ok(()) };
        for item in (0..scores.totals.len() as u32).filter(|&item| self.items.knows(item)) {
            for (cause, value) in self.terms(taste, item) {
                scores.add(item, cause, value);
            }
        }
        Ok(())
    }

    fn predict(&self, data: &Data, query: &Query, item: u32, sum: &mut Sum) -> Result<Option<f64>> {
        let taste = self.taste(data, query)?.filter(|_| self.items.knows(item));
        Ok(taste.map(|taste| {
            let mut terms = self.terms(taste, item);
            if data.options.binned(data.ratings.scale()) {
                let (product, size) = (&mut terms[3].1, f64::from(self.steps.size));
                *product = size * bnmf::bin(*product / size);
            }
            terms[0].1 += f64::from(self.steps.low);
            terms.into_iter().for_each(|(cause, value)| sum.add(cause, value));
            let settled = |ratings: f64| ratings / (ratings + 10.0);
            settled(query.row().len() as f64)
                * settled(data.popularity[item as usize].raters.into())
        }))
    }

    fn save(&self, writer: &mut Writer) -> Result<()> {
        writer.put(self)
    }

    fn update(&mut self, _: &Data, user: u32, _item: u32) {
        if let Some(valid) = self.users.valid.get_mut(user as usize) {
            *valid = false;
        }
    }
}
