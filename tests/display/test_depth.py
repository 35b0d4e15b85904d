import numpy as np
import pytest

from course_utils import Dataset, nn
from course_utils.display import depth
from tests.explorers import assert_explorer_works

SIZES = [20, 100, 100, 100, 3]
BATCH = Dataset(np.random.default_rng(0).random((30, 20)), np.arange(30) % 3)


def test_hidden_signals_are_the_activations_and_the_gradients_before_them():
    net = nn.mlp(SIZES, rng=0, dtype=np.float64)
    activations, deltas = depth.hidden_signals(nn.trace(net, *BATCH))
    assert len(activations) == len(deltas) == 3
    assert np.allclose(activations[0], nn.relu(BATCH.x @ net.params["W1"]))
    assert np.allclose(BATCH.x.T @ deltas[0], net.gradient(*BATCH)["W1"])


@pytest.mark.slow
def test_depth_explorer():
    assert_explorer_works(depth.depth_explorer(SIZES, BATCH))
