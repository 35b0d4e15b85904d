"""nbval notices a wrong gradient in the package from chapter 03's saved outputs alone."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import pytest

import course_utils
from tools.chapters import NOTEBOOKS, read, write

pytestmark = pytest.mark.slow

# The chapter's set-up cell, then the gradients of TwoLayerNet and those of Sequential.
TAG = "package-gradients"
# Each bug drops a factor of the sigmoid's derivative, and raises no error.
BUGS = {"two_layer_net.py": " * (1 - self.z1)", "activations.py": " * (1 - self.y)"}


def cut_down_course(folder, bugs):
    """Put a copy of the package and of the chapter's tagged cells in the folder."""
    package = folder / "course_utils"
    unused = shutil.ignore_patterns("__pycache__", "*.gz")
    shutil.copytree(Path(course_utils.__file__).parent, package, ignore=unused)
    for name, factor in bugs.items():
        path = package / "nn" / name
        source = path.read_text(encoding="utf-8")
        assert factor in source, f"{name} has changed: plant another bug"
        path.write_text(source.replace(factor, ""), encoding="utf-8")
    chapter = read(NOTEBOOKS / "03_backpropagation.ipynb")
    chapter.cells = [cell for cell in chapter.cells if TAG in cell.metadata.get("tags", [])]
    write(chapter, folder / "chapter.ipynb")
    return folder


def nbval_failures(folder):
    """For each cell, nbval's complaint, or None if the cell passed."""
    command = [sys.executable, "-m", "pytest", "-p", "nbval.plugin", "--junitxml=report.xml"]
    result = subprocess.run(
        [*command, "--nbval", "--nbval-current-env", "chapter.ipynb"],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": str(folder), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        timeout=300,
    )
    assert result.returncode in (0, 1), result
    cells = ElementTree.parse(folder / "report.xml").iter("testcase")
    return [cell[0].text if len(cell) else None for cell in cells]


def test_a_wrong_gradient_is_an_output_mismatch_and_the_true_one_passes(tmp_path):
    folders = [cut_down_course(tmp_path / "true", {}), cut_down_course(tmp_path / "wrong", BUGS)]
    with ThreadPoolExecutor() as pool:
        true, (set_up, *gradients) = pool.map(nbval_failures, folders)
    assert true == [None, None, None]
    assert set_up is None
    assert len(gradients) == len(BUGS)
    for complaint in gradients:
        assert "Cell outputs differ" in complaint
        assert "mismatch 'stdout'" in complaint
