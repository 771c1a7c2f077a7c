"""The first process in a box on Linux.

It prepares once, and then forks a fresh copy of itself for each student. It never reads a student's work
itself, so no copy knows anything of another.
"""

import contextlib
import ctypes
import faulthandler
import gc
import json
import os
import resource
import shutil
import signal
import socket
import sys
from pathlib import Path
from typing import Any

from kit.classroom.run.inside import Host

PATIENCE = 60  # How many times its limit a step may last by the clock, should nobody be left to stop it.
PR_SET_DUMPABLE, PR_SET_CHILD_SUBREAPER = 4, 36

prctl = ctypes.CDLL(None).prctl


class Channel:
    """Lines of JSON to and from the teacher's process. Standard input and output then lead nowhere."""

    def __init__(self, connection: int, seconds: float) -> None:
        self._out = os.fdopen(connection, "w", encoding="ascii")
        self._in = os.fdopen(os.dup(connection), "rb")
        self._nowhere = os.open(os.devnull, os.O_RDWR)
        self._seconds = seconds
        self.speaker = os.getpid()
        for standard in (0, 1, 2):
            os.dup2(self._nowhere, standard)

    def send(self, **message: object) -> None:
        if os.getpid() != self.speaker:  # The student's code has made a copy of this process.
            os._exit(0)
        faulthandler.dump_traceback_later(PATIENCE * self._seconds, exit=True, file=self._nowhere)
        print(json.dumps(message), file=self._out, flush=True)

    def receive(self) -> Any:
        """Waits for the next message, and ends the process if there will be none."""
        faulthandler.cancel_dump_traceback_later()
        return json.loads(self._in.readline() or os._exit(0))


def main() -> None:
    module, shared, limits = sys.argv[1:]
    control = socket.socket(fileno=os.dup(0))
    host = Host(module, Path(shared))
    prctl(PR_SET_DUMPABLE, 0, 0, 0, 0)  # A student's code can't look into this process, or change it.
    prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)  # Nor can it leave a program behind, out of sight.
    # The sandbox's first process gets only signals that it handles.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    gc.freeze()
    as_started = _settings()
    while _settings() == as_started:
        control.send(b"+")
        if not (connections := socket.recv_fds(control, 1, 1)[1]):
            return
        if (child := os.fork()) == 0:
            try:
                control.close()
                _work(host, connections[0], json.loads(limits))
            finally:
                os._exit(0)
        os.close(connections[0])
        with contextlib.suppress(OSError):
            control.recv(1)
        _clear_away(child)


def _work(host: Host, connection: int, limits: dict[str, Any]) -> None:
    os.setsid()
    prctl(PR_SET_DUMPABLE, 1, 0, 0, 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    channel = Channel(connection, limits["seconds"])
    # The system refuses at once what the teacher's process would notice only a moment later.
    most = {
        resource.RLIMIT_DATA: limits["memory"],
        resource.RLIMIT_FSIZE: limits["disk"],
        resource.RLIMIT_CORE: 0,
    }
    for kind, size in most.items():
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(kind, (size, size))
    host.begin(channel.receive(), channel.send)
    gc.freeze()
    while _converse_in_a_fork(host, channel):
        host.say_whether_fresh()


def _converse_in_a_fork(host: Host, channel: Channel) -> bool:
    """Whatever a conversation changes in memory ends with the fork. False if the fork came to harm."""
    message = channel.receive()
    if (child := os.fork()) == 0:
        status = 1
        try:
            channel.speaker = os.getpid()
            while host.hear(message):
                message = channel.receive()
            status = 0
        finally:
            os._exit(status)
    return os.waitpid(child, 0)[1] == 0


def _settings() -> object:
    """What one student's code could change from outside, and the next one's would inherit."""
    scheduling = os.getpriority(os.PRIO_PROCESS, 0), os.sched_getaffinity(0)
    return Path("/proc/self/limits").read_bytes(), scheduling, os.stat(".").st_mode


def _clear_away(child: int) -> None:
    """End all that a student started, and remove all that they wrote. If that fails, this process ends."""
    is_sandboxed = os.getpid() == 1  # Then -1 is everything else in the sandbox, and nothing outside it.
    for target in (-1,) if is_sandboxed else (-child, child):
        with contextlib.suppress(OSError):
            os.kill(target, signal.SIGKILL)
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
    for entry in os.scandir():
        if entry.is_dir(follow_symlinks=False):
            shutil.rmtree(entry)
        else:
            os.unlink(entry)
