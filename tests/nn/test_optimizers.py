import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import nn
from tests.layer_cases import OPTIMIZERS


def path(optimizer, gradient, steps):
    params, points = {"w": np.ones(1)}, []
    for _ in range(steps):
        optimizer.update(params, {"w": gradient(params["w"].copy())})
        points.append(params["w"][0])
    return points


def test_nesterov_is_not_plain_momentum():
    assert_allclose(path(nn.Momentum(0.1), lambda w: w, 3), [0.9, 0.72, 0.486])
    assert_allclose(path(nn.Nesterov(0.1), lambda w: w, 3), [0.81, 0.5751, 0.3273], atol=5e-5)


@pytest.mark.parametrize("lr, expected", [(1, 0.003342), (2, 0.006685)])
def test_adadelta_step_grows_and_scales_with_the_rate(lr, expected):
    points = path(nn.Adadelta(lr, eps=1e-7), np.ones_like, 1000)
    assert points[-2] - points[-1] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("optimizer_class", OPTIMIZERS)
def test_a_large_strided_array_is_updated_like_a_small_one(optimizer_class):
    large, small = {"w": np.ones((301, 700)).T}, {"w": np.ones(1)}
    for params in (large, small):
        optimizer, grads = optimizer_class(), {"w": np.full(params["w"].shape, 0.3)}
        optimizer.update(params, grads)
        optimizer.update(params, grads)
        assert (grads["w"] == 0.3).all()
    assert small["w"] < 1 and (large["w"] == small["w"]).all()


def test_decayed_state_ends_at_zero_instead_of_a_denormal():
    optimizer, params = nn.Momentum(), {"w": np.ones(1, np.float32)}
    for step in range(1100):
        optimizer.update(params, {"w": np.full(1, step == 0, np.float32)})
    assert optimizer.state["w"][0] == 0


@pytest.mark.parametrize(
    "b, grads, message",
    [
        (np.ones(2), {}, "no entry 'b'"),
        (np.ones(2), {"b": np.ones((2, 1))}, "shape"),
        (np.ones(2, int), {"b": np.ones(2)}, "float array"),
        (1.0, {"b": 1.0}, "float array"),
    ],
)
def test_a_bad_update_changes_nothing(b, grads, message):
    params = {"a": np.ones(2), "b": b}
    with pytest.raises((ValueError, TypeError), match=message):
        nn.SGD().update(params, {"a": np.ones(2), **grads})
    assert (params["a"] == 1).all()


def test_an_optimizer_from_another_network_is_refused():
    optimizer = nn.Adam()
    optimizer.update({"w": np.ones(2)}, {"w": np.ones(2)})
    with pytest.raises(ValueError, match="another network"):
        optimizer.update({"w": np.ones(3)}, {"w": np.ones(3)})


@pytest.mark.parametrize(
    "schedule, expected",
    [
        (nn.step_decay(2, 0.5), [1, 1, 0.5, 0.5, 0.25, 0.25]),
        (nn.linear_decay(4), [1, 0.75, 0.5, 0.25, 0, 0]),
        (nn.cosine_decay(3), [1, 0.75, 0.25, 0, 0, 0]),
        (nn.warm_up(2, nn.linear_decay(2)), [0.5, 1, 1, 0.5, 0, 0]),
    ],
)
def test_schedules(schedule, expected):
    assert_allclose([schedule(done) for done in range(6)], expected)
