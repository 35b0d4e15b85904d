"""Rewrite mirrored cells from the package: python -m tools.sync_cells [NOTEBOOK ...]"""

import sys
from pathlib import Path
from typing import Any

from .chapters import chapters, read, write
from .mirror import mirrored_source


def sync(notebook: Any) -> list[str]:
    """Update the notebook's mirrored cells, and return the tags of those that differed."""
    changed = []
    for cell in notebook.cells:
        source = mirrored_source(cell)
        if source is not None and source != cell.source:
            cell.source = source
            changed += cell.metadata.tags
    return changed


def main() -> None:
    for path in [Path(name) for name in sys.argv[1:]] or chapters():
        notebook = read(path)
        if changed := sync(notebook):
            write(notebook, path)
            print(f"{path.name}: rewrote {', '.join(changed)}")


if __name__ == "__main__":
    main()
