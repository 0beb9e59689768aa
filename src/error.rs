//! The one error type: a stable code for programs, a message for people.

use serde::Serialize;

/// What went wrong. JavaScript sees these in kebab case, as `EjnrError.code`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Code {
    /// An argument has the wrong type or shape.
    InvalidArgument,
    /// An option is misspelt or out of range.
    InvalidOption,
    /// A rating is not a number on the scale.
    InvalidRating,
    /// A ratings file is broken or ambiguous.
    InvalidFile,
    /// A stored model is cut, corrupt or not a model.
    InvalidModel,
    /// A stored model was written by a later release.
    NewerFormat,
    /// The data holds no rating.
    NoRatings,
    /// No user has this id.
    UnknownUser,
    /// No item has this id.
    UnknownItem,
    /// This kind of model cannot do that.
    Unsupported,
    /// The input is past a stated limit.
    LimitExceeded,
    /// Memory ran out.
    OutOfMemory,
    /// The model cannot change during a long call.
    Busy,
}

/// A refused call. Whatever it was called on still works.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    /// The kind of fault.
    pub code: Code,
    /// Its cause and place.
    pub message: String,
    /// What the message says of a file, for a program to act on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facts: Option<Box<Facts>>,
}

/// Where data was refused, and what would settle it. Each is there where it applies.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Facts {
    /// The file's name. Of a zip, that of the file within it.
    pub file: Option<String>,
    /// The line, from 1.
    pub line: Option<u64>,
    /// The column at fault, from 0.
    pub column: Option<usize>,
    /// The value at fault.
    pub value: Option<String>,
    /// The file's header, or else its first row.
    pub header: Option<Vec<String>>,
    /// The first few rows below that.
    pub samples: Option<Vec<Vec<String>>>,
    /// The columns that may be the one in question, from 0.
    pub candidates: Option<Vec<usize>>,
    /// The options that would settle it, such as `"columns.user"`.
    pub options: Option<Vec<&'static str>>,
}

#[cfg(feature = "full")]
impl Error {
    /// Adds to the facts.
    #[cold]
    pub(crate) fn with(mut self, add: impl FnOnce(&mut Facts)) -> Self {
        add(self.facts.get_or_insert_default());
        self
    }

    /// Names the options that would settle it.
    pub(crate) fn settled_by(self, options: &[&'static str]) -> Self {
        self.with(|facts| facts.options = Some(options.into()))
    }

    /// Puts a place before the message.
    #[cold]
    pub(crate) fn within(self, place: impl std::fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    pub(crate) fn on_line(self, line: u64) -> Self {
        self.within(format_args!("line {line}")).with(|facts| facts.line = Some(line))
    }

    pub(crate) fn in_file(self, name: &str) -> Self {
        self.within(name).with(|facts| facts.file = facts.file.take().or(Some(name.into())))
    }
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Code {
    #[cold]
    #[inline(never)]
    pub(crate) fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into(), facts: None }
    }
}

/// Returns an error with this code and formatted message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $code:ident, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err($crate::Code::$code.because(format!($($message)+)));
        }
    };
}
pub(crate) use ensure;

/// Refuses an option that is out of its range.
#[cfg(feature = "full")]
pub(crate) fn ensure_within(name: &str, value: f64, low: f64, high: f64) -> Result<()> {
    ensure!((low..=high).contains(&value), InvalidOption, "{name} must be from {low} to {high}");
    Ok(())
}
