import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(("options", "exit_code"), [([], 0), (["--no-skips"], 1)])
def test_a_missing_oracle_fails_only_a_run_that_refuses_skips(tmp_path, options, exit_code):
    (tmp_path / "test_fine.py").write_bytes(b"def test_fine(): pass")
    (tmp_path / "test_oracle.py").write_bytes(b"import pytest; pytest.importorskip('absent')")
    root = str(Path(__file__).parents[2])
    env = os.environ | {"PYTHONPATH": root, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    command = [sys.executable, "-m", "pytest", "-p", "tests.isolation", *options]
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True)
    assert b"1 passed, 1 skipped" in run.stdout
    assert run.returncode == exit_code
