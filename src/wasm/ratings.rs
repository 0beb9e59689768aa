//! The handle behind the facade's `Ratings`.

use js_sys::{Array, Float32Array, Uint32Array};
use wasm_bindgen::prelude::*;

use super::arrays::{integers, strings};
use super::convert::{new_bytes, object, texts, to_js};
use crate::data::{Axis, Ratings, Side};
use crate::read::{Film, Matcher, from_stars};
use crate::{Code, Result, memory};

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

    #[wasm_bindgen(js_name = historyOf)]
    pub fn history_of(&self, user: &str) -> Result<JsValue> {
        Ok(to_js(&self.0.history_of(user)?))
    }

    pub fn histogram(&self) -> Result<JsValue> {
        Ok(to_js(&self.0.histogram()?))
    }

    #[wasm_bindgen(js_name = toArrays)]
    pub fn to_arrays(&self) -> Result<JsValue> {
        let users = self.0.users();
        // Row by row, so that no second copy is made in wasm memory.
        let buffer = || {
            new_bytes(self.0.count() * size_of::<u32>()).map(|bytes| JsValue::from(bytes.buffer()))
        };
        let (indices, values) = (Uint32Array::new(&buffer()?), Float32Array::new(&buffer()?));
        let mut offsets = memory::filled(0, users.size() + 1)?;
        for (user, row) in users.rows().enumerate() {
            let (start, end) = (offsets[user], offsets[user] + row.len() as u32);
            indices.subarray(start, end).copy_from(row.indices);
            values.subarray(start, end).copy_from(row.values);
            offsets[user + 1] = end;
        }
        let ids = |side: &Side| {
            strings(&memory::collect((0..side.size() as u32).map(|index| side.ids().name(index)))?)
        };
        Ok(object(&[
            ("users", ids(users)?),
            ("items", ids(self.0.items())?),
            ("offsets", integers(&offsets)?),
            ("indices", indices.into()),
            ("values", values.into()),
        ]))
    }

    pub fn without(&self, users: &Array) -> Result<Self> {
        self.0.without(texts(users)?).map(Self)
    }
}
