import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from course_utils import load, nn, save
from tests.layer_cases import IMAGE_LAYERS


@pytest.mark.parametrize("name", IMAGE_LAYERS)
@settings(max_examples=4, derandomize=True, deadline=None, database=None)
@given(n=st.integers(1, 3), height=st.integers(4, 7), width=st.integers(4, 7))
def test_gradient(name, n, height, width):
    x = np.random.default_rng(0).normal(size=(n, 4, height, width))
    assert nn.check_gradient(IMAGE_LAYERS[name](), x, samples=8)


@pytest.mark.parametrize("name", IMAGE_LAYERS)
def test_finite_at_extremes_in_float32_and_comes_back_from_a_file(name, tmp_path):
    layer = IMAGE_LAYERS[name]()
    for arrays in (layer.params, layer.buffers):
        arrays.update({key: array.astype(np.float32) for key, array in arrays.items()})
    x = np.random.default_rng(0).choice(np.float32([-1000, 0, 0, 1000]), (2, 4, 5, 6))
    out = layer.forward(x)
    for array in (out, layer.backward(np.ones_like(out)), *layer.grads.values()):
        assert np.isfinite(array).all() and array.dtype == np.float32
    save(nn.Sequential([layer]), tmp_path / "layer.npz")
    np.testing.assert_array_equal(load(tmp_path / "layer.npz").forward(x), out)


def test_each_column_is_a_patch_and_overlaps_add_up():
    x = np.arange(6).reshape(1, 1, 2, 3)
    cols = nn.im2col(x, 2)
    assert cols.T.tolist() == [[0, 1, 3, 4], [1, 2, 4, 5]]
    assert nn.col2im(cols, x.shape, 2)[0, 0].tolist() == [[0, 2, 2], [3, 8, 5]]


def test_a_large_p_gives_the_maximum_without_overflow():
    x = np.float32([[[[1000, 3], [-20, 0]]]])
    assert nn.LpPooling(2, p=100).forward(x) == pytest.approx(1000)


def test_a_whole_network_on_flat_rows():
    layers = [nn.Reshape((1, 6, 6)), nn.Convolution(1, 2, 3, rng=0), nn.MaxPooling(), nn.ReLU()]
    net = nn.Sequential([*layers, nn.Reshape(), nn.Affine(8, 3, rng=0)], penalty=nn.L2(0.1))
    assert nn.check_gradient(net, np.random.default_rng(0).random((3, 36)), np.arange(3))
    assert nn.summary(net).split()[-1] == "47"


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: nn.Convolution(1, 2, 3).forward(np.ones((2, 784))), "Reshape"),
        (lambda: nn.Convolution(1, 2, 3).forward(np.ones((2, 5, 5, 1))), r"\(N, 1, H, W\)"),
        (lambda: nn.Convolution(1, 2, 5).forward(np.ones((2, 1, 4, 9))), "does not fit"),
        (lambda: nn.Convolution(4, 6, 3, groups=4), "must divide"),
        (lambda: nn.MaxPooling(2, padding=2), "at most half"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(ValueError, match=message):
        call()
