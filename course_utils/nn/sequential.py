"""A network as a list of layers."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from .activations import ReLU
from .checks import as_batch, as_float
from .initializers import Initializer, he_normal
from .layers import Affine
from .losses import Loss, SoftmaxCrossEntropy
from .named_arrays import NamedArrays
from .normalization import BatchNorm
from .regularization import Dropout, Penalty
from .types import Array, Seed, as_rng

INFERENCE_BATCH = 200  # rows at a time outside training, which bounds the memory needed


class Sequential:
    """Layers in a row, then a loss layer (softmax with cross-entropy unless you give another)."""

    def __init__(
        self, layers: Iterable[Any], loss_layer: Loss | None = None, penalty: Penalty | None = None
    ) -> None:
        self.layers = tuple(layers)
        self.loss_layer = SoftmaxCrossEntropy() if loss_layer is None else loss_layer
        self.penalty = penalty
        require_layers(self.layers, self.loss_layer)
        self.params = NamedArrays(self.layers, "params")
        self.buffers = NamedArrays(self.layers, "buffers")

    def forward(self, x: Array, training: bool = False) -> Array:
        """Inputs (N, ...) -> logits (N, K), the last layer's values."""
        return forward_through(self.layers, self.as_input(x), training)

    def backward(self, dout: Array) -> dict[str, Array]:
        """From dL/d(logits) of the latest forward pass to the gradient of every parameter."""
        backward_through(self.layers, dout, needs_dx=False)
        return self.collect_gradients()

    def gradient(self, x: Array, t: Array) -> dict[str, Array]:
        """The gradient of the loss in training mode, under the names of `params`."""
        self.loss_layer.forward(self.forward(x, training=True), t)
        return self.backward(self.loss_layer.backward())

    def logits(self, x: Array) -> Array:
        """`forward` in inference mode, a bounded number of rows at a time."""
        x = as_batch(x)
        if x.ndim == 1:  # one example without its batch axis, which the first layer explains
            return self.forward(x)
        # Copies, since a learner's layer may work in place.
        return np.concatenate([self.forward(np.copy(x[rows])) for rows in even_slices(len(x))])

    def predict(self, x: Array) -> Array:
        """Inputs (N, ...) -> outputs (N, K): probabilities, or values in regression."""
        return self.loss_layer.output(self.logits(x))

    def loss(self, x: Array, t: Array, training: bool = False) -> float:
        """The mean loss, penalty included."""
        logits = self.forward(x, training) if training else self.logits(x)
        return self.loss_layer.forward(logits, t) + self.penalty_value()

    def accuracy(self, x: Array, t: Array) -> float:
        logits = self.logits(x)
        self.loss_layer.forward(logits, t)  # refuses labels that the network cannot give
        return self.loss_layer.accuracy(logits, t)

    def penalty_value(self) -> float:
        if self.penalty is None:
            return 0.0
        return sum(self.penalty.value(W) for name, W in self.params.items() if name[0] == "W")

    def collect_gradients(self) -> dict[str, Array]:
        grads = {}
        for name, (layer, key) in self.params.places.items():
            if key not in getattr(layer, "grads", {}):
                raise ValueError(f"{type(layer).__name__}.backward must set self.grads[{key!r}].")
            grads[name] = layer.grads[key]
            if self.penalty is not None and name[0] == "W":
                grads[name] = grads[name] + self.penalty.gradient(layer.params[key])
        return grads

    def as_input(self, x: Array) -> Array:
        """x, checked, in the float type of the parameters."""
        x = as_batch(x)
        return x.astype(as_float(next(iter(self.params.values()), x)).dtype, copy=False)

    def __repr__(self) -> str:
        names = ", ".join(type(layer).__name__ for layer in self.layers)
        return f"Sequential([{names}], {type(self.loss_layer).__name__})"


def forward_through(layers: Sequence[Any], x: Array, training: bool) -> Array:
    for layer in layers:
        layer.training = training
        x = layer.forward(x)
    return x


def backward_through(layers: Sequence[Any], dout: Array, needs_dx: bool) -> Array | None:
    """Fill each layer's `grads`. Unless dL/d(input) is needed, stop at the first that learns."""
    if needs_dx:
        for layer in reversed(layers):
            dout = layer.backward(dout)
            if dout is None:
                raise ValueError(f"{type(layer).__name__}.backward must return dL/d(input).")
        return dout
    learners = [i for i, layer in enumerate(layers) if getattr(layer, "params", None)]
    if learners:
        first, *rest = layers[learners[0] :]
        first.needs_dx = False
        try:
            first.backward(backward_through(rest, dout, needs_dx=True))
        finally:
            first.needs_dx = True
    return None


def even_slices(n: int, most: int = INFERENCE_BATCH) -> list[slice]:
    """The fewest slices of at most `most` rows that cover n rows, with no tiny one left over."""
    count = -(-n // most)
    return [slice(n * i // count, n * (i + 1) // count) for i in range(count)]


def require_layers(layers: Sequence[Any], loss_layer: Loss) -> None:
    if not layers:
        raise ValueError("A network needs at least one layer.")
    for layer in (*layers, loss_layer):
        if isinstance(layer, type):
            raise TypeError(f"{layer.__name__} is a class. Make one with {layer.__name__}(...).")
        if not (hasattr(layer, "forward") and hasattr(layer, "backward")):
            raise TypeError(f"{layer!r} is not a layer: it needs forward and backward methods.")
    if any(isinstance(layer, Loss) for layer in layers):
        raise TypeError("The loss goes after the list: Sequential([...], loss_layer=...).")
    if len({id(layer) for layer in layers}) < len(layers):
        raise ValueError(
            "The same layer object appears twice. A layer remembers one forward pass, "
            "so make a new one for each place."
        )


def mlp(
    sizes: Sequence[int],
    *,
    activation: Callable[[], Any] = ReLU,
    weight_init: Initializer = he_normal,
    batch_norm: bool = False,
    dropout: float = 0.0,
    loss_layer: Loss | None = None,
    penalty: Penalty | None = None,
    rng: Seed = None,
    dtype: DTypeLike = np.float32,
) -> Sequential:
    """A fully connected network with the given widths, from input to output.

    Each hidden layer is Affine, BatchNorm if asked for, `activation()`, Dropout if asked for.
    """
    if len(sizes) < 2:
        raise ValueError(f"sizes needs an input and an output width, like [784, 10], not {sizes}.")
    if np.dtype(dtype) not in (np.float32, np.float64):
        raise ValueError(f"dtype must be float32 or float64, not {np.dtype(dtype)}.")
    if not callable(activation):
        raise TypeError("activation must make a layer: pass nn.Tanh or lambda: nn.LeakyReLU(0.1).")
    rng = as_rng(rng)
    *hidden, last = [
        Affine(n_in, n_out, weight_init=weight_init, rng=rng, dtype=dtype)
        for n_in, n_out in pairwise(sizes)
    ]
    layers: list[Any] = []
    for affine in hidden:
        layers.append(affine)
        if batch_norm:
            layers.append(BatchNorm(affine.n_out, dtype=dtype))
        layers.append(activation())
        if dropout:
            # A stream of its own, so that dropout does not change how `fit` shuffles.
            layers.append(Dropout(dropout, rng=int(rng.random() * 2**53)))
    return Sequential([*layers, last], loss_layer, penalty)
