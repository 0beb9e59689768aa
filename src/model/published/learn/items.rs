//! The releases about single items: which there are, what they are called, and how they fare.

use super::is_like;
use super::survey::DAY;
use crate::data::{Catalog, IdList, Ids, Item, Scale, Time, compare_ids};
use crate::privacy::{Curator, Key, Label};
use crate::rank::Biases;
use crate::sort::Arrange;
use crate::{Result, memory};

/// A dislike helps to put an item on the list, by this much beside a like.
const DISLIKE: f32 = 0.3;
/// A sale counts half as much toward what is popular now after this long.
const HALF_LIFE: Time = 14 * DAY;
/// Today's sale weighs this much before clipping, so that last week's still counts in full.
const FRESH: f32 = 1.5;
/// A rise is shrunk here and again when it is served, and this power makes up for one of them.
const STEEPNESS: f32 = 1.3;
/// An item that has not sold of late falls no further than this, so that it can still be picked.
const LEAST_RISE: f32 = 0.1;

/// The items that the file may name, in id order.
pub(super) struct List {
    pub ids: Ids,
    /// Each item's total over people, who each spread a weight of length 1 over their items.
    pub totals: Vec<f32>,
    /// The deviation of the noise in a total.
    pub noise: f32,
}

impl List {
    /// The items of a `given` catalog, and all others that enough people have had.
    pub fn select<'a>(
        curator: &mut Curator<'a>,
        share: f64,
        given: &[&'a Item],
        scale: Scale,
    ) -> Result<Self> {
        let public = given.iter().map(|item| Key::Item(&item.id));
        let found = curator.select(share, public, |person, keys| {
            let weight = |value| if is_like(scale, value) { 1.0 } else { DISLIKE };
            memory::reserve(keys, person.values().len())?;
            keys.extend(person.all_items().map(|(id, value)| (Key::Item(id), weight(value))));
            Ok(())
        })?;
        let mut found = memory::collect(found.into_iter().filter_map(|(key, total)| match key {
            Key::Item(id) => Some((id, total.max(0.0))),
            _ => None,
        }))?;
        found.arrange_by(|a, b| compare_ids(a.0, b.0));
        let mut ids = IdList::default();
        found.iter().try_for_each(|(id, _)| ids.push(id))?;
        let (ids, totals) = (Ids::from_sorted(ids), found.iter().map(|item| item.1));
        curator.list(&ids);
        Ok(Self { ids, totals: memory::collect(totals)?, noise: curator.deviation(share) })
    }

    pub fn len(&self) -> usize {
        self.totals.len()
    }

    /// An item's total, kept far enough from 0 to divide by.
    pub fn weight(&self, item: u32) -> f32 {
        self.totals[item as usize] + self.noise.max(0.5)
    }

    /// Whether its total stands clear of the noise. No budget is spent on the other items.
    pub fn is_clear(&self, item: u32) -> bool {
        self.totals[item as usize] > 2.0 * self.noise
    }

    /// The `most` heaviest of the clear items, heaviest first.
    pub fn heaviest(&self, most: usize) -> Result<Vec<u32>> {
        let mut items = memory::collect((0..self.len() as u32).filter(|&it| self.is_clear(it)))?;
        items.arrange_by(|&a, &b| self.weight(b).total_cmp(&self.weight(a)).then(a.cmp(&b)));
        items.truncate(most);
        Ok(items)
    }

    /// The `given` descriptions, and for each other item the one that most people's rows carry, if
    /// enough do. With no `share`, rows are not asked.
    pub fn describe(&self, curator: &mut Curator, share: f64, given: &[&Item]) -> Result<Catalog> {
        let mut found = Vec::new();
        if share > 0.0 {
            found = curator.select(share, std::iter::empty(), |person, keys| {
                // A bestseller's title passes anyway, so the weight goes where it is needed.
                let weight = |item| 100.0 / self.weight(item);
                let key =
                    |(item, said): (u32, _)| (Key::Label(item, Label::from(said)), weight(item));
                person.descriptions().try_for_each(|said| memory::push(keys, key(said)))
            })?;
        }
        // Of an id's descriptions, the catalog keeps the last.
        memory::room_for(size_of_val(&found[..]))?;
        found.arrange_by(|a, b| a.1.total_cmp(&b.1));
        let said = found.into_iter().filter_map(|(key, _)| match key {
            Key::Label(item, label) => Some((self.ids.name(item), label)),
            _ => None,
        });
        let given = given.iter().map(|&item| (item.id.as_str(), Label::from(item)));
        let items = said.chain(given).map(|(id, Label { title, year, genres, tags })| {
            let texts =
                |texts: &[String]| memory::try_collect(texts.iter().map(|it| memory::owned(it)));
            let (id, title) = (memory::owned(id)?, memory::owned(title)?);
            Ok(Item {
                id,
                title,
                year,
                genres: texts(genres)?,
                tags: texts(tags)?,
                ..Item::default()
            })
        });
        Catalog::within_memory(memory::try_collect(items)?)
    }

    /// How many times its usual share of the sales each item has had of late.
    pub fn rises(
        &self,
        curator: &mut Curator,
        share: f64,
        scale: Scale,
        now: Time,
    ) -> Result<Vec<f32>> {
        let recent = curator.sum(share, self.len(), |person, part| {
            for event in person.history().rev().filter(|event| is_like(scale, event.value)) {
                let Some(time) = event.time else { break };
                let age = (now - time).max(0) as f32 / HALF_LIFE as f32;
                if age > 12.0 {
                    break;
                }
                let weight = part.weight(event.item);
                *weight = weight.max(FRESH * (-age).exp2());
            }
            Ok([1.0])
        })?;
        let recent = recent.as_flattened();
        let clear = (0..self.len() as u32).filter(|&item| self.is_clear(item));
        let sums = clear.map(|item| (recent[item as usize], self.weight(item)));
        let (lately, ever) = sums.fold((0.0, 0.0), |a, b| (a.0 + b.0, a.1 + b.1));
        let usual = (lately / ever).max(0.0);
        let shrinkage = 0.7 * curator.deviation(share) + 0.3;
        memory::collect((0..).zip(recent).map(|(item, recent)| {
            let rise = (recent.max(0.0) + shrinkage) / (usual * self.weight(item) + shrinkage);
            rise.powf(STEEPNESS).max(LEAST_RISE)
        }))
    }

    /// The mean rating, and how far each item lies from it. A rating splits a person's weight on an
    /// item between the bottom and the top of the scale.
    pub fn biases(&self, curator: &mut Curator, share: f64, scale: Scale) -> Result<Biases> {
        let ends = curator.sum(share, 2 * self.len(), |person, part| {
            for (item, rating) in person.items().filter(|&(item, _)| self.is_clear(item)) {
                let height = ((rating - scale.low) / scale.span()).clamp(0.0, 1.0);
                part.add(2 * item, 1.0 - height);
                part.add(2 * item + 1, height);
            }
            Ok([1.0])
        })?;
        let (ends, _) = ends.as_flattened().as_chunks::<2>();
        let clear = (0..).zip(ends).filter(|&(item, _)| self.is_clear(item));
        let [bottom, top] =
            clear.fold([0.0; 2], |sum, (_, ends)| [sum[0] + ends[0], sum[1] + ends[1]]);
        let noise = curator.deviation(share);
        // With next to nothing but noise, the mean stays a little above the middle.
        let prior = noise * (self.len() as f32).sqrt() + 1.0;
        let mean = (top.max(0.0) + 0.6 * prior) / (top.max(0.0) + bottom.max(0.0) + prior);
        let bias = |(item, &[bottom, top]): (u32, &[f32; 2])| {
            // Items differ by about an eighth of the scale, so the noise swamps a total below this.
            let (total, least) = (self.totals[item as usize], 6.0 * noise + 1.0);
            let trust = total.powi(2) / (total.powi(2) + least.powi(2));
            let above = top * (1.0 - mean) - bottom * mean;
            let bias = trust * above / (top + bottom).max(total).max(1.0);
            if self.is_clear(item) { bias.clamp(-mean, 1.0 - mean) * scale.span() } else { 0.0 }
        };
        let items = memory::collect((0..).zip(ends).map(bias))?;
        Ok(Biases { mean: f64::from(scale.low + mean * scale.span()), users: Vec::new(), items })
    }
}
