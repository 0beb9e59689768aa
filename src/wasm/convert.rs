//! Values in; results and errors out.

use js_sys::{Array, JsString, Object, Reflect, Uint8Array};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{Error, Result, memory};

pub(super) fn to_js(value: &impl Serialize) -> JsValue {
    // A struct with flattened fields is a map to serde.
    let plain = serde_wasm_bindgen::Serializer::new().serialize_maps_as_objects(true);
    value.serialize(&plain).unwrap_throw()
}

/// Checks that a text, or a list of texts or numbers, can be copied into wasm memory. The glue
/// code's own copy would trap if it could not.
pub(super) fn room_to_copy(value: &JsValue) -> Result<()> {
    const EACH: usize = 64;
    // A code unit takes up to three bytes, and the glue code may try a shorter copy first.
    let size = |value: &JsValue| {
        let units = value.dyn_ref::<JsString>().map_or(0, JsString::length);
        (units as usize).saturating_mul(4).saturating_add(EACH)
    };
    memory::room_for(match value.dyn_ref::<Array>() {
        Some(list) => list.iter().map(|each| size(&each)).fold(0, usize::saturating_add),
        None => size(value),
    })
}

/// A list of texts, copied without the risk of a trap.
#[cfg(feature = "full")]
pub(super) fn texts(list: &Array) -> Result<Vec<String>> {
    room_to_copy(list)?;
    let texts = Vec::from_iter(list.iter().map(|text| text.as_string().unwrap_or_default()));
    memory::room_for(0).map(|()| texts)
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = Uint8Array)]
    type FallibleBytes;
    #[wasm_bindgen(constructor, catch, js_class = "Uint8Array")]
    fn new(length: usize) -> Result<FallibleBytes, JsValue>;
}

/// Bytes in the host's memory. An exception must not pass through wasm, which cannot unwind.
pub(super) fn new_bytes(length: usize) -> Result<Uint8Array> {
    FallibleBytes::new(length).map(JsCast::unchecked_into).map_err(memory::exhausted)
}

/// Unlike the glue code's copy, this does not trap if memory runs out.
pub(super) fn copy_in(bytes: &Uint8Array) -> Result<Vec<u8>> {
    let mut copy = memory::filled(0, bytes.length() as usize)?;
    bytes.copy_to(&mut copy);
    Ok(copy)
}

/// A copy, since a view of wasm memory dies when the memory grows.
pub(super) fn copy_out<T: bytemuck::Pod>(values: &[T]) -> Result<Uint8Array> {
    let bytes = new_bytes(size_of_val(values))?;
    bytes.copy_from(bytemuck::cast_slice(values));
    Ok(bytes)
}

/// The facade turns `{ code, message }` into an `EjnrError`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&error)
    }
}

/// A rating as the facade packs it, with NaN for none.
pub(super) fn rating(packed: f32) -> Option<f32> {
    Some(packed).filter(|rating| !rating.is_nan())
}

/// An object with these properties.
pub(super) fn object(entries: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (name, value) in entries {
        Reflect::set(&object, &JsValue::from(*name), value).unwrap_throw();
    }
    object.into()
}
