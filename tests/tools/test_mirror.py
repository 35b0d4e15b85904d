import numpy as np
from nbformat.v4 import new_code_cell, new_notebook

from course_utils import nn
from tools.mirror import definition, without_annotations
from tools.sync_cells import sync


def test_annotations_go_and_comments_stay():
    source = "def f(\n    x: Array, k: int = 2\n) -> Array:\n    # why\n    y: Array = x  # (N,)\n"
    assert without_annotations(source) == "def f(x, k=2):\n    # why\n    y = x  # (N,)"


def test_a_method_or_part_of_a_class():
    assert definition("nn.TwoLayerNet.loss").startswith("def loss(self, x, t):\n    ")
    part = definition("nn.TwoLayerNet:predict+loss")
    assert part.startswith("class TwoLayerNet:") and part.count("    def ") == 2


def test_sync_reports_and_repairs_a_cell_that_differs():
    cell = new_code_cell("def relu(x): return x", metadata={"tags": ["mirror:nn.relu"]})
    notebook = new_notebook(cells=[cell, new_code_cell("untouched")])
    assert sync(notebook) == ["mirror:nn.relu"] and sync(notebook) == []
    namespace = {"np": np}
    exec(notebook.cells[0].source, namespace)
    assert namespace["relu"](-2) == nn.relu(-2) and notebook.cells[1].source == "untouched"
