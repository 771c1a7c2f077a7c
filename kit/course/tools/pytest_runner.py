"""Runs the real pytest from a notebook, and leaves no file among the learner's lessons."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from kit.learner_code import guard

SECONDS = 60
# No times, versions or paths, so the same tests always give the same report.
OPTIONS = ["-qq", "--tb=short", "-rN", "--color=no", "-p", "no:cacheprovider", "-c", "pytest.ini"]
SETTINGS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTHONUTF8": "1", "COLUMNS": "72"}
ENDINGS = {0: "All tests passed.", 5: "pytest found no test. The name of a test must start with test_."}


def run_pytest(source: str) -> None:
    """Save the text as test_rules.py in a temporary folder, run pytest there, and print its report."""
    if guard.is_active():
        raise RuntimeError("kit.run_pytest belongs in a cell of its own, not inside an exercise.")
    if not isinstance(source, str):
        raise TypeError('kit.run_pytest takes the text of a test file, between """ and """.')
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "pytest.ini").touch()
        Path(folder, "test_rules.py").write_text(source, encoding="utf-8")
        try:
            done = subprocess.run(
                [sys.executable, "-m", "pytest", *OPTIONS],
                cwd=folder,
                env=os.environ | SETTINGS | {"PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=SECONDS,
            )
        except subprocess.TimeoutExpired:
            print(f"pytest was stopped after {SECONDS} seconds. Is there a loop that never ends?")
        else:
            print(f"{done.stdout}{done.stderr}{ENDINGS.get(done.returncode, '')}".strip())
