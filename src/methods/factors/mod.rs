//! `pmf` and `bnmf`, which learn in different ways and predict alike:
//! a mean, two biases and the product of two rows of factors.

mod bnmf;
mod pmf;
mod table;

pub use bnmf::Bnmf;
pub use pmf::Pmf;
use table::{Table, all_sane, dot};
use wide::f32x8;

use super::{Data, Scorer};
use crate::data::{Row, Scale, Side};
use crate::error::ensure_within;
use crate::format::{self, Sections, Writer};
use crate::rank::{Basis, Cause, Query, Scores, Source, Sum};
use crate::sort::Arrange;
use crate::{Result, memory};

/// Every scale is learned as if it ran from 0 to 4, so that one set of defaults suits all.
const STEPS: f32 = 4.0;

/// A fitted factor model.
pub(super) struct Factors {
    steps: Steps,
    mean: f32,
    users: Embeddings,
    items: Embeddings,
    learner: Box<dyn Learner>,
}

/// What a factor model needs of its method once it is fitted.
trait Learner: Send + Sync {
    /// Learns one person from their ratings, in steps, with the items held still.
    fn fold_in(&self, model: &Factors, ratings: &[(u32, f32)]) -> Result<Taste>;

    /// What the product of two rows adds to a prediction, where a step is this large.
    fn predicted(&self, product: f64, _step: f64, _scale: Scale) -> f64 {
        product
    }

    fn save(&self, _file: &mut Writer) {}
}

fn check_sizes(factors: usize, iterations: usize) -> Result<()> {
    ensure_within("factors", factors as f64, 1.0, 1000.0)?;
    ensure_within("iterations", iterations as f64, 1.0, 10_000.0)
}

/// Turns ratings into steps above the bottom of the scale.
#[derive(Clone, Copy, Debug)]
struct Steps {
    low: f32,
    size: f32,
}

/// What was learned of all users, or of all items.
#[derive(Clone, Debug)]
struct Embeddings {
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
        entries.arrange_by_key(|entry| places[entry.0 as usize]);
        Ok(entries)
    }
}

impl Embeddings {
    fn new(side: &Side, factors: Table) -> Result<Self> {
        let valid = side.rows().map(|row| !row.is_empty()).collect();
        Ok(Self { factors, biases: memory::filled(0.0, side.size())?, valid })
    }

    fn knows(&self, index: u32) -> bool {
        self.valid.get(index as usize) == Some(&true)
    }

    fn is_sane(&self) -> bool {
        self.factors.is_sane() && all_sane(&self.biases)
    }

    fn save(&self, file: &mut Writer, [factors, biases, valid]: Tags) {
        self.factors.save(file, factors);
        file.put(biases, &self.biases);
        file.put(valid, &self.valid);
    }

    fn restore(file: &Sections, tags: Tags, side: &Side, factors: usize) -> Result<Self> {
        let (biases, valid) = (file.list(tags[1])?, file.list(tags[2])?);
        format::check(valid.len() <= side.size() && valid.len() == biases.len(), tags[0])?;
        Ok(Self { factors: Table::restore(file, tags[0], valid.len(), factors)?, biases, valid })
    }
}

/// The sections that hold [`Embeddings`].
type Tags = [&'static str; 3];
const USERS: Tags = ["factors.users", "factors.users.biases", "factors.users.valid"];
const ITEMS: Tags = ["factors.items", "factors.items.biases", "factors.items.valid"];

impl Factors {
    /// `learner` is given the number of items that were fitted.
    fn restore(
        data: &Data,
        file: &Sections,
        factors: usize,
        learner: impl FnOnce(usize) -> Result<Box<dyn Learner>>,
    ) -> Result<Self> {
        let (low, size) = file.get("factors.steps")?;
        let items = Embeddings::restore(file, ITEMS, data.ratings.items(), factors)?;
        let model = Self {
            steps: Steps { low, size },
            mean: file.get("factors.mean")?,
            users: Embeddings::restore(file, USERS, data.ratings.users(), factors)?,
            learner: learner(items.valid.len())?,
            items,
        };
        format::check(model.is_sane(), "factors").map(|()| model)
    }

    /// Whether every prediction is sure to be finite.
    fn is_sane(&self) -> bool {
        let Steps { low, size } = self.steps;
        (size > 0.0 && (low + size).is_finite() && all_sane(&[self.mean]))
            && self.users.is_sane()
            && self.items.is_sane()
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
            let mut taste = self.learner.fold_in(self, &steps)?;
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
            let (product, size) = (&mut terms[3].1, f64::from(self.steps.size));
            *product = self.learner.predicted(*product, size, data.scale());
            terms[0].1 += f64::from(self.steps.low);
            terms.into_iter().for_each(|(cause, value)| sum.add(cause, value));
            let settled = |ratings: f64| ratings / (ratings + 10.0);
            settled(query.row().len() as f64)
                * settled(data.popularity()[item as usize].raters.into())
        }))
    }

    fn save(&self, file: &mut Writer) {
        file.put("factors.steps", &(self.steps.low, self.steps.size));
        file.put("factors.mean", &self.mean);
        self.users.save(file, USERS);
        self.items.save(file, ITEMS);
        self.learner.save(file);
    }

    fn update(&mut self, _: &Data, user: u32, _item: u32) {
        if let Some(valid) = self.users.valid.get_mut(user as usize) {
            *valid = false;
        }
    }
}
