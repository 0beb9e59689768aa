//! One list for several people.

use super::predict::Estimate;
use super::{RankBy, Ranker, Recommendation, Request, Scores, Source, Strategy, Sum, Who};
use crate::error::ensure;
use crate::{Result, memory};

impl<'a> Ranker<'a> {
    pub(super) fn recommend_for_group(
        self,
        members: &[Who],
        strategy: Strategy,
        request: &Request,
    ) -> Result<Vec<Recommendation<'a>>> {
        ensure!(!members.is_empty(), InvalidArgument, "a group needs at least one member");
        let combine = |so_far: f64, next: f64, before: usize| match strategy {
            _ if before == 0 => next,
            Strategy::Average => so_far + (next - so_far) / (before + 1) as f64,
            Strategy::LeastMisery => so_far.min(next),
        };
        let queries = memory::try_collect(members.iter().map(|&who| self.query(who)))?;
        let mut group = Scores::new(self.basis.popularity().len(), Source::Popular, None)?;
        for (before, query) in queries.iter().enumerate() {
            let scores = self.score(query, request, None)?;
            let best = self.best(
                &scores,
                &[query],
                &Request { count: 1, repeats: request.repeats, ..Request::default() },
            )?;
            let unit = best
                .first()
                .map(|&item| scores.totals[item as usize])
                .filter(|&unit| unit > 0.0 && request.rank_by == RankBy::Score);
            for (item, (score, &source)) in scores.totals.iter().zip(&scores.sources).enumerate() {
                group.totals[item] =
                    combine(group.totals[item], score / unit.unwrap_or(1.0), before);
                if !group.sources[item].is_evidence() {
                    group.sources[item] = source;
                }
            }
        }
        let picks =
            self.best(&group, &Vec::from_iter(queries.iter().map(AsRef::as_ref)), request)?;
        let entry = |item| {
            let members = memory::try_collect(
                queries.iter().map(|query| self.predict(query, Some(item), &mut Sum::default())),
            )?;
            let joint = |of: fn(&Estimate) -> f64| {
                members
                    .iter()
                    .enumerate()
                    .fold(0.0, |so_far, (before, next)| combine(so_far, of(next), before))
            };
            let joint = Estimate {
                rating: joint(|each| each.rating),
                reliability: joint(|each| each.reliability),
                ..members[0]
            };
            let members = memory::collect(members.into_iter().map(|member| self.shown(member)))?;
            Ok(Recommendation { members, ..self.entry(item, &group, joint) })
        };
        memory::try_collect(picks.into_iter().map(entry))
    }
}
