import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from course_utils import Dataset, evaluate, nn

X, T = np.random.default_rng(0).normal(size=(6, 4)), np.arange(6) % 3


def test_equals_the_hand_written_network():
    two = nn.TwoLayerNet(4, 5, 3, weight_init_std=1, rng=0)
    net = nn.mlp([4, 5, 3], activation=nn.Sigmoid, dtype=np.float64)
    net.params.update(two.params)
    assert_allclose(net.predict(X), two.predict(X))
    assert (net.loss(X, T), net.accuracy(X, T)) == pytest.approx(
        (two.loss(X, T), two.accuracy(X, T))
    )
    for name, grad in two.gradient(X, T).items():
        assert_allclose(net.gradient(X, T)[name], grad)


@pytest.mark.parametrize("layer_class", [nn.Affine, nn.DropConnect, nn.Maxout])
def test_penalty_reaches_the_loss_and_every_kind_of_weight(layer_class):
    layer = layer_class(2, 2, weight_init=nn.ones, bias_init=nn.ones)
    net, x, t = nn.Sequential([layer], penalty=nn.L2(1)), np.zeros((1, 2)), np.array([0])
    expected = np.log(2) + layer.params["W"].size / 2
    assert net.loss(x, t) == pytest.approx(expected)
    score = evaluate(net, Dataset(x, t))
    assert (score.loss, score.data_loss) == pytest.approx((expected, np.log(2)))
    grads = net.gradient(x, t)
    assert (grads["W1"] == 1).all() and grads["b1"].sum() == pytest.approx(0)


def test_predict_in_slices_equals_one_pass():
    net, x = nn.mlp([4, 5, 3], rng=0, dtype=np.float64), np.tile(X, (167, 1))
    assert_allclose(net.predict(x), nn.softmax(net.forward(x)))


def test_float64_input_does_not_promote_a_float32_network():
    assert all(g.dtype == np.float32 for g in nn.mlp([4, 5, 3]).gradient(X, T).values())


def test_trace_shows_each_layer_and_leaves_the_network_alone():
    net = nn.mlp([4, 5, 3], batch_norm=True, rng=0, dtype=np.float64)
    steps = nn.trace(net, X, T, training=True)
    assert (net.buffers["mean1"] == 0).all()
    assert_array_equal(steps[2].out, nn.relu(steps[2].x))
    assert_allclose(steps[0].grads["W"], net.gradient(X, T)["W1"])
    slopes = nn.numerical_gradient(lambda x: net.loss(x, T, training=True), X.copy(), h=1e-6)
    assert_allclose(steps[0].dx, slopes, atol=1e-7)
    assert_array_equal(nn.trace(net, X, dout=np.ones((6, 3)))[-1].grads["b"], [6, 6, 6])


def test_summary():
    lines = nn.summary(nn.mlp([784, 100, 50, 10])).splitlines()
    assert lines[1].split() == ["Affine", "(N,", "100)", "78,500"]
    assert lines[-1].split() == ["Total", "84,060"]


@pytest.mark.parametrize("net", [nn.mlp([4, 3]), nn.TwoLayerNet(4, 2, 3)])
@pytest.mark.parametrize(
    "x, message",
    [
        (X[0], r"x\[None\]"),
        (X.T, r"x\.T"),
        (X.reshape(6, 2, 2), "Flatten"),
        (X[:, :3], r"\(N, 4\)"),
        (X[:0], "at least one"),
        (np.where(X > 1, np.nan, X), "nan at index"),
    ],
)
def test_bad_input(net, x, message):
    with pytest.raises(ValueError, match=message):
        net.predict(x)


@pytest.mark.parametrize(
    "layers, message",
    [
        ([nn.ReLU()] * 2, "appears twice"),
        ([nn.ReLU], "is a class"),
        ([nn.relu], "not a layer"),
        ([nn.ReLU(), nn.SquaredError()], "loss goes after"),
        ([], "at least one"),
    ],
)
def test_bad_layers(layers, message):
    with pytest.raises((TypeError, ValueError), match=message):
        nn.Sequential(layers)


def test_whole_number_weights_do_not_round_the_input():
    net = nn.Sequential([nn.Affine(2, 1)], nn.SquaredError())
    net.params["W1"] = np.array([[1], [2]])
    assert_allclose(net.predict(np.array([[0.5, 0.25]])), [[1.0]])


def test_a_layer_that_works_in_place_leaves_the_data_alone():
    class Centre(nn.Identity):
        def forward(self, x):
            x -= 0.5
            return x

    net, data = nn.Sequential([Centre(), nn.Affine(4, 3, rng=0)]), Dataset(X.astype("f4"), T)
    net.predict(data.x)
    evaluate(net, data)
    assert_array_equal(data.x, X.astype("f4"))


def test_a_backward_pass_without_a_return_is_named():
    class Forgetful(nn.Identity):
        def backward(self, dout):
            pass

    with pytest.raises(ValueError, match="Forgetful.backward must return"):
        nn.Sequential([nn.Affine(4, 3, rng=0), Forgetful()]).gradient(X, T)
