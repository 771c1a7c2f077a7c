"""The start of every process that runs students' code.

It loads a job's module once. On Linux it then forks a fresh copy of itself for each student, and never reads
a student's work itself, so no copy knows anything of another. Elsewhere it serves one student and ends.
"""

import contextlib
import faulthandler
import gc
import json
import os
import signal
import socket
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

PATIENCE = 60  # How many times its limit a step may last by the clock, should nobody be left to stop it.
PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36


class Channel:
    """Lines of JSON to and from the teacher's process. Standard input and output then lead nowhere."""

    def __init__(self, seconds: float) -> None:
        self._out = os.fdopen(os.dup(1), "w", encoding="ascii")
        self._in = os.fdopen(os.dup(0), "rb")
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        self._seconds, self._pid = seconds, os.getpid()
        for standard in (0, 1, 2):
            os.dup2(self._nowhere, standard)

    def adopt(self) -> None:
        """Let a copy of this process, which the job itself has forked, speak in its place."""
        self._pid = os.getpid()

    def send(self, **message: object) -> None:
        if os.getpid() != self._pid:  # A copy of this process that the student's code made.
            os._exit(0)
        faulthandler.dump_traceback_later(PATIENCE * self._seconds, exit=True, file=self._nowhere)
        print(json.dumps(message), file=self._out, flush=True)

    def receive(self) -> Any:
        """Waits for the next message, and ends the process if there will be none."""
        faulthandler.cancel_dump_traceback_later()
        return json.loads(self._in.readline() or os._exit(0))


def main() -> None:
    name, shared, limits, *control = sys.argv[1:]
    output = os.dup(1)
    os.dup2(2, 1)  # A teacher's file may print.
    sys.path.append(shared)
    job = import_module(name)
    job.prepare(Path(shared))
    sys.stdout.flush()
    os.dup2(output, 1)
    os.close(output)
    if control:
        _serve(job, json.loads(limits), socket.socket(fileno=int(control[0])))
    else:
        _work(job, json.loads(limits))


def _work(job: ModuleType, limits: dict[str, Any]) -> None:
    channel = Channel(limits["seconds"])
    # The system refuses at once what the teacher's process would notice only a moment later.
    if sys.platform != "win32":
        import resource

        most = {
            resource.RLIMIT_DATA: limits["memory"],
            resource.RLIMIT_FSIZE: limits["disk"],
            resource.RLIMIT_CORE: 0,
        }
        for kind, size in most.items():
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(kind, (size, size))
    sys.path.append(os.getcwd())  # As in a kernel, a notebook can import the student's own modules.
    channel.send(ready=True)
    job.work(channel)


def _serve(job: ModuleType, limits: dict[str, Any], control: socket.socket) -> None:
    import ctypes

    prctl = ctypes.CDLL(None).prctl
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # A student's code can't look into this process, or change it.
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Nor leave a program behind, out of its sight.
    # The sandbox's first process gets only signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    as_started = _settings()
    while _settings() == as_started:
        control.send(b"+")
        if not (pipes := socket.recv_fds(control, 1, 2)[1]):
            return
        if (child := os.fork()) == 0:
            try:
                os.setsid()
                prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
                signal.signal(signal.SIGINT, signal.default_int_handler)
                control.close()
                for standard, pipe in enumerate(pipes):
                    os.dup2(pipe, standard)
                    os.close(pipe)
                _work(job, limits)
            finally:
                os._exit(0)
        for pipe in pipes:
            os.close(pipe)
        control.recv(1)
        _end_all(child)


def _settings() -> object:
    """What one student's code could change from outside, and the next one's would inherit."""
    return Path("/proc/self/limits").read_bytes(), os.getpriority(os.PRIO_PROCESS, 0), os.sched_getaffinity(0)


def _end_all(child: int) -> None:
    is_sandboxed = os.getpid() == 1  # Then -1 is everything else in the sandbox, and nothing outside it.
    for target in (-1,) if is_sandboxed else (-child, child):
        with contextlib.suppress(OSError):
            os.kill(target, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
