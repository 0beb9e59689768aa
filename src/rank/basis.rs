//! What every model knows, whatever its method: its items, how popular they are, and the biases.

use super::{Cause, Query, Sum};
use crate::Result;
use crate::data::{Content, Ids, Row, Scale};
use crate::format::{self, Sections};

/// Each bias is shrunk as if it had this many more ratings at the mean.
const SHRINKAGE: f64 = 5.0;
/// No bias lies further from zero than two ratings can from each other, with room to spare.
const LARGEST_BIAS: f64 = 1e14;

pub(crate) trait Basis {
    fn item_ids(&self) -> &Ids;

    /// By item.
    fn popularity(&self) -> &[Popularity];

    fn scale(&self) -> Scale;

    /// A profile's rating, unless it is off the scale.
    fn check_rating(&self, rating: f32) -> Result<f32> {
        self.scale().check(rating)
    }

    fn biases(&self) -> &Biases;

    /// What the catalog says of the items.
    fn content(&self) -> Result<&Content>;

    /// The index of an item that somebody has rated, or that the catalog describes.
    fn find_listed(&self, id: &str) -> Result<Option<u32>> {
        let Some(item) = self.item_ids().find(id) else { return Ok(None) };
        let is_rated = self.popularity()[item as usize].raters > 0;
        Ok((is_rated || self.content()?.describes(item)).then_some(item))
    }

    /// The index of an item that somebody has rated.
    fn find_item(&self, id: &str) -> Option<u32> {
        self.item_ids().find(id).filter(|&item| self.popularity()[item as usize].raters > 0)
    }

    /// As [`Self::find_item`], for a call that cannot do without it.
    #[cfg(feature = "full")]
    fn item(&self, id: &str) -> Result<u32> {
        let unknown = || crate::Code::UnknownItem.because(format!("nobody has rated item {id:?}"));
        self.find_item(id).ok_or_else(unknown)
    }
}

/// How many rated an item, and how many of them like it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Popularity {
    pub raters: u32,
    pub likes: u32,
}

/// The mean, and how far each user and item lies from it. Every method falls back on these.
#[derive(Clone, Debug)]
pub struct Biases {
    pub mean: f64,
    #[cfg_attr(
        not(feature = "full"),
        expect(dead_code, reason = "a published model has no users")
    )]
    pub users: Vec<f32>,
    pub items: Vec<f32>,
}

impl Biases {
    /// The stored mean and items' biases, with those of the `users` if the model has any.
    pub fn restore(file: &Sections, users: Vec<f32>) -> Result<Self> {
        let (mean, items) = (file.get("biases.mean")?, file.list::<f32>("biases.items")?);
        let each = users.iter().chain(&items).map(|&bias| f64::from(bias));
        format::check(each.chain([mean]).all(|bias| bias.abs() <= LARGEST_BIAS), "biases")?;
        Ok(Self { mean, users, items })
    }

    /// The bias that best explains a row, given those of the `others` that it holds.
    pub fn offset(&self, row: Row, others: &[f32]) -> f64 {
        let above: f64 =
            row.iter().map(|(other, rating)| f64::from(rating) - at(others, other)).sum();
        (above - self.mean * row.len() as f64) / (row.len() as f64 + SHRINKAGE)
    }

    /// How far a rating lies above what the biases expect of someone with this bias.
    #[inline]
    pub fn surprise(&self, rating: f32, user_bias: f64, item: u32) -> f64 {
        f64::from(rating) - self.mean - user_bias - at(&self.items, item)
    }

    #[cfg(feature = "full")]
    pub fn of_user(&self, user: u32) -> f64 {
        at(&self.users, user)
    }

    pub fn of_item(&self, item: u32) -> f64 {
        at(&self.items, item)
    }
}

/// Users and items that are newer than the biases have none.
#[inline]
fn at(biases: &[f32], index: u32) -> f64 {
    biases.get(index as usize).map_or(0.0, |&bias| f64::from(bias))
}

/// Adds the rating that the biases alone predict.
pub(crate) fn add_biases(biases: &Biases, query: &Query, item: Option<u32>, rating: &mut Sum) {
    rating.add(Cause::Mean, biases.mean);
    rating.add(Cause::UserBias, query.bias(biases));
    if let Some(item) = item {
        rating.add(Cause::ItemBias, biases.of_item(item));
    }
}
