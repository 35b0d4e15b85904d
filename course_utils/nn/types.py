"""The names used in annotations, and the one way to turn `rng=` into a generator."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Arrays: TypeAlias = Mapping[str, Array]
Rng: TypeAlias = np.random.Generator | np.random.RandomState
Seed: TypeAlias = Rng | int | None


def as_rng(rng: Seed) -> Rng:
    """Return a generator for an int or None; a Generator or RandomState is used as it is."""
    return rng if isinstance(rng, np.random.RandomState) else np.random.default_rng(rng)
