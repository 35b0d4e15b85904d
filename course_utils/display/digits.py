"""Pictures of digits, and of weights folded like them."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.image import AxesImage

from ..nn.types import Array
from .figures import FRAME, SIGNED, Picture, figure

MOST_DIGITS = 200


def draw_frame(ax: Axes) -> None:
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set(visible=True, color=FRAME)


def folded(image: Array) -> Array:
    """(H, W) or a flat square row -> (H, W)."""
    return image.reshape(math.isqrt(image.size), -1) if image.ndim == 1 else image


def draw_signed(ax: Axes, weights: Array, limit: float) -> AxesImage:
    """Blue at -limit and red at limit. weights: (H, W) or a flat square row."""
    image = ax.imshow(folded(weights), cmap=SIGNED, vmin=-limit, vmax=limit)
    draw_frame(ax)
    return image


def draw_digit(ax: Axes, image: Array) -> None:
    """Dark ink on white. image: (H, W) or a flat square row, from 0 to 1."""
    ax.imshow(folded(image), cmap="gray_r", vmin=0, vmax=1, interpolation="nearest")
    draw_frame(ax)


def show_digits(
    images: Array, titles: Sequence[Any] | Array | None = None, columns: int = 10
) -> Picture:
    """A sheet of images (N, H, W) or flat square rows (N, H * H), each under its title."""
    images = np.atleast_2d(images)
    if not 0 < len(images) <= MOST_DIGITS:
        raise ValueError(
            f"A sheet shows 1 to {MOST_DIGITS} images, not {len(images)}: pass a slice, as x[:20]."
        )
    if images.ndim == 2 and math.isqrt(images.shape[1]) ** 2 != images.shape[1]:
        raise ValueError(
            f"Rows of {images.shape[1]} values are not square images. For one image, pass x[None]."
        )
    columns = min(columns, len(images))
    rows = math.ceil(len(images) / columns)
    size = (0.85 * columns + 0.1, (0.85 if titles is None else 1.1) * rows + 0.1)
    picture, axes = figure(rows, columns, size=size, squeeze=False)
    for i, ax in enumerate(axes.flat):
        if i >= len(images):
            ax.remove()
            continue
        draw_digit(ax, images[i])
        if titles is not None:
            ax.set_title(str(titles[i]), fontsize=10, parse_math=False)
    return picture
