"""Follows a learner's code line by line, and stops it when it overruns its budget.

A traced call needs no source code, signals or threads, so it works in a cell, a callback and a script.
"""

import opcode
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, NoReturn

from kit.learner_code.fault import KIT_FOLDER, CodeLine, Fault, Kind, is_learners

IN_BROWSER = sys.platform == "emscripten"
BROWSER_SLOWDOWN = 4
MAX_DEPTH = 250  # of calls
MAX_PRINTED = 2000  # characters
LOOK_EVERY = 0.002  # seconds

# Python 3.11 reports no lines for `while True: pass`, which is one instruction that jumps to itself.
_SPIN = bytes([opcode.opmap["JUMP_BACKWARD"], 1]) if sys.version_info < (3, 12) else None
_PLUMBING = os.path.dirname(__file__)
# The names of the functions in which a guarded call begins, and in which Python imports a module.
_GUARD = "_run_monitored"
_IMPORT = "_find_and_load"


@dataclass(frozen=True)
class Budget:
    """Lines that a call may run. Seconds of processor time are the backstop for lines that are each slow."""

    steps: int
    seconds: float
    megabytes: int = 40  # of growth: one more line can multiply it before the next look
    counts_calls: bool = False  # whether each call within the kit or a library is a step too


RULE_BUDGET = Budget(steps=400_000, seconds=1.2)
BOT_BUDGET = Budget(steps=3_000_000, seconds=1.7, megabytes=100)


def seconds_used() -> float:
    """A clock that stands still while this thread waits. A browser has none: there it runs slow."""
    return time.perf_counter() / BROWSER_SLOWDOWN if IN_BROWSER else time.thread_time()


def bytes_used() -> int:
    if IN_BROWSER:  # Its memory never shrinks, so growth shows only once what is free has been used up.
        return int(import_module("pyodide_js")._module.HEAPU8.length)
    if sys.platform == "linux":  # Importing psutil takes longer than most checks.
        with open("/proc/self/statm", "rb", buffering=0) as pages:
            return int(pages.read(200).split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return int(import_module("psutil").Process().memory_info().rss)


class Stop(BaseException):
    """Unwinds a learner's code. `except Exception` does not catch it."""


class _ThisThread(threading.local):
    monitor: "Monitor | None" = None


this_thread = _ThisThread()


class Monitor:
    """The state of one guarded call. `on_call` is the trace function."""

    def __init__(self, budget: Budget, forbidden: CodeType | None, traced: bool = True) -> None:
        self.budget = budget
        self.traced = traced
        self.forbidden = forbidden
        self.borrowed = False  # The learner's code has called the forbidden code.
        self.is_looking = False
        self.is_loading = False
        self.fault: Fault | None = None
        self.printed = ""
        self.slept = 0.0
        self.last_return: int | None = None
        self.files: set[str] = set()  # Followed even if they are installed like a library.
        self.steps = self._depth = 0
        self._steps_a_call = int(budget.counts_calls)
        self._next_look = perf_counter() + LOOK_EVERY
        # The processor time and the memory at the first look.
        self._baseline: tuple[float, int] | None = None
        # For a frame's id and a line, the step at which that line last ran.
        self._last_run: dict[tuple[int, int], int] = {}

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any] | None:
        code = frame.f_code
        if is_learners(frame) or code.co_filename in self.files:  # As `owns`, which would cost a call.
            self._depth += 1
            if self._depth > MAX_DEPTH and not self.fault:
                self.fault = Fault("recursion", self._recursive_line(frame))
            if _SPIN and _SPIN in code.co_code:
                frame.f_trace_opcodes = True
            return self._count
        self.steps += self._steps_a_call
        if code is self.forbidden:
            self.notice_borrowing(frame)
        elif code.co_name == _IMPORT:
            return partial(self._forgive_import, self.steps)
        return None

    def look_in(self, frame: FrameType | None) -> None:
        """Measure a call that is not traced. Once it has overrun, trace it, so that its next line stops."""
        frames = list(self.learner_frames(frame))
        if any(caller.f_code.co_name == _IMPORT for caller in _stack_from(frame)):
            self._baseline = None
        elif frames and not self.fault:
            self._look(frames[0])
        if frames and self.fault:
            self.traced = True
            sys.settrace(self.on_call)
            for running in frames:
                running.f_trace = self.on_call(running, "call", None)

    def notice_borrowing(self, frame: FrameType) -> None:
        """The forbidden function is starting in this frame."""
        for caller in _stack_from(frame.f_back):
            if self.owns(caller):
                break
            filename = caller.f_code.co_filename
            if filename.startswith(KIT_FOLDER) and not filename.startswith(_PLUMBING):
                return  # Another of the kit's functions made the call, which is no fault of the learner's.
        self.borrowed = True

    def stop(self, kind: Kind) -> NoReturn:
        """End the call from one of the kit's functions, blaming the learner's line that led there."""
        frame = next(self.learner_frames(sys._getframe()), None)
        self.fault = self.fault or Fault(kind, frame and CodeLine.of(frame, frame.f_lineno))
        if not self.traced:  # Or a bare `except:` could swallow the stop.
            self.look_in(frame)
        raise Stop

    def write(self, text: str) -> None:
        self.printed += text[: MAX_PRINTED - len(self.printed)]

    def owns(self, frame: FrameType) -> bool:
        return is_learners(frame) or frame.f_code.co_filename in self.files

    def learner_frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        """The learner's frames within the guarded call, innermost first."""
        return filter(self.owns, _stack_from(frame))

    def _count(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        if event == "return":
            self._depth -= 1
            self.last_return = frame.f_lineno
        elif event != "exception":
            self.steps += 1
            if self._baseline:
                self._last_run[id(frame), frame.f_lineno] = self.steps
            if self.steps > self.budget.steps or perf_counter() > self._next_look:
                self._look(frame)
            if self.fault:
                frame.f_trace = _Rearm(self, frame)  # type: ignore[assignment]
                raise Stop
        return self._count

    def _look(self, frame: FrameType) -> None:
        """Measure time and memory. Most calls are over before the first look, and so never pay for one."""
        memory = bytes_used()
        self._baseline = self._baseline or (seconds_used(), memory)
        began, memory_before = self._baseline
        if not self.fault:
            if memory - memory_before > self.budget.megabytes * 2**20:
                # A long loop that also grows may hit either limit first, yet its report must repeat.
                self.fault = Fault("memory" if self.steps < 2000 else "endless", self._looping_line(frame))
            elif self.steps > self.budget.steps or seconds_used() - began > self.budget.seconds:
                self.fault = Fault("endless", self._looping_line(frame))
        self._next_look = perf_counter() + LOOK_EVERY

    def _looping_line(self, innermost: FrameType) -> CodeLine:
        """The head of the loop that is going round, whichever of its lines happens to be running."""
        recent = [key for key, step in self._last_run.items() if step > self.steps // 2]
        for frame in reversed(list(self.learner_frames(innermost))):
            if lines := [line for owner, line in recent if owner == id(frame) and line]:
                return CodeLine.of(frame, min(lines))
        return CodeLine.of(innermost, innermost.f_lineno or innermost.f_code.co_firstlineno)

    def _recursive_line(self, frame: FrameType) -> CodeLine:
        """The line that most of the waiting calls are on."""
        waiting = list(self.learner_frames(frame.f_back)) or [frame]
        lines = [(caller.f_code.co_name, caller.f_lineno) for caller in waiting]
        caller = waiting[lines.index(max(sorted(set(lines)), key=lines.count))]
        return CodeLine.of(caller, caller.f_lineno)

    def _forgive_import(self, steps: int, frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        """A first import of a big library takes time and memory that say nothing about the learner's code."""
        if event == "return":
            self._baseline = None
            self.steps = steps
        return partial(self._forgive_import, steps)


def _stack_from(frame: FrameType | None) -> Iterator[FrameType]:
    """The frame and its callers, as far as the start of the guarded call."""
    while frame and frame.f_code.co_name != _GUARD:
        yield frame
        frame = frame.f_back


class _Rearm:
    """Turns tracing back on, so that a bare `except:` cannot swallow a Stop and carry on unseen.

    When a trace function raises, Python switches tracing off and then drops the frame's `f_trace`: this.
    """

    def __init__(self, monitor: Monitor, frame: FrameType) -> None:
        self.monitor = monitor
        self.frame = frame

    def __del__(self) -> None:
        if this_thread.monitor is self.monitor:
            sys.settrace(self.monitor.on_call)
            self.frame.f_trace = self.monitor._count
