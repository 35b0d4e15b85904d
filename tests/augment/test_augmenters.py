import numpy as np
import pytest

from course_utils import Dataset, augment, evaluate, fit, nn
from course_utils.augment import tones
from course_utils.augment.rand_augment import MOVES, TONES

AUGMENTERS = [
    augment.RandomAffine(2, 0.2, 10),
    augment.RandomAffine(2, 0.2, 10, True, method="scatter"),
    augment.RandomAffine(shear=0.4, method="nearest"),
    augment.RandomAffine(elastic=1),
    augment.RandomFlip(),
    augment.RandomCrop(),
    augment.RandomErasing(),
    augment.GaussianNoise(),
    augment.RandomBrightness(),
    augment.RandomContrast(),
    augment.RandAugment(),
    augment.Compose(augment.RandomFlip(), augment.GaussianNoise()),
]


def copies(n, height=8, width=8):
    return np.random.default_rng(0).random((1, height, width), np.float32).repeat(n, axis=0)


@pytest.mark.parametrize("generator", [np.random.default_rng, np.random.RandomState])
@pytest.mark.parametrize("augmenter", AUGMENTERS, ids=lambda a: type(a).__name__)
def test_what_every_augmenter_promises(augmenter, generator):
    for images in (copies(20, 7, 10), copies(20).reshape(20, 64)):
        images.flags.writeable = False
        result = augmenter(images, generator(1))
        assert (result.shape, result.dtype) == (images.shape, np.float32)
        assert result.min() >= 0 and result.max() <= 1 + 1e-6
        assert len(np.unique(result, axis=0)) > 1, "each image needs its own draw"
        assert np.array_equal(result, augmenter(images, generator(1)))
        assert not np.array_equal(result, augmenter(images, generator(2)))
        assert augmenter(images[:0], generator(1)).shape == images[:0].shape


def test_per_batch_moves_all_images_alike():
    result = augment.RandomAffine(2, 0.2, 10, per="batch", elastic=1)(copies(5), 0)
    assert len(np.unique(result, axis=0)) == 1
    assert not np.allclose(result, copies(5))


def test_the_published_order_of_draws():
    draws = np.random.RandomState(3)
    dx, dy = draws.uniform(-2, 2, 2)
    sx, sy = draws.uniform(0.8, 1.2, 2)
    a, b, c, d = np.radians(draws.uniform(-10, 10, 4))
    expected = [[sx * np.cos(a), -sx * np.sin(b), dx], [sy * np.sin(c), sy * np.cos(d), dy]]
    matrix = augment.RandomAffine(2, 0.2, 10, True).matrices(1, np.random.RandomState(3))
    assert np.allclose(matrix[0, :2], expected)


def test_one_angle_is_a_true_rotation_over_the_whole_range():
    turns = augment.RandomAffine(angle=30).matrices(500, 0)
    assert np.allclose(turns @ turns.transpose(0, 2, 1), np.eye(3))
    angles = np.degrees(np.arctan2(turns[:, 1, 0], turns[:, 0, 0]))
    assert -30 <= angles.min() < -29 and 29 < angles.max() <= 30


def test_scaled_weakens_every_amount():
    strong = augment.RandomAffine(2, 0.2, 10, shear=0.4, elastic=1, fill=1)
    assert strong.scaled(0.5) == augment.RandomAffine(1, 0.1, 5, shear=0.2, elastic=0.5, fill=1)
    assert np.array_equal(strong.scaled(0)(copies(3), 0), copies(3))


@pytest.mark.parametrize(("direction", "axis"), [("horizontal", 2), ("vertical", 1)])
def test_flips_the_stated_share(direction, axis):
    images = copies(1000)
    result = augment.RandomFlip(0.2, direction)(images, 0)
    assert (result == np.flip(images, axis)).all(axis=(1, 2)).mean() == pytest.approx(0.2, abs=0.04)


def test_crop_gives_every_window_of_the_padded_image():
    padded = np.pad(copies(1)[0], 1)
    windows = {padded[i : i + 8, j : j + 8].tobytes() for i in range(3) for j in range(3)}
    assert {image.tobytes() for image in augment.RandomCrop(1)(copies(200), 0)} == windows


def test_erasing_paints_one_rectangle_of_the_stated_area():
    erased = augment.RandomErasing(1, (0.25, 0.25), fill=2)(np.ones((200, 30, 40)), 0) == 2
    rows, columns = erased.any(axis=2), erased.any(axis=1)
    assert np.array_equal(erased, rows[:, :, None] & columns[:, None, :])
    assert np.allclose(erased.mean(axis=(1, 2)), 0.25, atol=0.02)
    assert erased.any(axis=0)[[0, -1]].any(axis=1).all(), "it reaches both edges"
    half = augment.RandomErasing(0.5)(np.ones((1000, 64)), 0)
    assert (half == 0).any(axis=1).mean() == pytest.approx(0.5, abs=0.05)


def test_grey_levels():
    image = np.array([[[0.2, 0.2], [0.4, 0.8]]])
    for result, expected in [
        (augment.brightness(image, 1.5), [0.3, 0.3, 0.6, 1]),
        (augment.contrast(image, 0.5), [0.3, 0.3, 0.4, 0.6]),
        (tones.solarise(image, 0.3), [0.2, 0.2, 0.6, 0.2]),
        (tones.posterise(image, 2), np.array([0, 0, 64, 192]) / 255),
        (tones.autocontrast(image), [0, 0, 1 / 3, 1]),
        (tones.equalise(image), [0, 0, 0.5, 1]),
    ]:
        assert np.allclose(result.ravel(), expected)
    grey = np.full((50, 400), 0.5)
    assert augment.add_noise(grey, 0.1, 0).std() == pytest.approx(0.1, rel=0.03)
    assert np.array_equal(tones.equalise(tones.autocontrast(grey)), grey)


def test_zero_sharpness_is_a_blur():
    dot = np.pad([[1.0]], 2)[None]
    assert np.allclose(tones.sharpness(dot, 0)[0, 1:4, 1:4] * 13, [[1, 1, 1], [1, 5, 1], [1, 1, 1]])


@pytest.mark.parametrize("name", [*MOVES, *TONES])
def test_each_rand_augment_operation_acts(name):
    images = 0.2 + 0.7 * copies(4)
    result = augment.RandAugment(1, 20, (name,))(images, 0)
    assert np.allclose(result, images) == (name == "identity")


def test_rand_augment_resamples_once():
    results = augment.RandAugment(2, 30, ("rotate",))(copies(20), 0)
    assert np.isclose(results, copies(20), atol=1e-5).all(axis=(1, 2)).any(), "+30° then -30°"


@pytest.mark.parametrize("t", [np.arange(10), np.arange(10)[:, None], np.eye(10, dtype=np.float32)])
def test_mixup_blends_labels_as_it_blends_images(t):
    x, mixed = augment.MixUp(1.0)(np.eye(10, dtype=np.float32), t, 0)
    assert x.dtype == mixed.dtype == np.float32
    assert np.array_equal(x, mixed)
    assert np.allclose(mixed.sum(axis=1), 1) and (mixed.max(axis=1) < 0.99).any()


def test_mixup_shares_follow_the_beta_distribution():
    x, _ = augment.MixUp(0.5)(np.eye(1000, dtype=np.float32), np.zeros(1000, int), 0)
    assert x.diagonal().var() == pytest.approx(1 / 8, rel=0.1)


def test_training_with_an_augmenter_and_mixup():
    t = np.arange(200) % 2
    data = Dataset(np.where(t[:, None] == (np.arange(36) < 18), 1.0, 0.0), t)
    net = nn.mlp([36, 8, 2], rng=0)
    options = {"augment": augment.RandomAffine(1, 0.1, 10), "mix": augment.MixUp(classes=2)}
    fit(net, data, epochs=3, batch_size=20, rng=0, progress=False, **options)
    assert evaluate(net, data).accuracy == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: augment.RandomAffine(factor=1.1), "factor must be below 1"),
        (lambda: augment.RandomAffine(distance=-1), "distance"),
        (lambda: augment.RandomAffine(angle=np.nan), "angle"),
        (lambda: augment.RandomAffine(per="epoch"), "per must be one of"),
        (lambda: augment.RandomFlip(50), "probability"),
        (lambda: augment.RandomCrop(1.5), "whole number"),
        (lambda: augment.RandomErasing(area=(0.5, 0.1)), "largest area"),
        (lambda: augment.RandAugment(operations=("blur",)), "an operation"),
        (lambda: augment.GaussianNoise()(255 * copies(1)), "divide bytes by 255"),
        (lambda: augment.MixUp()(copies(2), np.array([3, 10])), "classes="),
    ],
)
def test_bad_settings_are_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
