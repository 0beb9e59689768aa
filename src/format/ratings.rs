//! Ratings, at a little over a byte each, under the indices that they had.
//!
//! Few different values occur, so they are listed once. A rating is then one varint: the number of
//! items skipped since the user's last, above the bits of its value's place in that list.

use std::borrow::Cow;
use std::sync::Arc;

use hashbrown::HashMap;

use super::{Kind, Reader, Writer, check, corrupt};
use crate::data::{Csr, IdList, Ids, MAX_ID_BYTES, MAX_RATINGS, Ratings, Scale, Side};
use crate::task::{self, Pace};
use crate::{Result, memory};

impl Ratings {
    /// The ratings, ids and catalog, for [`Self::from_bytes`].
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut writer = Writer::new(Kind::Ratings);
        writer.put_ratings(self)?;
        writer.finish()
    }

    /// The ratings that [`Self::to_bytes`] wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (kind, mut reader) = Reader::open(bytes)?;
        check(kind == Kind::Ratings, "header")?;
        let ratings = task::run(async |pace| reader.take_ratings(pace).await)?;
        reader.close().map(|()| ratings)
    }
}

impl Writer {
    pub fn put_ratings(&mut self, ratings: &Ratings) -> Result<()> {
        self.put(&(ratings.scale(), ratings.duplicates, ratings.catalog()))?;
        let (users, items) = (ratings.users(), ratings.items().ids());
        self.put(&users.size())?;
        (0..users.size() as u32).try_for_each(|user| self.put(&*stored_name(users, user)))?;
        self.put(&items.len())?;
        (0..items.len() as u32).try_for_each(|item| self.put(items.name(item)))?;

        let (mut values, mut places) = (Vec::new(), HashMap::new());
        for (.., value) in ratings.entries() {
            if !places.contains_key(&value.to_bits()) {
                memory::reserved(places.try_reserve(1))?;
                memory::reserve(&mut values, 1)?;
                places.insert(value.to_bits(), values.len() as u64);
                values.push(value);
            }
        }
        self.put(&(&values, ratings.count()))?;
        let (bits, mut codes) = (bits_for(values.len()), Vec::new());
        for row in ratings.users().rows() {
            let mut next = 0;
            codes.clear();
            codes.extend(row.iter().map(|(item, value)| {
                let skipped = item - std::mem::replace(&mut next, item + 1);
                u64::from(skipped) << bits | places[&value.to_bits()]
            }));
            self.put(&codes)?;
        }
        Ok(())
    }
}

impl Reader<'_> {
    pub async fn take_ratings(&mut self, pace: &Pace) -> Result<Ratings> {
        let (scale, duplicates, catalog): (Scale, _, _) = self.take()?;
        check(Scale::new(scale.low, scale.high).is_ok() && !scale.like_above.is_nan(), "scale")?;
        let (users, items) = (self.take_ids()?, self.take_ids()?);
        let (values, count): (Vec<f32>, _) = (self.take()?, self.take_count()?);
        check(values.iter().all(|value| (scale.low..=scale.high).contains(value)), "ratings")?;
        check(count <= MAX_RATINGS, "ratings")?;

        let mut by_user = Csr {
            offsets: memory::filled(0, users.len() + 1)?,
            indices: memory::filled(0, count)?,
            values: memory::filled(0.0, count)?,
        };
        let mut ticker = pace.part(0.0, 0.5).ticker("loading", users.len());
        for user in 0..users.len() {
            ticker.tick(user).await;
            let start = by_user.offsets[user] as usize;
            let row = start..start + self.take_count()?;
            check(row.end <= count, "ratings")?;
            by_user.offsets[user + 1] = row.end as u32;
            let row = by_user.indices[row.clone()].iter_mut().zip(&mut by_user.values[row]);
            self.take_row(row, &values, items.len())?;
        }
        check(by_user.offsets[users.len()] as usize == count, "ratings")?;

        let by_item = by_user.transpose_paced(items.len(), &pace.part(0.5, 1.0)).await?;
        let mut ratings =
            Ratings::from_sides((users, by_user), (items, by_item), scale, Arc::new(catalog));
        ratings.duplicates = duplicates;
        Ok(ratings)
    }

    fn take_row<'r>(
        &mut self,
        row: impl Iterator<Item = (&'r mut u32, &'r mut f32)>,
        values: &[f32],
        items: usize,
    ) -> Result<()> {
        let (bits, mut next) = (bits_for(values.len()), 0u64);
        for (item, value) in row {
            let code: u64 = self.take()?;
            next = next.saturating_add(code >> bits);
            match values.get((code & ((1 << bits) - 1)) as usize) {
                Some(&listed) if next < items as u64 => (*item, *value) = (next as u32, listed),
                _ => return Err(corrupt("ratings")),
            }
            next += 1;
        }
        Ok(())
    }

    fn take_ids(&mut self) -> Result<Ids> {
        let mut ids = IdList::default();
        for _ in 0..self.take_count()? {
            let id: &str = self.take()?;
            check((1..=MAX_ID_BYTES).contains(&id.len()), "ids")?;
            ids.push(id)?;
        }
        Ids::from_list(ids)?.ok_or_else(|| corrupt("ids"))
    }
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
fn bits_for(count: usize) -> u32 {
    count.next_power_of_two().trailing_zeros()
}
