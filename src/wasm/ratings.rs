//! The handle behind the facade's `Ratings`.

use js_sys::{Float32Array, Uint32Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

use super::convert::{object, to_js};
use crate::ratings::{Ratings, Side, widen};
use crate::read::Matcher;
use crate::{Code, Result};

#[wasm_bindgen]
pub struct RatingsHandle(pub(super) Ratings);

#[derive(Serialize)]
struct Activity<'a> {
    id: &'a str,
    ratings: usize,
    likes: usize,
    mean: f64,
}

#[derive(Serialize)]
struct Entry<'a> {
    item: &'a str,
    rating: f64,
}

#[derive(Deserialize)]
struct Film {
    title: String,
    year: Option<u16>,
}

#[derive(Serialize)]
struct Bar {
    rating: f64,
    count: usize,
}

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
        let matcher = Matcher::new(&self.0);
        Ok(to_js(&Vec::from_iter(films.iter().map(|film| matcher.find(&film.title, film.year)))))
    }

    pub fn users(&self) -> JsValue {
        self.activity(self.0.users())
    }

    pub fn items(&self) -> JsValue {
        self.activity(self.0.items())
    }

    #[wasm_bindgen(js_name = ratingsOf)]
    pub fn ratings_of(&self, user: &str) -> Result<JsValue> {
        let row = self.0.users().row(self.0.user(user)?);
        let entries = row.iter().map(|(item, rating)| Entry {
            item: self.0.items().ids().name(item),
            rating: widen(rating),
        });
        Ok(to_js(&Vec::from_iter(entries)))
    }

    pub fn histogram(&self) -> JsValue {
        let mut counts = hashbrown::HashMap::<u32, usize>::new();
        self.0
            .entries()
            .for_each(|(.., rating)| *counts.entry((rating + 0.0).to_bits()).or_default() += 1);
        let mut bars = Vec::from_iter(
            counts
                .into_iter()
                .map(|(bits, count)| Bar { rating: widen(f32::from_bits(bits)), count }),
        );
        bars.sort_unstable_by(|a, b| a.rating.total_cmp(&b.rating));
        to_js(&bars)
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
        object([
            ("users", ids(users)),
            ("items", ids(self.0.items())),
            ("offsets", Uint32Array::from(&offsets[..]).into()),
            ("indices", indices.into()),
            ("values", values.into()),
        ])
    }

    pub fn without(&self, users: Vec<String>) -> Result<Self> {
        let mut gone = vec![false; self.0.users().size()];
        for user in &users {
            gone[self.0.user(user)? as usize] = true;
        }
        self.0.filter(|user, _| !gone[user as usize]).map(Self)
    }

    fn activity(&self, side: &Side) -> JsValue {
        let activity = |index| {
            let row = side.row(index);
            Activity {
                id: side.ids().name(index),
                ratings: row.len(),
                likes: row.likes(self.0.scale().like_above),
                mean: row.mean(),
            }
        };
        to_js(&Vec::from_iter(side.present().map(activity)))
    }
}
