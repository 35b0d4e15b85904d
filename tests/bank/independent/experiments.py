"""The keys of experiments.toml, computed by another route."""

import numpy as np
import pytest


def ink_centre_of_mass(top, middle, bottom):
    ink = np.array([top, middle, bottom])
    drops = [place for place in np.ndindex(ink.shape) for _ in range(ink[place])]
    return np.mean(drops, axis=0)


def scipy_stats():
    return pytest.importorskip("scipy.stats", reason="SciPy is in the optional extra 'oracles'")


def accuracy_margin_of_error(percent, n):
    return 1.96 * scipy_stats().binom(n, percent / 100).std() * 100 / n


def paired_gain_standard_error(gains):
    return scipy_stats().sem(gains)


def epochs_for_equal_updates(n, epochs, a, b, copies):
    updates = sum(len(range(0, n, a)) for _ in range(epochs))
    images = n + sum(n for _ in range(copies))
    return len(range(0, updates, len(range(0, images, b))))
