"""What students' code can and can't reach in a process, with bubblewrap and without."""

import os
import socket
import subprocess
import sys
import uuid
from functools import partial

import psutil
import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, grade, in_bounds_that, notebook, wait_until, write
from classroom.probe import ask, probing, started

from kit.classroom.run.box import Limits, Purpose, Stopped
from kit.classroom.run.grader import open_box
from kit.errors import CommandError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these boxes are for Linux")


def running_with(token):
    return [
        process for process in psutil.process_iter(["cmdline"]) if token in (process.info["cmdline"] or [])
    ]


@pytest.fixture(params=["bubblewrap", "none"])
def pool(request, monkeypatch):
    monkeypatch.setenv("TEACHERS_SETTING", "private")
    with probing(request.param) as opened:
        yield opened


def test_bubblewrap_is_what_keeps_files_and_network_away(pool, tmp_path):
    write(tmp_path, {"exam.txt": b"questions"})
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        started(pool, {}) as ana,
        started(pool, {"answer.txt": b"42"}) as bo,
    ):
        attempts = [
            f"open({str(tmp_path / 'exam.txt')!r}).close()",
            f"open({str(tmp_path / 'left.txt')!r}, 'w').close()",
            f"open({os.path.join(ask(bo, 'os.getcwd()'), 'answer.txt')!r}).close()",
            f"open({str(pool.box.shared / 'probe.py')!r}, 'a').close()",
            f"socket.create_connection({listener.getsockname()!r}).close()",
        ]
        assert [ask(ana, code) for code in attempts] == ["denied" if pool.box.bubblewrap else None] * 5


def test_a_folder_and_the_language_but_no_input_and_no_variables(pool):
    with started(pool, {"data/x.txt": b"mine"}) as ana:
        assert ask(ana, "open('data/x.txt').read()") == "mine"
        assert ask(ana, "[os.environ.get(name) for name in ('TEACHERS_SETTING', 'KIT_LANGUAGE')]") == [
            None,
            "en",
        ]
        assert ask(ana, "sys.stdin.read()") == ""


def test_the_next_student_finds_nothing_of_the_last(pool):
    token = uuid.uuid4().hex
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)", token]
    starter = f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)"
    with started(pool, {"ana.txt": b""}) as ana:
        assert ask(ana, f"subprocess.call({[sys.executable, '-c', starter]!r})") == 0
        assert ask(ana, "[seen.append('Ana'), os.makedirs('a/b'), seen][-1]") == ["Ana"]
        wait_until(lambda: running_with(token))
    with started(pool, {"bo.txt": b""}) as bo:
        assert ask(bo, "[seen, os.listdir()]") == [[], ["bo.txt"]]
    wait_until(lambda: not running_with(token))


def test_a_crash_costs_the_next_student_nothing(pool):
    with started(pool, {}) as ana, pytest.raises(Stopped, match="crash"):
        ask(ana, "os._exit(1)")
    with started(pool, {}) as bo:
        assert ask(bo, "1 + 1") == 2


def test_the_disk_is_limited(tmp_path):
    filler = in_bounds_that(
        "import queue", "for n in range(8): open(str(n), 'wb').truncate(10 * 2**20)", "queue.Queue().get()"
    )
    write(tmp_path, {"class/filler.ipynb": notebook(filler, NEIGHBORS)})
    graded = grade(tmp_path / "class", tmp_path / "out", "--lesson", "1")
    assert "too much to the disk" in graded.of("filler", "message")["in_bounds"]
    assert graded.of("filler")["neighbors"] == "passed"
    assert "Protection: bubblewrap" in graded.said


def test_a_worker_that_cannot_start_gives_its_cause():
    broken = Purpose("job", Limits(60), {"job.py": b"import no_such_module"})
    with (
        open_box("none", broken, 1, print) as pool,
        pytest.raises(CommandError, match="No module named 'no_such_module'"),
        started(pool, {}),
    ):
        pass


def test_a_package_does_not_shadow_the_standard_library(tmp_path, monkeypatch):
    write(tmp_path, {"site-packages/dataclasses.py": b"1 / 0", "Ana.ipynb": notebook(IN_BOUNDS)})
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site-packages")])
    assert grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--lesson", "1").of("Ana")["in_bounds"] == "passed"


def test_a_bubblewrap_that_does_not_work_is_found_out(tmp_path, monkeypatch):
    write(
        tmp_path,
        {"bwrap": b"#!/bin/sh\necho 'no user namespaces' >&2; exit 1", "Ana.ipynb": notebook(IN_BOUNDS)},
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    refused = grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--sandbox", "bubblewrap")
    assert "Bubblewrap does not work here: no user namespaces." in refused.said
    assert (refused.code, refused.out.exists()) == (1, False)


@pytest.mark.parametrize("stop", ["terminate", "kill"])
def test_stopping_the_command_ends_the_workers_and_leaves_no_work_behind(tmp_path, stop):
    stuck = in_bounds_that("open('stuck', 'w').close()", "sum(range(10**15))")
    write(tmp_path, {"Ana.ipynb": notebook(stuck)})
    (scratch := tmp_path / "scratch").mkdir()
    command = [sys.executable, "-m", "kit", "grade", "Ana.ipynb", "--out", "out", "--time-limit", "100"]
    with subprocess.Popen(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(scratch)}) as teacher:
        family = partial(psutil.Process(teacher.pid).children, recursive=True)
        try:
            wait_until(lambda: any(os.path.exists(f"/proc/{one.pid}/cwd/stuck") for one in family()))
            workers = family()
        finally:
            getattr(teacher, stop)()
    wait_until(lambda: not any(map(is_alive, workers)))
    assert not [path for path in scratch.rglob("*") if path.is_file() and b"in_bounds" in path.read_bytes()]
    assert stop == "kill" or not list(scratch.iterdir())


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
