import numpy as np
import pytest

from course_utils import Dataset

DATA = Dataset(np.arange(11)[:, None] * 2, np.arange(11))


@pytest.mark.parametrize("held_out", [3, 0.3])
def test_split_is_a_repeatable_partition_that_keeps_pairs(held_out):
    rest, part = DATA.split(held_out)
    assert len(part) == 3 and sorted([*rest.t, *part.t]) == list(range(11))
    assert (part.x[:, 0] == 2 * part.t).all()
    assert list(DATA.split(held_out)[1].t) == list(part.t) != list(DATA.split(3, rng=1)[1].t)


def test_k_fold_holds_each_example_out_once():
    folds = list(DATA.k_fold(3))
    assert sorted(np.concatenate([part.t for _, part in folds])) == list(range(11))
    assert all(sorted([*rest.t, *part.t]) == list(range(11)) for rest, part in folds)


def test_rows_are_contiguous_and_not_copied_without_need():
    assert Dataset(np.ones((2, 3)).T, [0, 1, 2]).x.flags.c_contiguous
    assert Dataset(DATA.x, DATA.t).x is DATA.x


def test_indexing_and_unpacking():
    x, t = DATA[4]
    assert (x.tolist(), t.tolist()) == ([[8]], [4])


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: Dataset([[1.0], [np.nan]], [0, 1]), r"x holds nan at index \(1, 0\)"),
        (lambda: Dataset([[1], [2]], [0]), "2 examples"),
        (lambda: Dataset([[1]], None), "array of numbers"),
        (lambda: Dataset([[1]], ["seven"]), "array of numbers"),
        (lambda: Dataset([1, 2], [0, 1]), "None"),
        (lambda: DATA[:0], "at least one"),
        (lambda: DATA.split(11), "empty"),
        (lambda: DATA.split(2.5), "whole number"),
        (lambda: DATA.k_fold(12), "cannot fill"),
    ],
)
def test_bad_input(make, message):
    with pytest.raises((TypeError, ValueError), match=message):
        make()
