"""One student's process, watched from outside: its messages, its limits and its end."""

import contextlib
import json
import os
import queue
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from kit.grading.collect.files import MB
from kit.grading.run.sandbox import Sandbox, environment

LOOK_EVERY = 0.2  # seconds
MAX_MESSAGE_BYTES = MB
MAX_PROCESSES = 16
MAX_FILES = 2000
MAX_SLOW_STEPS = 20  # So that a process can't live for ever by announcing steps.


@dataclass(frozen=True)
class Limits:
    """`seconds` is for each step: one exercise, or one statement at the top of a notebook."""

    seconds: float
    memory: int = 1024 * MB
    disk: int = 64 * MB


class Stopped(Exception):
    """The process ended or broke a limit. `cause` completes "Your function ..."."""

    def __init__(self, status: str, cause: str) -> None:
        super().__init__(cause)
        self.status, self.cause = status, cause


class Cancelled(Exception):
    """The teacher stopped the run."""


class Watched:
    """A running Python that writes a line of JSON whenever it starts or ends a step."""

    def __init__(
        self, arguments: list[str], folder: Path, sandbox: Sandbox, limits: Limits, cancel: threading.Event
    ) -> None:
        self._folder, self._limits, self._cancel = folder, limits, cancel
        self._sandboxed = bool(sandbox.bubblewrap)
        self._popen = subprocess.Popen(
            sandbox.command(folder, *arguments),
            cwd=folder,
            env=environment(folder),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._root = psutil.Process(self._popen.pid)
        self._cpu = {self._root: 0.0}  # Every process seen so far, and its processor time at the last look.
        self._looked = self._worked = time.monotonic()
        self._spent = self._spent_before = 0.0
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._closed = False
        self._breach = ""
        threading.Thread(target=self._listen, daemon=True).start()

    def receive(self) -> dict[str, Any]:
        """The next message. Each one starts the clock again."""
        while True:
            if self._cancel.is_set():
                raise Cancelled
            if not self._breach and time.monotonic() - self._looked >= LOOK_EVERY:
                self._breach = self._look()
                if self._breach:
                    self._kill()
            try:
                # After a breach, what was sent before it is still read, to find the step that is to blame.
                line = self._lines.get(timeout=2 if self._breach else LOOK_EVERY)
            except queue.Empty:
                line = None
            if line:
                self._spent_before = self._spent
                return _parsed(line)
            if self._breach or line is not None:
                raise Stopped("error", self._breach or "made Python crash or quit")

    def close(self) -> None:
        """End the process and all that it started."""
        self._closed = True
        self._kill()
        self._popen.wait()

    def _kill(self) -> None:
        if self._popen.returncode is not None:
            return
        for member in {*self._family(), *self._cpu} - {self._root}:
            with contextlib.suppress(psutil.Error):
                member.kill()
        if self._sandboxed:  # Bubblewrap now ends by itself, once nothing at all is left inside it.
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._popen.wait(timeout=5)
                return
        if sys.platform != "win32":
            with contextlib.suppress(OSError):
                os.killpg(self._popen.pid, signal.SIGKILL)
        self._popen.kill()

    def _listen(self) -> None:
        assert self._popen.stdout is not None
        with self._popen.stdout as pipe:
            while not self._closed:
                line = pipe.readline(MAX_MESSAGE_BYTES)
                while not self._closed:
                    with contextlib.suppress(queue.Full):
                        self._lines.put(line, timeout=LOOK_EVERY)
                        break
                if not line:
                    return

    def _family(self) -> list[psutil.Process]:
        try:
            return [self._root, *self._root.children(recursive=True)]
        except psutil.Error:
            return []

    def _look(self) -> str:
        """The limit that has been broken, if any. Running out of time raises at once."""
        family, limits = self._family(), self._limits
        memory, cpu, runnable = 0, 0.0, False
        for member in family:
            with contextlib.suppress(psutil.Error), member.oneshot():
                used = sum(member.cpu_times()[:2])
                cpu += used - self._cpu.get(member, 0)
                self._cpu[member] = used
                memory += member.memory_info().rss
                runnable |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)

        # Working and sleeping are charged, but not waiting for a turn on a busy machine.
        now = time.monotonic()
        if cpu > 0:
            self._worked = now
        asleep = not runnable if sys.platform == "linux" else now - self._worked > 1
        self._spent += max(cpu, min(now - self._looked, 2 * LOOK_EVERY) if asleep else 0)
        self._looked = now

        if self._spent - self._spent_before > limits.seconds or self._spent > MAX_SLOW_STEPS * limits.seconds:
            raise Stopped("timeout", f"was still running after {limits.seconds:g} seconds")
        if memory > limits.memory:
            return f"used more than {limits.memory // MB:,} MB of memory"
        if len(family) > MAX_PROCESSES:
            return "started too many programs"
        written = 0
        for count, size in enumerate(_file_sizes(self._folder)):
            written += size
            if written > limits.disk or count > MAX_FILES:
                return "wrote too much to the disk"
        return ""


def end_strays(scratch: Path) -> None:
    """End processes that cut their ties to a worker. They still have its scratch folder as their home."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if Path(process.environ().get("HOME", "")).is_relative_to(scratch):
                process.kill()


def _parsed(line: bytes) -> dict[str, Any]:
    with contextlib.suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(line), dict):
            return message
    raise Stopped("error", "disturbed the checker")


def _file_sizes(folder: Path) -> Iterator[int]:
    waiting = [str(folder)]
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                yield entry.stat(follow_symlinks=False).st_size
