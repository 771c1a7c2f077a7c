"""One student's process, watched from outside: its messages and its limits."""

import contextlib
import json
import os
import queue
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Literal

import psutil

from kit.classroom.collect.files import MB
from kit.language import _

LOOK_EVERY = 0.2  # seconds
MAX_MESSAGE_BYTES = MB
MAX_PROCESSES = 16
MAX_FILES = 2000
# On macOS, psutil raises SystemError for some processes that are not ours to look at.
PSUTIL_ERRORS = (psutil.Error, OSError, SystemError)

Cause = Literal["time", "memory", "processes", "disk", "crash", "garbled"]


@dataclass(frozen=True)
class Limits:
    """`seconds` is for each step, from one message to the next, such as one exercise."""

    seconds: float
    memory: int = 1024 * MB
    disk: int = 64 * MB
    slow_steps: float = 20  # In all, so that a process can't live for ever by announcing steps.


class Stopped(Exception):
    """The process ended or broke a limit. Its text is a sentence about "the code"."""

    def __init__(self, cause: Cause, limits: Limits) -> None:
        sentences = {
            "time": _("The code was still running after {seconds:g} s.", seconds=limits.seconds),
            "memory": _("The code used more than {size} MB of memory.", size=limits.memory // MB),
            "processes": _("The code started too many programs."),
            "disk": _("The code wrote too much to the disk."),
            "crash": _("The code made Python crash or quit."),
            "garbled": _("The code disturbed the checker."),
        }
        super().__init__(sentences[cause])
        self.cause, self.status = cause, "timeout" if cause == "time" else "error"


class Cancelled(Exception):
    """The teacher stopped the run."""


class Worker:
    """A running Python that writes a line of JSON whenever it starts or ends a step."""

    def __init__(
        self,
        pipes: tuple[IO[bytes], IO[bytes]],
        family: Callable[[], list[psutil.Process]],
        folder: Path,
        limits: Limits,
        cancel: threading.Event,
    ) -> None:
        self.limits, self._family, self._folder, self._cancel = limits, family, folder, cancel
        self._to, self._from = pipes
        self._cpu: dict[psutil.Process, float] = {}  # Every process seen so far, and its processor time then.
        self._looked = self._measured = self._worked = time.monotonic()
        self._spent = self._spent_before = 0.0
        self._lines: queue.Queue[bytes] = queue.Queue(maxsize=16)
        self._closed = False
        self._breach: Cause | None = None
        threading.Thread(target=self._listen, daemon=True).start()

    def send(self, **message: object) -> None:
        """For a small message, which the pipe takes without waiting. A dead process shows at `receive`."""
        # Waiting for us is not charged. But after 1 s a look is due, or quick steps would add up to one.
        if time.monotonic() - self._measured < 1:
            self._looked = time.monotonic()
        with contextlib.suppress(OSError):
            self._to.write(json.dumps(message).encode() + b"\n")
            self._to.flush()

    def receive(self) -> dict[str, Any]:  # noqa: C901
        """The next message. Each one starts the clock again."""
        while True:
            if self._cancel.is_set():
                raise Cancelled
            if not self._breach and time.monotonic() - self._looked >= LOOK_EVERY:
                self._breach = self._look()
                if self._breach:
                    kill([*self._family(), *self._cpu])
            try:
                # After a breach, what was sent before it is still read, to find the step that is to blame.
                line = self._lines.get(timeout=2 if self._breach else LOOK_EVERY)
            except queue.Empty:
                line = None
            if line:
                self._spent_before = self._spent
                with contextlib.suppress(ValueError, RecursionError):
                    if isinstance(message := json.loads(line), dict):
                        return message
                raise Stopped("garbled", self.limits)
            if self._breach or line is not None:
                raise Stopped(self._breach or "crash", self.limits)

    def close(self) -> None:
        self._closed = True
        kill(list(self._cpu))
        with contextlib.suppress(OSError):
            self._to.close()

    def _listen(self) -> None:
        with self._from as pipe:
            while not self._closed:
                line = pipe.readline(MAX_MESSAGE_BYTES)
                while not self._closed:
                    with contextlib.suppress(queue.Full):
                        self._lines.put(line, timeout=LOOK_EVERY)
                        break
                if not line:
                    return

    def _look(self) -> Cause | None:
        """The limit that has been broken, if any. Running out of time raises at once."""
        family, limits = self._family(), self.limits
        memory, cpu, runnable = 0, 0.0, False
        for member in family:
            with contextlib.suppress(*PSUTIL_ERRORS), member.oneshot():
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
        is_waiting_for_us = not self._lines.empty()
        self._spent += max(cpu, min(now - self._looked, 2 * LOOK_EVERY) * (asleep and not is_waiting_for_us))
        self._looked = self._measured = now

        if (
            self._spent - self._spent_before > limits.seconds
            or self._spent > limits.slow_steps * limits.seconds
        ):
            raise Stopped("time", limits)
        if memory > limits.memory:
            return "memory"
        if len(family) > MAX_PROCESSES:
            return "processes"
        written = 0
        for count, size in enumerate(_file_sizes(self._folder)):
            written += size
            if written > limits.disk or count > MAX_FILES:
                return "disk"
        return None


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with contextlib.suppress(*PSUTIL_ERRORS):
            process.kill()


def end_strays(scratch: Path) -> None:
    """End processes that cut their ties to a worker. They still have its scratch folder as their home."""
    with contextlib.suppress(*PSUTIL_ERRORS):
        for process in psutil.process_iter():
            with contextlib.suppress(*PSUTIL_ERRORS):
                if Path(process.environ().get("HOME", "")).is_relative_to(scratch):
                    process.kill()


def _file_sizes(folder: Path) -> Iterator[int]:
    waiting = [str(folder)]
    while waiting:
        with contextlib.suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                yield entry.stat(follow_symlinks=False).st_size
