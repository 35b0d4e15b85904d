"""Where the chapters and the learner's data live, and how a file is written without risk."""

import os
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from platformdirs import user_data_path

ROOT = Path(__file__).resolve().parent.parent
# The live folder of a checkout, or the copy that a wheel installed.
NOTEBOOKS = ROOT / ("notebooks" if (ROOT / "pyproject.toml").exists() else "course_notebooks")
STAMP = "translated_from"  # in the metadata of each passage of a Japanese chapter


def data_folder() -> Path:
    """The user's data folder, created if need be. DL_COURSE_HOME moves it."""
    home = os.environ.get("DL_COURSE_HOME")
    folder = Path(home).expanduser() if home else user_data_path("dl-course", appauthor=False)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def require_writable(folder: Path) -> None:
    """Create `folder` and try it, so that a long job fails before its work and not after."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()


@contextmanager
def atomic_write(path: str | Path) -> Iterator[BinaryIO]:
    """Yield a binary file that takes the place of `path` only once it is complete."""
    path = Path(path).expanduser().resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("xb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
