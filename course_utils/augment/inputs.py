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
    if stack.ndim in (1, 2):
        side = math.isqrt(stack.shape[-1])
        if side == 0 or side * side != stack.shape[-1]:
            raise ValueError(
                f"images of shape {stack.shape} are not flat square rows: pass shape (N, H, W), "
                "or image[None] for a single picture"
            )
        stack = stack.reshape(-1, side, side)
    elif stack.ndim == 4 and stack.shape[1] == 1:
        stack = stack[:, 0]
    if stack.ndim != 3 or 0 in stack.shape[1:]:
        raise ValueError(
            f"images must be grey pictures of shape (N, H, W) or flat square rows, "
            f"not shape {np.shape(images)}"
        )
    return stack if stack.dtype in (np.float32, np.float64) else stack.astype(np.float32)
