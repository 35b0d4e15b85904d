import random

import pytest

from course_utils.language import set_language
from course_utils.practice.mock import FULL, past_mocks, running_mock, start_mock
from course_utils.practice.paper import compose
from course_utils.practice.store import Store
from tests.small_bank import small_bank, template


@pytest.mark.parametrize("count", [1, 13, 20, 32, 100])
def test_a_paper_is_themed_sets_of_taught_items_without_repeats(bank, count):
    for seed in range(20):
        paper = compose([*bank.on(), template(99, "3.5.i", "")], count, random.Random(seed))
        asked = [t for members in paper for t in members]
        assert len({t.id for t in asked}) == len(asked) == min(count, 32)
        assert all(len({t.theme for t in members}) == 1 and len(members) <= 4 for members in paper)
        assert count < 13 or {t.item for t in asked} == set(bank.topics())


def test_the_full_exam_has_100_questions_in_120_minutes(store):
    sheet = start_mock(small_bank(120).on(), FULL, store).sheet()
    assert (len(sheet.entries), sheet.seconds_left) == (100, 120 * 60)


def test_another_kernel_carries_on_with_the_same_paper_whatever_the_bank(bank, store):
    mock = start_mock(bank.on(), 10, store)
    mock.choose(3, 1)
    mock.choose(3, 2)
    mock.flag(4, True)
    mock.bookmark(5)
    store.clock.wait(seconds=100)

    resumed = start_mock(small_bank(2).on(), 20, Store(store.path, store.clock))
    sheet = resumed.sheet()
    assert resumed.questions() == mock.questions() and len(sheet.entries) == 10
    assert (sheet.entries[3].chosen, sheet.entries[4].flagged, sheet.position) == (2, True, 5)
    assert sheet.seconds_left == 620

    english = mock.questions()[0]
    set_language("ja")
    japanese = resumed.questions()[0]
    assert "を求めよ" in japanese.text and japanese.choices == english.choices


@pytest.mark.parametrize("timed_out", [False, True])
def test_the_end_freezes_the_sheet_and_counts_each_answer_once(bank, store, timed_out):
    mock = start_mock(bank.on(), 10, store)
    first, second, third = mock.questions()[:3]
    mock.choose(0, first.answer)
    mock.choose(1, (second.answer + 1) % 4)
    assert store.answers() == [] and past_mocks(store) == []

    if timed_out:
        store.clock.wait(seconds=720)
    else:
        running_mock(Store(store.path, store.clock)).hand_in()
    mock.choose(2, third.answer)
    assert running_mock(store) is None and past_mocks(store) == [mock]
    mock.hand_in()

    sheet = mock.sheet()
    assert (sheet.over, sheet.timed_out, sheet.right, sheet.unanswered) == (True, timed_out, 1, 8)
    assert {answer[:2] for answer in store.answers()} == {(first.id, True), (second.id, False)}
    assert len(store.answers()) == 2
    assert start_mock(bank.on(), 10, store) != mock
