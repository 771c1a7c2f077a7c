"""Each probe is a right answer that passes only if it can't do something. It also runs with no sandbox."""

import os
import socket
import subprocess
import sys
import time
import uuid

import psutil
import pytest
from grading.builders import IN_BOUNDS, NEIGHBORS, grade, in_bounds_that, notebook, write

from kit.grading.run.sandbox import Sandbox


def denied(attempt):
    return in_bounds_that(f"try: {attempt}", "except OSError: pass", "else: return None")


def leaves_behind(token):
    """Starts a program in a session of its own, by way of one that ends at once."""
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)", token]
    starter = f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)"
    start = f"import subprocess\nstarted = subprocess.call({[sys.executable, '-c', starter]!r})\n"
    return start + in_bounds_that("assert started == 0")


def running_with(token):
    return [
        process for process in psutil.process_iter(["cmdline"]) if token in (process.info["cmdline"] or [])
    ]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@pytest.fixture(scope="module", params=["bubblewrap", "limits only"])
def probed(request, tmp_path_factory):
    sandboxed = request.param == "bubblewrap"
    if sandboxed and not (best := Sandbox.best()).bubblewrap:
        (pytest.fail if os.environ.get("CI") == "true" and sys.platform == "linux" else pytest.skip)(
            best.reason
        )
    root = write(tmp_path_factory.mktemp("teacher"), {"exam.txt": b"questions"})
    token = uuid.uuid4().hex
    with socket.create_server(("127.0.0.1", 0)) as listener, pytest.MonkeyPatch.context() as patch:
        patch.setenv("TEACHERS_SETTING", "private")
        if not sandboxed:
            patch.setenv("PATH", str(root))
        probes = {
            "reader": denied(f"open({str(root / 'exam.txt')!r}).close()"),
            "writer": denied(f"open({str(root / 'left.txt')!r}, 'w').close()"),
            "copier": denied(f"open({str(root / 'class/reader.ipynb')!r}).close()"),
            "caller": f"import socket\nrefused = socket.socket().connect_ex({listener.getsockname()!r})\n"
            + in_bounds_that("if not refused: return None"),
            "alone": in_bounds_that(
                "import os, sys",
                "assert 'TEACHERS_SETTING' not in os.environ and sys.stdin.read() == ''",
                "open('notes.txt', 'w').close()",
            ),
            "parent": leaves_behind(token),
            "filler": in_bounds_that(
                "import queue",
                "for n in range(8): open(str(n), 'wb').truncate(10 * 2**20)",
                "queue.Queue().get()",
            ),
        }
        write(root / "class", {f"{name}.ipynb": notebook(code, NEIGHBORS) for name, code in probes.items()})
        yield sandboxed, grade(root / "class", root / "out", "--lesson", "1"), token


@pytest.mark.parametrize("student", ["reader", "writer", "copier", "caller"])
def test_bubblewrap_is_what_keeps_files_and_network_away(probed, student):
    sandboxed, graded, _ = probed
    assert graded.of(student)["in_bounds"] == ("passed" if sandboxed else "failed")


def test_the_command_says_which_protection_is_on(probed):
    sandboxed, graded, _ = probed
    assert ("Protection: bubblewrap" if sandboxed else "Protection: limits only") in graded.said


def test_a_scratch_folder_but_no_input_and_no_variables(probed):
    assert probed[1].of("alone")["in_bounds"] == "passed"


def test_the_disk_is_limited(probed):
    assert "too much to the disk" in probed[1].of("filler", "message")["in_bounds"]
    assert probed[1].of("filler")["neighbors"] == "passed"


def test_nothing_outlives_the_run(probed):
    _, graded, token = probed
    assert graded.of("parent")["in_bounds"] == "passed"
    wait_until(lambda: not running_with(token))


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_a_bubblewrap_that_does_not_work_is_found_out(tmp_path, monkeypatch):
    write(
        tmp_path,
        {"bwrap": b"#!/bin/sh\necho 'no user namespaces' >&2; exit 1", "Ana.ipynb": notebook(IN_BOUNDS)},
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Sandbox.best() == Sandbox(None, "bubblewrap does not work here: no user namespaces")
    refused = grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--require-sandbox")
    assert (refused.code, refused.out.exists()) == (1, False)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows gives a terminated program no time to clean up")
def test_stopping_the_command_ends_the_workers_and_clears_the_scratch_folder(tmp_path):
    stuck = in_bounds_that("open('stuck', 'w').close()", "sum(range(10**15))")
    write(tmp_path, {"Ana.ipynb": notebook(stuck)})
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "kit", "grade", "Ana.ipynb", "--out", "out", "--time-limit", "100"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)}) as teacher:
        try:
            wait_until(lambda: any("stuck" in names for _, _, names in os.walk(scratch)))
            workers = psutil.Process(teacher.pid).children(recursive=True)
        finally:
            teacher.terminate()
    assert workers
    wait_until(lambda: not any(map(is_alive, workers)))
    assert not list(scratch.iterdir())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
