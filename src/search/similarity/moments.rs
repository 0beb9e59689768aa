//! What the measures need to know of each row and each column.

use crate::data::{Matrix, Row, Scale, Side};
use crate::sort::Arrange;
use crate::{Result, memory};

/// One row's ratings, or one column's, summed up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Moments {
    pub count: f32,
    pub likes: f32,
    pub mean: f32,
    /// The length of the row once it is centered.
    pub norm: f32,
}

impl Moments {
    /// Centers the row on its own mean, unless `centers` has one for each of its entries.
    fn new(row: Row, like_above: f32, centers: Option<&[Self]>) -> Self {
        let mean = row.mean() as f32;
        let center = |index: u32| centers.map_or(mean, |centers| centers[index as usize].mean);
        let squares = row.iter().map(|(index, value)| f64::from(value - center(index)).powi(2));
        let (count, likes) = (row.len() as f32, row.likes(like_above) as f32);
        Self { count, likes, mean, norm: squares.sum::<f64>().sqrt() as f32 }
    }

    /// The standard deviation.
    pub fn deviation(&self) -> f32 {
        self.norm / self.count.sqrt()
    }
}

/// How many half steps [`level`] tells apart.
pub(super) const LEVELS: usize = 32;

/// The number of half steps in a rating, modulo [`LEVELS`]. Around 1.5 × 2²², floats lie half a unit
/// apart, so the sum's last bits hold the count.
#[inline]
pub(super) fn level(rating: f32) -> usize {
    (rating + 6_291_456.0).to_bits() as usize % LEVELS
}

/// A matrix, summed up.
pub(super) struct Survey {
    pub scale: Scale,
    pub rows: Vec<Moments>,
    pub columns: Vec<Moments>,
    /// How many rows, and how many columns, have ratings.
    pub filled_rows: f32,
    pub filled_columns: f32,
    /// The distinct ratings in ascending order, if each has a [`level`] of its own.
    pub levels: Option<Vec<f32>>,
    centers_on_columns: bool,
}

impl Survey {
    pub fn new(matrix: Matrix, centers_on_columns: bool) -> Result<Self> {
        let moments = |side: &Side, centers: Option<&[Moments]>| -> Result<_> {
            let mut moments = memory::with_capacity(side.size())?;
            let of_row = |row| Moments::new(row, matrix.scale.like_above, centers);
            moments.extend(side.rows().map(of_row));
            Ok(moments)
        };
        let columns = moments(matrix.columns, None)?;
        Ok(Self {
            scale: matrix.scale,
            rows: moments(matrix.rows, centers_on_columns.then_some(&columns))?,
            columns,
            filled_rows: matrix.rows.present().count() as f32,
            filled_columns: matrix.columns.present().count() as f32,
            levels: levels(matrix.rows),
            centers_on_columns,
        })
    }

    pub fn moments_of(&self, row: Row) -> Moments {
        Moments::new(row, self.scale.like_above, self.centers_on_columns.then_some(&self.columns))
    }

    /// The middle of the scale.
    pub fn middle(&self) -> f32 {
        self.scale.low.midpoint(self.scale.high)
    }

    /// Follows a change to one cell. Returns false if it reaches further than its row and column.
    pub fn update(&mut self, matrix: Matrix, row: u32, column: u32) -> bool {
        self.scale = matrix.scale;
        for (side, index, moments, filled) in [
            (matrix.rows, row, &mut self.rows, &mut self.filled_rows),
            (matrix.columns, column, &mut self.columns, &mut self.filled_columns),
        ] {
            moments.resize(side.size(), Moments::default());
            let now = Moments::new(side.row(index), matrix.scale.like_above, None);
            let before = std::mem::replace(&mut moments[index as usize], now);
            *filled += now.count.min(1.0) - before.count.min(1.0);
        }
        let rating = matrix.rows.row(row).get(column);
        let new_level =
            self.levels.as_ref().zip(rating).is_some_and(|(all, it)| !all.contains(&it));
        !(self.centers_on_columns || new_level)
    }
}

fn levels(side: &Side) -> Option<Vec<f32>> {
    let mut seen = [None; LEVELS];
    let mut ratings = side.rows().flat_map(|row| row.values);
    let apart = ratings.all(|&rating| *seen[level(rating)].get_or_insert(rating) == rating);
    let mut levels = Vec::from_iter(seen.into_iter().flatten());
    levels.arrange_by(f32::total_cmp);
    apart.then_some(levels)
}
