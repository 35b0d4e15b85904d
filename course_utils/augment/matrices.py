"""Transforms as 3×3 matrices that act on columns (x, y, 1).

The origin is the centre of the image, x runs right and y runs down. `B @ A` does A first, then B.
Numbers give one matrix, (3, 3); arrays of N numbers give one for each image, (N, 3, 3).
"""

import numpy as np
from numpy.typing import ArrayLike

from ..nn.types import Array


def affine_matrix(top: list[ArrayLike], middle: list[ArrayLike]) -> Array:
    """The matrix with these two rows above (0, 0, 1): shape (3, 3) or (N, 3, 3)."""
    entries = [*top, *middle, 0, 0, 1]
    matrix = np.empty((*np.broadcast(*entries).shape, 3, 3))
    for k, entry in enumerate(entries):
        matrix[..., k // 3, k % 3] = entry
    return matrix


def shift_matrix(dx: ArrayLike, dy: ArrayLike) -> Array:
    """Move dx pixels right and dy pixels down."""
    return affine_matrix([1, 0, dx], [0, 1, dy])


def scale_matrix(sx: ArrayLike, sy: ArrayLike) -> Array:
    """Multiply the width by sx and the height by sy."""
    return affine_matrix([sx, 0, 0], [0, sy, 0])


def rotation_matrix(angle: ArrayLike) -> Array:
    """Turn by `angle` degrees, clockwise on screen (because y runs down)."""
    cos, sin = np.cos(np.radians(angle)), np.sin(np.radians(angle))
    return affine_matrix([cos, -sin, 0], [sin, cos, 0])


def shear_matrix(kx: ArrayLike, ky: ArrayLike = 0) -> Array:
    """Slide each row right by kx times its y, and each column down by ky times its x."""
    return affine_matrix([1, kx, 0], [ky, 1, 0])


def four_angle_matrix(angles: ArrayLike) -> Array:
    """A rotation whose entries each have their own angle: (4,) or (N, 4) degrees.

    Unless the four are equal, it shears as well as turns.
    """
    alpha, beta, gamma, delta = np.radians(angles).T
    return affine_matrix([np.cos(alpha), -np.sin(beta), 0], [np.sin(gamma), np.cos(delta), 0])


def inverse_matrix(matrix: Array) -> Array:
    """The transform that undoes `matrix`, (3, 3) or (N, 3, 3)."""
    (a, c, _), (b, d, _), (dx, dy, _) = matrix.T
    determinant = a * d - b * c
    if np.any(np.abs(determinant) < 1e-12):
        raise ValueError("the transform squashes the image flat, so it has no inverse")
    a, b, c, d = np.array([d, -b, -c, a]) / determinant
    return affine_matrix([a, b, -(a * dx + b * dy)], [c, d, -(c * dx + d * dy)])
