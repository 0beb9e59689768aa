//! Making ratings from what JavaScript hands over.

use wasm_bindgen::prelude::*;

use super::convert::rating;
use super::ratings::RatingsHandle;
use crate::Result;
use crate::ratings::{Builder, Catalog};

#[wasm_bindgen(js_name = ratingsFromRows)]
pub fn ratings_from_rows(
    users: Vec<String>,
    items: Vec<String>,
    ratings: &[f32],
) -> Result<RatingsHandle> {
    let mut builder = Builder::default();
    for ((user, item), &packed) in users.iter().zip(&items).zip(ratings) {
        builder.push(user, item, rating(packed))?;
    }
    builder.finish(Catalog::default()).map(RatingsHandle)
}
