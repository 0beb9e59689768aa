//! From epsilon and delta to the noise and the threshold.
//!
//! Gaussian releases of sensitivity 1 with deviations σ₁, σ₂, … are together exactly as private as
//! one whose σ has 1/σ² = Σ 1/σᵢ². So one σ is found for the whole file, and a release that gets a
//! share `s` of the budget has the deviation σ/√s.

use std::f64::consts::SQRT_2;

/// The chance that a standard normal variable exceeds `z`.
fn tail(z: f64) -> f64 {
    libm::erfc(z / SQRT_2) / 2.0
}

/// The exact delta, at this epsilon, of a Gaussian release of sensitivity 1.
fn delta(epsilon: f64, sigma: f64) -> f64 {
    let (center, shift) = (epsilon * sigma, 0.5 / sigma);
    tail(center - shift) - epsilon.exp() * tail(center + shift)
}

/// The least deviation that gives this epsilon and delta.
pub(super) fn sigma(epsilon: f64, wanted_delta: f64) -> f64 {
    least(|sigma| delta(epsilon, sigma) <= wanted_delta)
}

/// The least threshold that none of a person's keys passes but with this `chance`, if nobody else
/// has them. Their weights have length 1 at most, so the k-th largest is at most 1/√k.
pub(super) fn threshold(sigma: f64, most_keys: usize, chance: f64) -> f64 {
    least(|threshold| {
        let passes = |k: usize| tail((threshold - (k as f64).sqrt().recip()) / sigma);
        (1..=most_keys).map(passes).sum::<f64>() <= chance
    })
}

/// Bisects for the point from which `is_enough` holds, and errs on that side of it.
fn least(is_enough: impl Fn(f64) -> bool) -> f64 {
    let (mut low, mut high) = (0.0, 1.0);
    while !is_enough(high) {
        high *= 2.0;
    }
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
    }
    // Far more than the rounding errors above.
    high * (1.0 + 1e-9)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Epsilon, delta, and the σ of `get_smallest_gaussian_noise` in Google's dp-accounting.
    /// tests/engine/accounting.py prints this table and the two below.
    const SIGMAS: &[(f64, f64, f64)] = &[
        (0.1, 5e-8, 42.7561933),
        (1.0, 5e-8, 4.8087025),
        (4.0, 5e-8, 1.3279036),
        (8.0, 5e-8, 0.7163265),
        (8.0, 5e-13, 0.9235041),
        (2.0, 0.0005, 1.5359174),
        (30.0, 5e-8, 0.2414314),
    ];

    /// Shares of the default budget, and the epsilon that dp-accounting's privacy loss
    /// distributions give for releasing them all, at a delta of 5e-8.
    const COMPOSED: &[(&[f64], f64)] = &[
        (&[0.03, 0.3, 0.04, 0.08, 0.1, 0.15, 0.3], 8.0000),
        (&[0.03, 0.2, 0.12, 0.1, 0.15, 0.4], 8.0000),
        (&[0.03, 0.3], 4.2876),
        (&[1.0, 1.0, 1.0, 1.0], 18.2125),
    ];

    /// A deviation, a number of keys, a chance, and the threshold by SciPy.
    const THRESHOLDS: &[(f64, usize, f64, f64)] =
        &[(1.3, 100, 1e-8, 8.5602464), (4.0, 100, 2e-8, 25.2195432), (0.2, 7, 0.001, 1.6182085)];

    #[test]
    fn the_noise_is_that_of_an_independent_accountant() {
        for &(epsilon, delta, expected) in SIGMAS {
            let found = sigma(epsilon, delta);
            assert!((found / expected - 1.0).abs() < 1e-5, "{found} at {epsilon}, {delta}");
        }
    }

    #[test]
    fn shares_compose_as_it_says() {
        let whole = sigma(8.0, 5e-8);
        for &(shares, expected) in COMPOSED {
            let together = whole / shares.iter().sum::<f64>().sqrt();
            let found = least(|epsilon| delta(epsilon, together) <= 5e-8);
            assert!((found / expected - 1.0).abs() < 1e-3, "{found} for {shares:?}");
        }
    }

    #[test]
    fn thresholds_are_those_of_scipy() {
        for &(sigma, keys, chance, expected) in THRESHOLDS {
            assert!((threshold(sigma, keys, chance) / expected - 1.0).abs() < 1e-6);
        }
    }
}
