"""Install the course into .venv, if that is not done yet, and run it.

python start.py [FOLDER] [OPTIONS]   open the chapters in JupyterLab (options: lab --help)
python start.py --lang ja            the same in Japanese
python start.py COMMAND [OPTIONS]    run any dl-course command
python start.py test [OPTIONS]       lint, check types, run the tests and the notebooks
python start.py install              only install, with the test tools
"""

import argparse
import gettext
import hashlib
import json
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent

# The package cannot be imported before it is installed, but its messages can be read.
options = argparse.ArgumentParser(add_help=False)
options.add_argument("--lang", default="en")
language = options.parse_known_args()[0].lang
_ = gettext.translation("course", ROOT / "course_utils/locale", [language], fallback=True).gettext

# This file keeps to syntax that old versions of Python 3 can parse, so that they get this far.
OLDEST: tuple = (3, 11)  # A SyntaxError here means Python 2. Run: python3 start.py
if sys.version_info < OLDEST:
    sys.exit(
        _(
            "The course needs Python 3.11 or newer, and this is Python {version}.\n"
            "Install a newer one from https://www.python.org/downloads/ and run start.py with it."
        ).format(version=sys.version.split()[0])
    )

import sqlite3
import venv
from contextlib import closing

VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
RECEIPT = VENV / "dl-course.json"  # what the last complete installation was made from
STATE = ROOT / ".start"
UNFINISHED = STATE / "unfinished"  # exists while .venv is being changed


def say(message: str) -> None:
    print(message, flush=True)


def python(*arguments: str) -> bool:
    """Run the environment's Python in the course's folder and return whether it succeeded."""
    return subprocess.call([str(PYTHON), *arguments], cwd=ROOT) == 0


def environment_runs() -> bool:
    """False when .venv is missing, or the Python it was made from has been removed."""
    try:
        return python("-c", f"import sys; sys.exit(sys.version_info < {OLDEST})")
    except OSError:
        return False


def create_environment() -> None:
    try:
        venv.create(VENV, clear=True, with_pip=True, symlinks=os.name != "nt")
    except (subprocess.CalledProcessError, SystemExit):  # Debian's venv exits when it lacks pip
        sys.exit(
            _(
                "Python could not create a virtual environment. "
                "On Debian or Ubuntu, first run: sudo apt install python3-venv"
            )
        )


def install(with_tests: bool) -> None:
    """Bring .venv up to date with pyproject.toml, doing as little as is safe."""
    project = hashlib.sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    have = {}
    if RECEIPT.exists() and not UNFINISHED.exists():
        have = json.loads(RECEIPT.read_text(encoding="utf-8"))
    want = {"folder": str(ROOT), "project": project, "tests": with_tests or have.get("tests")}
    moved = have.get("folder", want["folder"]) != want["folder"]
    rebuild = UNFINISHED.exists() or moved or not environment_runs()
    if have == want and not rebuild:
        return

    pip = ["-m", "pip", "install", "--disable-pip-version-check"]
    pip += ["--editable", ".[test]" if want["tests"] else "."]
    failure = _(
        "The installation failed. "
        "Check the network connection and the messages above, then start again."
    )
    say(_("Installing the course into .venv. This needs the network and can take a few minutes."))
    # Rehearse an update, so that having no network never costs a working environment.
    if not rebuild and not python(*pip, "--dry-run", "--quiet"):
        if with_tests or not have:
            sys.exit(failure)
        say(_("The update failed, so the course starts with the libraries it already has."))
        return
    UNFINISHED.touch()
    if rebuild:
        create_environment()
    if not python(*pip):
        sys.exit(failure)
    RECEIPT.write_text(json.dumps(want), encoding="utf-8")
    UNFINISHED.unlink()


def install_alone(with_tests: bool) -> None:
    """Install, unless another start is doing so."""
    STATE.mkdir(exist_ok=True)
    # SQLite is the standard library's one portable lock, and it dies with its process.
    with closing(sqlite3.connect(STATE / "lock", timeout=2)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            text = _("Another start.py seems to be installing ({error}). Let it finish first.")
            sys.exit(text.format(error=error))
        install(with_tests)


def run_checks(pytest_options: list[str]) -> int:
    """Run every check, also after one has failed, and return the exit code."""
    notebooks = sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("notebooks/*.ipynb"))
    # loadfile keeps the cells of a notebook together and in order.
    workers = str(min(os.cpu_count() or 1, 4))
    pytest = ["pytest", "--numprocesses", workers, "--dist", "loadfile", *pytest_options]
    checks = {
        "ruff": ["ruff", "check", "."],
        "mypy": ["mypy"],
        "tests": pytest,
        "notebooks": [*pytest, "--nbval", "--nbval-current-env", *notebooks],
    }
    failed = []
    for name, command in checks.items():
        say(f"\n== {name} ==")
        if not python("-m", *command):
            failed.append(name)
    say(f"\nFailed: {', '.join(failed)}." if failed else "\nAll checks passed.")
    return 1 if failed else 0


def run_course(arguments: list[str]) -> int:
    """Hand over to dl-course; without the name of a command, to `dl-course lab`."""
    commands = [path.stem for path in ROOT.glob("course_utils/cli/[!_]*.py")]
    if not arguments or arguments[0] not in commands:
        arguments = ["lab", *arguments]
    os.environ.setdefault("DL_COURSE_WORKSPACE", str(ROOT / "workspace"))
    command = [str(PYTHON), "-P", "-m", "course_utils.cli", *arguments]
    if os.name != "nt":
        os.execv(PYTHON, command)
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to answer
    return subprocess.call(command)


def main(arguments: list[str]) -> int:
    if arguments[:1] in (["-h"], ["--help"]):
        say(__doc__)
        return 0
    testing, only_install = arguments[:1] == ["test"], arguments == ["install"]
    try:
        install_alone(with_tests=testing or only_install)
        if only_install:
            return 0
        return run_checks(arguments[1:]) if testing else run_course(arguments)
    except KeyboardInterrupt:
        say("\n" + _("Stopped. The next start finishes anything that was left undone."))
        return 130
    except OSError as error:
        sys.exit(f"start.py: {error}")


if __name__ == "__main__":
    # In a locale such as C, Python can neither print Japanese nor install into a Japanese folder.
    if sys.getfilesystemencoding() != "utf-8":
        os.execve(sys.executable, [sys.executable, *sys.argv], {**os.environ, "PYTHONUTF8": "1"})
    sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")  # type: ignore[union-attr]
    sys.exit(main(sys.argv[1:]))
