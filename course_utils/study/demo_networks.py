"""The two small networks of chapters 08 and 10, trained on first use and then kept."""

import hashlib
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from .. import nn
from ..augment import RandomAffine
from ..data import load_mnist
from ..storage import data_folder
from ..training import CheckpointError, fit, load, save
from ..training.evaluation import Network

BATCH_SIZE = 100
HELD_OUT = 10_000


@dataclass(frozen=True)
class DemoNetwork:
    """An MLP trained by momentum, with a linear decay, on `train.split(10_000)[0]` of MNIST."""

    augment: RandomAffine | None = None
    sizes: tuple[int, ...] = (784, 100, 50, 10)
    epochs: int = 15
    lr: float = 0.1
    seed: int = 0

    def path(self) -> Path:
        key = hashlib.sha256(repr((self, BATCH_SIZE, HELD_OUT)).encode("utf-8")).hexdigest()
        return data_folder() / "networks" / f"{key[:20]}.npz"

    def get(self, progress: bool = True) -> Network:
        """The stored network. One that is missing or damaged is trained and stored."""
        with suppress(FileNotFoundError, CheckpointError):
            return load(self.path())
        net = self.train(progress)
        save(net, self.path())
        return net

    def train(self, progress: bool) -> Network:
        train = load_mnist()[0].split(HELD_OUT)[0]
        net = nn.mlp(self.sizes, rng=self.seed)
        history = fit(
            net,
            train,
            optimizer=nn.Momentum(self.lr),
            epochs=self.epochs,
            batch_size=BATCH_SIZE,
            augment=self.augment,
            schedule=nn.linear_decay(self.epochs * len(train) // BATCH_SIZE),
            rng=self.seed + 1,
            progress=progress,
        )
        if history.interrupted:
            raise KeyboardInterrupt("Training was stopped, so the network was not stored.")
        return net


PLAIN = DemoNetwork()
AUGMENTED = replace(PLAIN, augment=RandomAffine(distance=2, factor=3 / 14, angle=10))


def demo_networks(progress: bool = True) -> dict[str, Network]:
    """{"plain": ..., "augmented": ...}: alike in everything but the augmentation."""
    return {"plain": PLAIN.get(progress), "augmented": AUGMENTED.get(progress)}
