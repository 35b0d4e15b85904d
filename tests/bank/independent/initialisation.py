"""The keys of initialisation.toml, computed by another route."""

import numpy as np

from course_utils.nn import initializers, relu


class Spy:
    """Stands in for a generator, and returns the width that it is asked to draw with."""

    def normal(self, loc, scale, size):
        return scale

    def uniform(self, low, high, size):
        return high


def he_standard_deviation(n, m):
    return initializers.he_normal((n, m), n, m, Spy())


def glorot_uniform_bound(n, m):
    return initializers.glorot_uniform((n, m), n, m, Spy())


def relu_signal_growth(n, c, depth):
    """Integrate ReLU's square over the normal distribution of each layer's sums."""
    nodes, weights = np.polynomial.hermite_e.hermegauss(20)
    signal = np.ones(n)
    for _ in range(depth):
        sums = np.linalg.norm(signal * np.sqrt(c / n)) * nodes
        signal = np.full(n, np.sqrt(np.average(relu(sums) ** 2, weights=weights)))
    return np.mean(signal**2)
