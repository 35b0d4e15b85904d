"""Saying how a learner's result differs from the expected one: in type, in shape or in value."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..language import _


def describe(value: Any) -> str:
    """A short text for an input."""
    if isinstance(value, np.ndarray):
        if value.size > 12:
            return _("an array of shape {shape}").format(shape=value.shape)
        return " ".join(np.array2string(value, precision=4, separator=", ").split())
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{key!r}: {describe(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        shown = [*map(describe, value[:6]), *["..."] * (len(value) > 6)]
        return f"[{', '.join(shown)}]" if isinstance(value, list) else f"({', '.join(shown)})"
    if isinstance(value, float | np.floating):
        return f"{value:.6g}"
    if isinstance(value, int | str | np.integer | None):
        return str(value)
    return f"<{getattr(value, '__name__', type(value).__name__)}>"


def difference(got: Any, expected: Any, rtol: float, atol: float) -> str | None:
    """None if they agree. Tuples and dictionaries are compared part by part."""
    if got is None:
        return None if expected is None else _("The result is None. Is a return missing?")
    if isinstance(expected, Mapping):
        if not isinstance(got, Mapping) or set(got) != set(expected):
            text = _("The type is wrong: expected a dictionary with the keys {keys}, got {got}.")
            return text.format(keys=list(expected), got=describe(got))
        parts = [(str(key), got[key], expected[key]) for key in expected]
    elif isinstance(expected, tuple):
        if not (isinstance(got, tuple | list) or np.ndim(got) > 0):
            text = _("The type is wrong: expected a tuple or list of {count} items, got {got}.")
            return text.format(count=len(expected), got=describe(got))
        if len(got) != len(expected):
            text = _("The number of items is wrong: expected {expected}, got {got}.")
            return text.format(expected=len(expected), got=len(got))
        parts = [
            (_("item {number}").format(number=i + 1), got[i], part)
            for i, part in enumerate(expected)
        ]
    else:
        return array_difference(got, expected, rtol, atol)
    for name, got_part, expected_part in parts:
        if wrong := difference(got_part, expected_part, rtol, atol):
            return f"[{name}] {wrong}"
    return None


def array_difference(got: Any, expected: Any, rtol: float, atol: float) -> str | None:
    if expected is None or isinstance(expected, str):
        if isinstance(got, str) and got == expected:
            return None
        return _("Expected {expected}, got {got}.").format(expected=expected, got=describe(got))
    try:
        values = np.asarray(got)
    except ValueError:  # rows of unequal length
        values = np.asarray(None)
    if values.dtype.kind not in "fiub":
        return _("The type is wrong: expected numbers, got {got}.").format(got=describe(got))
    expected = np.asarray(expected)
    if values.shape != expected.shape:
        text = _("The shape is wrong: expected {expected}, got {got}.")
        return text.format(expected=describe_shape(expected), got=describe_shape(values))
    wrong = ~np.isclose(values, expected, rtol=rtol, atol=atol, equal_nan=True)
    if not wrong.any():
        return None
    index = tuple(np.argwhere(wrong)[0].tolist())
    numbers = {"expected": f"{expected[index]:.7g}", "got": f"{values[index]:.7g}"}
    if not index:
        return _("The value is wrong: expected {expected}, got {got}.").format(**numbers)
    text = _(
        "The shape is right, but the values are not: at {index} expected {expected}, got {got}."
    )
    return text.format(index=list(index), **numbers)


def describe_shape(array: np.ndarray) -> str:
    return str(array.shape) if array.ndim else _("a single number")
