//! What to fit.

use serde::Serialize;

use crate::Result;
use crate::error::ensure;
use crate::format::{self, Sections, Writer};
use crate::methods::Method;
use crate::search::SearchOptions;

/// What to fit. A method by itself converts into these:
///
/// ```
/// use ejnr::{Options, methods::Pmf};
///
/// let options = Options::from(Pmf { factors: 20, ..Pmf::default() });
/// assert_eq!(options.like_above, None);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Options {
    /// How the model picks and predicts.
    #[serde(flatten)]
    pub method: Method,
    /// What makes users or items neighbors.
    #[serde(flatten)]
    pub search: SearchOptions,
    /// Ratings above this are likes. The default follows the scale: 3 on 1 to 5.
    pub like_above: Option<f64>,
}

impl<M: Into<Method>> From<M> for Options {
    fn from(method: M) -> Self {
        Self { method: method.into(), ..Self::default() }
    }
}

impl Options {
    pub(crate) fn check(&self) -> Result<()> {
        let finite = self.like_above.is_none_or(f64::is_finite);
        ensure!(finite, InvalidOption, "likeAbove must be a finite number");
        self.search.check().and(self.method.check())
    }

    pub(super) fn save(&self, file: &mut Writer) {
        self.method.save(file);
        self.search.save(file);
        file.put_optional("like-above", self.like_above);
    }

    pub(super) fn restore(file: &Sections) -> Result<Self> {
        let options = Self {
            method: Method::restore(file)?,
            search: SearchOptions::restore(file)?.in_force(),
            like_above: file.optional("like-above")?,
        };
        format::check(options.check().is_ok(), "options").map(|()| options)
    }
}
