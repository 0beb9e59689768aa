//! A dataset: ratings with text ids, held sparse by user and by item.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::history::Histories;
use super::row_titles::RowTitles;
use super::{
    Builder, Catalog, Csr, Ids, Kind, Log, MAX_RATINGS, Reading, Row, RowBuf, Scale, check_id,
};
use crate::error::ensure;
use crate::task::Pace;
use crate::{Result, memory};

/// Users or items.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum Axis {
    /// A row is a user.
    #[default]
    Users,
    /// A row is an item.
    Items,
}

/// All users or all items: the id and the ratings of each.
#[derive(Clone, Debug)]
pub struct Side {
    ids: Ids,
    rows: Rows,
}

impl Side {
    /// One more than the last index. Rows that a split or `unrate` has emptied keep their index.
    pub fn size(&self) -> usize {
        self.ids.len()
    }

    /// The ids.
    pub fn ids(&self) -> &Ids {
        &self.ids
    }

    /// The index of this id, if it has any rating.
    pub fn find(&self, id: &str) -> Option<u32> {
        self.ids.find(id).filter(|&index| !self.row(index).is_empty())
    }

    /// The ratings of one user, or of one item.
    #[inline]
    pub fn row(&self, index: u32) -> Row<'_> {
        self.rows.get(index)
    }

    /// A row as it was before any `rate` or `unrate`.
    pub(super) fn loaded_row(&self, index: u32) -> Row<'_> {
        self.rows.shared.row_or_empty(index)
    }

    /// Every row by index, empty ones too.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.size() as u32).map(|index| self.row(index))
    }

    /// The indices that have ratings, in id order.
    pub fn present(&self) -> impl Iterator<Item = u32> + Clone {
        self.ids.order().indices.iter().copied().filter(|&index| !self.row(index).is_empty())
    }
}

/// The ratings seen from one axis. Code written against this serves users and items alike.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<'a> {
    /// What is being compared.
    pub rows: &'a Side,
    /// What they are compared on.
    pub columns: &'a Side,
    /// The scale of the ratings.
    pub scale: Scale,
}

/// A dataset. Clones share its rows, and a model copies only those that it changes.
///
/// ```
/// let ratings = ejnr::Ratings::new([("ann", "Alien", Some(5.0)), ("ann", "Heat", Some(4.0))])?;
/// assert_eq!(ratings.summary().scale, [1.0, 5.0]);
/// # Ok::<(), ejnr::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Ratings {
    users: Side,
    items: Side,
    count: usize,
    pub(super) scale: Scale,
    /// Only data with times or orders has any: the rows tell all of other data.
    pub(super) histories: Option<Histories>,
    pub(super) catalog: Arc<Catalog>,
    pub(super) row_titles: Arc<RowTitles>,
    pub(crate) reading: Reading,
}

impl Ratings {
    /// Ratings from `(user, item, rating)` rows. A row with no rating is a like.
    pub fn new<S: AsRef<str>>(rows: impl IntoIterator<Item = (S, S, Option<f32>)>) -> Result<Self> {
        let mut builder = Builder::default();
        for (user, item, rating) in rows {
            builder.push(user.as_ref(), item.as_ref(), rating)?;
        }
        builder.finish(Catalog::default())
    }

    /// Each row of `by_user` must be in ascending order of item.
    pub(crate) fn from_rows(
        users: Ids,
        items: Ids,
        by_user: Csr,
        scale: Scale,
        catalog: Arc<Catalog>,
    ) -> Result<Self> {
        let by_item = by_user.transpose(items.len())?;
        Ok(Self::from_sides((users, by_user), (items, by_item), scale, catalog))
    }

    /// `by_item` must be the transpose of `by_user`.
    pub(crate) fn from_sides(
        (users, by_user): (Ids, Csr),
        (items, by_item): (Ids, Csr),
        scale: Scale,
        catalog: Arc<Catalog>,
    ) -> Self {
        Self {
            count: by_user.indices.len(),
            users: Side { ids: users, rows: Rows::new(by_user) },
            items: Side { ids: items, rows: Rows::new(by_item) },
            scale,
            histories: None,
            catalog,
            row_titles: Arc::default(),
            reading: Reading::default(),
        }
    }

    /// The same pairs with other ratings, which must lie on the scale, and with no histories.
    pub(crate) fn map(&self, recode: impl Fn(f32) -> f32) -> Result<Self> {
        let entries = self.entries().map(|(user, item, rating)| (user, item, recode(rating)));
        let (users, items) = (self.users.ids.clone(), self.items.ids.clone());
        let by_user = Csr::gather(users.len(), entries)?;
        Self::from_rows(users, items, by_user, self.scale, Arc::default())
    }

    /// The dataset that these events add up to, as yet with no catalog.
    pub(crate) async fn from_log(
        users: Ids,
        items: Ids,
        log: Log,
        scale: Scale,
        pace: &Pace,
    ) -> Result<Self> {
        // Transposing is stable, so a user's events of one item end up side by side, oldest first.
        let mut by_item = log.rows.transpose_paced(items.len(), &pace.part(0.0, 0.4)).await?;
        let histories = Histories::of(log, &pace.part(0.4, 0.6)).await?;
        by_item.merge_repeats(|values| scale.kind.merge(values), &pace.part(0.6, 0.6)).await;
        let by_user = by_item.transpose_paced(users.len(), &pace.part(0.6, 1.0)).await?;
        let ratings = Self::from_sides((users, by_user), (items, by_item), scale, Arc::default());
        Ok(Self { histories, ..ratings })
    }

    /// Every `(user, item, rating)`, by user and then by item.
    pub fn entries(&self) -> impl Iterator<Item = (u32, u32, f32)> + Clone {
        (0..)
            .zip(self.users.rows())
            .flat_map(|(user, row)| row.iter().map(move |(item, value)| (user, item, value)))
    }

    /// The users and their ratings.
    pub fn users(&self) -> &Side {
        &self.users
    }

    /// The index of a user who has ratings.
    pub fn user(&self, id: &str) -> Result<u32> {
        self.users
            .find(id)
            .ok_or_else(|| crate::Code::UnknownUser.because(format!("there is no user {id:?}")))
    }

    /// The items and their ratings.
    pub fn items(&self) -> &Side {
        &self.items
    }

    /// The ratings with users, or items, as rows.
    pub fn matrix(&self, axis: Axis) -> Matrix<'_> {
        let (rows, columns) = match axis {
            Axis::Users => (&self.users, &self.items),
            Axis::Items => (&self.items, &self.users),
        };
        Matrix { rows, columns, scale: self.scale }
    }

    /// How many ratings there are.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The range of the ratings, and which of them are likes.
    pub fn scale(&self) -> Scale {
        self.scale
    }

    /// The items' descriptions; empty if none came with the data.
    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// Whether these are ratings, counts or bare events.
    pub fn kind(&self) -> Kind {
        self.scale.kind
    }

    /// The same ratings, in which the given catalog's items that nobody has had follow the others,
    /// each with an index and an empty row. No other index moves, and no row is copied.
    pub fn with_catalog_items(&self) -> Result<Self> {
        memory::work_on(self.users.size() + self.items.size() + self.catalog.items().len())?;
        let mut ratings = self.clone();
        // Both are in id order, so the next id is mostly the right one.
        let (ids, mut next) = (&mut ratings.items.ids, 0);
        for item in self.catalog.given() {
            let is_next = (next as usize) < ids.len() && ids.name(next) == item.id;
            next = 1 + if is_next { next } else { ids.find_or_add(&item.id)? };
        }
        Ok(ratings)
    }

    /// The same ratings, with no times and no orders.
    pub(crate) fn timeless(&self) -> Self {
        Self { histories: None, ..self.clone() }
    }

    /// The same ratings with another like threshold.
    pub fn with_like_above(&self, like_above: f32) -> Self {
        Self { scale: Scale { like_above, ..self.scale }, ..self.clone() }
    }

    /// The indices of a user and an item, which are added if they are new.
    pub(crate) fn admit(&mut self, user: &str, item: &str) -> Result<(u32, u32)> {
        check_id(user)?;
        check_id(item)?;
        ensure!(
            self.count < MAX_RATINGS,
            LimitExceeded,
            "the model already holds {MAX_RATINGS} ratings"
        );
        Ok((self.users.ids.find_or_add(user)?, self.items.ids.find_or_add(item)?))
    }

    /// Sets or removes a rating, and returns the one it replaces. If it fails, nothing has changed.
    pub(crate) fn set(&mut self, user: u32, item: u32, rating: Option<f32>) -> Result<Option<f32>> {
        self.items.rows.make_room(item)?;
        self.users.rows.make_room(user)?;
        let replaced = self.users.row(user).get(item);
        let scale = rating.map_or(self.scale, |rating| self.scale.reaching(rating));
        if let Some(histories) = &mut self.histories {
            histories.set(user, item, scale.kind, replaced, rating)?;
        }
        self.items.rows.get_mut(item).set(user, rating);
        self.users.rows.get_mut(user).set(item, rating);
        self.count = self.count + usize::from(rating.is_some()) - usize::from(replaced.is_some());
        self.scale = scale;
        Ok(replaced)
    }
}

/// Shared rows under a private layer of changed ones.
#[derive(Clone, Debug)]
struct Rows {
    shared: Arc<Csr>,
    changed: Vec<Option<Box<RowBuf>>>,
}

impl Rows {
    pub fn new(rows: Csr) -> Self {
        Self { shared: Arc::new(rows), changed: Vec::new() }
    }

    #[inline]
    pub fn get(&self, row: u32) -> Row<'_> {
        match self.changed.get(row as usize) {
            Some(Some(changed)) => changed.as_row(),
            _ => self.shared.row_or_empty(row),
        }
    }

    /// Copies a row out of the shared ones if need be, with room for one more rating.
    pub fn make_room(&mut self, row: u32) -> Result<()> {
        let at = row as usize;
        if let Some(missing) = (at + 1).checked_sub(self.changed.len()) {
            memory::reserve(&mut self.changed, missing)?;
            self.changed.resize(at + 1, None);
        }
        if self.changed[at].is_none() {
            memory::room_for(self.get(row).len() * size_of::<(u32, f32)>())?;
            self.changed[at] = Some(Box::new(self.get(row).into()));
        }
        self.get_mut(row).reserve_one()
    }

    pub fn get_mut(&mut self, row: u32) -> &mut RowBuf {
        self.changed[row as usize].as_mut().expect("room has been made for the row")
    }
}
