import numpy as np
import pytest

from course_utils.display import mini_batches
from course_utils.display.figures import figure
from tests.explorers import assert_explorer_works

pytestmark = pytest.mark.slow

POINTS = np.random.default_rng(0).normal(size=(30, 2))


def descend(points, batch_size, lr):
    noise = points / np.sqrt(batch_size)
    return -3 * (1 - lr) ** np.arange(len(points))[:, None] + lr * noise


def test_noisy_path_explorer():
    assert_explorer_works(mini_batches.noisy_path_explorer(POINTS, descend))


def test_coverage_explorer():
    assert_explorer_works(mini_batches.coverage_explorer())


def test_coverage_counts_a_repeated_example_once():
    _, (sheet, curve) = figure(1, 2)
    mini_batches.paint_coverage(np.arange(600) // 4, sheet, curve, epochs=1)
    assert curve.get_title().endswith("25.0%")


def test_an_epoch_has_an_update_after_each_batch_and_the_short_one():
    (ax,) = mini_batches.plot_epoch(7, {"mini-batch": 3}).axes
    _examples, updates = ax.collections
    assert updates.get_offsets()[:, 0].tolist() == [2.5, 5.5, 6.5]


def test_the_predicted_noise_falls_with_the_root_of_the_batch_size():
    (ax,) = mini_batches.plot_gradient_noise([1, 4, 16], [2.1, 0.9, 0.5], 2.0, 0.1).axes
    assert ax.lines[0].get_ydata().tolist() == [2, 1, 0.5]
