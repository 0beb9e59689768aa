//! Differential privacy for each person. This folder is all that stands between people's rows and a
//! published file; docs/privacy.md has the proof's outline.
//!
//! | file | its job |
//! | --- | --- |
//! | `curator` | holds the data, and answers only with sums over people |
//! | `person` | one person's rows, which is all that a statistic gets to see |
//! | `bound` | cuts each person's part down to length 1, in whole numbers |
//! | `mechanism` | adds the noise, and drops the keys that too few people have |
//! | `accounting` | how much noise, and how high a threshold, a guarantee takes |
//!
//! Whoever asks the curator may choose any statistic, in the light of any earlier answer. The
//! guarantee does not depend on what they ask.

mod accounting;
mod bound;
mod curator;
mod mechanism;
mod person;
#[cfg(test)]
pub(crate) mod replay;

pub(crate) use bound::Part;
pub(crate) use curator::{Curator, Key, Label};
pub(crate) use mechanism::{Exact, Gaussian, Mechanism};
pub(crate) use person::Person;
