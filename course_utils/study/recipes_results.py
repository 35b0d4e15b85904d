"""The test accuracy of every seed run of each recipe, as stored with the course."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ..storage import atomic_write
from .recipes import Recipe

SHIPPED = Path(__file__).with_suffix(".json")


@dataclass(frozen=True)
class RecipeResult:
    """Runs on all of MNIST's training images, scored on its test images after the last epoch."""

    configuration: dict[str, Any]
    seeds: list[int]
    accuracies: list[float]
    seconds: list[float]  # of training, by the clock
    machine: str  # its cores, and the versions of Python, NumPy and BLAS

    @property
    def mean(self) -> float:
        return fmean(self.accuracies)


def configuration(recipe: Recipe) -> dict[str, Any]:
    """The recipe as JSON gives it back."""
    return json.loads(json.dumps(asdict(recipe)))


def stored_result(recipe: Recipe, path: Path = SHIPPED) -> RecipeResult:
    """The stored runs of exactly this recipe."""
    record = json.loads(path.read_bytes()).get(recipe.name)
    if record is None or record["configuration"] != configuration(recipe):
        raise ValueError(f"No stored result has this configuration of {recipe.name!r}.")
    return RecipeResult(**record)


def store_result(result: RecipeResult, path: Path = SHIPPED) -> None:
    """Replace this recipe's entry and keep the others."""
    records = json.loads(path.read_bytes()) if path.exists() else {}
    records[result.configuration["name"]] = asdict(result)
    with atomic_write(path) as file:
        file.write(json.dumps(records, indent=1).encode("ascii") + b"\n")
