"""Runs a learner's function once, and keeps each line that it ran with the variables of that moment.

The recorder only watches. It passes every event on to the guard, which stops what has to be stopped.
"""

import dis
import inspect
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType, ModuleType
from typing import Any, Literal

from kit.learner_code import guard
from kit.learner_code.fault import Fault, is_learners
from kit.learner_code.functions import file_of
from kit.learner_code.guard import Budget, Outcome
from kit.learner_code.monitor import Stop, this_thread
from kit.tutor.exercise import Function
from kit.tutor.help.snapshots import Copier

MAX_STEPS = 500
MAX_ITEMS_COPIED = 100_000

Tracer = Callable[[FrameType, str, Any], Any]
Event = Literal["line", "return", "raise"]


@dataclass(frozen=True, eq=False)
class Step:
    """The moment before a line runs, or at which it returns or raises."""

    line: int
    variables: dict[str, Any]
    function: str
    event: Event = "line"
    value: Any = None  # What is returned, or the error's text.
    outside: dict[str, Any] = field(
        default_factory=dict, repr=False
    )  # The notebook's variables that it uses.
    filename: str = field(default="", repr=False)
    printed: int = field(default=0, repr=False)  # How many characters so far.
    previous: "Step | None" = field(default=None, repr=False)  # In the same call.
    caller: "Step | None" = field(default=None, repr=False)


@dataclass(frozen=True)
class Recording:
    steps: list[Step]
    outcome: Outcome
    is_whole: bool  # If not, steps are missing before the last one, or after it if the run was stopped.


def record(function: Function, run: Callable[[], Any], budget: Budget) -> Recording:
    """`run()` calls the function."""
    recorder = _Recorder(file_of(inspect.unwrap(function)))
    with guard.stand_ins(function):
        outcome = guard.call(recorder.run, run, budget=budget)
    steps, fault = recorder.steps, outcome.fault
    if fault and fault.kind == "endless" and (place := fault.place):  # End in the loop, not in some helper.
        heads = [
            n
            for n, step in enumerate(steps)
            if step.line == place.number and place.function.endswith(step.function)
        ]
        steps = steps[: heads[-1] + 1] if heads and heads[-1] > len(steps) / 2 else steps
    return Recording(steps, outcome, not recorder.is_full)


@dataclass
class _Call:
    caller: Step | None
    last: Step | None = None
    around: "_Call | None" = None  # A comprehension runs as a call of its own, but is part of this one.
    is_raising: bool = False


class _Recorder:
    def __init__(self, filename: str) -> None:
        self.steps: list[Step] = []
        self.is_full = False
        self._filename = filename  # Followed even if it is the kit's own, so that a teacher can show a rule.
        self._copier = Copier()
        self._calls: dict[FrameType, _Call] = {}
        self._outermost: FrameType | None = None
        self._error: BaseException | None = None
        self._guard: Any = None

    def run(self, run: Callable[[], Any]) -> Any:
        self._guard = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            value = run()
        except Exception as error:
            sys.settrace(self._guard)
            places = [place for place in traceback.walk_tb(error.__traceback__) if self._follows(place[0])]
            if self.is_full and places:
                self._add(*places[-1], "raise", _error_text(error))
            raise
        sys.settrace(self._guard)
        if self.is_full and (frame := self._outermost):
            self._add(frame, frame.f_lineno, "return", self._copier.copy(value))
        return value

    def _follows(self, frame: FrameType) -> bool:
        return is_learners(frame) or frame.f_code.co_filename == self._filename

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Tracer | None:
        guards: Tracer | None = self._guard(frame, event, arg)
        if self.is_full:
            sys.settrace(self._guard)
        if (
            self.is_full
            or not self._follows(frame)
            or frame.f_code.co_filename == "<string>" != self._filename
        ):
            return guards
        waiting = frame.f_back
        while waiting and waiting not in self._calls:
            waiting = waiting.f_back
        outer = self._calls[waiting] if waiting else None
        if outer and frame.f_code.co_name in ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"):
            self._calls[frame] = _Call(outer.caller, outer.last, around=outer)
        else:
            self._calls.setdefault(
                frame, _Call(outer.last if outer else None)
            )  # A generator comes back many times.
        self._outermost = self._outermost if outer else frame

        def on_event(frame: FrameType, event: str, arg: Any) -> Tracer | None:
            if guards:
                guards(frame, event, arg)
            if self.is_full:
                return guards
            try:
                self._note(frame, event, arg)
            except Exception:  # Out of stack or memory. If it got out, Python would switch the guard off.
                self.is_full = True
            return on_event

        return on_event

    def _note(self, frame: FrameType, event: str, arg: Any) -> None:
        call, line = self._calls[frame], frame.f_lineno
        if len(self.steps) >= MAX_STEPS or self._copier.items_copied > MAX_ITEMS_COPIED:
            self.is_full = True
        elif event == "line" and line:
            call.is_raising = False
            self._add(frame, line, "line")
        elif event == "exception" and not isinstance(arg[1], StopIteration | GeneratorExit):
            call.is_raising = True
            if arg[1] is not self._error and not isinstance(arg[1], Stop):  # Once, not in every caller.
                self._error = arg[1]
                self._add(frame, line, "raise", _error_text(arg[1]))
        elif event == "return" and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            if not call.is_raising and not call.around:
                self._add(frame, line, "return", self._copier.copy(arg))
            del self._calls[frame]

    def _add(self, frame: FrameType, line: int, event: Event, value: Any = None) -> None:
        call = self._calls.get(frame) or _Call(None)
        last, code, home = call.last, frame.f_code, frame.f_globals
        variables = self._copies(frame.f_locals, last.variables if last else {})
        used = {name: home[name] for name in _outside_names(code) if name in home}
        outside = self._copies(
            {n: v for n, v in used.items() if not callable(v)}, last.outside if last else {}
        )
        name = code.co_name
        if call.around and (around := call.around.last):
            variables, outside, name = around.variables | variables, around.outside | outside, around.function
        printed = len(this_thread.monitor.printed) if this_thread.monitor else 0
        call.last = Step(
            line, variables, name, event, value, outside, code.co_filename, printed, last, call.caller
        )
        self.steps.append(call.last)

    def _copies(self, variables: Mapping[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: self._copier.copy(value, earlier.get(name))
            for name, value in variables.items()
            if name.isidentifier() and type(value) is not ModuleType
        }


def _error_text(error: BaseException) -> str:
    return Fault("exception", error=error).error_text


@lru_cache(maxsize=256)
def _outside_names(code: CodeType) -> list[str]:
    """Without constants in capitals, and without IPython's `___`, which is an old output."""
    names = {i.argval for i in dis.get_instructions(code) if i.opname.endswith("_GLOBAL")}
    return sorted(name for name in names if not name.isupper() and not name.startswith("_"))
