import numpy as np
import pytest

from course_utils.display import figure, metrics
from tests.explorers import assert_explorer_works

SCORES, T = np.array([0.9, 0.8, 0.6, 0.4, 0.3, 0.1, 0.1]), np.array([1, 0, 1, 1, 0, 0, 0])


@pytest.mark.parametrize(
    ("threshold", "titles"),
    [
        (0.3, ["TP 3  FP 2  FN 0  TN 2", "FPR 0.50, TPR 1.00", "precision 0.60, F1 0.75"]),
        (1.0, ["TP 0  FP 0  FN 3  TN 4", "FPR 0.00, TPR 0.00", "nothing is called positive"]),
    ],
)
def test_the_numbers_at_a_threshold(threshold, titles):
    _, axes = figure(1, 3)
    metrics.paint_threshold(*axes, SCORES, T, threshold)
    assert [ax.get_title() for ax in axes] == titles


def test_true_classes_are_the_rows_of_the_confusion_picture():
    texts = metrics.plot_confusion(np.array([[5, 2], [0, 9]])).axes[0].texts
    assert {text.get_text(): text.get_position() for text in texts}["2"] == (1, 0)


@pytest.mark.slow
def test_threshold_explorer():
    assert_explorer_works(metrics.threshold_explorer(SCORES, T))
