//! The terms of a score that come from time, from baskets and from the catalog.

use super::{Recency, Repeats, Trend, add_votes, catalog};
use crate::Result;
use crate::data::Csr;
#[cfg(feature = "full")]
use crate::format::{self, Sections};
use crate::rank::{Basis, Cause, Query, Scores};

/// Each term's weight, where a link of 1 has 1.
const CATALOG: f32 = 0.5;
const REPEATS: f32 = 1.5;
/// What went with a past order says less of the next one than it does of a basket being filled.
const PAST_BASKETS: f64 = 0.5;

pub(crate) struct Signals {
    /// For each item, those that people have soon after it. No rows if the data has no times.
    pub follows: Csr,
    /// For each item, those that share orders with it. No rows if the data has no orders.
    pub baskets: Csr,
    pub trend: Trend,
    pub repeats: Repeats,
}

impl Signals {
    /// Adds these terms at a weight of `gain`, and then applies the trend to all that is scored.
    pub fn score(
        &self,
        basis: &dyn Basis,
        query: &Query,
        gain: f32,
        scores: &mut Scores,
    ) -> Result<()> {
        let (timeline, scale) = (&query.timeline, basis.scale());
        let (likes, total) = Recency::INTENT.weigh(timeline, scale);
        let each = f64::from(gain / total.sqrt());
        if timeline.latest.is_some() {
            add_votes(&self.follows, &likes, Cause::Follows, each, scores);
        }
        let share = if timeline.steps > 1 { PAST_BASKETS } else { 1.0 };
        add_votes(&self.baskets, &likes, Cause::Basket, share * each, scores);
        catalog::score(basis, timeline, &self.trend, gain * CATALOG, scores)?;
        self.repeats.score(timeline, scale, gain * REPEATS, scores);
        self.trend.apply(scores);
        Ok(())
    }

    /// How the other item links are to weigh a history. Where nothing is known of what follows
    /// what, it falls to them to put the latest items first.
    pub fn recency_of_links(&self) -> Recency {
        match self.follows.indices.is_empty() {
            true => Recency { steps: u32::MAX, ..Recency::INTENT },
            false => Recency::TASTE,
        }
    }

    #[cfg(feature = "full")]
    pub fn restore(basis: &dyn Basis, file: &Sections) -> Result<Self> {
        let links = |[offsets, items, weights]: [&'static str; 3]| {
            let (offsets, indices) = (file.list(offsets)?, file.list(items)?);
            super::checked(Csr { offsets, indices, values: file.list(weights)? }, basis)
        };
        let repeats = Repeats::restore(file)?;
        let trend = Trend::restore(basis.popularity(), file)?;
        Ok(Self { follows: links(FOLLOWS)?, baskets: links(BASKETS)?, trend, repeats })
    }

    #[cfg(feature = "full")]
    pub fn save(&self, file: &mut format::Writer) {
        for ([offsets, items, weights], links) in
            [(FOLLOWS, &self.follows), (BASKETS, &self.baskets)]
        {
            file.put(offsets, &links.offsets);
            file.put(items, &links.indices);
            file.put(weights, &links.values);
        }
        self.repeats.save(file);
        self.trend.save(file);
    }
}

#[cfg(feature = "full")]
const FOLLOWS: [&str; 3] = ["follows.offsets", "follows.items", "follows.weights"];
#[cfg(feature = "full")]
const BASKETS: [&str; 3] = ["baskets.offsets", "baskets.items", "baskets.weights"];
