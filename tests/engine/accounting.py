"""Prints the expected values in src/privacy/accounting.rs, and the costs in docs/privacy.md.

Needs dp-accounting and SciPy, from PyPI.
"""

import numpy as np
from dp_accounting import GaussianDpEvent
from dp_accounting.pld import PLDAccountant, accountant, common
from scipy.optimize import brentq
from scipy.stats import norm


def sigma(epsilon, delta):
    return accountant.get_smallest_gaussian_noise(common.DifferentialPrivacyParameters(epsilon, delta))


def composed(deviations, delta, times=1):
    ledger = PLDAccountant(value_discretization_interval=1e-3)
    for deviation in deviations:
        ledger.compose(GaussianDpEvent(deviation), times)
    return ledger.get_epsilon(delta)


print("SIGMAS")
for epsilon, delta in [(0.1, 5e-8), (1.0, 5e-8), (4.0, 5e-8), (8.0, 5e-8), (8.0, 5e-13), (2.0, 5e-4), (30.0, 5e-8)]:
    print(f"({epsilon}, {delta}, {sigma(epsilon, delta):.7f}),")

print("COMPOSED")
for shares in [[0.03, 0.3, 0.04, 0.08, 0.1, 0.15, 0.3], [0.03, 0.2, 0.12, 0.1, 0.15, 0.4], [0.03, 0.3], [1.0] * 4]:
    print(f"(&{shares}, {composed(sigma(8, 5e-8) / np.sqrt(shares), 5e-8):.4f}),")

print("THRESHOLDS")
for deviation, keys, chance in [(1.3, 100, 1e-8), (4.0, 100, 2e-8), (0.2, 7, 1e-3)]:
    weights = np.arange(1, keys + 1) ** -0.5
    threshold = brentq(lambda at: norm.sf((at - weights) / deviation).sum() - chance, 0, 100)
    print(f"({deviation}, {keys}, {chance}, {threshold:.7f}),")

print("Epsilon of several files, at the sum of their deltas")
for epsilon in (1, 4, 8):
    print(epsilon, {files: round(composed([sigma(epsilon, 5e-8)], files * 5e-8, files), 1) for files in (1, 4, 12, 30)})
