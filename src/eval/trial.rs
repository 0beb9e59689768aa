//! Fits one candidate on one fold, and puts the test users' questions to it.
//!
//! Users are taken in chunks, which bounds the memory. Within a chunk the questions go item by item,
//! so `item-knn` too searches once for all of them. For other methods a chunk is one user.

use super::entrant::Entrant;
use super::fold::{Case, Fold};
use super::judge::{Guess, Judge};
use super::tally::FoldTally;
use super::{Candidate, Plan, Ranking, list};
use crate::data::Axis;
use crate::rank::{Query, Sum};
use crate::task::Pace;
use crate::{RankBy, Result, memory};

/// About how many predictions a chunk of `item-knn` holds.
const CHUNK: usize = 1 << 19;

pub(super) async fn run(
    plan: &Plan,
    candidate: &Candidate,
    fold: &Fold,
    pace: &Pace,
) -> Result<FoldTally> {
    let (traits, like_above) = (candidate.traits(), candidate.options.like_above);
    let scale = fold.train.scale();
    let like_above = like_above.map_or(scale.like_above, |above| above as f32);
    let recode = |rating| match rating {
        _ if !candidate.likes_only => rating,
        _ if rating > like_above => scale.high,
        _ => scale.low,
    };
    let train = if candidate.likes_only { &fold.train.map(recode)? } else { &fold.train };
    let fitted = if traits.slow_to_fit { 0.9 } else { 0.2 };

    let started = pace.worked_ms();
    let model = Entrant::learn(candidate, train, &pace.part(0.0, fitted)).await?;
    let mut build = pace.worked_ms() - started;
    // Left until first needed, the biases would be learned on the predictions' clock.
    if let Some(model) = model.fitted() {
        model.data.learn_biases(&pace.part(fitted, fitted)).await;
    }
    if plan.fallback || traits.uses_biases {
        build = pace.worked_ms() - started;
    }
    let mut trial =
        Trial::new(Judge { plan, train: &fold.train }, candidate, &model, pace.part(fitted, 1.0))?;
    trial.fold_tally.time.build = build;

    let mut ticker = trial.pace.ticker("evaluating", fold.cases.len());
    let (mut chunk, mut asked) = (Vec::new(), 0);
    for (done, case) in (1..).zip(&fold.cases) {
        let subject = trial.subject(case, model.query(case, recode)?)?;
        asked += subject.guesses.len();
        memory::push(&mut chunk, subject)?;
        if !trial.by_item || asked >= CHUNK || done == fold.cases.len() {
            trial.predict(&mut chunk, done, fold.cases.len()).await?;
            for subject in chunk.drain(..) {
                trial.judge(subject)?;
                ticker.tick(done).await;
            }
            asked = 0;
        }
    }
    Ok(trial.fold_tally)
}

struct Trial<'a> {
    judge: Judge<'a>,
    model: &'a Entrant<'a>,
    sweep: Vec<usize>,
    rank_by: Option<RankBy>,
    by_item: bool,
    pace: Pace,
    fold_tally: FoldTally,
}

/// A test user in the course of being asked.
struct Subject<'a> {
    case: &'a Case,
    query: Query,
    /// The items to predict: the held-out ones, and then the catalog if it is ranked by rating.
    items: Vec<Option<u32>>,
    /// By K, and then as `items`.
    guesses: Vec<Guess>,
}

impl<'a> Trial<'a> {
    fn new(
        judge: Judge<'a>,
        candidate: &Candidate,
        model: &'a Entrant<'a>,
        pace: Pace,
    ) -> Result<Self> {
        let (plan, voters) = (judge.plan, candidate.traits().voters);
        let sweep = Vec::from_iter(candidate.sweep().iter().map(|k| k.unwrap_or(usize::MAX)));
        let edges = plan.similarity_bins.as_ref().filter(|_| voters == Some(Axis::Users));
        let fold_tally = FoldTally {
            span: judge.span(),
            catalog: judge.train.items().present().count(),
            tallies: sweep.iter().map(|_| judge.blank()).collect::<Result<_>>()?,
            bins: vec![Default::default(); edges.map_or(0, |edges| edges.len() - 1)],
            ..FoldTally::default()
        };
        let (rank_by, by_item) = (plan.rank_by(candidate), voters == Some(Axis::Items));
        Ok(Self { judge, model, sweep, rank_by, by_item, pace, fold_tally })
    }

    fn subject(&self, case: &'a Case, query: Query) -> Result<Subject<'a>> {
        let mut items = Vec::from_iter(case.held_out.iter().map(|entry| entry.0));
        if (self.judge.plan.ranking, self.rank_by) == (Ranking::WholeCatalog, Some(RankBy::Rating))
        {
            let is_new = |own| self.judge.plan.repeats || query.row().get(own).is_none();
            let unrated = |&item: &u32| self.model.own_item(Some(item)).is_some_and(is_new);
            items.extend(self.judge.train.items().present().filter(unrated).map(Some));
        }
        let guesses =
            memory::filled(Guess::default(), items.len().saturating_mul(self.sweep.len()))?;
        Ok(Subject { case, query, items, guesses })
    }

    /// Runs a search for neighbors, on their clock and not on that of predictions.
    fn search(&mut self, query: &Query, item: Option<u32>) -> Result<()> {
        let started = self.pace.worked_ms();
        self.model.fitted().map(|model| model.search_ahead(query, item)).transpose()?;
        let took = self.pace.worked_ms() - started;
        self.fold_tally.time.neighbors += took;
        self.fold_tally.time.prediction -= took;
        Ok(())
    }

    /// Fills in the guesses of a chunk that ends at user `done` of `total`.
    async fn predict(
        &mut self,
        chunk: &mut [Subject<'_>],
        done: usize,
        total: usize,
    ) -> Result<()> {
        let mut questions = memory::with_capacity(chunk.iter().map(|it| it.items.len()).sum())?;
        for (who, subject) in chunk.iter().enumerate() {
            questions.extend(subject.items.iter().enumerate().map(|(at, &item)| (item, who, at)));
        }
        if self.by_item {
            questions.sort_unstable();
        }
        let [from, to] = [done - chunk.len(), done].map(|users| users as f64 / total as f64);
        let (pace, mut answered) = (self.pace.part(from, to), 0);
        let (by_item, ranker) = (self.by_item, self.model.ranker());
        for run in questions.chunk_by(|a, b| !by_item || a.0 == b.0).flat_map(|run| run.chunks(256))
        {
            let (started, (item, who, _)) = (self.pace.worked_ms(), run[0]);
            if item.is_some() || !by_item {
                self.search(&chunk[who].query, item)?;
            }
            for &(item, who, at) in run {
                let Subject { query, items, guesses, .. } = &mut chunk[who];
                for (&k, guesses) in self.sweep.iter().zip(guesses.chunks_mut(items.len())) {
                    query.most_voters = k;
                    let prediction =
                        ranker.predict(query, self.model.own_item(item), &mut Sum::default())?;
                    let is_fallback = prediction.source != ranker.evidence.source();
                    guesses[at] = Guess { rating: prediction.rating, is_fallback };
                }
            }
            self.fold_tally.time.prediction += self.pace.worked_ms() - started;
            answered += run.len();
            pace.checkpoint("evaluating", answered, questions.len()).await;
        }
        Ok(())
    }

    fn judge(&mut self, mut subject: Subject) -> Result<()> {
        let (case, asked) = (subject.case, subject.items.len());
        self.fold_tally.users += 1;
        self.fold_tally.unknown_users += usize::from(subject.query.timeline.items.is_empty());
        self.fold_tally.ratings += case.held_out.len();
        for at in 0..self.sweep.len() {
            let guesses = &subject.guesses[at * asked..][..asked];
            self.judge.errors(case, guesses, &mut self.fold_tally.tallies[at]);
            let Some(rank_by) = self.rank_by else { continue };
            let started = self.pace.worked_ms();
            subject.query.most_voters = self.sweep[at];
            let picks = match rank_by {
                RankBy::Score => {
                    self.search(&subject.query, None)?;
                    list::by_score(self.judge.plan, case, self.model, &subject.query)?
                }
                RankBy::Rating => list::by_rating(self.judge.plan, case, &subject.items, guesses),
            };
            self.fold_tally.time.prediction += self.pace.worked_ms() - started;
            self.judge.list(case, &picks, &mut self.fold_tally.tallies[at]);
        }
        if let Some(edges) =
            self.judge.plan.similarity_bins.as_ref().filter(|_| !self.fold_tally.bins.is_empty())
            && let Some(model) = self.model.fitted()
        {
            let found = model.data.neighbors(Axis::Users)?.find(subject.query.row(), case.user);
            self.judge.votes(case, &found.by_index(), edges, &mut self.fold_tally.bins);
        }
        Ok(())
    }
}
