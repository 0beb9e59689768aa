//! Bounds one person's part in a statistic, whatever their rows and whatever was asked.
//!
//! Parts become whole numbers before they are added up. So a sum is exact, does not depend on the
//! order of the people, and moves by one person's part and nothing else when that person is added.

use crate::{Result, memory};

/// The whole number that stands for a weight of 1.
pub(super) const ONE: i32 = 1 << 15;
/// A cell of a sum is a product of two weights, so this is what one person can move a sum by.
pub(super) const UNIT: f64 = ONE as f64 * ONE as f64;

/// Turns weights into whole numbers whose Euclidean length is at most [`ONE`]. Shorter ones keep
/// their length. If any is not finite, all become 0.
pub(super) struct Clip(f64);

impl Clip {
    pub fn of(weights: impl Iterator<Item = f32>) -> Self {
        let length = weights.map(|weight| f64::from(weight).powi(2)).sum::<f64>().sqrt();
        // The margin outweighs the rounding in `length`.
        Self(if length.is_finite() { f64::from(ONE) * (1.0 - 1e-7) / length.max(1.0) } else { 0.0 })
    }

    /// The cast rounds toward zero, and takes NaN to it.
    #[inline]
    pub fn apply(&self, weight: f32) -> i32 {
        (f64::from(weight) * self.0) as i32
    }
}

/// One person's weights on the rows of a statistic.
pub(crate) struct Part {
    /// Each row at most once, so that no row's weight can be split to look shorter.
    entries: Vec<(u32, f32)>,
    /// For each row, where it is in `entries`, if it is.
    places: Vec<u32>,
}

impl Part {
    pub(super) fn new(rows: usize) -> Result<Self> {
        Ok(Self { entries: memory::with_capacity(rows)?, places: memory::filled(0, rows)? })
    }

    /// Adds to the weight of a row.
    #[inline]
    pub fn add(&mut self, row: u32, weight: f32) {
        *self.weight(row) += weight;
    }

    /// The weight of a row, which starts at 0.
    #[inline]
    pub fn weight(&mut self, row: u32) -> &mut f32 {
        let place = &mut self.places[row as usize];
        if self.entries.get(*place as usize).is_none_or(|entry| entry.0 != row) {
            *place = self.entries.len() as u32;
            self.entries.push((row, 0.0));
        }
        &mut self.entries[*place as usize].1
    }

    /// Stretches or shrinks the weights to length 1, so that the person counts in full.
    pub fn normalize(&mut self) {
        let length = self.entries.iter().map(|entry| entry.1 * entry.1).sum::<f32>().sqrt();
        self.entries.iter_mut().for_each(|entry| entry.1 /= length);
    }

    /// Takes the weights out, clipped, and without those that come to 0.
    pub(super) fn drain(&mut self) -> impl Iterator<Item = (usize, i32)> {
        let clip = Clip::of(self.entries.iter().map(|entry| entry.1));
        let clip = move |(row, weight): (u32, f32)| (row as usize, clip.apply(weight));
        self.entries.drain(..).map(clip).filter(|entry| entry.1 != 0)
    }
}

/// Keeps the `most` heaviest of one person's keys. Among equals it keeps a scattered choice, which
/// depends only on their places in this list.
pub(super) fn keep_heaviest<K: Copy>(keys: &mut Vec<(K, f32)>, most: usize) -> Result<()> {
    if keys.len() > most {
        const GOLDEN_RATIO: u32 = 0x9E37_79B9;
        let scattered = (keys.len() as u32..).map(|place| place.wrapping_mul(GOLDEN_RATIO));
        let mut ranked = memory::collect(keys.drain(..).zip(scattered))?;
        ranked.select_nth_unstable_by(most, |a, b| b.0.1.total_cmp(&a.0.1).then(a.1.cmp(&b.1)));
        keys.extend(ranked[..most].iter().map(|entry| entry.0));
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_part_is_longer_than_one() {
        let odd = [0.0, 1.0, -1.0, 1e-45, 1e-20, 1e19, f32::MAX, f32::INFINITY, f32::NAN];
        let mut random = fastrand::Rng::with_seed(1);
        let mut part = Part::new(500).unwrap();
        let mut longest = 0;
        for round in 0..3000 {
            let (rows, size) = (random.u32(1..500), 10f32.powi(random.i32(-3..4)));
            for _ in 0..random.usize(..[4, 40, 4000][round % 3]) {
                let is_odd = round % 5 == 0 && random.u8(..8) == 0;
                let usual = if round % 2 == 0 { size } else { size * (random.f32() - 0.5) };
                part.add(random.u32(..rows), if is_odd { odd[random.usize(..9)] } else { usual });
            }
            let mut sums = [0i64; 500];
            part.drain().for_each(|(row, weight)| sums[row] += i64::from(weight));
            longest = longest.max(sums.iter().map(|sum| sum * sum).sum());
        }
        assert!((0.999 * UNIT..=UNIT).contains(&(longest as f64)));
    }
}
