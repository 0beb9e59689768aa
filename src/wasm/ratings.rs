//! The handle behind the facade's `Ratings`.

use js_sys::{Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::convert::{object, to_js};
use crate::data::{Axis, Ratings, Side};
use crate::read::{Film, Matcher, from_stars};
use crate::{Code, Result};

#[wasm_bindgen]
pub struct RatingsHandle(pub(super) Ratings);

#[wasm_bindgen]
impl RatingsHandle {
    pub fn summary(&self) -> JsValue {
        to_js(&self.0.summary())
    }

    pub fn item(&self, id: &str) -> JsValue {
        to_js(&self.0.catalog().get(id))
    }

    pub fn catalog(&self) -> JsValue {
        to_js(&self.0.catalog().items())
    }

    #[wasm_bindgen(js_name = matchItems)]
    pub fn match_items(&self, films: JsValue) -> Result<JsValue> {
        let films: Vec<Film> = serde_wasm_bindgen::from_value(films).map_err(|_| {
            Code::InvalidArgument.because("each film must have a title, and may have a whole year")
        })?;
        Ok(to_js(&Matcher::new(&self.0).find_all(&films)))
    }

    #[wasm_bindgen(js_name = duplicateItems)]
    pub fn duplicate_items(&self) -> JsValue {
        to_js(&Matcher::new(&self.0).duplicates())
    }

    #[wasm_bindgen(js_name = fromStars)]
    pub fn convert_stars(&self, stars: &[f64]) -> JsValue {
        to_js(&Vec::from_iter(stars.iter().map(|&stars| from_stars(stars, self.0.scale()))))
    }

    pub fn users(&self) -> Result<JsValue> {
        Ok(to_js(&self.0.activity(Axis::Users)?))
    }

    pub fn items(&self) -> Result<JsValue> {
        Ok(to_js(&self.0.activity(Axis::Items)?))
    }

    #[wasm_bindgen(js_name = ratingsOf)]
    pub fn ratings_of(&self, user: &str) -> Result<JsValue> {
        Ok(to_js(&self.0.ratings_of(user)?))
    }

    pub fn histogram(&self) -> Result<JsValue> {
        Ok(to_js(&self.0.histogram()?))
    }

    #[wasm_bindgen(js_name = toArrays)]
    pub fn to_arrays(&self) -> JsValue {
        let (users, count) = (self.0.users(), self.0.count() as u32);
        let (indices, values) =
            (Uint32Array::new_with_length(count), Float32Array::new_with_length(count));
        let mut offsets = vec![0];
        for row in users.rows() {
            let (start, end) =
                (offsets[offsets.len() - 1], offsets[offsets.len() - 1] + row.len() as u32);
            indices.subarray(start, end).copy_from(row.indices);
            values.subarray(start, end).copy_from(row.values);
            offsets.push(end);
        }
        let ids = |side: &Side| {
            to_js(&Vec::from_iter((0..side.size() as u32).map(|index| side.ids().name(index))))
        };
        object(&[
            ("users", ids(users)),
            ("items", ids(self.0.items())),
            ("offsets", Uint32Array::from(&offsets[..]).into()),
            ("indices", indices.into()),
            ("values", values.into()),
        ])
    }

    pub fn without(&self, users: Vec<String>) -> Result<Self> {
        self.0.without(users).map(Self)
    }
}
