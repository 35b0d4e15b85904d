"""The keys of ensembles.toml, computed by another route."""

from itertools import product

import numpy as np


def bootstrap_distinct_examples(n, k):
    return np.mean([0 in sample for sample in product(range(n), repeat=k)])


def ensemble_average_variance(b, v, rho):
    covariance = v * np.where(np.eye(b), 1, rho)
    shares = np.full(b, 1 / b)
    return shares @ covariance @ shares


def adaboost_new_weight(n, k):
    weights, mistaken = np.full(n, 1 / n), np.arange(n) < k
    error = weights[mistaken].sum()
    alpha = np.log((1 - error) / error) / 2
    weights *= np.exp(np.where(mistaken, alpha, -alpha))
    return weights[[0, -1]] / weights.sum()
