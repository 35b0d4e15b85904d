"""Load MNIST, which ships with the course, or any data set in its format."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

from ..nn.types import Array
from .dataset import Dataset
from .idx import read_idx

BUNDLED = Path(__file__).parent / "mnist_files"
STANDARD_NAMES = {
    ("train", "images"): "train-images-idx3-ubyte",
    ("train", "labels"): "train-labels-idx1-ubyte",
    ("test", "images"): "t10k-images-idx3-ubyte",
    ("test", "labels"): "t10k-labels-idx1-ubyte",
}
FILE_NAME = re.compile(
    r"(?P<prefix>\w[\w-]*[-_])?(?P<part>train|t10k|test)[-_](?P<kind>images|labels)"
    r"[-_.]idx\d[-_.]ubyte(\.gz)?"
)


def load_mnist(folder: str | Path | None = None) -> tuple[Dataset, Dataset]:
    """Return (train, test), each with x (N, H*W) float32 in [0, 1] and t (N,) int64.

    Without `folder` this is MNIST: 60,000 and 10,000 digits of 28 x 28 pixels. A folder holds
    four IDX files named like MNIST's, gzipped or not, directly or in torchvision's `raw/`.
    """
    files = find_files(BUNDLED if folder is None else Path(folder).expanduser())
    with ThreadPoolExecutor(2) as pool:  # zlib and NumPy release the GIL
        reading = pool.submit(_read_part, files["train", "images"], files["train", "labels"])
        test_images, test_labels = _read_part(files["test", "images"], files["test", "labels"])
        test = Dataset(_to_rows(test_images, pool), test_labels)
        train_images, train_labels = reading.result()
        if train_images.shape[1:] != test_images.shape[1:]:
            raise ValueError(
                f"The image sizes differ: {train_images.shape[1:]} in {files['train', 'images']} "
                f"but {test_images.shape[1:]} in {files['test', 'images']}."
            )
        return Dataset(_to_rows(train_images, pool), train_labels), test


def _read_part(images_file: Path, labels_file: Path) -> tuple[Array, Array]:
    labels, images = read_idx(labels_file, ndim=1), read_idx(images_file, ndim=3)
    if len(images) != len(labels):
        raise ValueError(
            f"The counts differ: {images_file} holds {len(images):,} images "
            f"but {labels_file} holds {len(labels):,} labels."
        )
    return images, labels.astype(np.int64)


def _to_rows(images: Array, pool: ThreadPoolExecutor) -> Array:
    """Turn (N, H, W) bytes into (N, H*W) float32 in [0, 1], half on each of two threads."""
    pixels = images.reshape(len(images), -1)
    x = np.empty(pixels.shape, np.float32)
    half = len(x) // 2
    first_half = pool.submit(np.divide, pixels[:half], np.float32(255), out=x[:half])
    np.divide(pixels[half:], np.float32(255), out=x[half:])
    first_half.result()
    return x


def find_files(folder: Path) -> dict[tuple[str, str], Path]:
    """Return the four files of the one data set in `folder`, keyed like STANDARD_NAMES."""
    if folder.is_file():
        raise NotADirectoryError(f"{folder} is a file. Give the folder with the four IDX files.")
    if not folder.is_dir():
        raise FileNotFoundError(f"There is no folder {folder.absolute()}.")
    data_sets = _data_sets_in([folder]) or _data_sets_in([folder / "raw", *folder.glob("*/raw")])
    if len(data_sets) > 1:
        raise ValueError(
            f"{folder} holds several data sets: {', '.join(sorted(data_sets))}. "
            "Give a folder that holds only one."
        )
    files = next(iter(data_sets.values()), {})
    if missing := [name for key, name in STANDARD_NAMES.items() if key not in files]:
        raise FileNotFoundError(f"{folder} lacks {', '.join(missing)} (with or without .gz).")
    return files


def _data_sets_in(places: list[Path]) -> dict[str, dict[tuple[str, str], Path]]:
    """Group the IDX files in `places` by their folder and any prefix such as `emnist-digits-`."""
    data_sets: dict[str, dict[tuple[str, str], Path]] = {}
    for place in places:
        # Archive tools unpack a file into a folder named after it. Unpacked files sort first.
        for path in [*sorted(place.glob("*")), *sorted(place.glob("*ubyte*/*"))]:
            if (name := FILE_NAME.fullmatch(path.name.lower())) and path.is_file():
                files = data_sets.setdefault(str(place / f"{name['prefix'] or ''}*"), {})
                files.setdefault((name["part"].replace("t10k", "test"), name["kind"]), path)
    return data_sets
