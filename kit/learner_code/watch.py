"""Follows a learner's code line by line, and stops it when it overruns its budget.

Tracing needs no source code, signals or threads, so it works the same in a cell, a callback and a script.
"""

import opcode
import os
import sys
import threading
from collections.abc import Callable, Iterator
from functools import partial
from time import perf_counter
from types import CodeType, FrameType
from typing import Any, NoReturn

from kit.learner_code.fault import KIT_FOLDER, Fault, Kind, Place, is_learners
from kit.learner_code.limits import Budget, bytes_used, seconds_used

MAX_DEPTH = 250
MAX_PRINTED = 2000
LOOK_EVERY = 0.002

# Python 3.11 reports no lines for `while True: pass`, which is one instruction that jumps to itself.
_SPIN = bytes([opcode.opmap["JUMP_BACKWARD"], 1]) if sys.version_info < (3, 12) else None
_PLUMBING = os.path.dirname(__file__)


class Stop(BaseException):
    """Unwinds a learner's code. `except Exception` does not catch it."""


class _ThisThread(threading.local):
    watch: "Watch | None" = None


this_thread = _ThisThread()


class Watch:
    """The state of one guarded call. `on_call` is the trace function."""

    def __init__(self, budget: Budget, forbidden: CodeType | None, traced: bool = True) -> None:
        self.budget = budget
        self.traced = traced
        self.forbidden = forbidden
        self.borrowed = self.is_looking = False
        self.fault: Fault | None = None
        self.printed = ""
        self.slept = 0.0
        self.last_return: int | None = None
        self.files: set[str] = set()  # Watched even if they are installed like a library.
        self.steps = self._depth = 0
        self._steps_a_call = int(budget.counts_calls)
        self._next_look = perf_counter() + LOOK_EVERY
        self._baseline: tuple[float, int] | None = None
        self._last_run: dict[tuple[int, int], int] = {}

    def on_call(self, frame: FrameType, event: str, arg: Any) -> Callable[..., Any] | None:
        code = frame.f_code
        if is_learners(frame) or code.co_filename in self.files:
            self._depth += 1
            if self._depth > MAX_DEPTH and not self.fault:
                self.fault = Fault("recursion", self._recursive_line(frame))
            if _SPIN and _SPIN in code.co_code:
                frame.f_trace_opcodes = True
            return self._count
        self.steps += self._steps_a_call
        if code is self.forbidden:
            self.notice_borrowing(frame)
        elif code.co_name == "_find_and_load":
            return partial(self._forgive_import, self.steps)
        return None

    def look_in(self, frame: FrameType | None) -> None:
        """Measure a call that is not traced. Once it has overrun, trace it, so that its next line stops."""
        frames = list(self.learner_frames(frame))
        if _is_importing(frame):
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
        self.borrowed = self.borrowed or self._called_by_learner(frame)

    def stop(self, kind: Kind) -> NoReturn:
        """End the call from one of the kit's functions, blaming the learner's line that led there."""
        frame = next(self.learner_frames(sys._getframe()), None)
        self.fault = self.fault or Fault(kind, frame and Place.of(frame, frame.f_lineno))
        if not self.traced:  # Or a bare `except:` could swallow the stop.
            self.look_in(frame)
        raise Stop

    def write(self, text: str) -> None:
        if len(self.printed) < MAX_PRINTED:
            self.printed += text[: MAX_PRINTED - len(self.printed)]

    def owns(self, frame: FrameType) -> bool:
        return is_learners(frame) or frame.f_code.co_filename in self.files

    def learner_frames(self, frame: FrameType | None) -> Iterator[FrameType]:
        """The learner's frames within the guarded call, innermost first."""
        while frame and frame.f_code.co_name != "_run_watched":
            if self.owns(frame):
                yield frame
            frame = frame.f_back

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
        began, memory_before = self._baseline = self._baseline or (seconds_used(), memory)
        if not self.fault:
            if memory - memory_before > self.budget.megabytes * 2**20:
                # A long loop that also grows may hit either limit first, yet its report must repeat.
                self.fault = Fault("memory" if self.steps < 2000 else "endless", self._looping_line(frame))
            elif self.steps > self.budget.steps or seconds_used() - began > self.budget.seconds:
                self.fault = Fault("endless", self._looping_line(frame))
        self._next_look = perf_counter() + LOOK_EVERY

    def _looping_line(self, innermost: FrameType) -> Place:
        """The head of the loop that is going round, whichever of its lines happens to be running."""
        recent = [key for key, step in self._last_run.items() if step > self.steps // 2]
        for frame in reversed(list(self.learner_frames(innermost))):
            if lines := [line for owner, line in recent if owner == id(frame) and line]:
                return Place.of(frame, min(lines))
        return Place.of(innermost, innermost.f_lineno or innermost.f_code.co_firstlineno)

    def _recursive_line(self, frame: FrameType) -> Place:
        """The line that most of the waiting calls are on."""
        waiting = list(self.learner_frames(frame.f_back)) or [frame]
        lines = [(caller.f_code.co_name, caller.f_lineno) for caller in waiting]
        caller = waiting[lines.index(max(sorted(set(lines)), key=lines.count))]
        return Place.of(caller, caller.f_lineno)

    def _called_by_learner(self, frame: FrameType) -> bool:
        """False if another of the kit's functions made the call, which is no fault of the learner's."""
        caller = frame.f_back
        while caller and not self.owns(caller) and caller.f_code.co_name != "_run_watched":
            filename = caller.f_code.co_filename
            if filename.startswith(KIT_FOLDER) and not filename.startswith(_PLUMBING):
                return False
            caller = caller.f_back
        return True

    def _forgive_import(self, steps: int, frame: FrameType, event: str, arg: Any) -> Callable[..., Any]:
        """A first import of a big library takes time and memory that say nothing about the learner's code."""
        if event == "return":
            self._baseline, self.steps = None, steps
        return partial(self._forgive_import, steps)


def _is_importing(frame: FrameType | None) -> bool:
    while frame and frame.f_code.co_name not in ("_run_watched", "_find_and_load"):
        frame = frame.f_back
    return frame is not None and frame.f_code.co_name == "_find_and_load"


class _Rearm:
    """Turns tracing back on, so that a bare `except:` cannot swallow a Stop and carry on unwatched.

    When a trace function raises, Python switches tracing off and then drops the frame's `f_trace`: this.
    """

    def __init__(self, watch: Watch, frame: FrameType) -> None:
        self.watch, self.frame = watch, frame

    def __del__(self) -> None:
        if this_thread.watch is self.watch:
            sys.settrace(self.watch.on_call)
            self.frame.f_trace = self.watch._count
