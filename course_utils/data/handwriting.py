"""Prepare a picture of one handwritten digit in the way that MNIST was prepared."""

from dataclasses import dataclass

import numpy as np

from ..nn.types import Array
from .ink import find_ink
from .morphology import dilate
from .pictures import Source, read_grey, resize

BOX = 20
THINNEST_STROKE = 2.2  # pixels of the box; most of MNIST's strokes are thicker
DETAIL = 6 * BOX  # strokes are thickened at this size


@dataclass(frozen=True)
class DigitSteps:
    """The picture after each step, all (H, W) from 0 to 1. From `marks` on, 1 is ink."""

    grey: Array  # upright, with 1 for white
    marks: Array  # whatever differs from the paper
    cropped: Array  # the digit alone
    thickened: Array
    boxed: Array  # its longer side is 20
    centred: Array  # (28, 28)

    @property
    def x(self) -> Array:
        """(784,) float32, like a row of MNIST."""
        return self.centred.reshape(-1)


def load_digit(source: Source) -> Array:
    """A picture of one digit, as a path, bytes or a binary file -> (784,) float32 in [0, 1].

    Raises PictureError, a ValueError, if the file cannot be read or shows no digit.
    """
    return digit_steps(source).x


def digit_steps(source: Source) -> DigitSteps:
    """`load_digit`, keeping the picture after each step."""
    grey = read_grey(source)
    marks, ink = find_ink(grey)
    cropped = crop(ink)
    thickened = thicken(cropped)
    boxed = resize(thickened, BOX)
    boxed = boxed / boxed.max()
    return DigitSteps(grey, marks, cropped, thickened, boxed, centre(boxed))


def crop(ink: Array) -> Array:
    rows, columns = np.nonzero(ink > 0.1)
    return ink[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]


def stroke_width(ink: Array) -> float:
    """In pixels. A stroke of length l and width w has area l * w and an outline of about 2 * l."""
    down, across = np.gradient(np.pad(ink, 2))
    return float(2 * ink.sum() / np.hypot(down, across).sum())


def thicken(ink: Array) -> Array:
    """Widen strokes that would fade when the digit is shrunk into the box."""
    width = stroke_width(ink) * DETAIL / max(ink.shape)
    share = THINNEST_STROKE / BOX
    radius = (share * DETAIL - width) / (2 - 2 * share)  # the digit grows with its strokes
    if radius < 1:
        return ink
    thick = dilate(resize(ink, DETAIL), radius)
    # A hairline has turned grey in the resizing, and a pencil line was uneven from the start.
    return (thick / np.median(thick[thick > 0.2 * thick.max()])).clip(0, 1)


def centre(box: Array) -> Array:
    """Paste (h, w) into 28×28, its centre of mass as near to row 14, column 14 as it fits."""
    height, width = box.shape
    row = box.sum(axis=1) @ np.arange(height) / box.sum()
    column = box.sum(axis=0) @ np.arange(width) / box.sum()
    top = np.clip(round(14 - row), 0, 28 - height)
    left = np.clip(round(14 - column), 0, 28 - width)
    frame = np.zeros((28, 28), np.float32)
    frame[top : top + height, left : left + width] = box
    return frame
