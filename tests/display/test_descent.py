import numpy as np
import pytest

from course_utils.display import descent
from course_utils.display.figures import figure
from tests.explorers import assert_explorer_works

POINT = np.array([3.0, 1.0])


def bowl(w):
    return w[0] ** 2 + 4 * w[1] ** 2


def descend(lr, steps):
    return POINT * (1 - lr * np.array([2, 8])) ** np.arange(steps + 1)[:, None]


@pytest.mark.slow
def test_direction_explorer():
    assert_explorer_works(descent.direction_explorer(bowl, POINT))


@pytest.mark.slow
def test_descent_explorer():
    assert_explorer_works(descent.descent_explorer(bowl, descend))


@pytest.mark.parametrize(("angle", "slope"), [(0, "6.00"), (90, "8.00"), (233, "-10.00")])
def test_slope_in_a_direction(angle, slope):
    _, axes = figure(1, 2)
    descent.paint_direction(*axes, point=POINT, grad=np.array([6, 8]), angle=angle)
    assert axes[1].get_title() == f"slope along u: {slope}"


@pytest.mark.parametrize(("lr", "diverges"), [(0.245, False), (0.255, True)])
def test_divergence_is_put_into_words(lr, diverges):
    _, axes = figure(1, 2)
    descent.paint_descent(*axes, f=bowl, descend=descend, lr=lr, steps=30)
    assert ("too large" in axes[1].get_title()) == diverges


def test_slices_state_the_partial_derivatives():
    titles = [ax.get_title() for ax in descent.plot_slices(bowl, POINT).axes[1:]]
    assert titles == ["$w_1$ fixed: slope 6", "$w_0$ fixed: slope 8"]
