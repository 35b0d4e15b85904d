"""Everything that a learner can wait for in training, at sizes that nothing was tuned to."""

import inspect
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median
from typing import Any

import numpy as np

from course_utils import Dataset, augment, evaluate, fit, load_mnist, nn
from course_utils.nn.types import Array
from course_utils.study.recipes import CNN, build_network

from .report import Wanted, seconds, table
from .workloads import WORKLOADS, network

BATCHES = (1, 10, 100, 1000)
WIDTH, IMAGE = 300, (12, 14, 14)
# Constructor arguments and one example's shape, where a layer needs more than `cls()` and a row.
LAYERS: dict[str, tuple[tuple[int, ...], tuple[int, ...]]] = {
    **dict.fromkeys(["Affine", "Maxout", "DropConnect"], ((WIDTH, 70), (WIDTH,))),
    **dict.fromkeys(["PReLU", "BatchNorm", "LayerNorm"], ((WIDTH,), (WIDTH,))),
    **dict.fromkeys(["Convolution", "TransposedConvolution"], ((12, 20, 3), IMAGE)),
    **dict.fromkeys(["MaxPooling", "AveragePooling", "LpPooling"], ((), IMAGE)),
    "GlobalAveragePooling": ((), IMAGE),
    "GroupNorm": ((12, 3), IMAGE),
    "InstanceNorm": ((12,), IMAGE),
}
AUGMENTERS: dict[str, Callable[..., Array]] = {
    **{
        f"RandomAffine, {method}": augment.RandomAffine(2, 0.2, 10, method=method)
        for method in ("bilinear", "nearest", "scatter")
    },
    "RandomAffine, per batch": augment.RandomAffine(2, 0.2, 10, per="batch"),
    "RandomAffine, elastic": augment.RandomAffine(2, 0.2, 10, elastic=1),
    **{
        name: cls()
        for name, cls in inspect.getmembers(augment, inspect.isclass)
        if name not in ("Compose", "MixUp", "RandomAffine")
    },
    "MixUp": lambda x, rng: augment.MixUp()(x, np.zeros(len(x), int), rng)[0],
}
rng = np.random.default_rng(0)


def milliseconds(job: Callable[[], object], calls: int = 7) -> str:
    return f"{1000 * median(seconds(job) for _ in range(calls)):.3f}"


def peak_megabytes(job: Callable[[], object]) -> str:
    """The most memory held at once, beyond what was held before."""
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{peak / 1e6:.1f}"


def subclasses(base: type) -> list[tuple[str, Any]]:
    classes = inspect.getmembers(nn, inspect.isclass)
    return [(name, cls) for name, cls in classes if issubclass(cls, base) and cls is not base]


def both_passes(layer: Any, x: Array) -> None:
    layer.backward(layer.forward(x))


def layer_rows(train: Dataset) -> Iterator[list[str]]:
    for name, cls in subclasses(nn.Layer):
        arguments, shape = LAYERS.get(name, ((), (WIDTH,)))
        layer, row = cls(*arguments), [name, "×".join(map(str, shape))]
        for n in BATCHES:
            layer.training = n > 1 or name != "BatchNorm"  # it cannot train on one example
            job = partial(both_passes, layer, rng.standard_normal((n, *shape), np.float32))
            row.append(milliseconds(job))
        yield [*row, peak_megabytes(job)]


def optimizer_rows(train: Dataset) -> Iterator[list[str]]:
    for name, cls in subclasses(nn.Optimizer):
        row = [name]
        for rows in (10, 100, 1000, 10_000):
            params, grads = ({"W": rng.standard_normal((rows, 1000), np.float32)} for _ in "pg")
            row.append(milliseconds(partial(cls().update, params, grads)))
        yield row


def augmenter_rows(train: Dataset) -> Iterator[list[str]]:
    for name, augmenter in AUGMENTERS.items():
        jobs = [partial(augmenter, train.x[:n], rng) for n in (*BATCHES, 10_000)]
        yield [name, *(milliseconds(job, 5) for job in jobs), peak_megabytes(jobs[-1])]


def epoch(net: nn.Sequential, data: Dataset, **options: Any) -> Callable[[], object]:
    return partial(fit, net, data, optimizer=nn.SGD(0.01), epochs=1, progress=False, **options)


def batch_rows(train: Dataset) -> Iterator[list[str]]:
    for name, work in (("784-100-50-10", WORKLOADS[0]), ("CNN", WORKLOADS[-1])):
        parts = {n: train[: max(300, 5 * n) if work.convolution else 60 * n + 999] for n in BATCHES}
        laps = {n: seconds(epoch(network(work), data, batch_size=n)) for n, data in parts.items()}
        yield [name, *(f"{1e6 * laps[n] / len(parts[n]):.1f}" for n in BATCHES)]


def growth_rows(train: Dataset) -> Iterator[list[str]]:
    mlp, warp = network(WORKLOADS[0]), AUGMENTERS["RandomAffine, bilinear"]
    small_cnn, recipe_cnn = network(WORKLOADS[-1]), build_network(CNN, train, (28, 28), rng)
    jobs = [
        ("fit, 784-100-50-10", 60_000, partial(epoch, mlp)),
        ("fit, with warp", 6_000, partial(epoch, mlp, augment=warp)),
        ("evaluate, 784-100-50-10", 60_000, lambda data: partial(evaluate, mlp, data)),
        ("evaluate, CNN", 1_000, lambda data: partial(evaluate, small_cnn, data)),
        ("evaluate, `cnn` recipe", 1_000, lambda data: partial(evaluate, recipe_cnn, data)),
    ]
    for name, n, job_on in jobs:
        pair = [job_on(train[np.arange(size) % len(train)]) for size in (n, 10 * n)]
        peaks = [peak_megabytes(job) for job in pair]
        yield [name, f"{n:,}", *(f"{seconds(job):.2f}" for job in pair), *peaks]


def main(wanted: Wanted) -> None:
    train, _ = load_mnist()
    batches = [f"N = {n:,}" for n in BATCHES]
    sections = {
        "layers: ms forward and backward": (
            ["Layer", "Example", *batches, "MB at 1,000"],
            layer_rows,
        ),
        "optimizers: ms for an update": (
            ["Optimizer", "10⁴ weights", "10⁵", "10⁶", "10⁷"],
            optimizer_rows,
        ),
        "augmenters: ms for a call": (
            ["Augmenter", *batches, "N = 10,000", "MB at 10,000"],
            augmenter_rows,
        ),
        "batches: µs of fit for each image": (["Network", *batches], batch_rows),
        "growth: ten times the data": (
            ["Job", "Images", "Seconds", "at 10×", "MB beyond the data", "at 10×"],
            growth_rows,
        ),
    }
    for title, (columns, rows) in sections.items():
        if wanted(title):
            table(title, columns, rows(train))
