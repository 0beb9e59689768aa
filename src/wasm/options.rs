//! Reads JavaScript's options objects. An error names the option, and speaks JavaScript's language.

use js_sys::{Array, JsString, Object};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use super::convert::{object, room_to_copy};
use super::schema::{self, Expected};
use crate::{Code, Error, Result};

/// The options that the facade takes out of every long call's.
pub(super) const TASK_OPTIONS: &[&str] = &["signal", "onProgress"];

/// Reads all of an options object as one type. `also` lists what the caller has taken out.
pub(super) fn options<T: DeserializeOwned>(given: &Object, also: &[&'static str]) -> Result<T> {
    let mut given = Given::new(given, also);
    let read = given.read()?;
    given.close().map(|()| read)
}

/// Reads one option that was taken out of its object.
pub(super) fn option<T: DeserializeOwned>(name: &str, value: &JsValue) -> Result<Option<T>> {
    room_to_copy(value)?;
    let read = serde_wasm_bindgen::from_value(value.clone());
    read.map_err(|_| invalid(name, value, schema::expected::<T>(None)))
}

/// An options object, of which several types may each read their own. Nullish is the default.
pub(super) struct Given {
    values: Vec<(String, JsValue)>,
    known: Vec<&'static str>,
}

impl Given {
    pub fn new(given: &Object, also: &[&'static str]) -> Self {
        let entries = Object::entries(given).into_iter().map(JsCast::unchecked_into::<Array>);
        let values = entries.map(|entry| (shown(&entry.get(0).unchecked_into()), entry.get(1)));
        Self { values: values.collect(), known: also.to_vec() }
    }

    pub fn read<T: DeserializeOwned>(&mut self) -> Result<T> {
        let own = self.claim(schema::fields::<T>())?;
        let read = |own: &[_]| serde_wasm_bindgen::from_value::<T>(object(own));
        read(&own).map_err(|_| {
            let (name, value) =
                own.chunks(1).find(|alone| read(alone).is_err()).map_or(&own[0], |it| &it[0]);
            invalid(name, value, schema::expected::<T>(Some(name)))
        })
    }

    /// Those of these options that have a value.
    fn claim(&mut self, names: &'static [&'static str]) -> Result<Vec<(&'static str, JsValue)>> {
        let mut own = Vec::new();
        for &name in names {
            if !self.known.contains(&name) {
                self.known.push(name);
            }
            let given = self
                .values
                .iter()
                .find(|(key, value)| key == name && !value.is_null_or_undefined());
            if let Some((_, value)) = given {
                own.push((
                    name,
                    if matches!(name, "count" | "k") { finite(value) } else { value.clone() },
                ));
            }
        }
        room_to_copy(&Array::from_iter(own.iter().map(|own| &own.1)).flat(1))?;
        Ok(own)
    }

    /// Whether every option that has a value has been read.
    #[cfg(feature = "full")]
    pub fn all_read(&self) -> bool {
        self.values
            .iter()
            .all(|(name, value)| value.is_null_or_undefined() || self.known.contains(&&**name))
    }

    /// Refuses an option that nothing has read.
    pub fn close(self) -> Result<()> {
        let Some((name, _)) = self.values.iter().find(|given| !self.known.contains(&&*given.0))
        else {
            return Ok(());
        };
        let advice = suggestion(name, &self.known).unwrap_or_else(|| match &self.known[..] {
            [] => "this call takes none".to_owned(),
            known => format!("the options are {}", known.join(", ")),
        });
        Err(Code::InvalidOption.because(format!("there is no option {name:?}; {advice}")))
    }
}

/// Infinity, or any other size past all data, means "all of them", alone or in a sweep.
fn finite(size: &JsValue) -> JsValue {
    let one =
        |size: JsValue| if size.as_f64() > Some(u32::MAX.into()) { u32::MAX.into() } else { size };
    match size.dyn_ref::<Array>() {
        Some(sweep) => Array::from_iter(sweep.iter().map(one)).into(),
        None => one(size.clone()),
    }
}

fn invalid(name: &str, value: &JsValue, expected: Expected) -> Error {
    let text = value.dyn_ref().map(shown);
    let advice = match (&expected, &text) {
        (Expected::Choice(choices), Some(text)) => suggestion(text, choices),
        _ => None,
    };
    let found = match text {
        Some(text) => format!("{text:?}"),
        None => describe(value),
    };
    let advice = advice.map_or(String::new(), |advice| format!("; {advice}"));
    Code::InvalidOption.because(format!("option {name:?} must be {expected}, not {found}{advice}"))
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    fn to_text(primitive: &JsValue) -> JsString;
}

fn describe(value: &JsValue) -> String {
    match value {
        _ if value.is_function() => "a function".to_owned(),
        _ if value.is_array() => "this list".to_owned(),
        _ if value.is_object() => "an object".to_owned(),
        _ => shown(&to_text(value)),
    }
}

/// As much of a text as a message can show.
fn shown(text: &JsString) -> String {
    text.slice(0, 60).into()
}

fn suggestion(name: &str, known: &[&str]) -> Option<String> {
    let name = name.to_ascii_lowercase();
    let distance = |known: &&&str| strsim::osa_distance(&known.to_ascii_lowercase(), &name);
    let nearest = known.iter().min_by_key(distance).filter(|nearest| distance(nearest) <= 2)?;
    Some(format!("did you mean {nearest:?}?"))
}
