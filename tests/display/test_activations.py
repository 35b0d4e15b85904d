import numpy as np
import pytest

from course_utils.display import activations
from tests.explorers import assert_explorer_works


@pytest.mark.parametrize("name", activations.gallery_layers())
def test_each_drawn_slope_belongs_to_its_curve(name):
    layer, a = activations.gallery_layers()[name], np.array([-2.5, -0.4, 0.3, 1.4, 3.1])
    above, below = (activations.value_and_slope(layer, a + h)[0] for h in (1e-6, -1e-6))
    assert activations.value_and_slope(layer, a)[1] == pytest.approx(
        (above - below) / 2e-6, abs=1e-6
    )


@pytest.mark.slow
def test_saturation_explorer():
    assert_explorer_works(activations.saturation_explorer())
