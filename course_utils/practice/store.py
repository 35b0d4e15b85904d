"""The learner's progress: one SQLite file, opened anew for each change so that none is lost."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from ..language import _
from ..storage import data_folder

FILE_NAME = "progress.sqlite"
APPLICATION_ID = 0x444C4331  # "DLC1"
VERSION = 1
TABLES = (
    """CREATE TABLE answers (
        question TEXT NOT NULL, correct INTEGER NOT NULL, at REAL NOT NULL)""",
    """CREATE TABLE exercises (
        name TEXT NOT NULL, passed INTEGER NOT NULL, at REAL NOT NULL)""",
    """CREATE TABLE mocks (
        id INTEGER PRIMARY KEY, started REAL NOT NULL, deadline REAL NOT NULL,
        closed REAL, position INTEGER NOT NULL DEFAULT 0)""",
    """CREATE TABLE mock_questions (
        mock INTEGER NOT NULL REFERENCES mocks, position INTEGER NOT NULL,
        set_number INTEGER NOT NULL, question TEXT NOT NULL, answer INTEGER NOT NULL,
        wording TEXT NOT NULL, chosen INTEGER, at REAL, flagged INTEGER NOT NULL DEFAULT 0,
        PRIMARY KEY (mock, position))""",
)


class StoreError(OSError):
    """Progress cannot be read or saved. The message says why, and what to do."""


class Answer(NamedTuple):
    question: str
    correct: bool
    at: float  # seconds since 1970


class Store:
    def __init__(self, path: Path | None = None, clock: Callable[[], float] = time.time) -> None:
        self.path, self.clock = path, clock

    @contextmanager
    def transaction(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        """Commits at the end. Reading creates no file, and a faulty file is never written to."""
        path = self.path or Path(FILE_NAME)
        try:
            path = self.path or data_folder() / FILE_NAME
            source = path if write or path.exists() else ":memory:"
            with closing(sqlite3.connect(source, timeout=10, isolation_level=None)) as db:
                db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                if source != path or is_blank(db, path):
                    with db if write else closing(sqlite3.connect(":memory:")) as new:
                        yield create_tables(new)
                else:
                    with db:
                        yield db
        except StoreError:
            raise
        except (sqlite3.DatabaseError, OSError) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR):
                raise damaged(path, error) from error
            text = _("Progress cannot be read or saved in {path}: {error}")
            raise StoreError(text.format(path=path, error=error)) from error

    def record_answer(self, question: str, correct: bool) -> None:
        with self.transaction(write=True) as db:
            db.execute("INSERT INTO answers VALUES (?, ?, ?)", (question, correct, self.clock()))

    def answers(self) -> list[Answer]:
        """Oldest first. Those of a mock exam count once it is over, lest they give it away."""
        with self.transaction() as db:
            rows = db.execute(
                """SELECT question, correct, at FROM answers
                UNION ALL
                SELECT question, chosen = answer, at FROM mock_questions JOIN mocks ON mock = id
                WHERE chosen IS NOT NULL AND (closed IS NOT NULL OR deadline <= ?)
                ORDER BY at""",
                (self.clock(),),
            )
            return [Answer(question, bool(correct), at) for question, correct, at in rows]

    def record_exercise(self, name: str, passed: bool) -> None:
        with self.transaction(write=True) as db:
            db.execute("INSERT INTO exercises VALUES (?, ?, ?)", (name, passed, self.clock()))

    def solved_exercises(self) -> set[str]:
        with self.transaction() as db:
            return {name for (name,) in db.execute("SELECT name FROM exercises WHERE passed")}


def is_blank(db: sqlite3.Connection, path: Path) -> bool:
    """Whether nothing is stored yet. Raises unless the file is blank, or ours and sound."""
    (application,) = db.execute("PRAGMA application_id").fetchone()
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if path.stat().st_size == 0:
        return True
    if application != APPLICATION_ID:
        raise damaged(path, _("it is not a progress file"))
    if version > VERSION:
        text = _(
            "{path} was written by a newer version of the course and has been left as it is. "
            "Nothing is saved until you update the course."
        )
        raise StoreError(text.format(path=path))
    (finding,) = db.execute("PRAGMA quick_check(1)").fetchone()
    if finding != "ok":
        raise damaged(path, " ".join(finding.split()))
    return False


def create_tables(db: sqlite3.Connection) -> sqlite3.Connection:
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {VERSION}")
    for table in TABLES:
        db.execute(table)
    return db


def damaged(path: Path, cause: object) -> StoreError:
    text = _(
        "{path} is damaged ({cause}) and has been left as it is. Nothing is saved until you "
        "put a backup in its place, or rename it to start afresh."
    )
    return StoreError(text.format(path=path, cause=cause))
