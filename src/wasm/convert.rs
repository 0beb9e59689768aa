//! Options in; results and errors out.

use js_sys::{Array, Object, Reflect};
use serde::de::value::Error as ProbeError;
use serde::de::{DeserializeOwned, Error as _, Visitor};
use serde::{Deserializer, Serialize};
use wasm_bindgen::prelude::*;

use crate::{Code, Error, Result};

pub(super) fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).unwrap_throw()
}

/// The facade turns `{ code, message }` into an `EjnrError`.
impl From<Error> for JsValue {
    fn from(error: Error) -> Self {
        to_js(&error)
    }
}

/// Reads an options object, in which `undefined` means the default. An error names the option at
/// fault. `also` lists the options that the caller has already taken out.
pub(super) fn options<T: DeserializeOwned>(given: &Object, also: &[&str]) -> Result<T> {
    let known = [field_names::<T>(), also].concat();
    let defined = Object::new();
    for entry in Object::entries(given) {
        let entry: Array = entry.unchecked_into();
        let (key, value) = (entry.get(0), entry.get(1));
        let name = key.as_string().unwrap_or_default();
        if !known.contains(&name.as_str()) {
            return Err(unknown_option(&name, &known));
        }
        let value = if matches!(name.as_str(), "count" | "k") { finite(value) } else { value };
        if !value.is_undefined() {
            Reflect::set(&defined, &key, &value).unwrap_throw();
        }
    }
    let read = |object: &Object| serde_wasm_bindgen::from_value::<T>(object.into());
    read(&defined).map_err(|error| {
        let fails_alone = |entry: &JsValue| {
            Object::from_entries(&Array::of1(entry)).is_ok_and(|alone| read(&alone).is_err())
        };
        let culprit = Object::entries(&defined).iter().find(fails_alone);
        invalid_option(
            &culprit.and_then(|entry| Array::from(&entry).get(0).as_string()).unwrap_or_default(),
            error,
        )
    })
}

/// Infinity is how JavaScript says "all of them", alone or in a sweep.
fn finite(size: JsValue) -> JsValue {
    let one =
        |size: JsValue| if size.as_f64() == Some(f64::INFINITY) { u32::MAX.into() } else { size };
    match size.dyn_into::<Array>() {
        Ok(sweep) => Array::from_iter(sweep.iter().map(one)).into(),
        Err(size) => one(size),
    }
}

/// Reads one option that was taken out of its object.
pub(super) fn option<T: DeserializeOwned + Default>(name: &str, value: JsValue) -> Result<T> {
    let value: Option<T> =
        serde_wasm_bindgen::from_value(value).map_err(|error| invalid_option(name, error))?;
    Ok(value.unwrap_or_default())
}

fn invalid_option(name: &str, error: serde_wasm_bindgen::Error) -> Error {
    let reason = String::from(JsValue::from(error).unchecked_into::<js_sys::Error>().message());
    let reason = reason
        .replace("invalid type: floating point", "invalid value:")
        .replace("usize", "a whole number")
        .replace("u32", "a whole number")
        .replace("f64", "a number");
    Code::InvalidOption.because(format!("option {name:?}: {reason}"))
}

fn unknown_option(name: &str, known: &[&str]) -> Error {
    let distance =
        |known: &&&str| strsim::osa_distance(&known.to_lowercase(), &name.to_lowercase());
    Code::InvalidOption.because(match known.iter().min_by_key(distance) {
        Some(nearest) if distance(&nearest) <= 2 => {
            format!("there is no option {name:?}; did you mean {nearest:?}?")
        }
        _ => format!("there is no option {name:?}; the options are {}", known.join(", ")),
    })
}

/// A struct's fields, which serde tells to any deserializer. `deny_unknown_fields` cannot do this
/// job: serde-wasm-bindgen looks up the known fields and never sees the others.
fn field_names<T: DeserializeOwned>() -> &'static [&'static str] {
    struct Probe<'a>(&'a mut &'static [&'static str]);

    impl<'de> Deserializer<'de> for Probe<'_> {
        type Error = ProbeError;

        fn deserialize_struct<V: Visitor<'de>>(
            self,
            _: &str,
            fields: &'static [&'static str],
            visitor: V,
        ) -> Result<V::Value, ProbeError> {
            *self.0 = fields;
            self.deserialize_any(visitor)
        }

        fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, ProbeError> {
            Err(ProbeError::custom(""))
        }

        serde::forward_to_deserialize_any! {
            bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit
            unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
        }
    }

    let mut fields: &[&str] = &[];
    T::deserialize(Probe(&mut fields)).ok();
    fields
}

/// A rating as the facade packs it, with NaN for none.
pub(super) fn rating(packed: f32) -> Option<f32> {
    Some(packed).filter(|rating| !rating.is_nan())
}

/// Many short strings, cut from one: decoding each by itself takes several times as long.
pub(super) fn strings(texts: &[&str]) -> Array {
    let (joined, mut end) = (js_sys::JsString::from(texts.concat()), 0);
    let cut = |text: &&str| {
        let start = end;
        end += text.encode_utf16().count() as u32;
        joined.slice(start, end)
    };
    texts.iter().map(cut).collect()
}

/// An object with these properties.
pub(super) fn object<const N: usize>(properties: [(&str, JsValue); N]) -> JsValue {
    let object = Object::new();
    for (name, value) in properties {
        Reflect::set(&object, &name.into(), &value).unwrap_throw();
    }
    object.into()
}
