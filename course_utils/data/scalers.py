"""Input scaling. Fit on the training data alone, then apply the same map to all the data."""

from typing import Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from ..nn.checks import as_batch
from ..nn.types import Array

Axis: TypeAlias = int | tuple[int, ...] | None


class Scaler:
    """(x - offset) / spread, with one pair for the whole array, or one per feature with axis=0."""

    def __init__(self, axis: Axis = None) -> None:
        if axis is not None and 0 not in np.atleast_1d(axis):
            raise ValueError(f"axis must be None or include 0, the examples, but is {axis}.")
        self.axis = axis
        self.offset: Array | None = None

    def statistics(self, x: Array) -> tuple[Array, Array]:
        raise NotImplementedError

    def fit(self, x: ArrayLike) -> Self:
        x = as_batch(x)
        self.offset, spread = self.statistics(x)
        # A feature that never varied is left unscaled: dividing by nearly 0 would blow it up later.
        constant = np.ptp(x, axis=self.axis, keepdims=True) == 0
        self.spread = np.where(constant | (spread == 0), 1, spread)
        self.example_shape = x.shape[1:]
        return self

    def transform(self, x: ArrayLike) -> Array:
        x, offset, spread = self.aligned(x)
        return (x - offset) / spread

    def inverse_transform(self, x: ArrayLike) -> Array:
        x, offset, spread = self.aligned(x)
        return x * spread + offset

    def aligned(self, x: ArrayLike) -> tuple[Array, Array, Array]:
        if self.offset is None:
            raise ValueError("This scaler is not fitted yet: call fit on the training data first.")
        x = as_batch(x)
        if x.shape[1:] != self.example_shape:
            raise ValueError(
                f"The scaler was fitted on examples of shape {self.example_shape}, "
                f"but these have shape {x.shape[1:]}."
            )
        return x, self.offset.astype(x.dtype), self.spread.astype(x.dtype)


class MinMaxScaler(Scaler):
    """Maps the training data onto 0 to 1."""

    def statistics(self, x: Array) -> tuple[Array, Array]:
        low = x.min(axis=self.axis, keepdims=True)
        return low, x.max(axis=self.axis, keepdims=True) - low


class ZScoreScaler(Scaler):
    """Gives the training data mean 0 and standard deviation 1."""

    def statistics(self, x: Array) -> tuple[Array, Array]:
        mean = x.mean(axis=self.axis, keepdims=True, dtype=np.float64)
        return mean, x.std(axis=self.axis, keepdims=True, dtype=np.float64)
