"""Augmenting the next batches on a core of their own while the network trains."""

from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from ..augment.two_step import TwoStep, works_ahead
from ..nn.types import Array, Arrays, Rng
from .cores import cores, helper_threads

# Two threads get in each other's way at every NumPy call, so the helper makes few and long ones.
GROUP_PIXELS = 800_000
# Warping a pixel takes about as long as a second BLAS thread saves on this many weights.
WEIGHTS_PER_PIXEL = 500


@contextmanager
def spare_core(params: Arrays, x: Array, augment: Any) -> Iterator[Executor | None]:
    """A thread for the augmenter, if it has more use for a core than the network has."""
    n, weights = cores(), sum(array.size for array in params.values())
    if (
        works_ahead(augment)
        and x.size > GROUP_PIXELS
        # A filter's few weights work at every pixel, which dwarfs any warp.
        and all(array.ndim <= 2 for array in params.values())
        # The n-th thread saves 1 / (n - 1) - 1 / n of the time that one thread would take.
        and 2 * weights < WEIGHTS_PER_PIXEL * x[0].size * n * (n - 1)
    ):
        with helper_threads(1, blas_threads=n - 1) as helper:
            yield helper
    else:
        yield None


def augmented_ahead(
    x: Array, picks: list[Array], augment: TwoStep, rng: Rng, helper: Executor | None
) -> Iterator[Array]:
    """The augmented batch for each array of row numbers in `picks`.

    The draws are made by the calling thread, batch by batch and one group ahead, with or without
    a `helper`. So the batches depend on the seed alone, even if a layer draws from `rng` too.
    """

    def prepare(group: list[Array], amounts: list[Array]) -> list[Array]:
        images = augment.apply(x.take(np.concatenate(group), axis=0), np.concatenate(amounts))
        return np.split(images, np.cumsum([len(rows) for rows in group])[:-1])

    size = max(1, GROUP_PIXELS // (len(picks[0]) * x[0].size))
    groups = [picks[start : start + size] for start in range(0, len(picks), size)]
    jobs: Iterator[Callable[[], list[Array]]] = (
        partial(prepare, group, [augment.draw((len(rows), *x.shape[1:]), rng) for rows in group])
        for group in groups
    )
    if helper is not None:
        jobs = (helper.submit(job).result for job in jobs)
    current = next(jobs)
    for following in jobs:
        yield from current()
        current = following
    yield from current()
