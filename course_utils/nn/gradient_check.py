"""Backpropagation put on trial, with numerical slopes as the judge."""

import copy
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from .checks import as_batch, require_count
from .losses import Loss
from .numerical import partial_derivative
from .types import Array, Arrays, Rng, Seed, as_rng

TOLERANCE = 1e-5
# The smaller step is tried where the larger disagrees, as it may have crossed a kink of ReLU.
STEPS = (1e-5, 1e-7)
# Rounding leaves slopes uncertain by about 1e-10 of the loss. Smaller gradients than this share
# of the loss are measured against it instead of themselves, or a true zero could never pass.
FLOOR = 1e-4


@dataclass(frozen=True, repr=False)
class GradientCheck:
    """True if the check passed. Printing it gives the verdict and the error of each array."""

    errors: dict[str, float]  # largest difference over largest slope
    all_zero: bool

    @property
    def passed(self) -> bool:
        return not self.all_zero and all(error < TOLERANCE for error in self.errors.values())

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.all_zero:
            return "FAILED: both gradients are zero everywhere, which proves nothing."
        if self.passed:
            return f"PASSED: {', '.join(self.errors)} agree to a relative error below {TOLERANCE}."
        rows = [
            f"  {name}: " + ("agrees" if error < TOLERANCE else f"relative error {error:.1e}")
            for name, error in self.errors.items()
        ]
        return "\n".join(["FAILED: backward disagrees with the numerical slopes.", *rows])


def check_gradient(
    model: Any, x: Array, t: Array | None = None, *, samples: int = 30, rng: Seed = 0
) -> GradientCheck:
    """Check a network or a loss layer (with t), or a layer (without), in training mode.

    Works on a float64 copy with its randomness frozen, at up to `samples` entries of each array.
    """
    rng, samples = as_rng(rng), require_count(samples, "samples")
    model, x = copy.deepcopy(model), as_batch(x).astype(np.float64)
    is_network = hasattr(model, "gradient")
    if t is None and (is_network or isinstance(model, Loss)):
        raise ValueError("To check a network or a loss, pass the targets t as well.")
    params = getattr(model, "params", {})
    for name in list(params):
        params[name] = params[name].astype(np.float64)

    def freeze() -> None:
        for layer in getattr(model, "layers", [model]):
            layer.training = True
            if hasattr(layer, "rng"):
                layer.rng = np.random.default_rng(0)

    def forward() -> Array:
        freeze()
        if is_network:
            mode = {"training": True} if hasattr(model, "layers") else {}
            return np.asarray(model.loss(x, t, **mode))
        return np.asarray(model.forward(x) if t is None else model.forward(x, t))

    # A random upstream gradient: with all ones, softmax would compare zero with zero.
    out = forward()
    dout = rng.normal(size=out.shape) if t is None else np.ones(())
    floor = FLOOR * float(np.abs(out * dout).sum())
    if is_network:
        freeze()
        arrays, grads = params, model.gradient(x, t)
    else:
        dx = model.backward(dout.copy()) if t is None else model.backward()
        arrays, grads = {"x": x, **params}, {"x": dx, **getattr(model, "grads", {})}
    return compare(lambda _: (forward() * dout).sum(), arrays, grads, floor, samples, rng)


def compare(
    loss: Callable[[Array], float],
    arrays: Arrays,
    grads: Arrays,
    floor: float,
    samples: int,
    rng: Rng,
) -> GradientCheck:
    errors, all_zero = {}, True
    for name, array in arrays.items():
        grad = grads.get(name)
        if grad is None or np.shape(grad) != array.shape:
            got = "missing" if grad is None else f"of shape {np.shape(grad)}"
            raise ValueError(f"The gradient of {name} is {got}; it needs shape {array.shape}.")
        # Many true slopes are zero (MNIST's border), so the largest claimed one is always tried.
        chosen = [np.abs(grad).argmax(), *rng.permutation(array.size)[:samples]]
        differences, largest = [], 0.0
        for index in zip(*np.unravel_index(chosen, array.shape), strict=True):
            for h in STEPS:
                slope = partial_derivative(loss, array, index, h)
                largest = max(largest, abs(slope), abs(grad[index]))
                if abs(slope - grad[index]) < TOLERANCE * max(largest, floor):
                    break
            differences.append(abs(slope - grad[index]))
        errors[name] = float(np.max(differences) / max(largest, floor, 1e-300))
        all_zero &= largest == 0
    return GradientCheck(errors, bool(all_zero))
