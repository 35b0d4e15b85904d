import os
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.slow


def chapters(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.ipynb")}


def test_a_wheel_installed_elsewhere_hands_out_both_editions_and_runs_a_chapter(tmp_path):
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

    def unpack(*arguments):
        lab = [command, "lab", "--copy-only", *arguments]
        return subprocess.check_output(lab, cwd=tmp_path, env=env, encoding="utf-8")

    assert "Copied" in unpack(folder)
    assert chapters(folder) == chapters(ROOT / "notebooks")
    assert "コピーしました" in unpack("--lang", "ja")
    assert chapters(tmp_path / "workspace/ja") == chapters(ROOT / "notebooks/ja")
    assert (site / "course_utils/locale/ja/LC_MESSAGES/course.mo").exists()
    assert "LeCun" in (site / "course_utils/data/mnist_files/README.md").read_text(encoding="utf-8")

    chapter = folder / "00_start_here.ipynb"
    notebook = nbformat.read(chapter, as_version=4)
    proof = f"import course_utils; assert course_utils.__file__.startswith({str(site)!r})"
    notebook.cells.append(nbformat.v4.new_code_cell(proof))
    nbformat.write(notebook, chapter)
    python("-m", "nbconvert", "--execute", "--inplace", chapter)
