import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import nn
from tests.layer_cases import LOSSES


@pytest.mark.parametrize("name", LOSSES)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_finite_at_extremes(name, dtype):
    loss, logits = LOSSES[name](), np.array([[1000, -1000], [-1000, 1000]], dtype)
    assert 100 < loss.forward(logits, np.array([[0, 1], [0, 1]])) < np.inf
    assert np.isfinite(loss.backward()).all() and loss.backward().dtype == dtype
    assert np.isfinite(loss.output(logits)).all()


@pytest.mark.parametrize("loss", [nn.cross_entropy, nn.SoftmaxCrossEntropy().forward])
@pytest.mark.parametrize(
    "logits, t, expected",
    [
        ([[0, 100]], [0], 100),  # no floor under the probability
        ([[1000, 0]], [0], 0),  # no bias from an epsilon
        (np.log([[0.9, 0.1]]), [[0.6, 0.4]], 0.98425),  # soft labels stay soft
        (np.log([[0.8, 0.2]] * 3), [[0], [0], [0]], 0.22314),  # a column does not broadcast
        (np.log([[0.8, 0.2]] * 2), [0.0, 0.0], 0.22314),
        (np.log([0.8, 0.2]), 0, 0.22314),  # one example
        (np.log([0.8, 0.2]), [1, 0], 0.22314),
    ],
)
def test_cross_entropy(loss, logits, t, expected):
    assert loss(np.array(logits), np.array(t)) == pytest.approx(expected, rel=1e-4, abs=0)


def test_several_sigmoid_outputs_each_get_the_binary_loss():
    assert nn.binary_cross_entropy(np.zeros((1, 2)), [[1, 0]]) == pytest.approx(1.38629, rel=1e-5)


def test_flat_targets_do_not_broadcast_against_a_column():
    assert nn.squared_error(np.array([[1.0], [2], [3]]), np.array([1, 2, 3])) == 0
    logits = np.log([[9], [1 / 9]])
    assert nn.binary_cross_entropy(logits, np.array([1, 0])) == pytest.approx(0.10536, rel=1e-4)


def test_losses_sum_over_outputs_and_average_over_the_batch():
    y, t = np.ones((3, 10)), np.zeros((3, 10))
    assert (nn.squared_error(y, t), nn.absolute_error(y, t)) == (5, 10)


def test_softmax_of_unsigned_integers_and_with_temperature():
    assert_allclose(nn.softmax(np.array([1, 2], np.uint8)), [0.26894, 0.73106], atol=1e-5)
    assert_allclose(nn.softmax(np.array([2, 4]), temperature=2), [0.26894, 0.73106], atol=1e-5)


@pytest.mark.parametrize(
    "t, message",
    [
        ([0, 3], "only 0 to 2"),
        ([-1, 0], "only 0 to 2"),
        ([0.5, 1], "whole numbers"),
        ([np.nan, 1], "nan"),
        ([0, 1, 2], "shape"),
        ([[1, 1, 0], [0, 0, 1]], "sum to 1"),
        ([[2, -1, 0], [0, 0, 1]], "between 0 and 1"),
    ],
)
def test_bad_labels(t, message):
    with pytest.raises(ValueError, match=message):
        nn.cross_entropy(np.zeros((2, 3)), np.array(t))


def test_one_output_with_softmax_is_refused():
    with pytest.raises(ValueError, match="SigmoidCrossEntropy"):
        nn.mlp([2, 1]).loss(np.ones((3, 2)), np.zeros(3))
