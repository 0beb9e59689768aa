//! A candidate once it has learned from a fold: a fitted model, or a published one.

use super::Candidate;
use super::fold::Case;
use crate::model::publish;
use crate::rank::{Query, Ranker};
use crate::task::Pace;
use crate::{Model, Published, Ratings, Recommend, Recommender, Result, memory};

pub(super) struct Entrant<'a> {
    model: Model,
    train: &'a Ratings,
    /// For each training item, its index in the model. A published model numbers its own.
    own_items: Vec<Option<u32>>,
}

impl<'a> Entrant<'a> {
    pub async fn learn(candidate: &Candidate, train: &'a Ratings, pace: &Pace) -> Result<Self> {
        let model = match &candidate.published {
            Some(options) => Model::Published(
                Published::load(&publish(train, None, options, pace).await?)?.into(),
            ),
            None => {
                let mut options = candidate.options.clone();
                options.search.k = candidate.sweep().into_iter().max().flatten();
                Model::Fitted(Recommender::learn(train, options, None, pace).await?.into())
            }
        };
        let (ids, own_ids) = (train.items().ids(), model.ranker().basis.item_ids());
        let own_items = (0..ids.len() as u32).map(|item| own_ids.find(ids.name(item)));
        Ok(Self { own_items: memory::collect(own_items)?, model, train })
    }

    pub fn ranker(&self) -> Ranker<'_> {
        self.model.ranker()
    }

    pub fn fitted(&self) -> Option<&Recommender> {
        if let Model::Fitted(model) = &self.model { Some(model) } else { None }
    }

    /// The model's index for a training item.
    pub fn own_item(&self, item: Option<u32>) -> Option<u32> {
        self.own_items[item? as usize]
    }

    /// The training index of one of the model's items.
    pub fn training_item(&self, own: u32) -> Option<u32> {
        self.train.items().ids().find(self.ranker().basis.item_ids().name(own))
    }

    /// A published model knows no users, so it is shown their history, as their browser would show
    /// it. `recode` is applied to the ratings that a visitor gives.
    pub fn query(&self, case: &Case, recode: impl Fn(f32) -> f32) -> Result<Query> {
        let entries = match (case.user, self.fitted()) {
            (Some(user), Some(model)) => return model.data.query(user),
            (Some(user), None) => {
                let (row, events) = (self.train.users().row(user), self.train.history(user).iter());
                memory::collect(
                    events.filter_map(|it| Some((it.item, row.get(it.item)?, it.time))),
                )?
            }
            (None, _) => memory::collect(case.given.iter().map(|it| (it.0, recode(it.1), None)))?,
        };
        let (basis, ids) = (self.ranker().basis, self.train.items().ids());
        let on_scale = |rating: f32| rating.clamp(basis.scale().low, basis.scale().high);
        let profile = entries.iter().map(|it| (ids.name(it.0), Some(on_scale(it.1)), it.2));
        Query::of_profile(basis, profile)
    }
}
