"""Noticing that training has blown up, and saying what to do about it."""

import math
import warnings

import numpy as np

from ..data.dataset import Dataset
from .evaluation import Network, Score, evaluate
from .history import History

# A stable loss can stay finite while the weights explode, so NaN is not the only sign.
GROWTH_LIMIT = 1000
SPIKE = 5
SAMPLE = 200
ADVICE = "The learning rate is probably too large: make a new network and try a tenth of it."


class DivergenceError(ValueError):
    """Training blew up. `history` holds the epochs finished before that."""

    history: History


class DivergenceWatch:
    def __init__(self, net: Network, train: Dataset, history: History) -> None:
        self.net, self.train, self.history = net, train, history
        sample = train[:: max(1, len(train) // SAMPLE)]
        self.start = evaluate(net, sample).data_loss
        self.scale = max(self.start, 1.0)
        self.peak = 0.0

    def check_batch(self, loss: float) -> None:
        if not math.isfinite(loss):
            self.fail(f"the loss became {loss}")
        self.peak = max(self.peak, loss)

    def check_epoch(self, score: Score) -> None:
        if not all(np.isfinite(array).all() for array in self.net.params.values()):
            self.fail("some weights became NaN or infinite")
        if score.data_loss > GROWTH_LIMIT * self.scale:
            self.fail(f"the loss grew from {self.start:.3g} to {score.data_loss:.3g}")

    def check_end(self, score: Score) -> None:
        """A burst can kill every ReLU and leave a calm, useless loss behind."""
        if self.peak > SPIKE * self.scale and score.data_loss > 0.8 * self.scale:
            warnings.warn(
                f"Training did not help: the loss went from {self.start:.3g} up to "
                f"{self.peak:.3g} and ended at {score.data_loss:.3g}. {self.advice()}",
                stacklevel=3,
            )

    def fail(self, symptom: str) -> None:
        error = DivergenceError(
            f"Training diverged after {self.history.updates} updates: {symptom}. {self.advice()}"
        )
        error.history = self.history
        raise error

    def advice(self) -> str:
        largest = max(float(self.train.x.max()), -float(self.train.x.min()))
        if largest > 20:
            return f"{ADVICE} The inputs also reach {largest:g}: scale them to about 1."
        return ADVICE
