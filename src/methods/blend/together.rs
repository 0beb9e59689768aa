//! Links between items that people have together: in one order, or one soon after the other.
//!
//! Both are counted the same way. Histories are cut into groups, which are orders or instants. For
//! each item, every group that holds it adds to the items in and around that group. The work for one
//! event is bounded by the window, so a long history costs no more than its length.

use super::learn::links_per_item;
use super::trust::Trust;
use crate::data::{Csr, Event, Row};
use crate::methods::trending::{Fading, liked_events};
use crate::task::Pace;
use crate::{Ratings, Result, memory};

/// An item that is d places later counts d^-0.7, up to this distance.
const WINDOW: usize = 20;
const DISTANCE_EXPONENT: f32 = 0.7;
/// An item that came before counts this much of one that came after.
const BACKWARD: f32 = 0.2;
/// A larger order is a wholesaler's, and says little of any two of its items.
const LARGEST_ORDER: usize = 100;
/// Each item of an order shares out this many votes among them all.
const ORDER_VOTES: f32 = 6.0;
/// What goes with what changes more slowly than what is popular.
const SLOWER_FADING: f32 = 2.0;
/// A count is divided by those of its source and of its target, plus two, to these powers.
const SOURCE_EXPONENT: f32 = 0.65;
const FOLLOWER_EXPONENT: f32 = 0.15;
const COMPANION_EXPONENT: f32 = 0.3;
/// Weights are drawn toward a usual one, so that an item on which several of a profile's items agree
/// beats one that a single item is keen on. The power is 3/4.
const USUAL_WEIGHT: f32 = 0.1;

/// For each item, those that people have soon after it.
pub(super) async fn follows(
    ratings: &Ratings,
    trust: Trust,
    fading: Fading,
    pace: &Pace,
) -> Result<Csr> {
    if !ratings.has_times() || ratings.time_span().is_none_or(|[first, last]| first == last) {
        return Csr::gather(0, std::iter::empty());
    }
    let instants =
        Groups::new(ratings, |event| event.time, trust, fading, &pace.part(0.0, 0.2)).await?;
    // Within an instant the order is unknown, so distances run from middle to middle, in half places.
    let closeness: [f32; 2 * WINDOW + 1] =
        std::array::from_fn(|halves| (halves as f32 / 2.0).powf(-DISTANCE_EXPONENT));
    let around = |instant: usize, weight: f32, counts: &mut Counts| {
        let size = instants.items(instant).len();
        if let Some(close) = closeness.get(size).filter(|_| size > 1 && !ratings.has_orders()) {
            counts.add(instants.items(instant), weight * close * BACKWARD.midpoint(1.0));
        }
        for (direction, weight) in [(1, weight), (-1, weight * BACKWARD)] {
            let (mut other, mut halves) = (instant.wrapping_add_signed(direction), size);
            while instants.users.get(other) == Some(&instants.users[instant]) {
                let items = instants.items(other);
                let Some(close) = closeness.get(halves + items.len()) else { break };
                counts.add(items, weight * close);
                (other, halves) = (other.wrapping_add_signed(direction), halves + 2 * items.len());
            }
        }
    };
    instants.links(ratings.items().size(), FOLLOWER_EXPONENT, around, &pace.part(0.2, 1.0)).await
}

/// For each item, those that share orders with it.
pub(super) async fn baskets(
    ratings: &Ratings,
    trust: Trust,
    fading: Fading,
    pace: &Pace,
) -> Result<Csr> {
    if !ratings.has_orders() {
        return Csr::gather(0, std::iter::empty());
    }
    let order = |event: Event| event.order.map(i64::from);
    let orders = Groups::new(ratings, order, trust, fading, &pace.part(0.0, 0.2)).await?;
    let within = |order: usize, weight: f32, counts: &mut Counts| {
        let items = orders.items(order);
        counts.add(items, weight * ORDER_VOTES / items.len() as f32);
    };
    orders.links(ratings.items().size(), COMPANION_EXPONENT, within, &pace.part(0.2, 1.0)).await
}

/// Everyone's liked items in groups, user by user.
struct Groups {
    starts: Vec<u32>,
    items: Vec<u32>,
    users: Vec<u32>,
    /// Less for an old group, and for one whose user has had little else.
    weights: Vec<f32>,
}

impl Groups {
    /// A user's events with the same `key` make a group. Those with none are left out.
    async fn new(
        ratings: &Ratings,
        key: impl Fn(Event) -> Option<i64>,
        trust: Trust,
        fading: Fading,
        pace: &Pace,
    ) -> Result<Self> {
        let fading = Fading { half_life: fading.half_life.map(|it| it * SLOWER_FADING), ..fading };
        let mut groups = Self::with_room(ratings, &key, &pace.part(0.0, 0.0)).await?;
        let (mut events, mut ticker) = (Vec::new(), pace.ticker("links", ratings.users().size()));
        for (user, history) in (0..).zip(ratings.histories()) {
            events.clear();
            memory::reserve(&mut events, history.len())?;
            let keyed = |event| Some((key(event)?, event.item, event.time));
            events.extend(liked_events(ratings, user, history).filter_map(keyed));
            events.sort_unstable();
            events.dedup_by_key(|event| (event.0, event.1));
            let trust = trust.of(ratings.users().row(user).len());
            for group in events.chunk_by(|a, b| a.0 == b.0) {
                groups.items.extend(group.iter().map(|event| event.1));
                groups.starts.push(groups.items.len() as u32);
                groups.users.push(user);
                groups.weights.push(trust * fading.weight(group[0].2));
            }
            ticker.tick(user as usize).await;
        }
        Ok(groups)
    }

    /// Growing lists of millions would hold the thread, and take up to twice the memory.
    async fn with_room(
        ratings: &Ratings,
        key: impl Fn(Event) -> Option<i64>,
        pace: &Pace,
    ) -> Result<Self> {
        let (mut items, mut groups, mut ticker) = (0, 0, pace.ticker("links", 1));
        for (user, history) in (0..).zip(ratings.histories()) {
            let mut last = None;
            for key in liked_events(ratings, user, history).filter_map(&key) {
                items += 1;
                groups += usize::from(last.replace(key) != Some(key));
            }
            ticker.tick(0).await;
        }
        let mut starts = memory::with_capacity(groups + 1)?;
        starts.push(0);
        let (users, weights) = (memory::with_capacity(groups)?, memory::with_capacity(groups)?);
        Ok(Self { starts, items: memory::with_capacity(items)?, users, weights })
    }

    #[inline]
    fn items(&self, group: usize) -> &[u32] {
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    /// Each of `size` items' strongest links. `count` adds up what one of an item's groups says.
    async fn links(
        &self,
        size: usize,
        target_exponent: f32,
        count: impl Fn(usize, f32, &mut Counts),
        pace: &Pace,
    ) -> Result<Csr> {
        let entries = |group: usize| {
            let items = Some(self.items(group)).filter(|items| items.len() <= LARGEST_ORDER);
            items.into_iter().flatten().map(move |&item| (item, group as u32, self.weights[group]))
        };
        let mut groups_of =
            Csr::gather_paced(size, self.users.len(), entries, &pace.part(0.0, 0.2)).await?;
        let (mut totals, mut ticker) =
            (memory::with_capacity(size)?, pace.part(0.2, 0.2).ticker("links", size));
        for item in 0..size as u32 {
            totals.push(self.discount(&mut groups_of, item));
            ticker.tick(item as usize).await;
        }

        // Counts are taken relative to that of the usual event's item, so the data's size drops out.
        let usual = 2.0
            + totals.iter().map(|it| it * it).sum::<f32>() / totals.iter().sum::<f32>().max(1e-9);
        let relative = |total: f32| (total + 2.0) / usual;
        let damping =
            memory::collect(totals.iter().map(|&it| relative(it).powf(-target_exponent)))?;

        let mut links = Csr::gather(0, std::iter::empty())?;
        let mut counts = Counts::new(size)?;
        let (most, mut ticker) = (links_per_item(size), pace.part(0.2, 1.0).ticker("links", size));
        for item in 0..size as u32 {
            let Row { indices, values } = groups_of.row(item);
            // A bestseller's groups alone can take longer than a frame.
            for (groups, weights) in indices.chunks(256).zip(values.chunks(256)) {
                for (&group, &weight) in groups.iter().zip(weights).filter(|group| *group.1 > 1e-9)
                {
                    count(group as usize, weight, &mut counts);
                }
                ticker.tick(item as usize).await;
            }
            let unit = relative(totals[item as usize]).powf(-SOURCE_EXPONENT) / usual;
            for &(other, count) in counts.take_strongest(most, item, &damping) {
                let root = (count * unit / USUAL_WEIGHT).sqrt();
                let weight = USUAL_WEIGHT * root * root.sqrt();
                memory::push(&mut links.indices, other)?;
                memory::push(&mut links.values, weight)?;
            }
            memory::push(&mut links.offsets, links.indices.len() as u32)?;
            ticker.tick(item as usize).await;
        }
        Ok(links)
    }

    /// Makes someone who has had an item n times count as √n people, and not as n. Returns what the
    /// item's groups then weigh in all.
    fn discount(&self, groups_of: &mut Csr, item: u32) -> f32 {
        let span = groups_of.span(item);
        let (groups, weights) = (&groups_of.indices[span.clone()], &mut groups_of.values[span]);
        let mut rest = weights.iter_mut();
        for own in groups.chunk_by(|&a, &b| self.users[a as usize] == self.users[b as usize]) {
            rest.by_ref().take(own.len()).for_each(|weight| *weight /= (own.len() as f32).sqrt());
        }
        weights.iter().sum()
    }
}

/// A sum for every item, of which few are in use at a time.
struct Counts {
    sums: Vec<f32>,
    /// The first `used` are the items whose sums are above zero. It has one place to spare.
    touched: Vec<u32>,
    used: usize,
    strongest: Vec<(u32, f32)>,
}

impl Counts {
    fn new(size: usize) -> Result<Self> {
        let (sums, touched) = (memory::filled(0.0, size)?, memory::filled(0, size + 1)?);
        Ok(Self { sums, touched, used: 0, strongest: memory::with_capacity(size)? })
    }

    /// `value` must be above zero.
    #[inline]
    fn add(&mut self, items: &[u32], value: f32) {
        for &item in items {
            // Written always and kept if it is new, since a branch on that would be a coin toss.
            self.touched[self.used] = item;
            self.used += usize::from(self.sums[item as usize] == 0.0);
            self.sums[item as usize] += value;
        }
    }

    /// Empties the sums, and returns the `most` largest, once damped, of the items but `source`.
    fn take_strongest(&mut self, most: usize, source: u32, damping: &[f32]) -> &[(u32, f32)] {
        self.strongest.clear();
        for &item in &self.touched[..std::mem::take(&mut self.used)] {
            let sum = std::mem::take(&mut self.sums[item as usize]) * damping[item as usize];
            if item != source {
                self.strongest.push((item, sum));
            }
        }
        if self.strongest.len() > most {
            let stronger = |a: &(u32, f32), b: &(u32, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
            self.strongest.select_nth_unstable_by(most, stronger);
            self.strongest.truncate(most);
        }
        &self.strongest
    }
}
