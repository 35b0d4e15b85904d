"""The batch pipeline: from a data set to the batches of one epoch."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from typing import Any, TypeAlias

import numpy as np

from ..augment.two_step import works_ahead
from ..data.dataset import Dataset
from ..nn.types import Array, Rng
from .ahead import augmented_ahead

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
    augment: Any = None,
    mix: Mixer | None = None,
    helper: Executor | None = None,
) -> Iterator[tuple[Array, Array]]:
    """Yield (x, t) until each example has been used once. The arrays are copies.

    A two-step augmenter does its work on the `helper`, if there is one. The batches stay the same.
    """
    order = rng.permutation(len(data)) if shuffle else np.arange(len(data))
    picks = np.split(order, batch_starts(len(data), batch_size)[1:])
    if works_ahead(augment):
        inputs = augmented_ahead(data.x, picks, augment, rng, helper)
    else:
        inputs = (augmented(data.x.take(rows, axis=0), augment, rng) for rows in picks)
    for x, rows in zip(inputs, picks, strict=True):
        t = data.t.take(rows, axis=0)
        yield (x, t) if mix is None else mix(x, t, rng)


def augmented(x: Array, augment: Augmenter | None, rng: Rng) -> Array:
    if augment is None:
        return x
    changed = augment(x, rng)
    if not isinstance(changed, np.ndarray) or len(changed) != len(x):
        raise ValueError(
            "augment(x, rng) must return an array with one example for each that it "
            "was given. A function that changes the labels too goes in mix=."
        )
    return changed
