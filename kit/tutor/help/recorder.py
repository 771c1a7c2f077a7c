"""Runs a learner's function once, and keeps each line that it ran with the variables of that moment.

The recorder only watches. It passes every event on to the guard, which stops what has to be stopped.
"""

import inspect
import sys
import traceback
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, islice
from operator import is_
from types import FrameType, ModuleType
from typing import Any, Literal

from kit.language import ngettext
from kit.learner_code import guard
from kit.learner_code.fault import error_text, is_learners, shorten
from kit.learner_code.forms import literal
from kit.learner_code.functions import file_of, globals_used
from kit.learner_code.guard import Budget, Outcome
from kit.learner_code.monitor import Stop, this_thread
from kit.tutor.exercise import Function

MAX_STEPS = 500
MAX_ITEMS_COPIED = 100_000
MAX_ITEMS = 1000  # in one value
MAX_DEPTH = 12
MAX_TEXT = 400
EXCERPT_ITEMS = 12

_ATOMS = {int, float, bool, type(None)}
_DICTS = {dict, defaultdict, Counter, OrderedDict}
_VIEWS = {type({}.keys()), type({}.values()), type({}.items())}
_CONTAINERS = {list, tuple, set, frozenset, deque, *_DICTS, *_VIEWS}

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
    outside: dict[str, Any] = field(default_factory=dict, repr=False)  # The notebook's variables in use.
    filename: str = field(default="", repr=False)
    printed: int = field(default=0, repr=False)  # How many characters so far.
    previous: "Step | None" = field(default=None, repr=False)  # In the same call.
    callers: "tuple[Step, ...]" = field(default=(), repr=False)  # Of the waiting calls, outermost first.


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
        in_loop = [s for s in steps if s.line == place.number and place.function.endswith(s.function)]
        if in_loop and (last := steps.index(in_loop[-1])) > len(steps) / 2:
            steps = steps[: last + 1]
    return Recording(steps, outcome, not recorder.is_full)


@dataclass
class _Call:
    callers: tuple[Step, ...] = ()
    last: Step | None = None
    part_of: "_Call | None" = None  # A comprehension runs as a call of its own, but belongs to another.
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
                self._add(*places[-1], "raise", error_text(error))
            raise
        sys.settrace(self._guard)
        if self.is_full and (frame := self._outermost):
            self._add(frame, frame.f_lineno, "return", self._copier.copy(value))
        return value

    def _follows(self, frame: FrameType) -> bool:
        return is_learners(frame) or frame.f_code.co_filename == self._filename

    def _on_call(self, frame: FrameType, event: str, arg: Any) -> Tracer | None:
        guards_tracer: Tracer | None = self._guard(frame, event, arg)
        if self.is_full:
            sys.settrace(self._guard)
            return guards_tracer
        is_generated = frame.f_code.co_filename == "<string>" and self._filename != "<string>"
        if is_generated or not self._follows(frame):
            return guards_tracer
        self._enter(frame)

        def on_event(frame: FrameType, event: str, arg: Any) -> Tracer | None:
            if guards_tracer:
                guards_tracer(frame, event, arg)
            if self.is_full:
                return guards_tracer
            try:
                self._note(frame, event, arg)
            except Exception:  # Out of stack or memory. If it got out, Python would switch the guard off.
                self.is_full = True
            return on_event

        return on_event

    def _enter(self, frame: FrameType) -> None:
        waiting = frame.f_back
        while waiting and waiting not in self._calls:
            waiting = waiting.f_back
        outer = self._calls[waiting] if waiting else None
        if not outer:
            self._outermost = frame
        if outer and frame.f_code.co_name in ("<genexpr>", "<listcomp>", "<setcomp>", "<dictcomp>"):
            self._calls[frame] = _Call(outer.callers, outer.last, part_of=outer)
        elif frame not in self._calls:  # A generator comes back many times.
            self._calls[frame] = _Call((*outer.callers, outer.last) if outer and outer.last else ())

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
                self._add(frame, line, "raise", error_text(arg[1]))
        elif event == "return" and not frame.f_code.co_flags & inspect.CO_GENERATOR:
            if not call.is_raising and not call.part_of:
                self._add(frame, line, "return", self._copier.copy(arg))
            del self._calls[frame]

    def _add(self, frame: FrameType, line: int, event: Event, value: Any = None) -> None:
        call = self._calls.get(frame) or _Call()
        last, code, name = call.last, frame.f_code, frame.f_code.co_name
        variables = self._copies(frame.f_locals, last.variables if last else {})
        outside = self._copies(_outside_variables(frame), last.outside if last else {})
        if call.part_of and (outer := call.part_of.last):
            variables, outside, name = outer.variables | variables, outer.outside | outside, outer.function
        printed = len(this_thread.monitor.printed) if this_thread.monitor else 0
        call.last = Step(
            line, variables, name, event, value, outside, code.co_filename, printed, last, call.callers
        )
        self.steps.append(call.last)

    def _copies(self, variables: Mapping[str, Any], earlier: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: self._copier.copy(value, earlier.get(name))
            for name, value in variables.items()
            if name.isidentifier() and type(value) is not ModuleType
        }


def _outside_variables(frame: FrameType) -> dict[str, Any]:
    """The notebook's variables that the code uses, but no constant, and not IPython's old output `___`."""
    code, home = frame.f_code, frame.f_globals
    names = sorted(name for name in globals_used(code) if name in code.co_names and name in home)
    return {n: home[n] for n in names if not (n.isupper() or n.startswith("_") or callable(home[n]))}


@dataclass(frozen=True)
class Excerpt:
    """Stands for a value that was too big to copy at every step."""

    start: Any
    size: int

    def __repr__(self) -> str:
        return "..."


class Copier:
    """Copies values as they are now. An object of the learner's own class is kept, not copied."""

    def __init__(self) -> None:
        self.items_copied = 0
        self._left = 0

    def copy(self, value: Any, earlier: Any = None) -> Any:
        """Gives `earlier` itself if nothing has changed, so that steps share what they can."""
        self._left = MAX_ITEMS
        made = self._copy(value, earlier, MAX_DEPTH)
        self.items_copied += MAX_ITEMS - self._left
        return made

    def _copy(self, value: Any, earlier: Any, depth: int) -> Any:
        kind = type(value)
        if kind in (str, bytes, bytearray) and len(value) > MAX_ITEMS:
            return Excerpt(value[: MAX_TEXT // 4], len(value))
        if kind is bytearray:
            return value.copy()
        if kind not in _CONTAINERS or (kind is tuple and len(value) < 4 and {*map(type, value)} <= _ATOMS):
            return value
        if not depth or self._left <= 0:
            return Excerpt(..., len(value))
        count = len(value) if len(value) <= self._left else min(EXCERPT_ITEMS, len(value))
        self._left -= count
        earlier = earlier.start if type(earlier) is Excerpt else earlier
        made = self._first_items(value, earlier, count, depth)
        made = earlier if _is_same(made, earlier) else made
        return made if count == len(value) else Excerpt(made, len(value))

    def _first_items(self, value: Any, earlier: Any, count: int, depth: int) -> Any:
        kind = type(value)
        if kind in (set, frozenset):
            return value.copy() if count == len(value) else kind(islice(value, count))
        if kind in _DICTS:
            old = earlier.values() if type(earlier) is dict else ()
            return dict(zip(value, self._each(value.values(), old, count, depth), strict=False))
        old = earlier if type(earlier) in (list, tuple, deque) else ()
        items = self._each(value, old, count, depth)
        return items if kind in _VIEWS else kind(items)

    def _each(self, items: Iterable[Any], earlier: Iterable[Any], count: int, depth: int) -> list[Any]:
        old = iter(earlier)
        return [self._copy(item, next(old, None), depth - 1) for item in islice(items, count)]


def _is_same(one: Any, other: Any) -> bool:
    if type(one) is not type(other) or len(one) != len(other):
        return False
    if type(one) is dict:
        one, other = chain(one, one.values()), chain(other, other.values())
    return all(map(is_, one, other))


def value_text(value: Any) -> str:
    """The same on every run, and never longer than a few lines."""
    if type(value) is Excerpt:
        start = shorten(value_text(value.start), MAX_TEXT // 3)
        size = value.size
        return ngettext("{start} and so on: {n} item", "{start} and so on: {n} items", size, start=start)
    if type(value) is deque:
        return f"deque({value_text(list(value))})"
    return shorten(literal(value), MAX_TEXT)
