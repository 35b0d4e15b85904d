"""Neighbourhood filters and connected regions of (H, W) pictures."""

import numpy as np

from ..nn.types import Array

Axes = tuple[int, ...]


def sweep(image: Array, window: int, pick: np.ufunc, axes: Axes, border: int = 0) -> Array:
    """np.maximum or np.minimum over each window that fits, once the edges are repeated outwards."""
    if border:
        image = np.pad(image, [(border * (axis in axes),) * 2 for axis in (0, 1)], "edge")
    for axis in axes:
        lines, covered = image.swapaxes(0, axis), 1
        while covered < window:  # each pass doubles the pixels covered
            step = min(covered, window - covered)
            lines = pick(lines[:-step], lines[step:])
            covered += step
        image = lines.swapaxes(0, axis)
    return image


def around(image: Array, radius: int, pick: np.ufunc, axes: Axes = (0, 1)) -> Array:
    """np.maximum or np.minimum over the square within `radius` of each pixel."""
    return sweep(image, 2 * radius + 1, pick, axes, border=radius)


def closing(image: Array, window: int, axes: Axes = (0, 1)) -> Array:
    """Paint over whatever is dark and narrower than `window`. Wider shadows keep their edges."""
    brightest = sweep(image, window, np.maximum, axes, border=window - 1)
    return sweep(brightest, window, np.minimum, axes)


def smooth(image: Array) -> Array:
    """A 3×3 blur with the weights 1, 2, 1 along each axis."""
    padded = np.pad(image, 1, "edge")
    rows = padded[:-2] + 2 * padded[1:-1] + padded[2:]
    return (rows[:, :-2] + 2 * rows[:, 1:-1] + rows[:, 2:]) / 16


def dilate(image: Array, radius: float) -> Array:
    """Spread each pixel over a disc. The picture grows by int(radius) on every side."""
    reach, (height, width) = int(radius), image.shape
    out = np.zeros((height + 2 * reach, width + 2 * reach), image.dtype)
    for dy, dx in np.ndindex(2 * reach + 1, 2 * reach + 1):
        if (dy - reach) ** 2 + (dx - reach) ** 2 <= radius**2:
            part = out[dy : dy + height, dx : dx + width]
            np.maximum(part, image, out=part)
    return out


class Regions:
    """The connected parts of a mask, diagonal neighbours included, numbered from 0.

    `pixels` are the mask's flat indices and `labels` their parts. The rest has one entry for each
    part; `bottom` and `right` lie one past its end.
    """

    def __init__(self, mask: Array) -> None:
        self.shape = height, width = mask.shape
        changes = np.flatnonzero(np.diff(mask, axis=1, prepend=False, append=False))
        starts, ends = changes[::2], changes[1::2]  # of each horizontal run
        part = join_runs(starts, ends, width + 1)
        self.count = int(part.max(initial=-1)) + 1
        self.pixels, self.labels = np.flatnonzero(mask), part.repeat(ends - starts)
        self.area = np.bincount(self.labels, minlength=self.count)

        def least(values: Array) -> Array:
            found = np.full(self.count, height + width)
            np.minimum.at(found, part, values)
            return found

        row, column = np.divmod(starts, width + 1)
        self.top, self.bottom = least(row), -least(-row - 1)
        self.left, self.right = least(column), -least(starts - ends - column)
        self.height, self.width = self.bottom - self.top, self.right - self.left
        self.extent = np.maximum(self.height, self.width)

    def total(self, values: Array) -> Array:
        """One value for each of `pixels` -> their sum over each part."""
        return np.bincount(self.labels, values, self.count)

    def mask(self, chosen: Array) -> Array:
        """(H, W): the pixels of the parts for which `chosen` is true."""
        mask = np.zeros(self.shape, bool)
        mask.put(self.pixels[chosen[self.labels]], True)
        return mask


def join_runs(starts: Array, ends: Array, stride: int) -> Array:
    """One number for each run, shared by runs that touch from row to row."""
    first = np.searchsorted(ends, starts - stride)
    touching = np.searchsorted(starts, ends - stride, side="right") - first
    lower = np.arange(len(starts)).repeat(touching)
    upper = np.arange(len(lower)) + (first - touching.cumsum() + touching).repeat(touching)
    root = np.arange(len(starts))
    while not np.array_equal(a := root[lower], b := root[upper]):
        np.minimum.at(root, np.maximum(a, b), np.minimum(a, b))
        while not np.array_equal(root, root[root]):
            root = root[root]
    return np.unique(root, return_inverse=True)[1]
