//! Large results, as typed arrays.

use js_sys::{Array, Float32Array, Float64Array, JsString, Uint32Array};
use wasm_bindgen::prelude::*;

use super::convert::copy_out;
use crate::{Result, memory};

pub(super) fn integers(values: &[u32]) -> Result<JsValue> {
    Ok(Uint32Array::new(&copy_out(values)?.buffer()).into())
}

pub(super) fn floats(values: &[f32]) -> Result<JsValue> {
    Ok(Float32Array::new(&copy_out(values)?.buffer()).into())
}

pub(super) fn doubles(values: &[f64]) -> Result<JsValue> {
    Ok(Float64Array::new(&copy_out(values)?.buffer()).into())
}

/// Many short strings, cut from one: decoding each by itself takes several times as long.
pub(super) fn strings(texts: &[&str]) -> Result<JsValue> {
    memory::room_for(texts.iter().map(|text| text.len()).sum())?;
    let (joined, mut end) = (JsString::from(texts.concat()), 0);
    let cut = |text: &&str| {
        let start = end;
        end += text.encode_utf16().count() as u32;
        joined.slice(start, end)
    };
    Ok(Array::from_iter(texts.iter().map(cut)).into())
}
