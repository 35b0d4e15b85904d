"""One training run, described completely as data."""

import hashlib
import json
from dataclasses import asdict, dataclass, field
from itertools import pairwise
from typing import Any

from ..augment import RandomAffine
from ..nn.checks import require_choice, require_count, require_number, require_positive

# Part of every key. Raise it when the result files, or what a configuration computes, change.
FORMAT = 1
BATCH_SIZE = 100
TRAINING_IMAGES = 60_000
VALIDATION_IMAGES = 10_000
COPY_AMOUNTS = {"shift": 2, "scale": 1, "rotate": 1}


@dataclass(frozen=True)
class Experiment:
    """An MLP (ReLU, He normal) trained by SGD on MNIST in batches of 100.

    name:     only a label; it is no part of the configuration.
    examples: train on this many images, from the start of the training set.
    held_out: score on the "validation" images (the last 10,000 training images) or the "test" set.
    affine:   the random transform of each batch.
    flip:     the probability that an image is mirrored left to right.
    copies:   fixed, scattered copies of the training images, such as ("shift", 0, -1).
    decay:    lower the learning rate in a straight line to zero.
    stress:   also score the final network on shifted and rotated images.
    """

    name: str = field(default="", compare=False)
    hidden: tuple[int, ...] = (100, 50)
    epochs: int = 20
    examples: int = TRAINING_IMAGES - VALIDATION_IMAGES
    held_out: str = "validation"
    affine: RandomAffine | None = None
    flip: float = 0.0
    copies: tuple[tuple[Any, ...], ...] = ()
    lr: float = 0.1
    decay: bool = False
    seed: int = 0
    generator: str = "default_rng"
    dtype: str = "float32"
    stress: bool = False

    def __post_init__(self) -> None:
        for name in ("epochs", "examples"):
            require_count(getattr(self, name), name)
        for width in self.hidden:
            require_count(width, "a hidden width")
        require_count(self.seed, "seed", 0)
        require_positive(self.lr, "lr")
        require_number(self.flip, "flip", 0, most=1)
        require_choice(self.held_out, "held_out", ("validation", "test"))
        require_choice(self.generator, "generator", ("default_rng", "RandomState"))
        require_choice(self.dtype, "dtype", ("float32", "float64"))
        available = TRAINING_IMAGES - VALIDATION_IMAGES * (self.held_out == "validation")
        if self.examples > available or self.examples % BATCH_SIZE:
            raise ValueError(
                f"examples must be a multiple of {BATCH_SIZE}, and at most {available:,} when "
                f"held_out is {self.held_out!r}, not {self.examples:,}"
            )
        if self.affine is not None and type(self.affine) is not RandomAffine:
            raise TypeError(
                "affine must be a RandomAffine or None, so that it can be stored. "
                "To train with an augmenter of your own, call fit."
            )
        for kind, *amounts in self.copies:
            if COPY_AMOUNTS.get(kind) != len(amounts):
                raise ValueError(
                    "a copy is ('shift', dx, dy), ('scale', factor) or ('rotate', angle), "
                    f"not {(kind, *amounts)}"
                )

    @property
    def sizes(self) -> list[int]:
        return [784, *self.hidden, 10]

    @property
    def parameters(self) -> int:
        return sum((n_in + 1) * n_out for n_in, n_out in pairwise(self.sizes))

    @property
    def updates_per_epoch(self) -> int:
        return self.examples * (1 + len(self.copies)) // BATCH_SIZE

    @property
    def updates(self) -> int:
        return self.epochs * self.updates_per_epoch

    @property
    def configuration(self) -> dict[str, Any]:
        """Everything that decides the result, as plain JSON values."""
        settings = {name: value for name, value in asdict(self).items() if name != "name"}
        text = json.dumps(settings, default=lambda number: number.item())  # NumPy's scalars
        # 2 and 2.0 are the same setting.
        return json.loads(text, parse_float=lambda s: int(v) if (v := float(s)).is_integer() else v)

    @property
    def key(self) -> str:
        """The name under which this configuration's result is stored."""
        text = json.dumps([FORMAT, self.configuration], sort_keys=True)
        return hashlib.sha256(text.encode("ascii")).hexdigest()[:20]
