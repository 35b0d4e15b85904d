"""The arrays of many layers under one set of names: W1, b1, W2, b2 and so on."""

from collections import Counter
from collections.abc import Iterator, MutableMapping, Sequence
from typing import Any

import numpy as np

from .types import Array


class NamedArrays(MutableMapping[str, Array]):
    """A dictionary whose entries live in the layers, so that assigning to it changes them."""

    def __init__(self, layers: Sequence[Any], kind: str) -> None:
        self.kind = kind  # "params" or "buffers"
        self.places: dict[str, tuple[Any, str]] = {}
        seen: Counter[str] = Counter()
        for layer in layers:
            for key in getattr(layer, kind, {}):
                seen[key] += 1
                # The underscore keeps a layer's own "W1" apart from the eleventh "W".
                name = f"{key}{'_' * key[-1].isdigit()}{seen[key]}"
                self.places[name] = (layer, key)

    def __getitem__(self, name: str) -> Array:
        layer, key = self.places[name]
        return getattr(layer, self.kind)[key]

    def __setitem__(self, name: str, value: Array) -> None:
        if np.shape(value) != self[name].shape:
            raise ValueError(f"{name} has shape {self[name].shape}, not {np.shape(value)}.")
        layer, key = self.places[name]
        getattr(layer, self.kind)[key] = np.asarray(value)

    def __delitem__(self, name: str) -> None:
        raise TypeError(f"{name} belongs to a layer and cannot be removed.")

    def __iter__(self) -> Iterator[str]:
        return iter(self.places)

    def __len__(self) -> int:
        return len(self.places)

    def __repr__(self) -> str:
        return repr(dict(self))
