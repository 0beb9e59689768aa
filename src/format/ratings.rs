//! Ratings, at a little over a byte each, under the indices that they had.
//!
//! Few different values occur, so they are listed once. A rating is then one varint: the number of
//! items skipped since the user's last, above the bits of its value's place in that list.
//! Data with times or orders is stored as its `events` instead.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Body, Kind, Sections, Writer, check, corrupt};
use crate::data::{Csr, History, Ids, MAX_RATINGS, Ratings, Scale, Side};
use crate::task::{self, Pace};
use crate::{Result, memory};

impl Ratings {
    /// The ratings, ids and catalog, for [`Self::from_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        Writer::write(Kind::Ratings, &mut bytes, &|file| file.put_ratings(self)).map(|()| bytes)
    }

    /// The ratings that [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let file = Sections::open(bytes)?;
        check(file.kind == Kind::Ratings, "header")?;
        task::run(async |pace| file.ratings(pace).await)
    }
}

impl Writer<'_> {
    pub fn put_ratings(&mut self, ratings: &Ratings) -> Result<()> {
        let (users, items) = (ratings.users(), ratings.items().ids());
        self.put_scale(ratings.scale());
        self.put("duplicates", &ratings.reading.duplicates);
        self.put_catalog(ratings);
        self.put_list("users", (0..users.size() as u32).map(|user| stored_name(users, user)));
        self.put_list("items", (0..items.len() as u32).map(|item| items.name(item)));

        let mut values = Values::default();
        ratings
            .histories()
            .flat_map(History::iter)
            .try_for_each(|event| values.add(event.value))?;
        self.put("ratings.values", &values.list);
        let bits = bits_for(values.list.len());
        let code = |number: u32, value: f32| {
            u64::from(number) << bits | u64::from(values.place(value).expect("it was added"))
        };
        if ratings.has_times() || ratings.has_orders() {
            self.put_events(ratings, code);
            return Ok(());
        }
        self.section("ratings.rows", |body| {
            body.push(&ratings.count());
            for row in users.rows() {
                let mut next = 0;
                body.push_list(row.iter().map(|(item, value)| {
                    let skipped = item - std::mem::replace(&mut next, item + 1);
                    code(skipped, value)
                }));
            }
        });
        Ok(())
    }
}

/// The different values that occur.
struct Values {
    list: Vec<f32>,
    /// By a value's bits, its place in the list.
    places: HashMap<u32, u32>,
    /// The same for the last value of each slot. The map alone took half of a save's time.
    slots: [Option<(u32, u32)>; 256],
}

impl Default for Values {
    fn default() -> Self {
        Self { list: Vec::new(), places: HashMap::new(), slots: [None; _] }
    }
}

impl Values {
    #[inline]
    fn add(&mut self, value: f32) -> Result<()> {
        if self.place(value).is_none() {
            // The usual few values fit in the margin, so that a full memory can still be saved.
            if self.list.len() >= 1000 {
                memory::reserved(self.places.try_reserve(1))?;
                memory::reserve(&mut self.list, 1)?;
            }
            let (bits, place) = (value.to_bits(), self.list.len() as u32);
            self.places.insert(bits, place);
            self.slots[Self::slot(bits)] = Some((bits, place));
            self.list.push(value);
        }
        Ok(())
    }

    #[inline]
    fn place(&self, value: f32) -> Option<u32> {
        let bits = value.to_bits();
        match self.slots[Self::slot(bits)] {
            Some((held, place)) if held == bits => Some(place),
            _ => self.places.get(&bits).copied(),
        }
    }

    fn slot(bits: u32) -> usize {
        (bits.wrapping_mul(0x9E37_79B9) >> 24) as usize
    }
}

impl Sections<'_> {
    pub async fn ratings(&self, pace: &Pace) -> Result<Ratings> {
        let scale = self.scale()?;
        let (users, items) = (self.distinct_ids("users")?, self.distinct_ids("items")?);
        let values: Vec<f32> = self.list("ratings.values")?;
        check(values.iter().all(|value| (scale.low..=scale.high).contains(value)), "ratings")?;
        let mut ratings = if self.has("events") {
            let log =
                self.events([users.len(), items.len()], &values, &pace.part(0.0, 0.4)).await?;
            Ratings::from_log(users, items, log, scale, &pace.part(0.4, 1.0)).await?
        } else {
            self.rows((users, items), &values, scale, pace).await?
        };
        ratings.reading.duplicates = self.get("duplicates")?;
        self.describe(ratings)
    }

    async fn rows(
        &self,
        (users, items): (Ids, Ids),
        values: &[f32],
        scale: Scale,
        pace: &Pace,
    ) -> Result<Ratings> {
        let mut rows = self.body("ratings.rows")?;
        let count = rows.take_count()?;
        check(count <= MAX_RATINGS, "ratings")?;

        let mut by_user = Csr {
            offsets: memory::filled(0, users.len() + 1)?,
            indices: memory::filled_paced(0, count, &pace.part(0.0, 0.0)).await?,
            values: memory::filled_paced(0.0, count, &pace.part(0.0, 0.0)).await?,
        };
        let mut ticker = pace.part(0.0, 0.5).ticker("loading", users.len());
        for user in 0..users.len() {
            ticker.tick(user).await;
            let start = by_user.offsets[user] as usize;
            let row = start..start + rows.take_count()?;
            check(row.end <= count, "ratings")?;
            by_user.offsets[user + 1] = row.end as u32;
            let row = by_user.indices[row.clone()].iter_mut().zip(&mut by_user.values[row]);
            take_row(&mut rows, row, values, items.len())?;
        }
        check(by_user.offsets[users.len()] as usize == count, "ratings")?;
        rows.close()?;

        let by_item = by_user.transpose_paced(items.len(), &pace.part(0.5, 1.0)).await?;
        Ok(Ratings::from_sides((users, by_user), (items, by_item), scale, Arc::default()))
    }

    fn distinct_ids(&self, tag: &'static str) -> Result<Ids> {
        let ids = self.ids(tag)?;
        memory::work_on(ids.len())?;
        Ids::from_list(ids)?.ok_or_else(|| corrupt(tag))
    }
}

fn take_row<'r>(
    body: &mut Body,
    row: impl Iterator<Item = (&'r mut u32, &'r mut f32)>,
    values: &[f32],
    items: usize,
) -> Result<()> {
    let (bits, mut next) = (bits_for(values.len()), 0u64);
    for (item, value) in row {
        let code: u64 = body.take()?;
        next = next.saturating_add(code >> bits);
        match values.get((code & ((1 << bits) - 1)) as usize) {
            Some(&listed) if next < items as u64 => (*item, *value) = (next as u32, listed),
            _ => return Err(corrupt("ratings")),
        }
        next += 1;
    }
    Ok(())
}

/// Someone whose ratings were all removed keeps their index, but their id must not linger in a file.
fn stored_name(users: &Side, user: u32) -> Cow<'_, str> {
    if !users.row(user).is_empty() {
        return users.ids().name(user).into();
    }
    let mut stand_in = format!("\0{user}");
    while users.find(&stand_in).is_some() {
        stand_in.push('\0');
    }
    stand_in.into()
}

/// How many bits tell this many things apart.
pub(super) fn bits_for(count: usize) -> u32 {
    count.next_power_of_two().trailing_zeros()
}
