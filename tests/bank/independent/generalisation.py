"""The keys of generalisation.toml, computed by another route."""

import numpy as np
import pytest

REASON = "SciPy and scikit-learn are in the optional extra 'oracles'"


def bias_and_variance_at_a_point(f, a, b, c, d):
    y = np.array([a, b, c, d])
    return np.mean((y - f) ** 2) - y.var(), y.var()


def neighbourhood_in_high_dimensions(d, s):
    stats = pytest.importorskip("scipy.stats", reason=REASON)
    return 100 * stats.binom.sf(0, d, 1 - s)  # at least one coordinate is out of range


def k_fold_training_size(n, p, k):
    selection = pytest.importorskip("sklearn.model_selection", reason=REASON)
    rest, _ = selection.train_test_split(np.arange(n), test_size=p / 100, shuffle=False)
    runs = [train for train, _ in selection.KFold(k).split(rest)]
    return len(runs[0]), sum(0 in train for train in runs)


def hold_out_standard_error(p, n):
    stats = pytest.importorskip("scipy.stats", reason=REASON)
    return 100 * stats.binom.std(n, p / 100) / n
