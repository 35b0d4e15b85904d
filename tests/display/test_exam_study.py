from course_utils.display import exam_study
from course_utils.display.figures import figure
from tests.explorers import assert_explorer_works


def test_spacing_explorer():
    def recall(days):
        return [0.99 ** (day - max(d for d in days if d <= day)) for day in range(91)]

    assert_explorer_works(exam_study.spacing_explorer(recall))


def test_score_explorer():
    assert_explorer_works(exam_study.score_explorer())


def test_the_range_of_scores_is_the_binomial_one():
    _, ax = figure()
    exam_study.paint_scores(ax, level=0.5, questions=100)
    assert ax.get_title().endswith("from 40% to 60%")
