"""Rub out the printed lines of ruled and squared paper."""

import numpy as np

from ..nn.types import Array
from .morphology import around, closing

LINE_WIDTH = 9  # pixels at most, after smoothing
STEEPEST = 0.15  # rise over run
PROBES, HIDDEN = 24, 4  # a line is sought in this many columns, and strokes may hide it in a few
FAINTEST_LINE = 0.015


def without_lines(page: Array) -> Array:
    """Dark ink on light paper (H, W), less the thin straight lines that run right across it."""
    for _direction in range(2):
        # Only along the columns, so that a stroke which crosses a line is no part of it.
        thin = closing(page, LINE_WIDTH, axes=(0,)) - page
        page = np.ascontiguousarray((page + np.minimum(thin, 1.5 * line_darkness(thin))).T)
    return page


def line_darkness(thin: Array) -> Array:
    """(H, W): the darkness of the nearly level line through each pixel, or 0."""
    height, width = thin.shape
    margin = int(STEEPEST * width / 2) + 1
    columns = np.linspace(0, width - 1, PROBES).round().astype(int)
    probes = around(thin[:, columns], 2, np.maximum, axes=(0,))
    noise = np.median(probes)
    # A tilted line may leave the picture: nothing is then known against it.
    probes = np.pad(probes, [(margin, margin), (0, 0)], constant_values=np.inf)
    slopes = np.linspace(-STEEPEST, STEEPEST, margin)

    def rises(slope: Array, column: Array) -> Array:
        return np.round(slope[:, None] * (column - width / 2)).astype(int)

    rows = np.arange(height) + margin
    along = probes[rows[:, None] + rises(slopes, columns)[:, None], np.arange(PROBES)]
    weakest = np.sort(along)[..., HIDDEN]  # (slopes, rows)
    best, darkness = weakest.argmax(axis=0), weakest.max(axis=0)
    found = (darkness > noise + FAINTEST_LINE) & np.isfinite(darkness)

    lines, every = np.zeros((height + 2 * margin, width), thin.dtype), np.arange(width)
    places = rows[found, None] + rises(slopes[best[found]], every)
    np.maximum.at(
        lines.reshape(-1), (places * width + every).ravel(), darkness[found].repeat(width)
    )
    return around(lines[margin:-margin], 2, np.maximum, axes=(0,))
