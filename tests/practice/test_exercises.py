import pytest

from course_utils.practice.checker import all_exercises


@pytest.mark.parametrize("name", all_exercises())
def test_checker_accepts_the_solution_and_names_each_mistake(name):
    exercise = all_exercises()[name]
    assert exercise.grade(exercise.solution).passed
    assert exercise.mistakes
    for mistake in exercise.mistakes:
        verdict = exercise.grade(mistake.attempt)
        assert not verdict.passed, mistake.advice
        named = [other.advice for other in exercise.mistakes if other.advice in verdict.message]
        assert set(named) == {mistake.advice}
