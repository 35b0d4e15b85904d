import numpy as np
import pytest

from course_utils.practice import check, checker
from course_utils.practice.exercise import Exercise, Mistake

ROW_SUMS = Exercise(
    "row_sums",
    lambda rng: [(rng.normal(size=shape),) for shape in [(2, 3), (5, 4)]],
    lambda x: x.sum(axis=1),
    [Mistake(lambda x: x.sum(axis=0), "You summed the columns.")],
)


def spoils_its_input(x):
    x[:, 0] = x.sum(axis=1)
    return x[:, 0]


@pytest.mark.parametrize(
    "answer, message",
    [
        (lambda x: None, "return missing"),
        (lambda x: "six", "type is wrong"),
        (lambda x: [[1], [1, 2]], "type is wrong"),
        (lambda x: x.sum(), "expected (2,), got a single number"),
        (lambda x: np.sum(x.T, axis=-1), "You summed the columns."),
        (lambda x: x.mean(axis=1), "values are not"),
        (lambda x: x[:, :3].sum(axis=1), "shape (5, 4)"),
        (lambda x: np.log(-(x**2)).sum(axis=1), "got nan"),
        (lambda x: x.total(), "raised AttributeError"),
        (spoils_its_input, "changed an array"),
    ],
)
def test_wrong_answers_are_explained(answer, message):
    verdict = ROW_SUMS.grade(answer)
    assert not verdict.passed and message in verdict.message
    assert ("columns" in verdict.message) == ("columns" in message)


def test_another_route_to_the_answer_passes():
    assert ROW_SUMS.grade(lambda x: [sum(reversed(row)) for row in x]).passed


def test_check_prints_and_never_raises(monkeypatch, capsys):
    def row_sums(x):
        raise NotImplementedError

    monkeypatch.setattr(checker, "all_exercises", lambda: {"row_sums": ROW_SUMS})
    for answer, message in [(row_sums, "Not attempted"), (3, "without calling"), (len, "No exer")]:
        check(answer)
        assert message in capsys.readouterr().out
