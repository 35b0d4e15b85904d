"""MixUp: blend pairs of examples, and their labels in the same proportion."""

from dataclasses import dataclass

import numpy as np

from ..nn.checks import require_count, require_number
from ..nn.types import Array, Seed, as_rng


@dataclass(frozen=True)
class MixUp:
    """For `fit(..., mix=MixUp())`. Each example keeps a share drawn from Beta(alpha, alpha)."""

    alpha: float = 0.2
    classes: int = 10

    def __post_init__(self) -> None:
        require_number(self.alpha, "alpha", 0)
        require_count(self.classes, "classes", 2)

    def __call__(self, x: Array, t: Array, rng: Seed = None) -> tuple[Array, Array]:
        """x is (N, ...) and t is (N,) class numbers or (N, classes); t comes back (N, classes)."""
        x, t, rng = np.asarray(x), np.asarray(t), as_rng(rng)
        if len(x) != len(t):
            raise ValueError(f"there are {len(x)} examples but {len(t)} labels")
        if t.ndim == 1 or (t.shape[1:] == (1,) and t.dtype.kind in "iu"):
            t = t.reshape(-1, 1) == np.arange(self.classes)
            if not t.any(axis=1).all():
                raise ValueError(
                    f"labels must be whole numbers from 0 to {self.classes - 1}; "
                    "set MixUp(classes=...) to the network's number of outputs"
                )
        share = rng.beta(self.alpha, self.alpha, len(x)) if self.alpha else np.ones(len(x))
        share = share.astype(np.result_type(x.dtype, np.float32))
        partner = rng.permutation(len(x))

        def mixed(values: Array) -> Array:
            own = share.reshape(-1, *[1] * (values.ndim - 1))
            return own * values + (1 - own) * values[partner]

        return mixed(x), mixed(t)
