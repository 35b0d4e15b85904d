import pytest

from course_utils import load_mnist
from course_utils.display import study_trials
from course_utils.display.study_luck import peak_explorer, sampling_explorer
from course_utils.study import STUDIES, Experiment, stored
from tests.explorers import assert_explorer_works

pytestmark = pytest.mark.slow


@pytest.fixture
def bench():
    results = [stored(run) for run in STUDIES["quick"].experiments]
    template = Experiment(hidden=(8,), epochs=1, examples=500)
    return study_trials.TrialBench(load_mnist()[0].x[:5], template, results)


def test_sliders(bench):
    for explorer in (sampling_explorer(), peak_explorer(), bench.explorer):
        assert_explorer_works(explorer)


def test_a_trained_setting_joins_the_table_once(bench):
    bench.explorer.controls["angle"].value = 33
    bench.button.click()
    bench.button.click()
    assert bench.table.value.count("angle 33") == 1
    assert [result.experiment.held_out for result in bench.results] == ["validation"] * 3
    assert bench.results[-1].experiment.affine.angle == 33


@pytest.mark.parametrize(
    ("error", "message"), [(KeyboardInterrupt(), "Stopped"), (OSError("disk full"), "disk full")]
)
def test_a_failed_run_is_reported_in_place(bench, monkeypatch, error, message):
    def fail(*args, **options):
        raise error

    monkeypatch.setattr(study_trials, "run_study", fail)
    bench.button.click()
    assert message in bench.status.value
    assert len(bench.results) == 2 and not bench.button.disabled
