//! What a type expects, found by letting serde start to read one.
//!
//! serde-wasm-bindgen never sees the fields that a struct lacks, so it cannot refuse them, and its
//! errors speak of Rust's types. Asking the type itself answers both.

use std::fmt;

use serde::de::value::{MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};

/// What reading stopped to ask for.
#[derive(Debug, thiserror::Error)]
pub(super) enum Expected {
    #[error("{0}")]
    Plain(&'static str),
    #[error("{0}")]
    Described(String),
    #[error("one of \"{}\"", .0.join("\", \""))]
    Choice(&'static [&'static str]),
    #[error("an object")]
    Fields(&'static [&'static str]),
}

impl de::Error for Expected {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Plain("something else")
    }
}

/// A struct's fields.
pub(super) fn fields<T: DeserializeOwned>() -> &'static [&'static str] {
    match T::deserialize(Probe(None)) {
        Err(Expected::Fields(fields)) => fields,
        _ => &[],
    }
}

/// What `T` expects; with a `field`, what it expects there.
pub(super) fn expected<T: DeserializeOwned>(field: Option<&'static str>) -> Expected {
    T::deserialize(Probe(field)).err().unwrap_or(Expected::Plain("something else"))
}

/// Fails at the first thing that it is asked for, after going into the named field of a struct.
struct Probe(Option<&'static str>);

macro_rules! expects {
    ($($what:literal: $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Expected> {
            Err(Expected::Plain($what))
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Probe {
    type Error = Expected;

    expects! {
        "true or false": deserialize_bool;
        "a whole number, 0 or more": deserialize_u16 deserialize_u32 deserialize_u64;
        "a number": deserialize_f32 deserialize_f64;
        "a string": deserialize_str deserialize_string;
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Expected> {
        Err(Expected::Described((&visitor as &dyn de::Expected).to_string()))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Expected> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Expected> {
        let each = visitor.visit_seq(SeqDeserializer::new([self].into_iter()));
        each.map_err(|each| Expected::Described(format!("a list, with {each} in each place")))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, _: V) -> Result<V::Value, Expected> {
        Err(Expected::Described(format!("a list of {length} numbers")))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        _: V,
    ) -> Result<V::Value, Expected> {
        Err(Expected::Choice(variants))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Expected> {
        let field = self.0.ok_or(Expected::Fields(fields))?;
        visitor.visit_map(MapDeserializer::new([(field, Probe(None))].into_iter()))
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 char bytes byte_buf unit unit_struct newtype_struct tuple_struct map
        identifier ignored_any
    }
}

impl IntoDeserializer<'_, Expected> for Probe {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}
