"""The keys of information.toml, computed by another route."""

import numpy as np
import pytest


def bits(*distributions):
    stats = pytest.importorskip("scipy.stats", reason="SciPy is in the optional extra 'oracles'")
    return stats.entropy(*distributions, base=2)


def self_information_of_two_events(a, b):
    return bits(np.ones((a, b)).ravel())


def entropy_from_counts(c):
    return bits(c)


def conditional_entropy_from_joint(x, y, j):
    # The three parts of the diagram: X alone, shared, Y alone.
    return np.linalg.solve([[1, 1, 0], [0, 1, 1], [1, 1, 1]], [x, y, j])[2]


def mutual_information_from_table(c):
    return bits(np.ravel(c), np.outer(np.sum(c, axis=1), np.sum(c, axis=0)).ravel())


def kl_divergence_in_bits(p, q):
    return bits(p, q)
