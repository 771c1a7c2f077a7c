"""Runs the real pytest from a notebook, and leaves no file among the learner's lessons."""

import io
import os
import subprocess
import sys
import time
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory
from types import FrameType
from typing import Any

from kit.language import _
from kit.learner_code import guard

SECONDS = 60
HAS_PROCESSES = sys.platform != "emscripten"
# No times, versions or paths, so the same tests always give the same report.
OPTIONS = ["-qq", "--tb=short", "-rN", "--color=no", "-p", "no:cacheprovider", "-c", "pytest.ini"]
SETTINGS = {"PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1", "PYTEST_ADDOPTS": "", "PYTHONUTF8": "1", "COLUMNS": "72"}
# What to add to the report, by pytest's exit code.
ENDINGS = {0: _("All tests passed."), 5: _("pytest found no test. The name of a test must start with test_.")}


@guard.idle_while_loading
def run_pytest(source: str) -> None:
    """Save the text as test_rules.py in a temporary folder, run pytest there, and print its report."""
    if guard.is_active():
        raise RuntimeError(_("kit.run_pytest belongs in a cell of its own, not inside an exercise."))
    if not isinstance(source, str):
        raise TypeError(_('kit.run_pytest takes the text of a test file, between """ and """.'))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        Path(folder, "pytest.ini").touch()
        Path(folder, "test_rules.py").write_text(source, encoding="utf-8")
        run = _in_a_process if HAS_PROCESSES else _in_this_process
        try:
            report, code = run(folder)
        except subprocess.TimeoutExpired:
            print(
                _(
                    "pytest was stopped after {seconds} seconds. Is there a loop that never ends?",
                    seconds=SECONDS,
                )
            )
        else:
            print(f"{report}{ENDINGS.get(code, '')}".strip())


def _in_a_process(folder: str) -> tuple[str, int]:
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
    return done.stdout + done.stderr, done.returncode


def _in_this_process(folder: str) -> tuple[str, int]:
    """For the browser. What pytest changes is put back, or the next run would find this run's tests."""
    import pytest

    report = io.StringIO()
    deadline = time.monotonic() + SECONDS

    def stop_when_late(frame: FrameType, event: str, argument: object) -> Any:
        if not frame.f_code.co_filename.endswith("test_rules.py"):
            return None
        if time.monotonic() > deadline:
            # This is the one error that ends pytest's whole run.
            raise KeyboardInterrupt
        # A loop on one line has no next line to stop at.
        frame.f_trace_opcodes = True
        return stop_when_late

    with (
        pytest.MonkeyPatch.context() as patch,
        chdir(folder),
        redirect_stdout(report),
        redirect_stderr(report),
    ):
        for name, value in SETTINGS.items():
            patch.setenv(name, value)
        patch.setattr(sys, "path", [*sys.path])
        earlier = sys.gettrace()
        sys.settrace(stop_when_late)
        try:
            code = pytest.main([*OPTIONS, "--capture=sys", "-p", "no:faulthandler"])
        finally:
            sys.settrace(earlier)
            sys.modules.pop("test_rules", None)
    if time.monotonic() > deadline:
        raise subprocess.TimeoutExpired("pytest", SECONDS)
    return report.getvalue(), code
