//! Which items go together, measured for a few likely pairs.
//!
//! Spread over all pairs, a person's weight would drown in the noise. So public knowledge, such as
//! the words of titles, first says which pairs are worth asking about.

use std::cell::Cell;

use super::items::List;
use super::survey::{DAY, Survey};
use super::table::Strongest;
use super::{LINKS, is_like};
use crate::data::{Content, Csr, Time};
use crate::privacy::{Curator, Part};
use crate::{Result, memory};

/// Of one person's orders, one that is this much older than their last counts half as much.
const HALF_LIFE: Time = 60 * DAY;

/// Titles are compared this many times at most, for the most popular items first.
const MOST_COMPARISONS: usize = 50_000_000;
/// How many pairs each item proposes. With more, each would get less of a person's weight.
const PROPOSED: usize = 20;
/// Among equal matches, the popular ones are proposed, by this power of their totals.
const LEAN_EXPONENT: f32 = 0.3;
/// Where there is noise, a pair weighs less in a person's part by this power of its items' totals:
/// two bestsellers stand clear of it anyway.
const BALANCE_EXPONENT: f32 = 0.2;
/// A link is divided by its source's total. Where there is noise, which that would blow up for a rare
/// source, it is divided by this power of it.
const SOURCE_EXPONENT: f32 = 0.75;

/// For each item, the others worth asking about: the more popular of its matches in the catalog, or
/// with no description, those of its taste.
pub(super) fn likely(list: &List, content: &Content, tastes: &Csr) -> Result<Csr> {
    let lean = |item| if list.is_clear(item) { list.weight(item).powf(LEAN_EXPONENT) } else { 0.0 };
    let lean = memory::collect((0..list.len() as u32).map(lean))?;
    let mut is_compared = memory::filled(false, list.len())?;
    for item in list.heaviest(MOST_COMPARISONS / list.len())? {
        is_compared[item as usize] = content.describes(item);
    }
    let mut likely = Strongest::new(PROPOSED);
    for (item, is_compared) in (0..).zip(is_compared) {
        if is_compared {
            let matches = content.cosines(item)?.into_iter().zip(&lean);
            let matches = matches.map(|(cosine, lean)| (cosine * lean).powi(2));
            likely.add_row((0..).zip(matches).filter(|other| other.0 != item))?;
        } else {
            likely.add_row(tastes.row(item).iter())?;
        }
    }
    Ok(likely.finish())
}

/// For each item, those of the `likely` ones that people have with it: in one order, if there are
/// orders.
pub(super) fn learn(
    curator: &mut Curator,
    share: f64,
    list: &List,
    survey: &Survey,
    likely: [&Csr; 2],
) -> Result<Csr> {
    let pairs = Pairs::among(list, likely)?;
    let together = curator.sum(share, pairs.table.indices.len(), |person, part| {
        if survey.has_orders {
            let (last, _) = person.last_event();
            let lines = person.history().filter(|event| is_like(survey.scale, event.value));
            let lines = lines.filter_map(|event| Some((event.order?, event.item, event.time)));
            let mut lines = memory::collect(lines)?;
            lines.sort_unstable();
            lines.dedup_by_key(|&mut (order, item, _)| (order, item));
            for order in lines.chunk_by(|a, b| a.0 == b.0) {
                let age = last.zip(order[0].2).map_or(0, |(last, time)| last - time);
                let weight = (-age as f32 / HALF_LIFE as f32).exp2() / order.len() as f32;
                pairs.add(order.iter().map(|line| line.1), weight, part);
            }
        } else {
            let likes = person.items().filter(|&(_, value)| is_like(survey.scale, value));
            pairs.add(likes.map(|(item, _)| item), 1.0, part);
        }
        part.normalize();
        Ok([1.0])
    })?;

    // Much of what lies below this is the noise on pairs that nobody had.
    let floor = curator.deviation(share) / 4.0;
    let mut once = pairs.table;
    once.values.iter_mut().zip(together).for_each(|(value, [total])| *value = total - floor);
    once.retain(|_, _, total| total > 0.0);
    let (back, mut links) = (once.transpose(list.len())?, Strongest::new(LINKS));
    let exponent = if list.noise > 0.0 { SOURCE_EXPONENT } else { 1.0 };
    for item in 0..list.len() as u32 {
        let unit = list.weight(item).powf(-exponent);
        let both_ways = once.row(item).iter().chain(back.row(item).iter());
        links.add_row(both_ways.map(|(other, total)| (other, total * unit)))?;
    }
    Ok(links.finish())
}

struct Pairs {
    /// Each pair once, with its weight in a person's part. It is under its rarer item, which keeps
    /// the rows of bestsellers short.
    table: Csr,
    /// By item. All false, except within [`Self::add`].
    is_had: Vec<Cell<bool>>,
}

impl Pairs {
    fn among(list: &List, likely: [&Csr; 2]) -> Result<Self> {
        let links = (0..list.len() as u32).flat_map(|item| {
            likely
                .into_iter()
                .flat_map(move |it| it.row(item).indices)
                .map(move |&other| (item, other))
        });
        let clear = links.filter(|&(a, b)| list.is_clear(a) && list.is_clear(b));
        let rarer_first = |(a, b): (u32, u32)| {
            if (list.weight(a), a) < (list.weight(b), b) { (a, b) } else { (b, a) }
        };
        let mut pairs = memory::collect(clear.map(rarer_first))?;
        pairs.sort_unstable();
        pairs.dedup();
        let balance = if list.noise > 0.0 { -BALANCE_EXPONENT } else { 0.0 };
        let weighted =
            |&(a, b): &(u32, u32)| (a, b, (list.weight(a) * list.weight(b)).powf(balance));
        let table = Csr::gather(list.len(), pairs.iter().map(weighted))?;
        Ok(Self { table, is_had: memory::filled(Cell::new(false), list.len())? })
    }

    /// Adds each pair whose two items are both among these.
    fn add(&self, items: impl Iterator<Item = u32> + Clone, weight: f32, part: &mut Part) {
        let Self { table, is_had } = self;
        items.clone().for_each(|item| is_had[item as usize].set(true));
        for item in items.clone() {
            for pair in table.span(item).filter(|&at| is_had[table.indices[at] as usize].get()) {
                part.add(pair as u32, weight * table.values[pair]);
            }
        }
        items.for_each(|item| is_had[item as usize].set(false));
    }
}
