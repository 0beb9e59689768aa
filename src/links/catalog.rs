//! The term of a score that comes from the catalog: how well an item matches the latest likes.

use super::{Recency, Trend, largest};
use crate::data::Content;
use crate::rank::{Basis, Cause, Scores, Source, Timeline};
use crate::{Result, memory};

/// A feature that all the likes of a set share counts up to this many times more.
const THEME: f32 = 4.5;
/// A match below this share of the best one is chance, such as a common word.
const LEAST_MATCH: f32 = 0.1;
/// The catalog's weight falls with this power of the number who have had the profile's items.
const EVIDENCE_EXPONENT: f32 = 0.25;

/// Adds each item's squared match with the person's latest likes. Call it once the other
/// evidence is in, since it stands in for that where an item is too new to have any.
pub(super) fn score(
    basis: &dyn Basis,
    timeline: &Timeline,
    trend: &Trend,
    gain: f32,
    scores: &mut Scores,
) -> Result<()> {
    let content = basis.content()?;
    let (mut likes, total) = Recency::INTENT.weigh(timeline, basis.scale());
    if likes.is_empty() || content.is_empty() {
        return Ok(());
    }
    likes.iter_mut().for_each(|like| like.1 /= total);
    let popularity = basis.popularity();
    let scarcity = |&(item, weight): &(u32, f32)| {
        weight * (popularity[item as usize].raters as f32 + 2.0).powf(-EVIDENCE_EXPONENT)
    };
    let gain = gain * likes.iter().map(scarcity).sum::<f32>();

    let emphasis = themes(content, basis, timeline)?;
    let wanted = |&(own, weight): &(u32, f32)| {
        let (features, emphasis) = (content.features(own).iter(), &emphasis);
        features.map(move |(feature, it)| (feature, it * weight * emphasis(feature)))
    };
    let mut profile = memory::filled(0.0, content.size())?;
    likes.iter().flat_map(wanted).for_each(|(feature, it)| profile[feature as usize] += it);
    let mut matches = content.matches((0..).zip(profile))?;
    // An item that the person has had matches itself, which says nothing.
    for had in timeline.items.iter().filter(|had| content.describes(had.item)) {
        matches[had.item as usize] = 0.0;
    }

    let matching = above(&matches, LEAST_MATCH * largest(&matches))?;
    let matches = matching.iter().map(|&item| (item, matches[item as usize].powi(2)));
    let (lean, usual) = (trend.lean(), usual_score(matches.clone(), basis, scores));
    for (item, square) in matches {
        let newness = (popularity[item as usize].raters as f32 + 1.0).powi(2).recip();
        let value = f64::from(square * (gain * lean(item) + usual * newness));
        if value > scores.totals[item as usize] {
            scores.sources[item as usize] = Source::Catalog;
        }
        scores.totals[item as usize] += value;
        if scores.explained == Some(item) {
            // Each like is credited with its part of the match.
            let features = content.features(item);
            let part = |like: &(u32, f32)| -> f64 {
                let shared = wanted(like).filter_map(|(at, it)| Some(features.get(at)? * it));
                shared.map(f64::from).sum()
            };
            let whole: f64 = likes.iter().map(part).sum();
            let term = |like: &(u32, f32)| (Cause::Catalog(like.0), value * part(like) / whole);
            scores.terms.extend(likes.iter().map(term));
        }
    }
    Ok(())
}

/// What each feature's weight is multiplied by. Three horror films have little else in common,
/// and their mean is a poor match for any film. So a feature gains with the chance that two
/// likes of the latest step both have it.
fn themes(
    content: &Content,
    basis: &dyn Basis,
    timeline: &Timeline,
) -> Result<impl Fn(u32) -> f32> {
    let (likes, count) = Recency { decay: 0.0, steps: 1 }.weigh(timeline, basis.scale());
    let mut themes = memory::filled(0.0f32, content.size())?;
    let features = likes.iter().flat_map(|like| content.features(like.0).indices);
    features.for_each(|&feature| themes[feature as usize] += 1.0);
    let pairs = |count: f32| count * (count - 1.0);
    Ok(move |feature| {
        1.0 + THEME * (pairs(themes[feature as usize]) / (pairs(count) + 1.0)).powi(3)
    })
}

/// The places of the values above `least`, found with no branch to mispredict.
fn above(values: &[f32], least: f32) -> Result<Vec<u32>> {
    let (mut places, mut found) = (memory::filled(0, values.len() + 1)?, 0);
    for (place, &value) in (0..).zip(values) {
        places[found] = place;
        found += usize::from(value > least);
    }
    places.truncate(found);
    Ok(places)
}

/// What the items that people have had score for each unit of squared match, by least squares. A
/// new item is expected to do as well. That is much for another color of a bag, since the old colors
/// score high, and next to nothing for one more drama among thousands.
fn usual_score(
    squares: impl Iterator<Item = (u32, f32)>,
    basis: &dyn Basis,
    scores: &Scores,
) -> f32 {
    let (popularity, mut scored, mut all) = (basis.popularity(), 0.0, f32::MIN_POSITIVE);
    for (item, square) in squares.filter(|it| popularity[it.0 as usize].raters > 0) {
        scored += scores.totals[item as usize] as f32 * square;
        all += square * square;
    }
    scored / all
}
