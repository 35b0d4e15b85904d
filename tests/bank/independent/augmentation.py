"""The keys of augmentation.toml, computed by another route."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from course_utils import augment, nn
from course_utils.augment.sampling import bilinear


def random_crop_positions(h, c, p, axes):
    padded = np.pad(np.arange(1, h * h + 1).reshape(h, h), p)
    windows = sliding_window_view(padded, (c, c)).reshape(-1, c, c)
    flips = [(), (1,), (0,), (0, 1)] if axes == 2 else [(), (1,)]
    return len({np.flip(window, flip).tobytes() for window in windows for flip in flips})


def contrast_then_brightness(xs, g, b):
    return augment.brightness(augment.contrast(np.array([[xs]]), g), b)[0, 0, 0]


def rotate_then_shift_point(angle, x, y, dx, dy):
    return (augment.shift_matrix(dx, dy) @ augment.rotation_matrix(angle) @ [x, y, 1])[:2]


def bilinear_one_point(a, b, c, d, u, v):
    image = np.array([[[a, b], [c, d]]], float)
    return bilinear(image, np.full((1, 1, 1), u), np.full((1, 1, 1), v)).item()


def mixup_cross_entropy(lam, i, j):
    y = np.array([[0.5**i, 0.5**j, 1 - 0.5**i - 0.5**j]])
    return nn.SoftmaxCrossEntropy().forward(np.log(y), np.array([[lam, 1 - lam, 0]]))
