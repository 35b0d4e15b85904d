import numpy as np
import pytest

from course_utils.display import search
from tests.explorers import assert_explorer_works


def test_the_surrogate_is_sure_and_right_only_where_it_has_tried():
    places = [20, 70, 190]
    losses = np.array([0.8, 0.3, 1.0])
    mean, std = search.surrogate(search.SETTINGS[places], losses)
    assert mean[places] == pytest.approx(losses, abs=1e-4)
    assert std[places].max() < 0.001 and std[130] > 0.2


def test_the_search_leaves_the_shallow_dip_for_the_deep_one():
    losses = search.made_up_loss(search.bayesian_trials(search.MOST_TRIALS))
    assert losses[:3].min() > 0.8
    assert losses.min() == pytest.approx(search.made_up_loss(search.SETTINGS).min(), abs=0.01)


@pytest.mark.slow
def test_bayesian_search_explorer():
    assert_explorer_works(search.bayesian_search_explorer())
