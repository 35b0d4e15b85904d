import numpy as np
import pytest

from course_utils import augment

ndimage = pytest.importorskip("scipy.ndimage", reason="SciPy is the oracle for resampling")

pytestmark = pytest.mark.parametrize(("method", "order"), [("bilinear", 1), ("nearest", 0)])


@pytest.mark.parametrize("shape", [(28, 28), (5, 9), (12, 7), (1, 4)])
@pytest.mark.parametrize(("dtype", "tolerance"), [(np.float64, 1e-12), (np.float32, 2e-5)])
def test_matrix_and_field(method, order, shape, dtype, tolerance):
    rng = np.random.default_rng(0)
    images = rng.random((6, *shape)).astype(dtype)
    matrices = augment.RandomAffine(3, 0.4, 50, shear=0.3).matrices(6, rng)
    fields = augment.elastic_field(6, shape, 1.5, rng=rng)
    ours = augment.warp(images, matrices, fields, method, fill=-0.4)
    rows, columns = np.indices(shape)
    cy, cx = (np.array(shape) - 1) / 2
    points = np.stack([columns - cx, rows - cy, np.ones(shape)])
    for image, matrix, field, result in zip(images, matrices, fields, ours, strict=True):
        x, y = np.tensordot(np.linalg.inv(matrix), points, 1)[:2] - field
        theirs = ndimage.map_coordinates(
            image, [y + cy, x + cx], order=order, mode="grid-constant", cval=-0.4
        )
        assert np.abs(result - theirs).max() < tolerance


def test_named_transforms(method, order):
    image = np.random.default_rng(0).random((11, 14))
    options = {"order": order, "mode": "grid-constant"}
    centre = (np.array(image.shape) - 1) / 2
    for ours, theirs in [
        (
            augment.shift(image[None], 1.3, -2.6, method),
            ndimage.shift(image, (-2.6, 1.3), **options),
        ),
        (
            augment.rotate(image[None], 17, method),
            ndimage.rotate(image, -17, reshape=False, **options),  # SciPy turns anticlockwise
        ),
        (
            augment.scale(image[None], 1.23, method),
            ndimage.affine_transform(image, np.eye(2) / 1.23, centre - centre / 1.23, **options),
        ),
    ]:
        assert np.allclose(ours[0], theirs)
