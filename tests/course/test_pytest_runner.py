"""pytest in the kernel's own process, as the browser must run it."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, sys, kit
from kit.course.tools import pytest_runner
os.environ.pop("PYTEST_CURRENT_TEST")
before = dict(os.environ), os.getcwd(), list(sys.path)
pytest_runner.HAS_PROCESSES, pytest_runner.SECONDS = {has_processes}, {seconds}
for source in {sources!a}:
    kit.run_pytest(source)
os.environ.pop("PYTEST_CURRENT_TEST", None)
assert before == (dict(os.environ), os.getcwd(), sys.path)
"""


def printed(*sources, has_processes=False, seconds=60):
    program = PROGRAM.format(sources=sources, has_processes=has_processes, seconds=seconds)
    return subprocess.check_output([sys.executable, "-c", program], encoding="utf-8", timeout=300)


def test_each_run_sees_its_own_tests_and_reports_as_a_process_would():
    sources = [
        "def test_sum():\n    print('hi')\n    assert 2 + 2 == 5",
        "def test_sum():\n    assert 2 + 2 == 4",
    ]
    report = printed(*sources)
    assert "assert (2 + 2) == 5" in report
    assert report.endswith("All tests passed.\n")
    assert report == printed(*sources, has_processes=True)


@pytest.mark.parametrize("source", ["while True: pass", "def test_loop():\n    while True:\n        pass"])
def test_an_endless_test_is_stopped(source):
    assert "never ends" in printed(source, seconds=1)
