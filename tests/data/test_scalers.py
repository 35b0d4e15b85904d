import numpy as np
import pytest
from numpy.testing import assert_allclose

from course_utils import MinMaxScaler, ZScoreScaler

both = pytest.mark.parametrize("scaler_class", [MinMaxScaler, ZScoreScaler])


@both
@pytest.mark.parametrize("value", [0, 0.1])
def test_a_constant_feature_is_not_blown_up(scaler_class, value):
    scaler = scaler_class(axis=0).fit([[value, 1], [value, 2], [value, 3]])
    assert scaler.transform([[255, 1]])[0, 0] == pytest.approx(255 - value)


def test_unsigned_integers_do_not_wrap():
    scaler = MinMaxScaler().fit(np.array([10, 20], np.uint8))
    assert scaler.transform(np.array([5], np.uint8)) == -0.5


@both
def test_unfitted_or_mismatched_use_is_refused(scaler_class):
    with pytest.raises(ValueError, match="not fitted"):
        scaler_class().transform([5, 20])
    with pytest.raises(ValueError, match="fitted on examples of shape"):
        scaler_class(axis=0).fit(np.eye(3)).transform(np.ones((3, 1)))


def test_default_is_one_scale_for_all_and_keeps_float32():
    x = np.array([[0, 10], [2, 30]], np.float32)
    scaler = ZScoreScaler().fit(x)
    scaled = scaler.transform(x)
    assert_allclose(scaled, (x - x.mean()) / x.std(), rtol=1e-6, strict=True)
    assert_allclose(scaler.inverse_transform(scaled), x, atol=1e-5)
