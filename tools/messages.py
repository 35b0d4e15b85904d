"""Bring the Japanese messages up to date with the source: python -m tools.messages

A new message gets an empty translation in course.po. Fill it in, then run this again.
"""

import sys
from collections.abc import Iterator
from io import BytesIO
from typing import Any

from babel.messages import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from course_utils.language import LOCALE
from course_utils.storage import ROOT

PO = LOCALE / "ja" / "LC_MESSAGES" / "course.po"
MO = PO.with_suffix(".mo")


class PlainCatalog(Catalog):
    """A catalogue whose header holds no dates, people or versions, so that it is reproducible."""

    mime_headers: Any = [("Language", "ja"), ("Content-Type", "text/plain; charset=utf-8")]


def source_messages() -> Iterator[tuple[str, str]]:
    """Each message marked with _ or N_, and the file that holds it."""
    paths = [*ROOT.glob("course_utils/**/*.py"), ROOT / "start.py"]
    for name in sorted(path.relative_to(ROOT).as_posix() for path in paths):
        for found in extract_from_file("python", ROOT / name, {"_": None, "N_": None}):
            yield str(found[1]), name


def updated_catalogue() -> Catalog:
    """The messages that the source has now, with the translations that course.po has for them."""
    with PO.open("rb") as file:
        translated = {message.id: message.string for message in read_po(file)}
    catalogue = PlainCatalog(locale="ja", header_comment="", fuzzy=False)
    for text, name in source_messages():
        message = catalogue.add(text, translated.get(text, ""), locations=[(name, 0)])
        message.flags.clear()  # Babel takes "10% of" for a format
    return catalogue


def file_contents(catalogue: Catalog) -> tuple[bytes, bytes]:
    """The contents of course.po and course.mo."""
    po, mo = BytesIO(), BytesIO()
    write_po(po, catalogue, width=100, include_lineno=False)
    write_mo(mo, catalogue)
    return po.getvalue(), mo.getvalue()


def main() -> int:
    catalogue = updated_catalogue()
    po, mo = file_contents(catalogue)
    PO.write_bytes(po)
    MO.write_bytes(mo)
    missing = [message.id for message in catalogue if not message.string]
    for text in missing:
        print(f"Not translated: {text}")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
