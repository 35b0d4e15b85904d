import numpy as np
import pytest

from course_utils import nn
from course_utils.display import graphs
from tests.explorers import assert_explorer_works

FORMULAS = [
    (graphs.NEURON, lambda w, x, b, t: (w * x + b - t) ** 2),
    (graphs.BRANCH, lambda x, y: x**2 * (x + y)),
]


@pytest.mark.parametrize(("graph", "formula"), FORMULAS)
def test_last_frame_holds_the_value_and_the_numerical_gradient(graph, formula):
    inputs = {node.name: node.value for node in graph if not node.inputs}
    last = graphs.frames(graph)[-1]
    slopes = nn.numerical_gradient(lambda v: formula(*v), np.array([*inputs.values()], float))
    assert last.values["L"] == formula(**inputs)
    assert [last.grads[name] for name in inputs] == pytest.approx(slopes)


def test_a_branch_collects_its_gradient_in_two_steps():
    *_, before, last = graphs.frames(graphs.BRANCH)
    assert before.grads["x"] == 9
    assert last.caption.endswith("dx = 9 + 5 × 6 = 39")


def test_no_gradient_shows_before_the_forward_pass_ends():
    assert [bool(frame.grads) for frame in graphs.frames(graphs.NEURON)] == [False] * 5 + [True] * 5


@pytest.mark.slow
@pytest.mark.parametrize("graph", [graphs.NEURON, graphs.BRANCH])
def test_every_step_has_its_own_picture(graph):
    explorer = graphs.graph_explorer(graph)
    assert_explorer_works(explorer)
    count = explorer.controls["step"].max + 1
    assert len({explorer.draw(step=step).tobytes() for step in range(count)}) == count
