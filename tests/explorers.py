"""The test that every widget gets."""

import numpy as np

from course_utils.display.figures import to_pixels


def settings_of(control):
    if hasattr(control, "options"):
        return [value for _, value in control.options]
    if hasattr(control, "base"):
        return [control.base**control.min, control.base**control.max]
    return [control.min, control.max]


def assert_explorer_works(explorer, inert=()):
    """Draws both ends of each slider and each menu item: same size, not blank, and different.

    `inert` names the controls that do nothing while the others are at their defaults.
    """
    start = explorer.values()
    first = to_pixels(explorer.draw(**start))
    for name, control in explorer.controls.items():
        pictures = [to_pixels(explorer.draw(**start | {name: v})) for v in settings_of(control)]
        assert all(p.shape == first.shape and p.min() < p.max() for p in pictures), name
        if name not in inert:
            assert len({p.tobytes() for p in pictures}) == len(pictures), f"{name} does nothing"
    assert np.array_equal(to_pixels(explorer.draw(**start)), first), "drawing left a trace"
