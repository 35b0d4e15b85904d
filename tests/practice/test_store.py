import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from course_utils.language import set_language
from course_utils.practice import check
from course_utils.practice.checker import all_exercises
from course_utils.practice.mock import running_mock
from course_utils.practice.store import FILE_NAME, Store, StoreError
from course_utils.storage import data_folder

VERSION_1 = Path(__file__).parents[1] / "fixtures" / "progress_v1.sqlite"


def execute(path, statement):
    with closing(sqlite3.connect(path)) as db:
        db.execute(statement)


def test_reading_creates_no_file(store):
    assert store.answers() == [] and store.solved_exercises() == set()
    assert not store.path.exists()


def test_an_empty_file_is_a_fresh_start(store):
    store.path.touch()
    assert store.answers() == []
    store.record_answer("a", True)
    assert Store(store.path).answers() == [("a", True, store.clock())]


def test_writers_that_start_together_lose_nothing(store):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda n: Store(store.path).record_answer(str(n), True), range(24)))
    assert sorted(int(answer.question) for answer in store.answers()) == list(range(24))


def test_a_failed_change_leaves_no_trace(store):
    store.record_answer("kept", True)
    with pytest.raises(ZeroDivisionError), store.transaction(write=True) as db:
        db.execute("DELETE FROM answers")
        raise ZeroDivisionError
    assert len(store.answers()) == 1


DAMAGE = {
    "text": lambda path: path.write_text("my notes\n" * 99, encoding="utf-8"),
    "one byte": lambda path: path.write_bytes(b"x"),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "last page": lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096),
    "foreign": lambda path: execute(path, "PRAGMA application_id = 0"),
    "newer": lambda path: execute(path, "PRAGMA user_version = 2"),
}


@pytest.mark.parametrize("harm", DAMAGE)
def test_a_faulty_file_is_reported_and_kept(store, harm):
    shutil.copy(VERSION_1, store.path)
    DAMAGE[harm](store.path)
    before = store.path.read_bytes()
    for use in (store.answers, lambda: store.record_answer("a", True)):
        with pytest.raises(StoreError, match="newer" if harm == "newer" else "damaged") as caught:
            use()
        assert str(store.path) in str(caught.value)
    assert store.path.read_bytes() == before
    assert list(store.path.parent.iterdir()) == [store.path]


def test_a_data_folder_that_cannot_be_made_is_reported(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DL_COURSE_HOME", str(tmp_path / "file"))
    with pytest.raises(StoreError, match="cannot be read or saved"):
        Store().record_answer("a", True)


def test_version_1_still_opens(store):
    shutil.copy(VERSION_1, store.path)
    store.clock.now = 1_900_000_020
    assert [answer[:2] for answer in store.answers()] == [("sum-0", True), ("sum-1", False)]
    assert store.solved_exercises() == {"my_softmax"}
    mock = running_mock(store)
    sheet = mock.sheet()
    assert (sheet.right, sheet.unanswered, sheet.position, sheet.seconds_left) == (1, 3, 2, 273)
    assert sheet.entries[1].flagged
    set_language("ja")
    assert "を求めよ" in mock.questions()[0].text
    mock.hand_in()
    assert len(store.answers()) == 3


def test_check_records_attempts_only(capsys):
    def my_softmax(x):
        if solved is None:
            raise NotImplementedError
        return all_exercises()["my_softmax"].solution(x) if solved else x

    solved = None
    check(my_softmax)
    assert not (data_folder() / FILE_NAME).exists()
    for solved, expected in [(False, set()), (True, {"my_softmax"}), (False, {"my_softmax"})]:  # noqa: B007
        check(my_softmax)
        assert Store().solved_exercises() == expected

    (data_folder() / FILE_NAME).write_bytes(b"damaged" * 99)
    solved = True
    capsys.readouterr()
    check(my_softmax)
    verdict, problem = capsys.readouterr().out.splitlines()
    assert verdict.startswith("✓") and "is damaged" in problem
