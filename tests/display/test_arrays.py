import numpy as np
import pytest
from matplotlib.colors import to_rgba

from course_utils.display import arrays
from tests.explorers import assert_explorer_works

pytestmark = pytest.mark.slow

A = np.array([[1, 2, 3], [4, 5, 6]])
B = np.arange(12).reshape(3, 4)


def marked_numbers(ax):
    """The numbers that stand in marked squares."""
    numbers = {text.get_position(): text.get_text() for text in ax.texts}
    return [
        float(numbers[tuple(path.vertices.min(axis=0) + 0.5)])
        for table in ax.collections
        for path, colour in zip(table.get_paths(), table.get_facecolor(), strict=True)
        if tuple(colour) == to_rgba(arrays.MARKED)
    ]


def test_explorers():
    images = np.random.default_rng(0).random((3, 784))
    assert_explorer_works(arrays.digit_explorer(images, np.arange(3)))
    assert_explorer_works(arrays.product_explorer(A, B))


def test_a_product_marks_its_row_its_column_and_their_result():
    _, ax = arrays.sheet(14, 3)
    arrays.paint_product(ax, A, B, row=1, column=2)
    frames = [patch.get_bbox().bounds for patch in ax.patches]
    _, left_b, left_c = arrays.product_layout(A, B)
    assert frames == [(0, 1, 3, 1), (left_b + 2, 0, 1, 3), (left_c + 2, 1, 1, 1)]
    assert ax.get_title() == "C[1, 2] = 4 × 2 + 5 × 6 + 6 × 10 = 98"


def test_tables_mark_the_results():
    assert marked_numbers(arrays.plot_axis_sums(A).axes[0]) == [5, 7, 9, 6, 15]
    assert marked_numbers(arrays.plot_picking(A, np.array([2, 0])).axes[0]) == [3, 4, 3, 4]
    outer = arrays.plot_broadcast(np.array([[10], [20]]), A[0])
    assert marked_numbers(outer.axes[0]) == [11, 12, 13, 21, 22, 23]


def test_each_pixel_value_stands_at_its_row_and_column():
    image = np.zeros((6, 8))
    image[2, 5] = 0.7
    window = arrays.plot_pixels(image, slice(1, 4), slice(3, 7)).axes[1]
    assert [text.get_position() for text in window.texts if text.get_text() == "0.7"] == [(5, 2)]
