import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def test_a_wheel_installed_elsewhere_hands_out_the_chapters_and_runs_the_first(tmp_path):
    for tool in ("build", "hatchling"):
        pytest.importorskip(tool, reason='building a wheel needs the "test" extra')
    site, folder = tmp_path / "site", tmp_path / "私の 講座"
    env = os.environ | {"PYTHONPATH": str(site), "JUPYTER_DATA_DIR": str(tmp_path / "jupyter")}

    def python(*arguments):
        subprocess.run([sys.executable, *arguments], cwd=tmp_path, env=env, check=True)

    # No network: the libraries are this environment's, and only the course is installed anew.
    python("-m", "build", "--no-isolation", "--wheel", "--outdir", tmp_path, ROOT)
    (wheel,) = tmp_path.glob("*.whl")
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel)
    (command,) = site.glob("*/dl-course*")
    subprocess.run([command, "lab", folder, "--copy-only"], cwd=tmp_path, env=env, check=True)

    chapters = {path.name for path in ROOT.glob("notebooks/*.ipynb")}
    assert {path.name for path in folder.glob("*.ipynb")} == chapters
    assert "LeCun" in (site / "course_utils/data/mnist_files/README.md").read_text(encoding="utf-8")

    chapter = folder / "00_start_here.ipynb"
    notebook = nbformat.read(chapter, as_version=4)
    proof = f"import course_utils; assert course_utils.__file__.startswith({str(site)!r})"
    notebook.cells.append(nbformat.v4.new_code_cell(proof))
    nbformat.write(notebook, chapter)
    python("-m", "nbconvert", "--execute", "--inplace", chapter)
