import json
import os
import subprocess
import sys

import pytest

from course_utils.cli import lab as lab_command
from course_utils.cli import main

FIRST, SECOND = "00_start.ipynb", "01_next.ipynb"


def write_notebook(path, *sources, outputs=()):
    cells = [{"cell_type": "code", "source": source, "outputs": outputs} for source in sources]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"cells": cells}, ensure_ascii=False), encoding="utf-8")
    return path.read_bytes()


@pytest.fixture
def source(tmp_path, monkeypatch):
    source = tmp_path / "notebooks"
    write_notebook(source / FIRST, "x = 1\n# 重み")
    write_notebook(source / SECOND, "y = 2")
    monkeypatch.setattr(lab_command, "course_notebooks", lambda: source)
    return source


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "私の 講座"


@pytest.fixture
def copy(source, folder, capsys):
    def copy(*options):
        assert main(["lab", str(folder), "--copy-only", *options]) == 0
        return capsys.readouterr().out

    return copy


def test_the_default_folder_gets_chapters_and_pictures_but_no_litter(source, tmp_path, monkeypatch):
    for name in (".ipynb_checkpoints/old.ipynb", f"ja/{FIRST}", "pictures/seven.png"):
        write_notebook(source / name)
    monkeypatch.chdir(tmp_path)
    assert main(["lab", "--copy-only"]) == 0
    folder = tmp_path / "workspace/en"
    copied = {path.relative_to(folder).as_posix() for path in folder.rglob("*.*")}
    assert copied == {FIRST, SECOND, "pictures/seven.png", ".dl-course.json"}
    assert (folder / FIRST).read_bytes() == (source / FIRST).read_bytes()


def test_edits_stay_and_only_missing_chapters_return(copy, folder):
    copy()
    mine = write_notebook(folder / FIRST, "my answer")
    (folder / SECOND).unlink()
    said = copy("--update")
    assert (folder / FIRST).read_bytes() == mine
    assert (folder / SECOND).exists()
    assert "Copied 1 file." in said and "newer" not in said


def test_new_outputs_alone_are_not_a_newer_chapter(copy, source):
    copy()
    write_notebook(source / SECOND, "y = 2", outputs=["2"])
    assert "newer" not in copy()


def test_a_newer_chapter_is_announced_and_running_is_told_from_editing(copy, source, folder):
    copy()
    ran = write_notebook(folder / FIRST, ["x = 1\n", "# 重み"], "", outputs=["1"])
    edited = write_notebook(folder / SECOND, "my answer")
    write_notebook(source / FIRST, "better")
    write_notebook(source / SECOND, "better")
    for said in (copy(), copy()):
        assert f"A newer version of {FIRST} exists (you have not edited" in said
        assert f"A newer version of {SECOND} exists (you have edited" in said
        assert "--update" in said
    assert [(folder / name).read_bytes() for name in (FIRST, SECOND)] == [ran, edited]


def test_every_update_keeps_the_copy_it_replaces(copy, source, folder):
    copy()
    answers = []
    for version in "12":
        answers.append(write_notebook(folder / FIRST, f"answer {version}"))
        newest = write_notebook(source / FIRST, f"version {version}")
        copy("--update")
        assert (folder / FIRST).read_bytes() == newest
        assert "newer" not in copy()
    assert [path.read_bytes() for path in sorted((folder / "previous").iterdir())] == answers


def test_damaged_files_are_kept_and_block_nothing(copy, folder):
    copy()
    (folder / FIRST).write_bytes(b'{"cells": [\xff')
    (folder / ".dl-course.json").write_bytes(b"")
    said = copy()
    assert f"{FIRST} was already here" in said and SECOND not in said
    assert (folder / FIRST).read_bytes() == b'{"cells": [\xff'


def test_the_course_s_own_folder_is_opened_as_it_is(source):
    assert main(["lab", str(source), "--copy-only"]) == 0
    assert sorted(path.name for path in source.iterdir()) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["file"], "is a file"), (["notebooks/mine"], "inside"), (["--port=70000"], "65535")],
)
def test_a_mistake_gets_one_line(source, tmp_path, monkeypatch, capsys, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    assert main(["lab", "--copy-only", *arguments]) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_ctrl_c_is_quiet(monkeypatch, capsys):
    def interrupt(args):
        raise KeyboardInterrupt

    monkeypatch.setattr(lab_command, "run", interrupt)
    assert main(["lab"]) == 130
    assert not capsys.readouterr().err.strip()


def test_a_japanese_folder_on_a_terminal_that_cannot_show_it(folder):
    env = os.environ | {"LC_ALL": "C", "PYTHONIOENCODING": "cp1252"}
    command = [sys.executable, "-m", "course_utils.cli", "lab", folder, "--copy-only"]
    subprocess.run(command, env=env, check=True, capture_output=True)
    assert (folder / "00_start_here.ipynb").exists()
