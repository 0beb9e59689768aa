//! The choices of an option by their names, such as `"user-knn"`, which files and messages use.

use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde::de::value::{Error, StrDeserializer};

use super::{Sections, Writer};
use crate::{Code, Result};

/// Serde writes a variant's name to any formatter.
pub(crate) fn name_of(choice: impl Serialize) -> String {
    struct Name<T>(T);
    impl<T: Serialize> fmt::Display for Name<T> {
        fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
            self.0.serialize(f)
        }
    }
    Name(choice).to_string()
}

impl Writer<'_> {
    /// By name, so that variants can be added and moved.
    pub fn put_choice(&mut self, tag: &str, choice: impl Serialize) {
        self.put(tag, &name_of(choice));
    }
}

impl Sections<'_> {
    /// A name that this release does not know must come from a later one.
    pub fn choice<T: DeserializeOwned>(&self, tag: &'static str) -> Result<T> {
        let name = self.get(tag)?;
        T::deserialize(StrDeserializer::<Error>::new(name)).map_err(|_| {
            Code::NewerFormat.because(format!("the model's {tag} {name:.40} needs a later release"))
        })
    }
}
