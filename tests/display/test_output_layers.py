import numpy as np

from course_utils.display import output_layers


def test_ordinal_curves_are_labelled_by_their_column():
    above, grades = np.array([[0.6, 0.1], [0.9, 0.4]]), np.array([[0.4, 0.5, 0.1], [0.1, 0.5, 0.4]])
    axes = output_layers.plot_ordinal(np.array([0.0, 1.0]), above, grades).axes
    drawn = {line.get_label(): list(line.get_ydata()) for ax in axes for line in ax.lines}
    assert list(drawn) == ["t > 0", "t > 1", "t = 0", "t = 1", "t = 2"]
    assert drawn["t > 1"] == [0.1, 0.4] and drawn["t = 0"] == [0.4, 0.1]
