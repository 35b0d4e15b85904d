"""Our epochs against PyTorch's, scikit-learn's and JAX's, taking turns in one process."""

import subprocess
import sys
import time
from collections.abc import Iterator
from importlib.metadata import version
from statistics import median

from course_utils import Dataset, load_mnist

from .report import Wanted, seconds, table
from .with_jax import jitted
from .with_numpy import bare_loop
from .with_sklearn import scikit_learn
from .with_torch import pytorch
from .workloads import WORKLOADS, Trainer, Workload, ours

ROUNDS = 5
PAUSE = 0.2  # one library's threads spin for a while after its turn, and would slow the next
START_UP = "import course_utils; course_utils.load_mnist()"


def trainers(work: Workload, data: Dataset) -> dict[str, Trainer]:
    found = {"ours": ours(work, data), "PyTorch": pytorch(work, data)}
    if work.adam or work.convolution:
        option = "fused Adam" if work.adam else "channels last"
        found[f"PyTorch, {option}"] = pytorch(work, data, tuned=True)
    if not (work.warp or work.convolution):
        found["a bare NumPy loop"] = bare_loop(work, data)
        found["scikit-learn"] = scikit_learn(work, data)
    found["JAX, warm"] = jitted(work, data)
    found["JAX, with compilation"] = jitted(work, data, recompile=True)
    return found


def race(work: Workload, train: Dataset, check: Dataset) -> Iterator[list[str]]:
    """One row for each library. The accuracy shows that they all did the same job."""
    entrants = trainers(work, train)
    times: dict[str, list[float]] = {name: [] for name in entrants}
    for _ in range(1 + ROUNDS):
        for name, trainer in entrants.items():
            time.sleep(PAUSE)
            times[name].append(seconds(trainer.epoch))
    warm = {name: laps[1:] for name, laps in times.items()}
    for name, laps in warm.items():
        ratio = median(laps) / median(warm["ours"])
        accuracy = (entrants[name].classify(check.x) == check.t).mean()
        yield [work.name, name, *spread(laps), f"{ratio:.2f}", f"{accuracy:.1%}"]


def spread(laps: list[float]) -> list[str]:
    return [f"{median(laps):.2f}", f"{min(laps):.2f}-{max(laps):.2f}"]


def start_up() -> list[str]:
    command = [sys.executable, "-c", START_UP]
    laps = [seconds(lambda: subprocess.run(command, check=True)) for _ in range(1 + ROUNDS)]
    return [f"`{START_UP}`", *spread(laps[1:])]


def main(wanted: Wanted) -> None:
    print(", ".join(f"{name} {version(name)}" for name in ("torch", "scikit-learn", "jax")))
    if wanted("start-up"):
        table("A new Python process", ["Start-up", "Seconds", "Range"], [start_up()])
    train, test = load_mnist()
    table(
        f"One epoch: the median of {ROUNDS} after a warm-up. A ratio above 1 means we are faster.",
        ["Work", "Library", "Seconds", "Range", "Ratio", "Accuracy"],
        (row for work in WORKLOADS if wanted(work.name) for row in race(work, train, test[:2000])),
    )
