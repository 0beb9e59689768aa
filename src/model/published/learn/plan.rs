//! How the budget is divided, and how what it buys is mixed. Both follow from the survey and from
//! what is public.

use super::survey::Survey;
use super::{LINKS, Public};
use crate::data::Kind;

/// The survey's share of the budget.
pub(super) const SURVEY: f64 = 0.03;

/// Each later release's share. One that the data has no use for has none.
pub(super) struct Shares {
    pub items: f64,
    pub labels: f64,
    pub trend: f64,
    pub biases: f64,
    pub tastes: f64,
    pub pairs: f64,
}

impl Shares {
    pub fn new(survey: &Survey, public: &Public) -> Self {
        let has_catalog = !public.catalog.is_empty();
        // Ids that no catalog lists must pass a threshold, which rises with the noise.
        let items = match (has_catalog, survey.has_labels) {
            (true, _) => 1.3,
            (false, true) => 4.5,
            (false, false) => 3.0,
        };
        // What shares an order says far more than a taste does, once words tell where to look.
        let (tastes, pairs) = match (survey.has_orders, can_aim(survey, public)) {
            (true, true) => (0.7, 5.5),
            (true, false) => (4.0, 2.5),
            (false, true) => (6.0, 1.2),
            (false, false) => (6.0, 0.0),
        };
        let labels = if survey.has_labels { 2.0 } else { 0.0 };
        let trend = if survey.now.is_some() { 1.4 } else { 0.0 };
        let biases = if survey.scale.kind == Kind::Ratings { 0.4 } else { 0.0 };

        let weights = [items, labels, trend, biases, tastes, pairs];
        let each = (1.0 - SURVEY) / weights.iter().sum::<f64>();
        let [items, labels, trend, biases, tastes, pairs] = weights.map(|weight| weight * each);
        Self { items, labels, trend, biases, tastes, pairs }
    }
}

/// Whether something other than tastes can tell which pairs to ask about.
fn can_aim(survey: &Survey, public: &Public) -> bool {
    !public.catalog.is_empty() || survey.has_labels || public.nearest.is_some()
}

/// The weight of the usual item's strongest link in each table.
pub(super) struct Mix {
    pub tastes: f32,
    pub pairs: f32,
    /// The pairs that were thought likely, which steadies the noisy ones.
    pub likely: f32,
    /// The pairs once more, for the latest items of a history alone.
    pub baskets: f32,
    /// What the item that is most liked now adds to everybody's scores.
    pub crowd: f32,
    /// How many links an item keeps of the first three together.
    pub links: usize,
    /// What the first direction of taste, which is popularity, keeps of its strength.
    pub popularity: f32,
    /// How many pairs an item's taste proposes beside the likely ones. They catch complements whose
    /// titles have nothing in common.
    pub complements: usize,
}

impl Mix {
    pub fn new(survey: &Survey, public: &Public) -> Self {
        let (has_orders, is_exact) = (survey.has_orders, public.nearest.is_some());
        let is_aimed = has_orders && can_aim(survey, public);
        // An exact model has all of blend's links as well, and these stand in for its people alone.
        let (tastes, pairs, likely, baskets, crowd) = match (has_orders, is_exact) {
            (false, false) => (0.5, 0.15, 0.0, 0.0, 0.05),
            (true, false) => (if is_aimed { 0.0 } else { 0.02 }, 0.1, 0.05, 0.1, 0.05),
            (false, true) => (0.22, 0.25, 0.0, 0.0, 0.12),
            (true, true) => (0.0, 0.01, 0.0, 0.0, 0.05),
        };
        // Where tastes only propose pairs, those of two bestsellers would be a waste.
        let (popularity, complements) = if is_aimed { (0.0, 3) } else { (0.9, 0) };
        let links = if has_orders { 30 } else { LINKS };
        Self { tastes, pairs, likely, baskets, crowd, links, popularity, complements }
    }
}
