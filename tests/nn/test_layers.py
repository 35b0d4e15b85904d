import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from course_utils import nn
from tests.layer_cases import LAYERS


def in_training(layer):
    layer.training = True
    return layer


@pytest.mark.parametrize("name", LAYERS)
@pytest.mark.parametrize("dtype", [np.float32, np.float64])
@pytest.mark.parametrize("training", [False, True])
def test_finite_at_extremes_keeps_its_type_and_leaves_its_arguments(name, dtype, training):
    layer = LAYERS[name](3)
    layer.training = training
    for arrays in (layer.params, layer.buffers):
        arrays.update({key: array.astype(dtype) for key, array in arrays.items()})
    x = np.array([[1000, -1000, 0], [-1000, 1000, 0]], dtype)
    x.flags.writeable = False
    out = layer.forward(x)
    dout = np.ones_like(out)
    dout.flags.writeable = False
    dx = layer.backward(dout)
    assert dx.shape == x.shape
    for array in (out, dx, *layer.grads.values()):
        assert np.isfinite(array).all() and array.dtype == dtype


@pytest.mark.parametrize("name", LAYERS)
def test_unsigned_integers_act_as_floats(name):
    x = np.array([[1, 2, 0], [200, 5, 3]], np.uint8)
    results = []
    for inputs in (x, x.astype(float)):
        layer = LAYERS[name](3)
        out = layer.forward(inputs)
        results.append((out, layer.backward(np.full(out.shape, 0.5))))
    for got, expected in zip(*results, strict=True):
        assert_allclose(got, expected)


def test_step_has_an_array_of_zeros_as_gradient():
    layer = nn.Step()
    assert layer.forward(np.array([[-1.0, 0, 2]])).tolist() == [[0, 0, 1]]
    assert_array_equal(layer.backward(np.ones((3, 4))), np.zeros((3, 4)), strict=True)


def test_softplus_does_not_overflow():
    assert nn.softplus(np.array([710.0])) == 710
    assert nn.softplus(np.array([89], np.float32)) == 89


def test_leaky_relu_with_a_slope_above_one():
    layer = nn.LeakyReLU(2)
    assert (layer.forward(np.array([-1.0])), layer.backward(np.ones(1))) == (-2, 2)


def test_prelu_gradient_is_a_sum_over_the_batch():
    layer = nn.PReLU(1)
    layer.backward(np.ones_like(layer.forward(np.full((4, 1), -1.0))))
    assert layer.grads["alpha"] == -4


def test_rrelu_redraws_in_training_and_uses_the_mean_after():
    layer, x = nn.RReLU(0, 0.1, rng=0), np.array([[-1.0]])
    assert layer.forward(x) == -0.05
    assert in_training(layer).forward(x) != layer.forward(x)


def test_maxout_gradient_from_integer_input():
    layer = nn.Maxout(1, 1, weight_init=nn.ones)
    layer.forward(np.array([[2]]))
    assert layer.backward(np.array([[0.5]])) == 0.5


@pytest.mark.parametrize(
    "layer", [nn.Dropout(0.1, rng=0), nn.DropConnect(4, 4, 0.1, weight_init=nn.ones, rng=0)]
)
def test_dropping_is_per_example_and_keeps_the_mean(layer):
    x = np.ones((5000, 4))
    inference = layer.forward(x)
    training = in_training(layer).forward(x)
    assert len(np.unique(inference)) == 1 and len(np.unique(training, axis=0)) > 4
    assert training.mean() == pytest.approx(inference.mean(), rel=0.01)


def test_dropout_rate_is_the_share_dropped():
    out = in_training(nn.Dropout(0.2, rng=0)).forward(np.ones((100, 100)))
    assert np.mean(out == 0) == pytest.approx(0.2, abs=0.02)


def test_shared_batch_norm_sums_its_gradient():
    layer = in_training(nn.BatchNorm(3, shared=True))
    layer.backward(np.ones_like(layer.forward(np.arange(18.0).reshape(6, 3))))
    assert layer.grads["beta"] == 18


def test_batch_norm_adds_eps_to_the_variance():
    layer = in_training(nn.BatchNorm(1, momentum=1))
    layer.forward(np.zeros((2, 1)))
    assert_allclose(layer.backward(np.array([[1.0], [0]])), [[158.11], [-158.11]], atol=0.01)
    layer.training = False
    assert_allclose(layer.forward(np.array([[0.01]])), 3.162, atol=0.001)


def test_batch_norm_options():
    x = np.array([[0.0], [2.0]])
    layer = in_training(nn.BatchNorm(1, learn=False))
    layer.forward(x)
    assert not layer.params and layer.buffers["var"] == pytest.approx(1.1)
    assert_allclose(nn.BatchNorm(1, running=False).forward(x), [[-1], [1]], atol=1e-4)
    with pytest.raises(ValueError, match="one example"):
        layer.forward(x[:1])


@pytest.mark.parametrize(
    "init, mean, variance, bound",
    [
        (nn.lecun_normal, 0, 1 / 300, None),
        (nn.glorot_normal, 0, 2 / 400, None),
        (nn.he_normal, 0, 2 / 300, None),
        (nn.lecun_uniform, 0, 1 / 300, (3 / 300) ** 0.5),
        (nn.glorot_uniform, 0, 2 / 400, (6 / 400) ** 0.5),
        (nn.he_uniform, 0, 2 / 300, (6 / 300) ** 0.5),
        (nn.normal(), 0, 1, None),
        (nn.normal(mean=1, std=2), 1, 4, None),
        (nn.uniform(), 0.5, 1 / 12, 1),
        (nn.ones, 1, 0, 1),
    ],
)
def test_initializers_for_weights_and_biases(init, mean, variance, bound):
    W, b = nn.Affine(300, 100, weight_init=init, bias_init=init, rng=0).params.values()
    assert W.mean() == pytest.approx(mean, abs=0.03 * variance**0.5)
    assert W.var() == pytest.approx(variance, rel=0.03)
    assert b.shape == (100,) and b.var() == pytest.approx(variance, rel=0.5)
    assert bound is None or np.abs(W).max() == pytest.approx(bound, rel=0.001)


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: nn.Dropout(1), "share dropped"),
        (lambda: nn.Affine(0, 3), "n_in"),
        (lambda: nn.L2(-1), "strength"),
        (lambda: nn.GroupNorm(6, 4), "equal groups"),
        (lambda: nn.BatchNorm(3).forward(np.ones((2, 4))), r"\(N, 3\)"),
        (lambda: nn.Reshape((2, 2)).forward(np.ones((2, 5))), "do not fit"),
        (lambda: nn.softmax(np.ones(2), temperature=0), "temperature"),
    ],
)
def test_bad_settings(make, message):
    with pytest.raises(ValueError, match=message):
        make()
