"""The batch pipeline: from a data set to the batches of one epoch."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from ..data.dataset import Dataset
from ..nn.types import Array, Rng

Augmenter: TypeAlias = Callable[[Array, Rng], Array]
Mixer: TypeAlias = Callable[[Array, Array, Rng], tuple[Array, Array]]


def batch_starts(examples: int, batch_size: int) -> range:
    """Where the batches begin. The last may be short, but is never a lone leftover example.

    That one joins the batch before it, because batch normalisation cannot use it alone.
    """
    lone_leftover = examples > batch_size and examples % batch_size == 1
    return range(0, examples - lone_leftover, batch_size)


def batches(
    data: Dataset,
    batch_size: int,
    rng: Rng,
    shuffle: bool = True,
    augment: Augmenter | None = None,
    mix: Mixer | None = None,
) -> Iterator[tuple[Array, Array]]:
    """Yield (x, t) until each example has been used once. The arrays are copies."""
    order = rng.permutation(len(data)) if shuffle else np.arange(len(data))
    for rows in np.split(order, batch_starts(len(data), batch_size)[1:]):
        x, t = data.x.take(rows, axis=0), data.t.take(rows, axis=0)
        if augment is not None:
            x = augment(x, rng)
            if not isinstance(x, np.ndarray) or len(x) != len(t):
                raise ValueError(
                    "augment(x, rng) must return an array with one example for each that it "
                    "was given. A function that changes the labels too goes in mix=."
                )
        yield (x, t) if mix is None else mix(x, t, rng)
