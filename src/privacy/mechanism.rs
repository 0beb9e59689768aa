//! How exact sums become the figures that may be published.

use rand::SeedableRng;
use rand::rngs::{StdRng, SysRng};
use rand_distr::{Distribution, StandardNormal};

use super::accounting;
use super::bound::UNIT;
use super::curator::Key;
use crate::{Code, Result, memory};

/// The most keys that one person may put forward in one selection.
const MOST_KEYS: usize = 100;
/// The most selections in one file. They share half of delta, and the noise has the other half.
const SELECTIONS: u32 = 3;
/// A noisy sum loses this many low bits, which leaves steps of 1/4096 of a person. Each step then
/// gathers so many of the sampler's values that their spacing does not show.
const DROPPED_BITS: u32 = 18;

/// What people have put on one key.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tally {
    pub(super) sum: i64,
    pub(super) people: u32,
    /// The key is known without the data.
    pub(super) is_public: bool,
}

/// Releases sums that one person can move by a Euclidean length of [`UNIT`], as multiples of it.
pub(crate) trait Mechanism {
    /// The deviation of the noise in a release with this share of the budget.
    fn deviation(&self, share: f64) -> f64;

    /// How many keys a person may put forward.
    fn most_keys(&self) -> usize;

    /// Releases a table whose shape is public. `people` counts those who added to each row.
    fn release(&mut self, share: f64, sums: &[i64], people: &[u32], released: &mut [f32]);

    /// Releases some of these keys, with their sums.
    fn select<'a>(&mut self, share: f64, keys: &[(Key<'a>, Tally)]) -> Result<Vec<(Key<'a>, f32)>>;
}

/// The Gaussian mechanism, under one budget for all its releases.
pub(crate) struct Gaussian {
    random: StdRng,
    /// The deviation of a release that took the whole budget.
    sigma: f64,
    /// The chance, for each selection, that it shows a key which only one person has.
    slip: f64,
    /// How far the threshold is raised for `minSupport`.
    raised: f64,
    spent: f64,
    selections: u32,
}

impl Gaussian {
    /// Its noise is a ChaCha stream under a fresh key from the platform's secure generator.
    pub fn new(epsilon: f64, delta: f64, min_support: usize) -> Result<Self> {
        let random = StdRng::try_from_rng(&mut SysRng).map_err(|error| {
            Code::Unsupported.because(format!("there are no secure random numbers here: {error}"))
        })?;
        Ok(Self::with(random, epsilon, delta, min_support))
    }

    #[cfg(test)]
    pub fn seeded(seed: u64, epsilon: f64, delta: f64) -> Self {
        Self::with(StdRng::seed_from_u64(seed), epsilon, delta, 1)
    }

    fn with(random: StdRng, epsilon: f64, delta: f64, min_support: usize) -> Self {
        Self {
            random,
            sigma: accounting::sigma(epsilon, delta / 2.0),
            slip: delta / 2.0 / f64::from(SELECTIONS),
            // The threshold already keeps out what one person has, and each more adds 1 at most.
            raised: min_support.saturating_sub(2) as f64,
            spent: 0.0,
            selections: 0,
        }
    }

    /// Takes a share from the budget, and gives the deviation that it pays for.
    fn spend(&mut self, share: f64) -> f64 {
        self.spent += share;
        // The margin in `sigma` covers this one, which is for rounding.
        assert!(share > 0.0 && self.spent <= 1.0 + 1e-12, "the budget is overspent");
        self.deviation(share)
    }

    /// The noise is drawn without regard to the sum, and added to it as a whole number. What comes
    /// out is a rounding of the sum plus a Gaussian, with no low bits that could tell them apart.
    fn noisy(&mut self, sum: i64, deviation: f64) -> f32 {
        let normal: f64 = StandardNormal.sample(&mut self.random);
        let noisy = sum + (normal * deviation * UNIT).floor() as i64;
        figure(noisy >> DROPPED_BITS << DROPPED_BITS)
    }
}

impl Mechanism for Gaussian {
    fn deviation(&self, share: f64) -> f64 {
        self.sigma / share.sqrt()
    }

    fn most_keys(&self) -> usize {
        MOST_KEYS
    }

    fn release(&mut self, share: f64, sums: &[i64], _: &[u32], released: &mut [f32]) {
        let deviation = self.spend(share);
        sums.iter().zip(released).for_each(|(&sum, cell)| *cell = self.noisy(sum, deviation));
    }

    fn select<'a>(&mut self, share: f64, keys: &[(Key<'a>, Tally)]) -> Result<Vec<(Key<'a>, f32)>> {
        self.selections += 1;
        assert!(self.selections <= SELECTIONS, "delta is overspent");
        let deviation = self.spend(share);
        let threshold = accounting::threshold(deviation, MOST_KEYS, self.slip) + self.raised;
        // The margin is for a figure that was rounded up to an `f32`.
        let threshold = threshold * (1.0 + 1e-6);
        memory::collect(keys.iter().filter_map(|&(key, tally)| {
            let total = self.noisy(tally.sum, deviation);
            (tally.is_public || f64::from(total) > threshold).then_some((key, total))
        }))
    }
}

/// No noise and no guarantee, for data that is public anyway. What rests on fewer people than
/// `min_support` is left out.
pub(crate) struct Exact {
    pub min_support: usize,
}

impl Exact {
    fn supported(&self, sum: i64, people: u32) -> Option<f32> {
        (people as usize >= self.min_support).then(|| figure(sum))
    }
}

impl Mechanism for Exact {
    fn deviation(&self, _: f64) -> f64 {
        0.0
    }

    fn most_keys(&self) -> usize {
        usize::MAX
    }

    fn release(&mut self, _: f64, sums: &[i64], people: &[u32], released: &mut [f32]) {
        let width = sums.len() / people.len().max(1);
        for (at, (&sum, cell)) in sums.iter().zip(released).enumerate() {
            *cell = self.supported(sum, people[at / width]).unwrap_or(0.0);
        }
    }

    fn select<'a>(&mut self, _: f64, keys: &[(Key<'a>, Tally)]) -> Result<Vec<(Key<'a>, f32)>> {
        memory::collect(keys.iter().filter_map(|&(key, Tally { sum, people, is_public })| {
            Some((key, self.supported(sum, people).or(is_public.then_some(0.0))?))
        }))
    }
}

fn figure(sum: i64) -> f32 {
    (sum as f64 / UNIT) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_noise_is_gaussian_with_the_deviation_that_was_paid_for() {
        let (sums, mut released) = (vec![3 * UNIT as i64; 200_000], vec![0.0; 200_000]);
        Gaussian::seeded(1, 8.0, 1e-7).release(0.25, &sums, &[], &mut released);
        // Twice dp-accounting's σ for epsilon 8 and half of delta.
        let standard = released.iter().map(|&cell| f64::from(cell - 3.0) / 1.432_653);
        for (power, moment, tolerance) in [(1, 0.0, 0.01), (2, 1.0, 0.01), (4, 3.0, 0.08)] {
            let found = standard.clone().map(|z| z.powi(power)).sum::<f64>() / 2e5;
            assert!((found - moment).abs() < tolerance, "moment {power} is {found}");
        }
        assert!(released.iter().all(|cell| (cell * 4096.0).fract() == 0.0));
    }

    #[test]
    fn one_person_s_key_slips_through_no_more_often_than_delta_allows() {
        let alone = (Key::Orders, Tally { sum: UNIT as i64, people: 1, is_public: false });
        let slipped = Gaussian::seeded(2, 8.0, 0.06).select(1.0, &vec![alone; 100_000]).unwrap();
        // A sixth of this delta allows 1,000, and the bound is not far from tight.
        assert!((100..=1000).contains(&slipped.len()), "{} slipped", slipped.len());
    }

    #[test]
    fn each_file_has_noise_of_its_own() {
        let draw = || {
            let mut released = [0.0; 16];
            Gaussian::new(8.0, 1e-7, 1).unwrap().release(1.0, &[0; 16], &[], &mut released);
            released
        };
        assert_ne!(draw(), draw());
    }

    #[test]
    #[should_panic(expected = "overspent")]
    fn the_budget_cannot_be_overspent() {
        let mut mechanism = Gaussian::seeded(3, 8.0, 1e-7);
        [0.6, 0.5].into_iter().for_each(|share| mechanism.release(share, &[], &[], &mut []));
    }
}
