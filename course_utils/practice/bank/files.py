"""Reading question files."""

import json
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match

QUESTIONS = Path(__file__).with_name("questions")
MOST_BYTES = 1_000_000
Text: TypeAlias = str | dict[str, str]  # the same in every language, or one for each


@dataclass(frozen=True)
class Template:
    """A question as its file gives it: in every language, with its numbers still to be drawn."""

    id: str
    item: str  # of the syllabus
    kind: str
    theme: str  # a mock exam asks questions of one theme together
    text: Text
    explanation: Text
    right: dict[str, Any]
    wrong: list[dict[str, Any]]
    section: str = ""  # a chapter's number, then the English heading of the section that teaches it
    code: str = ""  # a listing with the blank ____
    test: str = ""  # assertions that only the right filling of the blank passes
    draw: dict[str, list[Any]] = field(default_factory=dict)
    let: dict[str, str] = field(default_factory=dict)
    require: str = "True"
    decimals: int = 3

    @property
    def chapter(self) -> int | None:
        return int(self.section[:2]) if self.section else None


@cache
def bundled() -> dict[str, Template]:
    """The course's own questions, by id. The tests validate them, which takes a second."""
    bank: dict[str, Template] = {}
    for path in question_files(QUESTIONS):
        bank = extended(bank, [Template(**entry) for entry in read_entries(path)], path)
    return bank


def question_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.[tT][oO][mM][lL]"))


def extended(bank: dict[str, Template], new: list[Template], path: Path) -> dict[str, Template]:
    bank = dict(bank)
    for template in new:
        if bank.setdefault(template.id, template) is not template:
            raise ValueError(f"{path}: another question already has the id {template.id!r}.")
    return bank


def read_entries(path: Path) -> list[Any]:
    if path.stat().st_size > MOST_BYTES:
        raise ValueError(f"{path} is over the limit of {MOST_BYTES:,} bytes: split it.")
    try:
        entries = tomllib.loads(path.read_text(encoding="utf-8-sig")).get("question")
    except ValueError as error:
        raise ValueError(f"{path} is not TOML saved as UTF-8: {error}") from None
    if not isinstance(entries, list):
        raise ValueError(f"{path} holds no [[question]] table.")
    return entries


def read_questions(path: Path) -> list[Template]:
    entries = read_entries(path)
    for number, entry in enumerate(entries, 1):
        if fault := best_match(validator().iter_errors(entry)):
            raise ValueError(f"{path}, question {number}, at {fault.json_path}: {fault.message}")
    return [Template(**entry) for entry in entries]


@cache
def validator() -> Draft202012Validator:
    schema = Path(__file__).with_name("schema.json").read_text(encoding="utf-8")
    return Draft202012Validator(json.loads(schema))
