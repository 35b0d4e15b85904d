import numpy as np
import pytest

from course_utils import nn
from course_utils.display import figure, probabilities
from tests.explorers import assert_explorer_works

pytestmark = pytest.mark.slow


def test_explorers():
    assert_explorer_works(probabilities.temperature_explorer(nn.softmax, np.array([90.0, 89, -5])))
    assert_explorer_works(probabilities.cross_entropy_explorer())


@pytest.mark.parametrize(
    ("q", "total", "kl"), [(0.5, "0.693", "0.193"), (0.8 + 1e-15, "0.500", "0.000")]
)
def test_cross_entropy_is_split_into_entropy_and_divergence(q, total, kl):
    _, ax = figure()
    probabilities.paint_cross_entropy(ax, p=0.8, q=q)
    assert ax.get_title() == f"cross-entropy {total} = entropy 0.500 (blue) + KL {kl} (orange)"


def test_information_bars_show_each_measure():
    ax = probabilities.plot_information(h_x=0.75, h_y=1.0, h_xy=1.5).axes[0]
    labels = {text.get_text() for text in ax.texts}
    assert labels >= {r"$H(X \mid Y)$ = 0.500", r"$H(Y \mid X)$ = 0.750", "$I(X; Y)$ = 0.250"}
