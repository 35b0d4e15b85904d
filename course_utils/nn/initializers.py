"""Starting values. Any function of (shape, fan_in, fan_out, rng) serves for weights or biases."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np

from .checks import require_number
from .types import Array, Rng

Shape: TypeAlias = tuple[int, ...]
Initializer: TypeAlias = Callable[[Shape, int, int, Rng], Array]


def lecun_normal(shape: Shape, fan_in: int, fan_out: int, rng: Rng) -> Array:
    return rng.normal(0, np.sqrt(1 / fan_in), shape)


def glorot_normal(shape: Shape, fan_in: int, fan_out: int, rng: Rng) -> Array:
    return rng.normal(0, np.sqrt(2 / (fan_in + fan_out)), shape)


def he_normal(shape: Shape, fan_in: int, fan_out: int, rng: Rng) -> Array:
    return rng.normal(0, np.sqrt(2 / fan_in), shape)


# A uniform draw between -b and b has variance b² / 3, hence the threefold numerators.
def lecun_uniform(shape: Shape, fan_in: int, fan_out: int, rng: Rng) -> Array:
    return np.sqrt(3 / fan_in) * rng.uniform(-1, 1, shape)


def glorot_uniform(shape: Shape, fan_in: int, fan_out: int, rng: Rng) -> Array:
    return np.sqrt(6 / (fan_in + fan_out)) * rng.uniform(-1, 1, shape)


def he_uniform(shape: Shape, fan_in: int, fan_out: int, rng: Rng) -> Array:
    return np.sqrt(6 / fan_in) * rng.uniform(-1, 1, shape)


def normal(*, mean: float = 0.0, std: float = 1.0) -> Initializer:
    mean, std = require_number(mean, "mean"), require_number(std, "std", 0)
    return lambda shape, fan_in, fan_out, rng: rng.normal(mean, std, shape)


def uniform(low: float = 0.0, high: float = 1.0) -> Initializer:
    require_number(high, "high", require_number(low, "low"))
    return lambda shape, fan_in, fan_out, rng: rng.uniform(low, high, shape)


def constant(value: float) -> Initializer:
    value = require_number(value, "value")
    return lambda shape, fan_in, fan_out, rng: np.full(shape, value)


zeros = constant(0)
ones = constant(1)
