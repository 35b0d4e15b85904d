"""Examples together with their targets."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..nn.checks import require_count, require_finite
from ..nn.types import Array, Seed, as_rng


class Dataset:
    """Inputs x (N, ...) and targets t (N, ...). `data[rows]` is the Dataset of those rows."""

    def __init__(self, x: ArrayLike, t: ArrayLike) -> None:
        # Row by row in memory: in any other order, picking a batch copies the whole array.
        self.x: Array = np.asarray(x, order="C")
        self.t: Array = np.asarray(t, order="C")
        for name, array in (("x", self.x), ("t", self.t)):
            if array.dtype.kind not in "fiub" or array.ndim == 0:
                raise TypeError(
                    f"{name} must be an array of numbers with one row for each example, "
                    f"but has type {array.dtype} and shape {array.shape}."
                )
            require_finite(array, name)
        if self.x.ndim < 2:
            raise ValueError(
                f"x has shape {self.x.shape}, but needs one row for each example. "
                "If each example is a single number, pass x[:, None]."
            )
        if len(self.x) != len(self.t):
            raise ValueError(f"x holds {len(self.x)} examples, but t holds {len(self.t)} targets.")
        if len(self.x) == 0:
            raise ValueError("A Dataset needs at least one example.")

    def __len__(self) -> int:
        return len(self.x)

    def __getitem__(self, rows: Any) -> "Dataset":
        rows = [rows] if isinstance(rows, int | np.integer) else rows
        return Dataset(self.x[rows], self.t[rows])

    def __iter__(self) -> Iterator[Array]:
        """Allows `x, t = data`."""
        return iter((self.x, self.t))

    def __repr__(self) -> str:
        return f"Dataset(x: {self.x.shape} {self.x.dtype}, t: {self.t.shape} {self.t.dtype})"

    def split(self, held_out: int | float, rng: Seed = 0) -> tuple["Dataset", "Dataset"]:
        """Return (the rest, a random part). `held_out` is that part's size, or its share."""
        count = round(held_out * len(self)) if 0 < held_out < 1 else held_out
        if not 0 < count < len(self):
            raise ValueError(
                f"Holding out {held_out} of {len(self)} examples would leave one part empty."
            )
        count = require_count(count, "held_out, unless it is a share below 1,")
        order = as_rng(rng).permutation(len(self))
        return self[order[count:]], self[order[:count]]

    def k_fold(self, k: int = 5, rng: Seed = 0) -> Iterator[tuple["Dataset", "Dataset"]]:
        """k pairs (train, validation), in which each example is held out exactly once."""
        if require_count(k, "k", 2) > len(self):
            raise ValueError(f"{len(self)} examples cannot fill {k} folds.")
        folds = np.array_split(as_rng(rng).permutation(len(self)), k)
        return (
            (self[np.concatenate(folds[:i] + folds[i + 1 :])], self[folds[i]]) for i in range(k)
        )


def require_dataset(data: Any, name: str) -> None:
    if not isinstance(data, Dataset):
        raise TypeError(f"{name} must be a Dataset, not {type(data).__name__}: use Dataset(x, t).")
