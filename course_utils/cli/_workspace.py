"""Keep a learner's folder supplied with the course's files, without ever losing their work."""

import hashlib
import itertools
import json
import os
from dataclasses import dataclass, field
from pathlib import Path

from ..language import _
from ..storage import NOTEBOOKS, STAMP, atomic_write

RECORD = ".dl-course.json"  # for each file, the fingerprint of the version that was handed out
PREVIOUS = "previous"
NOT_HANDED_OUT = {"ja", "__pycache__"}  # another edition is a source folder of its own
UNREADABLE = (OSError, ValueError, KeyError, TypeError)


@dataclass
class Report:
    """What `fill_workspace` did and found, by file name."""

    copied: list[str] = field(default_factory=list)
    replaced: dict[str, Path] = field(default_factory=dict)  # where the learner's copy went
    outdated: dict[str, bool] = field(default_factory=dict)  # whether the learner edited it
    unknown: list[str] = field(default_factory=list)  # differs, and has no record


def course_notebooks() -> Path:
    """The course's own folder of chapters, which must not be empty."""
    if not any(NOTEBOOKS.glob("*.ipynb")):
        text = _("There are no chapters in {folder}. Install the course again.")
        raise FileNotFoundError(text.format(folder=NOTEBOOKS))
    return NOTEBOOKS


def fill_workspace(notebooks: Path, language: str, folder: Path, update: bool = False) -> Report:
    """Copy what `folder` lacks of one edition. With `update`, also swap in newer versions."""
    source = notebooks if language == "en" else notebooks / language
    report = Report()
    if folder == source:
        return report
    if objection := _objection(notebooks, language, folder):
        raise ValueError(objection.format(folder=folder))
    record = _read_record(folder / RECORD)
    recorded = dict(record)
    for name in _course_files(source):
        original, copy = source / name, folder / name
        newest = _fingerprint(original)
        if not os.path.lexists(copy):
            _write(copy, original.read_bytes())
            report.copied.append(name)
        elif newest not in (record.get(name), theirs := _fingerprint(copy)):
            if not update:
                if name in record:
                    report.outdated[name] = theirs != record[name]
                else:
                    report.unknown.append(name)
                continue
            report.replaced[name] = _set_aside(folder, name)
            _write(copy, original.read_bytes())
        record[name] = newest
    if record != recorded:
        _write(folder / RECORD, json.dumps(record, indent=1).encode("ascii"))
    return report


def _objection(notebooks: Path, language: str, folder: Path) -> str | None:
    """Why the edition must not go into `folder`, if there is a reason."""
    # The editions share their file names, and the record may be lost, so ask the chapters.
    held = {_edition(folder / chapter.name) for chapter in notebooks.glob("*.ipynb")} - {None}
    if held == {"en"} and language != "en":
        return _("{folder} holds the English edition. Use --lang en, or choose another folder.")
    if held == {"ja"} and language != "ja":
        return _("{folder} holds the Japanese edition. Use --lang ja, or choose another folder.")
    if folder.is_relative_to(notebooks):
        return _("{folder} is inside the course's own notebooks. Choose another folder.")
    if folder.is_file():
        return _("{folder} is a file. Give a folder for the chapters.")
    return None


def _edition(chapter: Path) -> str | None:
    """The language of a chapter, or None if it is missing or damaged."""
    try:
        cells = json.loads(chapter.read_bytes())["cells"]
        return "ja" if any(STAMP in cell["metadata"] for cell in cells) else "en"
    except UNREADABLE:
        return None


def _course_files(source: Path) -> list[str]:
    paths = (path.relative_to(source) for path in source.rglob("*") if path.is_file())
    return sorted(
        path.as_posix()
        for path in paths
        if not any(part.startswith(".") or part in NOT_HANDED_OUT for part in path.parts)
    )


def _fingerprint(path: Path) -> str:
    """Hash a file. Of a notebook only the text of the cells counts, so running it is no edit."""
    try:
        content = path.read_bytes()
        if path.suffix == ".ipynb":
            cells = [("".join(c["source"]), c["cell_type"]) for c in json.loads(content)["cells"]]
            # Running the last cell makes JupyterLab add an empty one.
            content = json.dumps([cell for cell in cells if cell[0].strip()]).encode("ascii")
    except UNREADABLE:
        return "unreadable"  # one damaged file must not lock the learner out of the others
    return hashlib.sha256(content).hexdigest()


def _read_record(path: Path) -> dict[str, str]:
    try:
        return dict(json.loads(path.read_text(encoding="utf-8")))
    except (FileNotFoundError, ValueError, TypeError):
        return {}


def _set_aside(folder: Path, name: str) -> Path:
    """Move a file into previous/ under a number that is still free, and return where."""
    places = (Path(PREVIOUS, name).with_stem(f"{Path(name).stem}-{n}") for n in itertools.count(1))
    place = next(place for place in places if not os.path.lexists(folder / place))
    (folder / place).parent.mkdir(parents=True, exist_ok=True)
    (folder / name).rename(folder / place)
    return place


def _write(path: Path, content: bytes) -> None:
    """Write all or nothing: half a notebook would later pass for the learner's own work."""
    with atomic_write(path) as file:
        file.write(content)
