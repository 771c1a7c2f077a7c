"""Gives each student's code a process and a folder of its own, and clears both away afterward."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Self

import psutil

from kit.classroom.collect.files import MB
from kit.classroom.run.process import (
    LOOK_EVERY,
    PSUTIL_ERRORS,
    Cancelled,
    Limits,
    Stopped,
    Worker,
    end_strays,
    kill,
)
from kit.classroom.run.sandbox import Sandbox, environment
from kit.errors import CommandError
from kit.language import _

FORKS = sys.platform == "linux"  # macOS's libraries are not safe to fork, and Windows can't.
START = "from kit.classroom.run.server import main; main()"  # not text


class Workers:
    """`job` is a module with `prepare(folder)`, which finds the `shared` files there, and `work(channel)`.

    Any number of threads may `start` processes at once. Leaving the `with` block ends them all.
    """

    def __init__(self, job: str, shared: Mapping[str, bytes], sandbox: Sandbox, limits: Limits) -> None:
        self.job, self.sandbox, self.limits = job, sandbox, limits
        self.cancel = threading.Event()
        self._folder = tempfile.TemporaryDirectory(prefix="kit-grade-", ignore_cleanup_errors=True)
        self.scratch = Path(self._folder.name).resolve()
        self.shared = self.scratch / "shared"
        self.shared.mkdir()
        _write(self.shared, shared)
        self._idle: list[_Server] = []
        self.launcher = ThreadPoolExecutor(1)  # A sandbox ends with the thread that started it.

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel.set()
        while self._idle:
            self._idle.pop().close()
        self.launcher.shutdown()
        if not self.sandbox.bubblewrap:
            end_strays(self.scratch)
        self._folder.cleanup()

    @contextmanager
    def threads(self, count: int) -> Iterator[ThreadPoolExecutor]:
        """Threads that each watch a worker. Leaving the block cancels whatever is unfinished."""
        pool = ThreadPoolExecutor(count)
        try:
            yield pool
        finally:
            self.cancel.set()
            pool.shutdown(cancel_futures=True)

    @contextmanager
    def start(self, files: Mapping[str, bytes]) -> Iterator[Worker]:
        """A new process in `work`, in a folder that holds only these files."""
        try:
            server = self._idle.pop()
        except IndexError:
            server = _Server(self)
        is_clean = False
        try:
            _write(server.folder, files)
            worker = server.begin()
            try:
                yield worker
            finally:
                worker.close()
            if shutil.disk_usage(self.scratch).free < MB:  # The code may have failed for want of room.
                raise CommandError(_("The disk that holds {folder} is full.", folder=self.scratch.parent))
            is_clean = server.clear()
        finally:
            if is_clean:
                self._idle.append(server)
            else:
                server.close()


class _Server:
    """A process with the job loaded, and its folder. If it forks, it serves one student after another."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self.folder = Path(tempfile.mkdtemp(dir=workers.scratch))
        self._log = self.folder.with_suffix(".log")
        self._popen: subprocess.Popen[bytes] | None = None
        self._control: socket.socket | None = None

    def begin(self) -> Worker:
        workers = self._workers
        if self._popen is None:
            self._popen = workers.launcher.submit(self._launch).result()
            if self._control and not self._is_ready(after_student=False):
                raise self._failure()
        pipes = self._popen.stdin, self._popen.stdout
        if self._control:
            (theirs_in, to_them), (from_them, theirs_out) = os.pipe(), os.pipe()
            pipes = os.fdopen(to_them, "wb"), os.fdopen(from_them, "rb")
            with suppress(OSError):
                socket.send_fds(self._control, [b"+"], [theirs_in, theirs_out])
            os.close(theirs_in)
            os.close(theirs_out)
        assert pipes[0] and pipes[1]
        worker = Worker((pipes[0], pipes[1]), self._family, self.folder, workers.limits, workers.cancel)
        worker.limits = Limits(600)  # Starting Python is no student's step.
        try:
            worker.receive()
        except Stopped:
            worker.close()
            raise self._failure() from None
        worker.limits = workers.limits
        return worker

    def clear(self) -> bool:
        """End all that the student started, and remove all that they wrote. False if anything may be left."""
        if not self._control:
            return False
        with suppress(OSError):
            self._control.send(b"-")
            if self._is_ready(after_student=True):
                for entry in os.scandir(self.folder):
                    (shutil.rmtree if entry.is_dir(follow_symlinks=False) else os.unlink)(entry.path)
                return self.folder.stat().st_mode & 0o700 == 0o700
        return False

    def close(self) -> None:
        if self._popen:
            kill(self._descendants())
            # A sandbox ends by itself, once nothing at all is left inside it.
            if self._workers.sandbox.bubblewrap:
                with suppress(subprocess.TimeoutExpired):
                    self._popen.wait(timeout=5)
            if sys.platform != "win32" and self._popen.returncode is None:
                with suppress(OSError):
                    os.killpg(self._popen.pid, signal.SIGKILL)
            self._popen.kill()
            self._popen.wait()
        if self._control:
            self._control.close()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _launch(self) -> "subprocess.Popen[bytes]":
        workers, passed = self._workers, []
        if FORKS:
            self._control, theirs = socket.socketpair()
            self._control.settimeout(LOOK_EVERY)
            passed.append(theirs.detach())
        arguments = [workers.job, str(workers.shared), json.dumps(asdict(workers.limits)), *map(str, passed)]
        pipe = subprocess.DEVNULL if FORKS else subprocess.PIPE
        try:
            with self._log.open("wb") as log:
                return subprocess.Popen(
                    workers.sandbox.command(self.folder, START, *arguments, readable=workers.shared),
                    cwd=self.folder,
                    env=environment(self.folder),
                    stdin=pipe,
                    stdout=pipe,
                    stderr=log,
                    pass_fds=passed,
                    start_new_session=True,
                )
        finally:
            for number in passed:
                os.close(number)

    def _is_ready(self, *, after_student: bool) -> bool:
        assert self._control
        while not self._workers.cancel.is_set():
            try:
                return self._control.recv(1) == b"+"
            except TimeoutError:
                if after_student and not self._workers.sandbox.bubblewrap:
                    kill(self._family())  # The server waits for them all.
            except OSError:
                return False
        raise Cancelled

    def _descendants(self) -> list[psutil.Process]:
        with suppress(*PSUTIL_ERRORS):
            if self._popen and self._popen.returncode is None:
                return psutil.Process(self._popen.pid).children(recursive=True)
        return []

    def _family(self) -> list[psutil.Process]:
        """The student's processes, without the server that they were forked from."""
        assert self._popen
        if self._control:
            return self._descendants()[bool(self._workers.sandbox.bubblewrap) :]
        with suppress(*PSUTIL_ERRORS):
            return [psutil.Process(self._popen.pid), *self._descendants()]
        return []

    def _failure(self) -> CommandError:
        said = self._log.read_bytes()[-1500:].decode("utf-8", "replace").strip()
        sentence = _("The checker could not start, which is no student's fault. Nobody was graded.")
        return CommandError(f"{sentence}\n{said}".strip())


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
