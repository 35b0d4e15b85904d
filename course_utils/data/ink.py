"""Find a digit's strokes among paper, shadows, specks and ruled lines.

Neither the pen's width nor its shade is known, so several readings of the picture are tried. The
one that gives the longest, sharpest outline to a shape that could be a digit wins.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..language import _
from ..nn.types import Array
from .morphology import Regions, around, closing, smooth
from .pictures import PictureError
from .ruled_lines import without_lines

PEN_LIMITS = (1 / 40, 1 / 12, 1 / 3)  # widest stroke of a reading, over the picture's longer side
THRESHOLDS = (0.6, 0.35, 0.15)  # shares of the strongest mark
FAINTEST_INK = 0.03  # share of the paper's brightness
SOFTEST_EDGE = 0.015  # change of grey level across three pixels
SMALLEST_DIGIT = 12  # pixels
LOWEST_SCORE = 0.8  # noise and shadows stay below it
MOST_INK = 0.15  # share of the picture, unless it is cropped to the digit


@dataclass(frozen=True)
class Reading:
    marks: Array  # (H, W): how far each pixel differs from the paper
    threshold: float
    regions: Regions  # of the marks above the threshold
    sharpness: Array  # of each region's outline
    scores: Array  # for each region; 0 if it cannot be the digit
    cropped: bool


def find_ink(grey: Array) -> tuple[Array, Array]:
    """Grey levels -> (every mark on the paper, the digit alone), each (H, W) with full ink at 1."""
    best = max(readings(grey), key=lambda reading: reading.scores.max(initial=0), default=None)
    if best is None or not best.scores.any():
        raise PictureError(
            _(
                "No digit was found: the picture is blank, or the writing is too faint or too "
                "small. Write one digit with a darker pen, or crop the picture closer to it."
            )
        )
    strokes = best.regions.mask(whole_digit(best))
    full = float(np.quantile(best.marks[strokes], 0.8))
    cut = min(best.threshold, full / 2)
    ink = ((best.marks - cut / 2) / (full - cut / 2)).clip(0, 1)
    return (best.marks / full).clip(0, 1), ink * around(strokes, 2, np.maximum)


def readings(grey: Array) -> Iterator[Reading]:
    grey = smooth(grey)
    edges = around(grey, 1, np.maximum) - around(grey, 1, np.minimum)
    noise = float(np.quantile(edges[::3, ::3], 0.25))
    edges -= 2 * noise + SOFTEST_EDGE

    def reading(marks: Array, depth: Array, threshold: float, cropped: bool) -> Reading:
        mask = marks > threshold
        regions = Regions(mask)
        placed = fills(regions) if cropped else on_page(regions) & (mask.mean() < MOST_INK)
        sharpness, scores = outlines(mask, regions, depth, edges)
        scores *= placed & digit_shaped(regions)
        return Reading(marks, threshold, regions, sharpness, scores, cropped)

    for page in (grey, 1 - grey):  # dark ink, then light ink
        if (spread := float(np.ptp(page))) < FAINTEST_INK:
            return
        # In a tight crop there is too little paper to follow the light across it.
        depth = page.max() - page
        yield reading(depth, depth, spread / 2, cropped=True)
        unruled = without_lines(page)
        for limit in PEN_LIMITS:
            paper = closing(unruled, round(limit * max(page.shape)))
            depth = paper - unruled
            marks = depth / np.maximum(paper, 0.4 * page.max())
            marks -= np.quantile(marks[::4, ::4], 0.4)  # noise lifts the paper's estimate
            faintest = FAINTEST_INK + 2 * noise
            for threshold in {max(share * float(marks.max()), faintest) for share in THRESHOLDS}:
                yield reading(marks, depth, threshold, cropped=False)


def outlines(mask: Array, regions: Regions, depth: Array, edges: Array) -> tuple[Array, Array]:
    """(sharpness, score). A stroke is sharp all the way round; paper between strokes is not."""
    outline = ~around(mask, 1, np.minimum).take(regions.pixels)
    steepness = edges.take(regions.pixels) * outline
    length = regions.total(outline).clip(1)
    sharpness = regions.total(steepness).clip(0) / length
    sharp_share = regions.total(steepness > sharpness[regions.labels] / 4) / length
    # A sliver along the edge of the sheet has a sharp side but hardly differs from the paper.
    stands_out = regions.total(depth.take(regions.pixels)) / regions.area > 0.9 * sharpness
    scores = sharpness * length**0.7 * sharp_share**6
    return sharpness, scores * (stands_out & (sharp_share > 0.75) & (scores > LOWEST_SCORE))


def digit_shaped(regions: Regions) -> Array:
    """Not a speck, not a ruled line, and not a solid patch (though a 1 is solid)."""
    height, width = regions.height, regions.width
    patch = (regions.area > 0.72 * height * width) & (height < 2 * width)
    return (height >= SMALLEST_DIGIT) & (width < 2.5 * height) & ~patch


def on_page(regions: Regions) -> Array:
    """Neither crosses the picture nor runs along its edge, as ruled lines and shadows do."""
    height, width = regions.shape
    sides = [regions.top == 0, regions.left == 0, regions.bottom == height, regions.right == width]
    reach = np.minimum(regions.right, width - regions.left)
    return (np.sum(sides, axis=0) < 2) & (reach > 0.03 * width)


def fills(regions: Regions) -> Array:
    """Spans the picture around its middle without framing it, as a tightly cropped digit does."""
    height, width = regions.shape
    row, column = np.divmod(regions.pixels, width)
    total = regions.total
    on_border = total((row == 0) | (row == height - 1) | (column == 0) | (column == width - 1))
    off_centre = np.maximum(
        abs(total(row) / regions.area / height - 0.5),
        abs(total(column) / regions.area / width - 0.5),
    )
    spans = (regions.height > 0.6 * height) & (regions.extent > 0.6 * max(height, width))
    return spans & (off_centre < 0.22) & (on_border < 1.1 * (height + width))


def whole_digit(reading: Reading) -> Array:
    """The best region together with the strokes near it, such as the separate top of a 5."""
    regions = reading.regions
    chosen = np.arange(regions.count) == reading.scores.argmax()
    allowed = reading.cropped | on_page(regions)
    allowed &= reading.sharpness > 0.3 * reading.sharpness[chosen]
    allowed &= regions.area > 0.03 * regions.area[chosen]
    while True:
        top, bottom = regions.top[chosen].min(), regions.bottom[chosen].max()
        left, right = regions.left[chosen].min(), regions.right[chosen].max()
        size = max(bottom - top, right - left)
        gaps = [
            top - regions.bottom,
            regions.top - bottom,
            left - regions.right,
            regions.left - right,
        ]
        stroke_sized = (regions.extent > 0.2 * size) & (regions.extent < 2 * size)
        near = allowed & stroke_sized & (np.max(gaps, axis=0) < 0.35 * size)
        if not (near & ~chosen).any():
            return chosen
        chosen |= near
