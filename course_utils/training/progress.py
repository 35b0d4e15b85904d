"""The progress bar of `fit`."""

import math
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

from .history import Epoch

Batch = TypeVar("Batch")


class Progress:
    def __init__(self, updates: int, shown: bool) -> None:
        self.bar: Any = None
        if shown:
            from tqdm.auto import tqdm  # in a notebook, this import loads ipywidgets

            self.bar = tqdm(total=updates, unit=" updates")

    def counting(self, batches: Iterable[Batch]) -> Iterator[Batch]:
        for batch in batches:
            yield batch
            if self.bar is not None:
                self.bar.update()

    def describe(self, epoch: Epoch) -> None:
        if self.bar is None:
            return
        name, score = (
            ("validation", epoch.validation) if epoch.validation else ("train", epoch.train)
        )
        accuracy = "" if math.isnan(score.accuracy) else f", accuracy {score.accuracy:.2%}"
        text = f"epoch {epoch.number}, {name} loss {score.loss:.4f}{accuracy}"
        self.bar.set_postfix_str(text, refresh=False)

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
