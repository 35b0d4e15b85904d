"""The standard normal distribution, which GELU needs and NumPy lacks."""

import math
from functools import cache

import numpy as np

from .types import Array

REACH = 9  # further out, the distribution function is within 1e-18 of 0 or 1
POINTS_PER_UNIT = 1024


def normal_pdf(x: Array) -> Array:
    return np.exp(-0.5 * x * x) / math.sqrt(2 * math.pi)


@cache
def cdf_table(dtype: np.dtype) -> Array:
    grid = np.linspace(-REACH, REACH, 2 * REACH * POINTS_PER_UNIT + 1)
    return np.array([math.erfc(-x / math.sqrt(2)) / 2 for x in grid], dtype)


def normal_cdf(x: Array) -> Array:
    """P(Z < x) to within 1e-14: the nearest table entry plus three Taylor terms."""
    x = np.clip(x, -REACH, REACH)
    ticks = np.rint(np.fmax(x, -REACH) * POINTS_PER_UNIT)  # fmax keeps NaN out of the index
    near = ticks / POINTS_PER_UNIT
    d = x - near
    rise = normal_pdf(near) * d * (1 - near * d / 2 + (near * near - 1) * d * d / 6)
    return cdf_table(x.dtype).take(ticks.astype(np.intp) + REACH * POINTS_PER_UNIT) + rise
