//! Each row's mean rating, kept up to date.

use std::sync::OnceLock;

use crate::data::{Row, Side};

/// Worked out when first needed. Every call must be given the same side.
#[derive(Default)]
pub(super) struct Means(OnceLock<Vec<f64>>);

impl Means {
    /// By index; NaN for an empty row.
    pub fn of(&self, side: &Side) -> &[f64] {
        self.0.get_or_init(|| side.rows().map(Row::mean).collect())
    }

    pub fn update(&mut self, side: &Side, row: u32) {
        if let Some(means) = self.0.get_mut() {
            means.resize(side.size(), f64::NAN);
            means[row as usize] = side.row(row).mean();
        }
    }
}
