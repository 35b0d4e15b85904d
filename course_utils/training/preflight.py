"""What `fit` checks before it changes any weight."""

from collections.abc import Hashable
from typing import Any
from weakref import WeakKeyDictionary, ref

import numpy as np

from .. import nn
from ..data.dataset import Dataset, require_dataset
from ..nn.optimizer_base import ANOTHER_NETWORK
from ..nn.schedules import Schedule
from .evaluation import Network, evaluate

BUILT_IN_OUTPUTS = ((nn.Softmax, nn.SoftmaxCrossEntropy), (nn.Sigmoid, nn.SigmoidCrossEntropy))
# For each optimizer in use, the network that it last trained and that network's arrays.
LAST_TRAINED: WeakKeyDictionary[nn.Optimizer, list[ref[Any]]] = WeakKeyDictionary()


def require_setup(
    net: Network,
    train: Dataset,
    validation: Dataset | None,
    optimizer: Any,
    schedule: Schedule | None,
    patience: int | None,
) -> None:
    """Refuse a run that would fail, before any weight has changed."""
    require_dataset(train, "train")
    require_output_end(net)
    if validation is not None:
        require_dataset(validation, "validation")
    elif patience is not None:
        raise ValueError("Early stopping watches the validation loss: pass validation= as well.")
    if isinstance(optimizer, type) or not hasattr(optimizer, "update"):
        raise TypeError("optimizer must be an object with update(params, grads), like nn.SGD(0.1).")
    if schedule is not None and not hasattr(optimizer, "lr"):
        raise TypeError("A schedule changes optimizer.lr, which this optimizer does not have.")
    if isinstance(optimizer, nn.Optimizer) and optimizer.slots and isinstance(optimizer, Hashable):
        require_same_network(optimizer, net)


def require_same_network(optimizer: nn.Optimizer, net: Network) -> None:
    """The momentum left by one network would quietly steer the next."""
    parts = [net, *net.params.values()]
    last = LAST_TRAINED.get(optimizer) if optimizer.state else None
    if last and not any(known() is part for known in last for part in parts):
        raise ValueError(ANOTHER_NETWORK)
    LAST_TRAINED[optimizer] = [ref(part) for part in parts]


def require_fitting(net: Network, train: Dataset, validation: Dataset | None) -> None:
    """Try the network on a few examples, so that it refuses wrong shapes or targets now."""
    for data in (train, validation) if validation else (train,):
        # The extreme targets are the ones that can be out of range.
        targets = data.t.reshape(len(data), -1)
        extremes = np.array([targets.argmin(), targets.argmax()]) // targets.shape[1]
        evaluate(net, data[extremes])


def require_output_end(net: Network) -> None:
    name = type(net.loss_layer).__name__
    if not hasattr(net.loss_layer, "accuracy"):
        raise TypeError(f"To be used in fit, a loss must begin with class {name}(nn.Loss).")
    last = net.layers[-1] if isinstance(net, nn.Sequential) else None
    for output, loss in BUILT_IN_OUTPUTS:
        if isinstance(last, output) and isinstance(net.loss_layer, loss):
            raise ValueError(
                f"{name} applies {output.__name__} itself, so it would be applied twice. "
                "Remove the last layer: predict still returns probabilities."
            )


def require_lasting(schedule: Schedule, done: int, epochs: int, per_epoch: int) -> None:
    """Refuse a schedule that is spent before the last epoch, as one written in epochs is."""
    end = done + epochs * per_epoch
    if epochs and not any(schedule(update) for update in range(end - per_epoch, end)):
        raise ValueError(
            "The schedule holds the learning rate at 0 for the whole last epoch. It counts "
            f"updates, not epochs: this run ends after {end} updates."
        )
