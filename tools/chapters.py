"""Finding, reading and writing the chapters."""

from pathlib import Path
from typing import Any

import nbformat

from course_utils.storage import NOTEBOOKS


def chapters() -> list[Path]:
    return sorted(NOTEBOOKS.glob("*.ipynb"))


def read(path: Path) -> Any:
    return nbformat.reads(path.read_text(encoding="utf-8"), as_version=4)


def write(notebook: Any, path: Path) -> None:
    path.write_text(nbformat.writes(notebook) + "\n", encoding="utf-8", newline="\n")
