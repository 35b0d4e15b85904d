from types import SimpleNamespace

import numpy as np
import pytest

from course_utils.study import Experiment, Table, accuracy_interval, gain_interval
from course_utils.study.intervals import margin_of_error


def run(wrong, seed=0, held_out="test"):
    experiment = Experiment(seed=seed, held_out=held_out)
    return SimpleNamespace(experiment=experiment, correct=~np.isin(np.arange(10_000), wrong))


def test_one_run_has_the_binomial_interval():
    assert f"{accuracy_interval([run(range(100))])}" == "99.00 ± 0.20"


def test_a_gain_depends_only_on_the_images_where_the_runs_disagree():
    for shared in (0, 3000):
        gain = gain_interval([run(range(shared + 20))], [run(range(shared + 36))])
        assert f"{gain:+}" == "+0.16 ± 0.08"  # 1.96 √16 images


def test_seeds_that_disagree_widen_the_interval():
    steady = accuracy_interval([run(range(100), seed) for seed in range(3)])
    shaky = accuracy_interval([run(range(n), seed) for seed, n in enumerate([70, 100, 130])])
    assert shaky.mean == steady.mean
    assert shaky.margin == pytest.approx(np.hypot(0.00181, 4.303 * 0.003 / 3**0.5), rel=0.01)


def test_the_interval_holds_the_truth_at_least_95_times_in_100():
    rng, covered = np.random.default_rng(0), 0
    for _ in range(400):
        chance = 0.8 + rng.uniform(-0.1, 0.1, 500) + rng.normal(0, 0.02, (3, 1))
        scores = (rng.random(chance.shape) < chance).astype(float)
        covered += abs(scores.mean() - 0.8) <= margin_of_error(scores)
    assert covered >= 380


def test_runs_that_cannot_be_paired_are_refused():
    with pytest.raises(ValueError, match="same seeds"):
        gain_interval([run([], 0)], [run([], 1)])
    with pytest.raises(ValueError, match="different images"):
        gain_interval([run([])], [run([], held_out="validation")])


def test_a_name_in_a_table_stays_text():
    table = Table(["run", "score"], [["<b>mine</b>", "1"]])
    assert "&lt;b&gt;mine" in table._repr_html_()
    assert str(table) == "run           score\n<b>mine</b>       1"
