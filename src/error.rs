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
}

/// The result of a call that can be refused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Code {
    pub(crate) fn because(self, message: impl Into<String>) -> Error {
        Error { code: self, message: message.into() }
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
