"""The jobs that every library is given, and our way of doing them."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from course_utils import Dataset, augment, fit, nn
from course_utils.nn.types import Array

BATCH = 100
SGD_RATE, ADAM_RATE = 0.1, 0.001
DISTANCE, FACTOR, ANGLE = 2, 3 / 14, 10
FILTERS, KERNEL = 30, 5


@dataclass(frozen=True)
class Workload:
    name: str
    sizes: tuple[int, ...]  # of the fully connected part
    adam: bool = False
    warp: bool = False  # a random bilinear transform for each image
    convolution: bool = False  # FILTERS filters, 2×2 max pooling and ReLU come first


WORKLOADS = (
    Workload("784-100-50-10, SGD", (784, 100, 50, 10)),
    Workload("784-100-50-10, SGD, warp", (784, 100, 50, 10), warp=True),
    Workload("784-500-250-10, Adam", (784, 500, 250, 10), adam=True),
    Workload("CNN", (FILTERS * 12 * 12, 100, 10), convolution=True),
)


@dataclass(frozen=True)
class Trainer:
    """One library's network for one workload."""

    epoch: Callable[[], object]  # shuffles and trains once through the data
    classify: Callable[[Array], Array]  # rows (N, 784) -> labels (N,)


def network(work: Workload) -> nn.Sequential:
    net = nn.mlp(work.sizes, rng=0)
    if not work.convolution:
        return net
    front = [nn.Reshape((1, 28, 28)), nn.Convolution(1, FILTERS, KERNEL, rng=1), nn.MaxPooling(2)]
    return nn.Sequential([*front, nn.ReLU(), nn.Reshape(), *net.layers])


def ours(work: Workload, data: Dataset) -> Trainer:
    net, rng = network(work), np.random.default_rng(0)
    optimizer = nn.Adam(ADAM_RATE) if work.adam else nn.SGD(SGD_RATE)
    warp = augment.RandomAffine(DISTANCE, FACTOR, ANGLE) if work.warp else None

    def epoch() -> None:
        fit(
            net,
            data,
            optimizer=optimizer,
            epochs=1,
            batch_size=BATCH,
            augment=warp,
            rng=rng,
            progress=False,
        )

    return Trainer(epoch, lambda x: net.predict(x).argmax(axis=1))
