"""What students' code can and can't reach, with bubblewrap and without."""

import os
import socket
import subprocess
import sys
import uuid

import psutil
import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, grade, in_bounds_that, notebook, wait_until, write

from kit.classroom.run import process, workers
from kit.classroom.run.process import Limits, Stopped
from kit.classroom.run.sandbox import Sandbox
from kit.classroom.run.workers import Workers
from kit.errors import CommandError

# A job that evaluates what it is sent, without the loader, which has refusals of its own.
JOB = b"""if True:
    import os, socket, subprocess, sys
    seen = []
    def prepare(shared):
        print("A teacher's file may print.")
    def work(channel):
        while True:
            try:
                channel.send(value=eval(channel.receive()["code"]))
            except OSError:
                channel.send(value="denied")
"""


def running_with(token):
    return [
        process for process in psutil.process_iter(["cmdline"]) if token in (process.info["cmdline"] or [])
    ]


@pytest.fixture(params=["bubblewrap", "limits only", "without fork"])
def pool(request, monkeypatch):
    sandbox = Sandbox.best() if request.param == "bubblewrap" else Sandbox(None)
    if request.param == "bubblewrap" and not sandbox.bubblewrap:
        is_promised = os.environ.get("CI") == "true" and sys.platform == "linux"
        (pytest.fail if is_promised else pytest.skip)(sandbox.reason)
    if request.param == "without fork":
        monkeypatch.setattr(workers, "FORKS", False)
    monkeypatch.setenv("TEACHERS_SETTING", "private")
    monkeypatch.setenv("KIT_LANGUAGE", "cs")
    with Workers("job", {"job.py": JOB}, sandbox, Limits(60)) as made:
        yield made


def ask(worker, code):
    worker.send(code=code)
    return worker.receive()["value"]


def test_bubblewrap_is_what_keeps_files_and_network_away(pool, tmp_path):
    write(tmp_path, {"exam.txt": b"questions"})
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        pool.start({}) as ana,
        pool.start({"answer.txt": b"42"}) as bo,
    ):
        attempts = [
            f"open({str(tmp_path / 'exam.txt')!r}).close()",
            f"open({str(tmp_path / 'left.txt')!r}, 'w').close()",
            f"open({os.path.join(ask(bo, 'os.getcwd()'), 'answer.txt')!r}).close()",
            f"open({str(pool.shared / 'job.py')!r}, 'a').close()",
            f"socket.create_connection({listener.getsockname()!r}).close()",
        ]
        assert [ask(ana, code) for code in attempts] == ["denied" if pool.sandbox.bubblewrap else None] * 5


def test_a_folder_and_the_language_but_no_input_and_no_variables(pool):
    with pool.start({"data/x.txt": b"mine"}) as ana:
        assert ask(ana, "open('data/x.txt').read()") == "mine"
        assert ask(ana, "[os.environ.get(name) for name in ('TEACHERS_SETTING', 'KIT_LANGUAGE')]") == [
            None,
            "cs",
        ]
        assert ask(ana, "sys.stdin.read()") == ""


def test_the_next_student_finds_nothing_of_the_last(pool):
    token = uuid.uuid4().hex
    sleeper = [sys.executable, "-c", "import time; time.sleep(600)", token]
    starter = f"import subprocess; subprocess.Popen({sleeper!r}, start_new_session=True)"
    with pool.start({"ana.txt": b""}) as ana:
        assert ask(ana, f"subprocess.call({[sys.executable, '-c', starter]!r})") == 0
        assert ask(ana, "[seen.append('Ana'), os.makedirs('a/b'), seen][-1]") == ["Ana"]
        wait_until(lambda: running_with(token))
    with pool.start({"bo.txt": b""}) as bo:
        assert ask(bo, "[seen, os.listdir()]") == [[], ["bo.txt"]]
    if not workers.FORKS:
        process.end_strays(pool.scratch)
    wait_until(lambda: not running_with(token))


def test_a_crash_costs_the_next_student_nothing(pool):
    with pool.start({}) as ana, pytest.raises(Stopped, match="crash"):
        ask(ana, "os._exit(1)")
    with pool.start({}) as bo:
        assert ask(bo, "1 + 1") == 2


def test_the_disk_is_limited(tmp_path):
    filler = in_bounds_that(
        "import queue", "for n in range(8): open(str(n), 'wb').truncate(10 * 2**20)", "queue.Queue().get()"
    )
    write(tmp_path, {"class/filler.ipynb": notebook(filler, NEIGHBORS)})
    graded = grade(tmp_path / "class", tmp_path / "out", "--lesson", "1")
    assert "too much to the disk" in graded.of("filler", "message")["in_bounds"]
    assert graded.of("filler")["neighbors"] == "passed"
    assert str(Sandbox.best()) in graded.said


@pytest.mark.parametrize("forks", {False, workers.FORKS})
def test_a_worker_that_cannot_start_gives_its_cause(monkeypatch, forks):
    monkeypatch.setattr(workers, "FORKS", forks)
    broken = Workers("job", {"job.py": b"import no_such_module"}, Sandbox(None), Limits(60))
    with broken, pytest.raises(CommandError, match="No module named 'no_such_module'"), broken.start({}):
        pass


def test_a_package_does_not_shadow_the_standard_library(tmp_path, monkeypatch):
    write(tmp_path, {"site-packages/dataclasses.py": b"1 / 0", "Ana.ipynb": notebook(IN_BOUNDS)})
    monkeypatch.setattr(sys, "path", [*sys.path, str(tmp_path / "site-packages")])
    assert grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--lesson", "1").of("Ana")["in_bounds"] == "passed"


def test_a_process_that_psutil_cannot_see_does_not_stop_the_run(tmp_path, monkeypatch):
    def refuse(*args, **kwargs):
        raise SystemError

    for method in "environ", "children", "memory_info":
        monkeypatch.setattr(psutil.Process, method, refuse)
    monkeypatch.setenv("PATH", str(write(tmp_path, {"Ana.ipynb": notebook(IN_BOUNDS)})))
    assert grade(tmp_path / "Ana.ipynb", tmp_path / "out", "--lesson", "1").of("Ana")["in_bounds"] == "passed"


@pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap is for Linux")
def test_a_bubblewrap_that_does_not_work_is_found_out(tmp_path, monkeypatch):
    write(
        tmp_path,
        {"bwrap": b"#!/bin/sh\necho 'no user namespaces' >&2; exit 1", "Ana.ipynb": notebook(IN_BOUNDS)},
    )
    (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert Sandbox.best() == Sandbox(None, "Bubblewrap does not work here: no user namespaces.")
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
