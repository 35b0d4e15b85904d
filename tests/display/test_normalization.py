import pytest

from course_utils.display import normalization
from tests.explorers import assert_explorer_works


@pytest.mark.slow
def test_batch_norm_explorer():
    assert_explorer_works(normalization.batch_norm_explorer())


def test_a_diverged_run_is_named_where_its_point_would_be():
    picture = normalization.plot_robustness([0.1, 1.0], {"plain": [0.9, float("nan")]})
    (note,) = picture.axes[0].texts
    assert (note.get_text(), note.get_position()[0]) == ("diverged", 1.0)
