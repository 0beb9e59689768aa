//! The measures. This is the only code that looks at a held-out rating.

use super::fold::Case;
use super::tally::{Quotient, Tally};
use super::{Average, Plan, Ranking};
use crate::data::{Kind, Ratings};
use crate::sort::Arrange;
use crate::{Result, memory};

/// What a model expects of one held-out rating.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Guess {
    pub rating: f64,
    pub is_fallback: bool,
}

/// An entry of a list: its item if training knows it, and its place among the held-out ratings.
pub(super) type Pick = (Option<u32>, Option<usize>);

pub(super) struct Judge<'a> {
    pub plan: &'a Plan,
    pub train: &'a Ratings,
}

impl Judge<'_> {
    pub fn span(&self) -> f64 {
        self.train.scale().span().into()
    }

    pub fn blank(&self) -> Result<Tally> {
        let items = if self.plan.ranking == Ranking::None { 0 } else { self.train.items().size() };
        let lists = vec![Default::default(); self.plan.count.len()];
        Ok(Tally { lists, best_places: memory::filled(u32::MAX, items)?, ..Tally::default() })
    }

    /// `guesses` follow the order of the held-out ratings.
    pub fn errors(&self, case: &Case, guesses: &[Guess], tally: &mut Tally) {
        let (mut predicted, mut covered, mut absolute, mut squared) = (0.0, 0.0, 0.0, 0.0);
        for (guess, &(_, truth)) in guesses.iter().zip(&case.held_out) {
            if self.plan.fallback || !guess.is_fallback {
                let error = (guess.rating - f64::from(truth)) / self.span();
                predicted += 1.0;
                covered += f64::from(!guess.is_fallback);
                absolute += error.abs();
                squared += error * error;
            }
        }
        let (average, [mae, rmse, coverage]) = (self.plan.average_of_errors(), &mut tally.errors);
        coverage.add(covered, case.held_out.len() as f64, average);
        // Where every value is 1, any method is exactly right.
        if self.train.kind() == Kind::Events {
            return;
        }
        mae.add(absolute, predicted, average);
        match average {
            Average::Pooled => rmse.add(squared, predicted, average),
            Average::PerUser => rmse.add((squared * predicted).sqrt(), predicted, average),
        }
    }

    /// Judges each start of a list whose length the plan asks for.
    pub fn list(&self, case: &Case, picks: &[Pick], tally: &mut Tally) {
        let truths = || case.held_out.iter().map(|entry| entry.1);
        let relevant = truths().filter(|&truth| self.is_relevant(truth)).count() as f64;
        // Over the catalog, a user with nothing to find says nothing about a method's accuracy.
        let judged = relevant > 0.0 || self.plan.ranking == Ranking::HeldOutOnly;
        let mut ideal = Vec::from_iter(truths().map(|truth| self.gain(truth)));
        ideal.arrange_by(|a, b| b.total_cmp(a));
        for (place, item) in (0..).zip(picks).filter_map(|(place, pick)| Some((place, pick.0?))) {
            if !self.train.items().row(item).is_empty() {
                tally.best_places[item as usize] = tally.best_places[item as usize].min(place);
            }
        }

        let average = self.plan.average_of_lists();
        for (&count, [precision, recall, f1, ndcg, hit_rate, mrr, novelty]) in
            self.plan.count.iter().zip(&mut tally.lists)
        {
            let picks = &picks[..count.min(picks.len())];
            let truths = picks.iter().map(|pick| pick.1.map(|at| case.held_out[at].1));
            let hits = truths.clone().flatten().filter(|&truth| self.is_relevant(truth)).count();
            let first_hit = truths.clone().position(|it| it.is_some_and(|it| self.is_relevant(it)));
            let (hits, length) = (hits as f64, picks.len() as f64);
            if judged {
                precision.add(hits, length, average);
                let gains = truths.map(|truth| truth.map_or(0.0, |truth| self.gain(truth)));
                ndcg.add(discounted(gains), discounted(ideal.iter().copied().take(count)), average);
            }
            recall.add(hits, relevant, average);
            if relevant > 0.0 {
                f1.add(2.0 * hits, length + relevant, average);
                hit_rate.add(hits.min(1.0), 1.0, average);
                mrr.add(first_hit.map_or(0.0, |place| 1.0 / (place + 1) as f64), 1.0, average);
            }
            let known = picks.iter().filter_map(|pick| pick.0);
            let bits = known.clone().map(|item| self.surprisal(item)).sum();
            novelty.add(bits, known.count() as f64, average);
        }
    }

    /// Bins the gap between each held-out rating and every other user's rating of that item.
    pub fn votes(&self, case: &Case, similarities: &[f32], edges: &[f64], bins: &mut [Quotient]) {
        // Compared as floats, so that a similarity of 3/10 falls on an edge of 0.3.
        let bin_of = |&similarity: &f32| {
            let inside = edges[0] as f32 <= similarity && similarity <= edges[bins.len()] as f32;
            inside.then(|| edges[1..bins.len()].partition_point(|&edge| edge as f32 <= similarity))
        };
        let bin_of = Vec::from_iter(similarities.iter().map(bin_of));
        let mut sums = vec![(0.0, 0.0); bins.len()];
        for (item, truth) in case.held_out.iter().filter_map(|entry| Some((entry.0?, entry.1))) {
            for (user, rating) in self.train.items().row(item).iter() {
                if let Some(bin) = bin_of[user as usize] {
                    sums[bin].0 += f64::from(rating - truth).abs();
                    sums[bin].1 += 1.0;
                }
            }
        }
        for (bin, (gaps, votes)) in bins.iter_mut().zip(sums) {
            bin.add(gaps / self.span(), votes, Average::Pooled);
        }
    }

    fn is_relevant(&self, truth: f32) -> bool {
        self.plan
            .relevant_from
            .map_or(truth > self.train.scale().like_above, |least| truth >= least)
    }

    /// Over the catalog, 1 for a relevant item. Over held-out items, CF4J's `2^stars − 1`.
    fn gain(&self, truth: f32) -> f64 {
        if self.plan.ranking == Ranking::WholeCatalog {
            return self.is_relevant(truth).into();
        }
        let height = f64::from(truth - self.train.scale().low) / self.span();
        (1.0 + 4.0 * height.clamp(0.0, 1.0)).exp2() - 1.0
    }

    fn surprisal(&self, item: u32) -> f64 {
        (self.train.count() as f64 / self.train.items().row(item).len().max(1) as f64).log2()
    }
}

fn discounted(gains: impl Iterator<Item = f64>) -> f64 {
    let scoring = (2u32..).zip(gains).filter(|&(_, gain)| gain > 0.0);
    scoring.map(|(place, gain)| gain / f64::from(place).log2()).sum()
}
