import re
from pathlib import Path

import pytest

from course_utils.practice.bank import draw, load_bank, loading
from course_utils.storage import data_folder
from tests.small_bank import TEACHERS_FILE

MANUAL = Path(__file__).parents[2] / "docs" / "practice.md"


@pytest.fixture
def folder(bank, monkeypatch):
    monkeypatch.setattr(loading, "bundled", lambda: bank.templates)
    (data_folder() / "questions").mkdir()
    return data_folder() / "questions"


def test_a_file_saved_on_windows_reads_like_a_clean_one(folder):
    (folder / "mine.toml").write_text(TEACHERS_FILE, encoding="utf-8")
    clean = load_bank()
    (folder / "mine.toml").write_text(TEACHERS_FILE, encoding="utf-8-sig", newline="\r\n")
    assert load_bank() == clean and clean.problems == ()
    assert [t.id for t in clean.on(topic="3.5")] == ["lstm-gates"]


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("kind =", "kind", "not TOML"),
        ("theme =", "them =", "question 1"),
        ("3.5.ii", "3.9.i", "no item 3.9.i"),
        ("lstm-gates", "sum-0", "already has the id"),
        ('"two"', '"three"', "two choices are the same"),
        ("Too few.", "<<open('x')>>", "cannot compute"),
        ('right.text = "three"', "right.value = \"'three'\"", "not a number"),
        ("Too few.", "x" * 1_000_000, "over the limit"),
    ],
    ids=lambda text: text[:12],
)
def test_a_faulty_file_is_named_and_the_others_still_load(folder, old, new, message):
    (folder / "bad.toml").write_text(TEACHERS_FILE.replace(old, new), encoding="utf-8")
    (folder / "good.toml").write_text(TEACHERS_FILE, encoding="utf-8")
    bank = load_bank()
    (problem,) = bank.problems
    assert "bad.toml" in problem and message in problem
    assert len(bank.templates) == 33


def test_the_example_in_the_manual_works(folder):
    example = re.search(r"```toml\n(.*?)```", MANUAL.read_text(encoding="utf-8"), re.DOTALL)[1]
    (folder / "mine.toml").write_text(example, encoding="utf-8")
    question = draw(load_bank().templates["my-affine-parameters"], 0)
    inputs, outputs = map(int, re.findall(r"\d+", question.text))
    assert question.choices[question.answer].text == str((inputs + 1) * outputs)
