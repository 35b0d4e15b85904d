"""The published training logs, replayed through the public names alone."""

import numpy as np
import pytest

from course_utils import Dataset, augment, fit, load_mnist, nn

pytestmark = pytest.mark.slow

UNTRAINED = (0.081333, 2.489249, 0.0838, 2.490210)


def assert_replays(log, train, test, augmenter=None):
    """Each row of `log`: training accuracy and loss, then test accuracy and loss."""
    rng = np.random.RandomState(10)
    net = nn.mlp([784, 100, 50, 10], rng=rng, dtype=np.float64)
    options = {"optimizer": nn.SGD(lr=0.1), "batch_size": 100, "progress": False}
    history = fit(net, train, test, epochs=max(log), augment=augmenter, rng=rng, **options)
    for epoch, (train_accuracy, train_loss, test_accuracy, test_loss) in log.items():
        assert round(history.train_accuracy[epoch], 6) == train_accuracy
        assert history.validation_accuracy[epoch] == test_accuracy
        # The log floors probabilities at 1e-7, so the true loss can be slightly larger.
        assert -1e-6 < history.train_loss[epoch] - train_loss < 1e-4
        assert -1e-6 < history.validation_loss[epoch] - test_loss < 1e-4


def test_one_random_transform_for_each_batch():
    log = {
        0: UNTRAINED,
        1: (0.681033, 0.981946, 0.9321, 0.241291),
        2: (0.848650, 0.483549, 0.9495, 0.164631),
        3: (0.892650, 0.347302, 0.9619, 0.124001),
    }
    augmenter = augment.RandomAffine(
        2, 3 / 14, 10, independent_angles=True, per="batch", method="scatter"
    )
    assert_replays(log, *load_mnist(), augmenter)


@pytest.mark.parametrize(
    ("shifts", "row"),
    [
        ([(0, -1), (0, 1), (-1, 0), (1, 0)], (0.926197, 0.246581, 0.9725, 0.089359)),
        ([(0, 0)] * 4, (0.943500, 0.191557, 0.9651, 0.111288)),
    ],
    ids=["straight shifts", "unchanged"],
)
def test_fixed_copies(shifts, row):
    train, test = load_mnist()
    x = np.concatenate([train.x, *(augment.shift(train.x, dx, dy) for dx, dy in shifts)])
    assert_replays({1: row}, Dataset(x, np.tile(train.t, 5)), test)
