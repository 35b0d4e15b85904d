import numpy as np
import pytest

from course_utils import Dataset, History, fit, nn
from course_utils.display import (
    Explorer,
    choice,
    figure,
    log_slider,
    on_backdrop,
    plot_history,
    show_digits,
    slider,
)
from tests.explorers import assert_explorer_works


def line_explorer():
    def paint(ax, slope, scale, style):
        ax.plot([0, 1], [0, scale / slope], style)

    backdrop, ax = figure(size=(2, 2))
    return Explorer(
        on_backdrop(backdrop, paint),
        slope=slider("slope", -2, 2, 1),
        scale=log_slider("scale", 0.1, 1, 0.5),
        style=choice("style", {"solid": "-", "dashed": "--"}),
    )


def test_controls_redraw_and_errors_show_in_place():
    explorer = line_explorer()
    assert_explorer_works(explorer)
    first = explorer.picture.value
    explorer.controls["slope"].value = 0
    assert "division" in explorer.message.value and explorer.picture.value == first
    explorer.controls["slope"].value = 2
    assert explorer.message.value == "" and explorer.picture.value != first


def test_readers_without_a_kernel_get_the_picture():
    assert line_explorer()._repr_mimebundle_()["image/png"].startswith(b"\x89PNG")


def test_plot_history_draws_the_recorded_values():
    data = Dataset(np.eye(3), [0, 1, 2])
    history = fit(nn.mlp([3, 3], rng=0), data, data, epochs=3, progress=False)
    loss, accuracy = plot_history(history).axes
    assert list(loss.lines[1].get_ydata()) == history.validation_loss[1:]
    assert list(accuracy.lines[0].get_ydata()) == history.train_accuracy[1:]
    assert len(plot_history({"a": history, "b": history}).axes[0].lines) == 4
    with pytest.raises(ValueError, match="nothing to plot"):
        plot_history(History())


def test_sheet_of_digits():
    assert [ax.get_title() for ax in show_digits(np.eye(4)[:3], "abc", columns=2).axes] == [*"abc"]
    with pytest.raises(ValueError, match="pass a slice"):
        show_digits(np.zeros((60000, 4)))
