//! How good and how fast a method is, measured on ratings that it has not seen.
//!
//! A [`Plan`] cuts the data into folds. Each candidate is fitted on each fold and tried on its test
//! users, which fills a table of exact sums. So several workers can each run a [`Share`] of the
//! work, and the merged tables are the same to the last bit.

mod entrant;
mod fold;
mod judge;
mod list;
mod plan;
mod report;
mod split;
mod tally;
mod trial;

use serde::{Deserialize, Serialize};

pub use plan::{Average, Candidate, Plan, Ranking};
pub use report::{Evaluation, EvaluationResult, FoldResult, Measures, SimilarityBin};
pub use split::{
    Basket, ByTime, HoldOut, KFold, Paper, Split, SplitOptions, Visitors, hold_out, hold_out_paced,
};
use tally::FoldTally;
pub use tally::Times;

use crate::task::{self, Pace, Share};
use crate::{Ratings, Result};

/// Runs a plan.
///
/// ```
/// use ejnr::eval::{KFold, Plan, Split, evaluate};
///
/// let rows = (0..400).map(|n| ((n / 20).to_string(), (n % 20).to_string(), Some((n % 5 + 1) as f32)));
/// let plan = Plan { split: Split::KFold(KFold { folds: 4 }), ..Plan::default() };
/// let evaluation = evaluate(&ejnr::Ratings::new(rows)?, &plan)?;
/// assert_eq!(evaluation.results[0].folds.len(), 4);
/// assert!(evaluation.results[0].mean.measures.mae < Some(0.5));
/// # Ok::<(), ejnr::Error>(())
/// ```
pub fn evaluate(ratings: &Ratings, plan: &Plan) -> Result<Evaluation> {
    let whole = task::run(async |pace| plan.run(ratings, Share::WHOLE, pace).await)?;
    plan.report(vec![whole])
}

impl Share {
    /// Its share of one fold's test users. Folds are dealt out whole while there is one for every
    /// worker, so that a model is fitted only once; the rest are split.
    fn of_fold(self, fold: usize, folds: usize) -> Option<Self> {
        if fold >= folds - folds % self.of {
            return Some(self);
        }
        (fold % self.of == self.index).then_some(Self::WHOLE)
    }
}

/// What a [`Share`] measured, for [`Plan::report`] to merge.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Tallies(Vec<FoldTally>);

impl Plan {
    /// Does one worker's share, as a call that can pause.
    pub async fn run(&self, ratings: &Ratings, share: Share, pace: &Pace) -> Result<Tallies> {
        self.check()?;
        share.check()?;
        let folds = self.split.folds();
        let mine = (0..folds).filter_map(|fold| Some((fold, share.of_fold(fold, folds)?)));
        let mine = Vec::from_iter(mine);
        let (mut fold_tallies, trials) = (Vec::new(), (mine.len() * self.methods.len()) as f64);
        for (number, users) in mine {
            let reached = fold_tallies.len() as f64 / trials;
            let fold =
                fold::Fold::new(ratings, self, number, users, &pace.part(reached, reached)).await?;
            for (index, candidate) in self.methods.iter().enumerate() {
                let done = fold_tallies.len() as f64;
                let pace = pace.part(done / trials, (done + 1.0) / trials);
                pace.checkpoint("splitting", 0, 1).await;
                let fold_tally = trial::run(self, candidate, &fold, &pace).await?;
                fold_tallies.push(FoldTally { candidate: index, fold: number, ..fold_tally });
            }
        }
        Ok(Tallies(fold_tallies))
    }
}
