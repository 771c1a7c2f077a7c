"""Calls a learner's code so that, whatever it does, the caller gets an outcome and the kernel lives on."""

import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any

from kit.learner_code import stand_ins
from kit.learner_code.fault import KIT_FOLDER, Fault, Kind, Place
from kit.learner_code.limits import BOT_BUDGET, RULE_BUDGET, Budget
from kit.learner_code.watch import Stop, Watch, this_thread

__all__ = ["BOT_BUDGET", "RULE_BUDGET", "Budget", "Outcome", "call", "is_active"]

_KINDS: dict[type[BaseException], Kind] = {
    NotImplementedError: "unsolved",
    RecursionError: "recursion",
    MemoryError: "memory",
    SystemExit: "exit",
}


@dataclass(slots=True)
class Outcome:
    """A value or a fault, what was printed on the way, and whether the `forbidden` code was called."""

    value: Any = None
    fault: Fault | None = None
    printed: str = ""
    borrowed: bool = False
    last_return: int | None = None  # The line from which a learner's function last returned.
    steps: int = 0


def is_active() -> bool:
    """Is a learner's code running under the guard, on this thread?"""
    return this_thread.watch is not None


def call(
    function: Callable[..., Any],
    *args: Any,
    budget: Budget = RULE_BUDGET,
    then: Callable[[Any], Any] | None = None,
    forbidden: CodeType | None = None,
    traced: bool = True,
) -> Outcome:
    """Call `function(*args)`, and `then` on its answer, which may be a generator that has yet to run.

    Only KeyboardInterrupt gets out. A call within a guarded call draws on the outer one's budget.
    `traced=False` is only for within `sampling`. It counts no lines, and knows less of where a call ended.
    """
    if watch := this_thread.watch:
        return _run(watch, function, args, then)
    watch = Watch(budget, forbidden, traced)
    outcome = _run_watched(watch, function, args, then)
    outcome.printed, outcome.borrowed, outcome.last_return = watch.printed, watch.borrowed, watch.last_return
    outcome.steps = watch.steps
    return outcome


def _run_watched(
    watch: Watch, function: Callable[..., Any], args: tuple[Any, ...], then: Callable[[Any], Any] | None
) -> Outcome:
    earlier_tracer = sys.gettrace()
    stand_ins.install(getattr(function, "__globals__", {}))
    try:
        this_thread.watch = watch
        if watch.traced:
            sys.settrace(watch.on_call)
        return _run(watch, function, args, then)
    finally:
        this_thread.watch = None
        if watch.traced:
            sys.settrace(earlier_tracer)
        stand_ins.remove()


def _run(
    watch: Watch, function: Callable[..., Any], args: tuple[Any, ...], then: Callable[[Any], Any] | None
) -> Outcome:
    filename = getattr(getattr(function, "__code__", None), "co_filename", "")
    if "-packages" in filename and not filename.startswith(KIT_FOLDER):
        watch.files.add(filename)
    try:
        value = function(*args)
        return Outcome(then(value) if then else value, watch.fault)
    except KeyboardInterrupt:
        raise
    except Stop:
        return Outcome(fault=watch.fault)
    except BaseException as error:
        return Outcome(fault=_fault_from(error, watch))


def _fault_from(error: BaseException, watch: Watch) -> Fault:
    lines = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if watch.owns(frame)]
    # Without its traceback the error no longer keeps the learner's data alive.
    error = error.with_traceback(None)
    return Fault(_KINDS.get(type(error), "exception"), Place.of(*lines[-1]) if lines else None, error)
