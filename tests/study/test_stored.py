"""The results that ship with the course."""

from dataclasses import replace

import numpy as np
import pytest

from course_utils.study import STUDIES, Experiment, better, run_study, stored, trial
from course_utils.study.published import PUBLISHED
from course_utils.study.result import SHIPPED


def test_exactly_the_defined_experiments_are_shipped():
    runs = {run for study in STUDIES.values() for run in study.experiments}
    assert {path.stem for path in SHIPPED.iterdir()} == {run.key for run in runs}
    assert all(stored(run).versions["numpy"] for run in runs)


def test_an_experiment_that_was_never_run_has_no_result():
    with pytest.raises(ValueError, match="No stored result"):
        stored(Experiment("new", lr=0.123))


def test_the_published_experiments_are_at_full_size():
    runs = [row.experiment for row in PUBLISHED]
    assert [run.updates for run in runs] == [150_000] * 5 + [60_000] * 18 + [
        180_000,
        60_000,
        60_000,
    ]
    assert [run.parameters for run in runs[-3:]] == [84_060, 178_110, 520_260]


def test_the_published_figures_are_reproduced():
    for row in PUBLISHED:
        result = stored(row.experiment)
        assert 100 * result.final == pytest.approx(row.final, abs=0.3), row.experiment.name
        assert 100 * result.best == pytest.approx(row.best, abs=0.3), row.experiment.name


def test_the_settings_are_those_that_won_on_validation_data():
    assert all(run.held_out == "validation" for run in STUDIES["choices"].experiments)
    won = {k: max(runs, key=lambda r: stored(r).final) for k, runs in better.CHOICES.items()}
    assert won["lr"].lr == better.LR
    assert won["strength"].affine == better.AFFINE
    assert won["elastic"].affine.elastic == better.ELASTIC


def test_every_arm_has_the_same_updates_and_seeds():
    assert {run.updates for run in STUDIES["choices"].experiments} == {better.UPDATES}
    for runs in better.ARMS.values():
        assert [(run.updates, run.seed) for run in runs] == [(better.UPDATES, s) for s in range(3)]
    assert better.baseline_of("flips") == "no augmentation"
    assert better.baseline_of("500-250, augmented") == "500-250, no augmentation"


@pytest.mark.slow
def test_validation_images_are_neither_trained_on_nor_from_the_test_set():
    train, held_out = trial.prepare_data(Experiment())
    everything, _ = trial.prepare_data(Experiment(examples=60_000, held_out="test"))
    assert np.array_equal(train.x, everything.x[:50_000])
    assert np.array_equal(held_out.x, everything.x[50_000:])


@pytest.mark.slow
def test_the_start_of_a_published_run_is_remade_exactly():
    run = STUDIES["combined"].experiments[0]
    (fresh,), old = run_study([replace(run, epochs=2)], progress=False), stored(run)
    assert (fresh.right_even, fresh.right_odd) == (old.right_even[:2], old.right_odd[:2])
    assert fresh.batch_accuracy == old.batch_accuracy[:2]
    assert fresh.loss == pytest.approx(old.loss[:2], abs=2e-6)


@pytest.mark.slow
def test_the_start_of_a_better_run_is_remade():
    run = better.ARMS["affine + elastic"][0]
    train, held_out = trial.prepare_data(run)
    net, history = next(trial.train_in_stages(run, train))
    # float32 rounds differently on other processors, and training amplifies that.
    assert history.train_accuracy[0] == pytest.approx(stored(run).batch_accuracy[0], abs=0.01)
    assert net.accuracy(*held_out) == pytest.approx(stored(run).accuracy[0], abs=0.02)
