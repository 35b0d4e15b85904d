"""Smooth random displacements, for elastic distortion."""

import math
from functools import lru_cache

import numpy as np

from ..nn.checks import require_number
from ..nn.types import Array, Rng, Seed, as_rng


@lru_cache(maxsize=16)
def gaussian_bumps(length: int, smoothness: float) -> Array:
    """(K, length): bumps about `smoothness` pixels wide and apart, along one axis.

    Each column has norm 1, so a random sum of bumps is as strong at the edge as in the middle.
    """
    centres = np.linspace(0, length - 1, math.ceil((length - 1) / smoothness) + 1)
    bumps = np.exp(-0.5 * ((np.arange(length) - centres[:, None]) / smoothness) ** 2)
    bumps[bumps < 1e-6] = 0  # denormal numbers would slow the products down
    return (bumps / np.linalg.norm(bumps, axis=0)).astype(np.float32)


def elastic_field(
    n: int, shape: tuple[int, ...], strength: float, smoothness: float = 4.0, rng: Seed = None
) -> Array:
    """n fields (dx, dy) for images of `shape` (H, W): (n, 2, H, W), in pixels.

    `strength` is the standard deviation of each displacement. `smoothness` is the width (σ) of the
    Gaussian that makes neighbouring pixels move together.
    """
    require_number(strength, "strength", 0)
    require_number(smoothness, "smoothness", 1)
    return field_of(bump_heights(n, shape, strength, smoothness, as_rng(rng)), shape, smoothness)


def bump_heights(
    n: int, shape: tuple[int, ...], strength: float, smoothness: float, rng: Rng
) -> Array:
    """The random part of n fields, one row for each."""
    bumps = math.prod(len(gaussian_bumps(length, smoothness)) for length in shape)
    bound = math.sqrt(3) * strength  # uniform within ±√3 has a standard deviation of 1
    return rng.uniform(-bound, bound, (n, 2 * bumps))


def field_of(heights: Array, shape: tuple[int, ...], smoothness: float) -> Array:
    """The sum of the bumps at these heights, (n, 2, H, W)."""
    down, across = (gaussian_bumps(length, smoothness) for length in shape)
    rows = heights.astype(np.float32).reshape(-1, len(across)) @ across
    return down.T @ rows.reshape(len(heights), 2, len(down), shape[1])
