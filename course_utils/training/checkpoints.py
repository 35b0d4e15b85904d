"""Saving and loading: one .npz file of plain arrays and a JSON description, never a pickle."""

import json
import zipfile
from collections.abc import MutableMapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from .. import nn
from ..nn.checks import as_float
from ..nn.types import Array, Rng
from ..storage import atomic_write
from . import descriptions
from .evaluation import Network, Score
from .history import Epoch, History

FORMAT = "dl-course checkpoint"
VERSION = 1
MOST_BYTES = 2 * 1024**3


class CheckpointError(ValueError):
    """A file that is damaged, too large, from another program or from a newer version."""


@dataclass
class Checkpoint:
    """A network, and whichever of the other three were saved with it."""

    net: Network
    optimizer: Any
    history: History | None
    rng: Rng | None


def save(
    net: Network,
    path: str | Path,
    *,
    optimizer: Any = None,
    history: History | None = None,
    rng: Rng | None = None,
) -> None:
    """Write the network to `path`. With all three options, training can resume bit for bit."""
    generators: list[Rng] = []
    description = {
        "format": FORMAT,
        "version": VERSION,
        "network": descriptions.describe_network(net, generators),
        "optimizer": optimizer and descriptions.describe(optimizer) | {"t": optimizer.t},
        "history": history and asdict(history),
        "rng": descriptions.place_of(rng, generators),
        "generators": [descriptions.describe_generator(each) for each in generators],
    }
    arrays: dict[str, Any] = {f"params/{name}": as_float(a) for name, a in net.params.items()}
    arrays |= {f"buffers/{name}": array for name, array in net.buffers.items()}
    for name, state in optimizer.state.items() if optimizer else ():
        if name not in net.params or any(slot.shape != net.params[name].shape for slot in state):
            raise ValueError("This optimizer belongs to another network.")
        arrays |= {f"{slot}/{name}": a for slot, a in zip(optimizer.slots, state, strict=True)}
    text = json.dumps(description, default=lambda number: number.tolist())
    try:
        restore(
            json.loads(text), arrays
        )  # a file that cannot be loaded must not replace a good one
    except ValueError as error:
        raise ValueError(f"Cannot save this network: {error}") from None
    arrays["description"] = np.array(text.encode("ascii"))
    if sum(array.nbytes for array in arrays.values()) > MOST_BYTES - 2**20:  # less the headers
        raise CheckpointError(f"A checkpoint holds at most {MOST_BYTES // 1024**3} GB.")
    with atomic_write(path) as file:
        np.savez(file, **arrays)


def load(path: str | Path) -> Network:
    """The network that `save` wrote to `path`."""
    return load_checkpoint(path).net


def load_checkpoint(path: str | Path) -> Checkpoint:
    """Everything that `save` wrote to `path`."""
    with Path(path).expanduser().open("rb") as file:
        try:
            return restore(*read(file))
        except CheckpointError as error:
            raise CheckpointError(f"{path} {error}") from None
        except Exception as error:  # zip, NumPy and JSON each fail in many ways of their own
            cause = f"{error} is missing" if isinstance(error, KeyError) else error
            raise CheckpointError(f"{path} is damaged: {cause}") from error


def read(file: BinaryIO) -> tuple[dict[str, Any], dict[str, Array]]:
    foreign = CheckpointError("is not a checkpoint written by course_utils.save.")
    if not zipfile.is_zipfile(file):
        raise CheckpointError(
            "is not a complete .npz file: it is damaged, or another kind of file."
        )
    with np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
        assert archive.zip is not None
        if sum(entry.file_size for entry in archive.zip.infolist()) > MOST_BYTES:
            raise CheckpointError(f"unpacks to more than the limit of {MOST_BYTES // 1024**3} GB.")
        if "description" not in archive:
            raise foreign
        description = json.loads(archive["description"].item())
        if description.get("format") != FORMAT:
            raise foreign
        if description["version"] > VERSION:
            raise CheckpointError(
                f"has format version {description['version']}, newer than the version {VERSION} "
                "that this copy of the course reads. Update the course to open it."
            )
        return description, {name: archive[name] for name in archive if name != "description"}


def restore(description: dict[str, Any], arrays: dict[str, Array]) -> Checkpoint:
    def group(prefix: str) -> dict[str, Array]:
        parts = ((key.partition("/"), array) for key, array in arrays.items())
        return {name: array for (head, _, name), array in parts if head == prefix}

    generators = [descriptions.build_generator(entry) for entry in description["generators"]]
    stored_values = sum(array.size for array in arrays.values())
    net = descriptions.build_network(
        description["network"], group("params"), generators, stored_values
    )
    fill(net.params, group("params"))
    fill(net.buffers, group("buffers"))
    optimizer = history = None
    if entry := description["optimizer"]:
        optimizer = descriptions.build(entry, nn.Optimizer)
        optimizer.t = entry["t"]
        if optimizer.t:
            slots = [fill(dict(net.params), group(slot)) for slot in optimizer.slots]
            optimizer.state = {name: [slot[name] for slot in slots] for name in net.params}
    if entry := description["history"]:
        history = History(**entry | {"records": [as_epoch(record) for record in entry["records"]]})
    rng = None if description["rng"] is None else generators[description["rng"]]
    return Checkpoint(net, optimizer, history, rng)


def fill(
    places: MutableMapping[str, Array], stored: dict[str, Array]
) -> MutableMapping[str, Array]:
    if set(places) != set(stored):
        raise ValueError(f"it holds the arrays {sorted(stored)}, but needs {sorted(places)}")
    for name, array in stored.items():
        if array.shape != places[name].shape or array.dtype.kind != "f":
            raise ValueError(f"{name} should be floats of shape {places[name].shape}")
        places[name] = array
    return places


def as_epoch(record: dict[str, Any]) -> Epoch:
    train, validation = (record[part] and Score(**record[part]) for part in ("train", "validation"))
    return Epoch(record["number"], record["updates"], record["seconds"], train, validation)
