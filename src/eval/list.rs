//! A test user's list. Ties go to the first id, and never see a held-out rating.

use super::entrant::Entrant;
use super::fold::Case;
use super::judge::{Guess, Pick};
use super::{Plan, Ranking};
use crate::rank::Query;
use crate::sort::Arrange;
use crate::{Request, Result};

/// Over the catalog, this is the list that `recommend` gives.
pub(super) fn by_score(
    plan: &Plan,
    case: &Case,
    entrant: &Entrant,
    query: &Query,
) -> Result<Vec<Pick>> {
    let request = Request { count: longest(plan), repeats: plan.repeats, ..Request::default() };
    let ranker = entrant.ranker();
    let scores = ranker.score(query, &request, None)?;
    if plan.ranking == Ranking::WholeCatalog {
        let best = ranker.best(&scores, &[query], &request)?;
        return Ok(best
            .into_iter()
            .map(|item| catalog_pick(case, entrant.training_item(item)))
            .collect());
    }
    let score = |item| entrant.own_item(item).map_or(f64::MIN, |it| scores.totals[it as usize]);
    let scored = case.held_out.iter().enumerate().map(|(at, entry)| (false, score(entry.0), at));
    Ok(best(scored.collect(), request.count).map(|at| (case.held_out[at].0, Some(at))).collect())
}

/// `items` and their `guesses` are the held-out ones, followed by the catalog if that is ranked.
/// What the method could not predict goes last, or with no fallback is left out.
pub(super) fn by_rating(
    plan: &Plan,
    case: &Case,
    items: &[Option<u32>],
    guesses: &[Guess],
) -> Vec<Pick> {
    let whole = plan.ranking == Ranking::WholeCatalog;
    let pool = if whole { case.held_out.len() } else { 0 }..items.len();
    let rated = pool.map(|at| (guesses[at].is_fallback, guesses[at].rating, at));
    let best = best(rated.filter(|entry| plan.fallback || !entry.0).collect(), longest(plan));
    best.map(|at| if whole { catalog_pick(case, items[at]) } else { (items[at], Some(at)) })
        .collect()
}

fn longest(plan: &Plan) -> usize {
    plan.count.iter().copied().max().unwrap_or(0)
}

fn catalog_pick(case: &Case, item: Option<u32>) -> Pick {
    (item, case.held_out.iter().position(|entry| item.is_some() && entry.0 == item))
}

/// The places of the best `count` of `(goes last, value, place)`.
fn best(mut entries: Vec<(bool, f64, usize)>, count: usize) -> impl Iterator<Item = usize> {
    entries.arrange_by(|a, b| a.0.cmp(&b.0).then(b.1.total_cmp(&a.1)));
    entries.into_iter().take(count).map(|entry| entry.2)
}
