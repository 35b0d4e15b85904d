"""What every transform accepts, and the errors for what it does not."""

import math

import numpy as np
from numpy.typing import ArrayLike

from ..nn.types import Array


def as_stack(images: ArrayLike) -> Array:
    """View (N, H, W), (N, 1, H, W) or flat square rows as floating-point (N, H, W).

    Integer pixels become float32 and keep their values.
    """
    stack = np.asarray(images)
    if stack.dtype.kind not in "buif":
        raise TypeError(f"images must hold real numbers, not {stack.dtype}")
    stack = stack.reshape(stack_shape(stack.shape))
    return stack if stack.dtype in (np.float32, np.float64) else stack.astype(np.float32)


def stack_shape(shape: tuple[int, ...]) -> tuple[int, ...]:
    """The (N, H, W) of images that come in this shape."""
    if len(shape) in (1, 2):
        side = math.isqrt(shape[-1])
        if side == 0 or side * side != shape[-1]:
            raise ValueError(
                f"images of shape {shape} are not flat square rows: pass shape (N, H, W), "
                "or image[None] for a single picture"
            )
        return math.prod(shape[:-1]), side, side
    stacked = (shape[0], *shape[2:]) if len(shape) == 4 and shape[1] == 1 else shape
    if len(stacked) != 3 or 0 in stacked[1:]:
        raise ValueError(
            f"images must be grey pictures of shape (N, H, W) or flat square rows, "
            f"not shape {shape}"
        )
    return stacked
