"""Calls a learner's code so that, whatever it does, the caller gets an outcome and the kernel lives on.

A `Monitor` counts the lines that a call runs. Stand-ins take the place of what would block, end or flood the
kernel. Since counting is slow, `sampling` lets most calls of a check do without it.
"""

import builtins
import os
import random
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial, wraps
from time import perf_counter
from types import CodeType, FrameType, FunctionType
from typing import Any, TextIO, TypeVar, cast

from kit.learner_code.fault import KIT_FOLDER, CodeLine, Fault, Kind, is_library
from kit.learner_code.functions import Function, copy_of, file_of, globals_of
from kit.learner_code.monitor import BOT_BUDGET as BOT_BUDGET
from kit.learner_code.monitor import IN_BROWSER, LOOK_EVERY, Monitor, Stop, this_thread
from kit.learner_code.monitor import RULE_BUDGET as RULE_BUDGET
from kit.learner_code.monitor import Budget as Budget

F = TypeVar("F", bound=Function)

MAX_SLEEP = 2.0  # seconds in all, for one call
HEADROOM = 50  # calls beyond Python's limit on recursion
BROWSER_DEPTH = 300  # Deeper recursion through C, as in max(key=), can end a browser's Python.
MONITORING_TOOL = 4  # 0 to 2 and 5 are meant for debuggers, coverage, profilers and optimizers.

KINDS: dict[type[BaseException], Kind] = {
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
    return this_thread.monitor is not None


def is_loading() -> bool:
    """Is that code a statement of a saved notebook, which is run only to get at the notebook's functions?"""
    return this_thread.monitor is not None and this_thread.monitor.is_loading


def idle_while_loading(function: F) -> F:
    """Marks a function that shows or changes something. A saved notebook's calls to it do nothing."""

    @wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        if is_loading() and not sys._getframe(1).f_code.co_filename.startswith(KIT_FOLDER):
            return Dummy()
        return function(*args, **kwargs)

    return cast(F, wrapper)


class Dummy:
    """Stands for a board or a picture that was never made. Whatever is done with it, nothing happens."""

    def __call__(self, *args: Any, **kwargs: Any) -> "Dummy":
        return self

    def __iter__(self) -> Iterator[Any]:
        return iter(())

    def __len__(self) -> int:
        return 0

    def __format__(self, spec: str) -> str:
        return ""

    __getattr__ = __getitem__ = __call__


def call(
    function: Function,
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
    if monitor := this_thread.monitor:
        return _run(monitor, function, args, then)
    monitor = Monitor(budget, forbidden, traced)
    outcome = _run_monitored(monitor, function, args, then)
    outcome.printed = monitor.printed
    outcome.borrowed = monitor.borrowed
    outcome.last_return = monitor.last_return
    outcome.steps = monitor.steps
    return outcome


def _run_monitored(
    monitor: Monitor, function: Function, args: tuple[Any, ...], then: Function | None
) -> Outcome:
    """The monitor knows this frame by its name, as the place where a guarded call begins."""
    earlier_tracer = sys.gettrace()
    _install_stand_ins(function)
    try:
        this_thread.monitor = monitor
        if monitor.traced:
            sys.settrace(monitor.on_call)
        return _run(monitor, function, args, then)
    finally:
        this_thread.monitor = None
        if monitor.traced:
            sys.settrace(earlier_tracer)
        _remove_stand_ins()


def _run(monitor: Monitor, function: Function, args: tuple[Any, ...], then: Function | None) -> Outcome:
    filename = file_of(function)
    if "-packages" in filename and not filename.startswith(KIT_FOLDER):
        monitor.files.add(filename)
    try:
        value = function(*args)
        return Outcome(then(value) if then else value, monitor.fault)
    except KeyboardInterrupt:
        raise
    except Stop:
        return Outcome(fault=monitor.fault)
    except BaseException as error:
        return Outcome(fault=_fault_from(error, monitor))


def _fault_from(error: BaseException, monitor: Monitor) -> Fault:
    lines = [(frame, line) for frame, line in traceback.walk_tb(error.__traceback__) if monitor.owns(frame)]
    # Without its traceback the error no longer keeps the learner's data alive.
    error = error.with_traceback(None)
    return Fault(KINDS.get(type(error), "exception"), CodeLine.of(*lines[-1]) if lines else None, error)


# Stand-ins


@contextmanager
def stand_ins(function: object = None) -> Iterator[None]:
    """Keeps the stand-ins for many calls in a row, since installing them takes longer than most calls do."""
    _install_stand_ins(function)
    try:
        yield
    finally:
        _remove_stand_ins()


def _stand_in(original: Function, instead: Function) -> Function:
    """Under the guard it calls `instead(monitor, ...)`. On other threads it is the original."""

    def stand_in(*args: Any, **kwargs: Any) -> Any:
        monitor = this_thread.monitor
        return instead(monitor, *args) if monitor else original(*args, **kwargs)

    return stand_in


def _skip_sleep(monitor: Monitor, seconds: float) -> None:
    monitor.slept += seconds
    # A saved notebook's cell may pause as long as it likes.
    if monitor.slept > MAX_SLEEP and not monitor.is_loading:
        monitor.stop("sleep")


def _refuse_input(monitor: Monitor, *args: Any) -> None:
    monitor.stop("input")


def _refuse_exit(monitor: Monitor, *args: Any) -> None:
    monitor.stop("exit")


class _Stream:
    """Stands in for stdout or stderr: what a guarded call prints goes to its monitor."""

    def __init__(self, original: TextIO) -> None:
        self._original = original

    def write(self, text: str) -> int:
        if monitor := this_thread.monitor:
            monitor.write(text)
            return len(text)
        return self._original.write(text)

    def flush(self) -> None:
        if not this_thread.monitor:
            self._original.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


_real_sleep = time.sleep
_sleep = _stand_in(_real_sleep, _skip_sleep)
_lock = threading.Lock()
_users = 0  # The stand-ins stay until the last of them is done.
_replaced: list[tuple[dict[str, Any], str, Any]] = []
_ABSENT = object()


def _replace(namespace: dict[str, Any], name: str, stand_in: Any) -> None:
    _replaced.append((namespace, name, namespace.get(name, _ABSENT)))
    namespace[name] = stand_in


def _install_stand_ins(function: object) -> None:
    global _users
    learners_globals = globals_of(function)
    with _lock:
        _users += 1
        # The notebook may have run `from time import sleep`.
        if learners_globals.get("sleep") is _real_sleep:
            _replace(learners_globals, "sleep", _sleep)
        if _users > 1:
            return
        _replace(vars(sys), "stdout", _Stream(sys.stdout))
        _replace(vars(sys), "stderr", _Stream(sys.stderr))
        _replace(vars(time), "sleep", _sleep)
        _replace(vars(os), "_exit", _stand_in(os._exit, _refuse_exit))
        _replace(vars(sys), "breakpointhook", _stand_in(sys.breakpointhook, lambda *args: None))
        _replace(vars(builtins), "input", _stand_in(input, _refuse_input))
        for name in ("exit", "quit"):
            _replace(vars(builtins), name, _stand_in(getattr(builtins, name, sys.exit), _refuse_exit))
        if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
            _replace(vars(shell), "ask_exit", _stand_in(getattr(shell, "ask_exit", sys.exit), _refuse_exit))
            show_nothing = _stand_in(shell.display_pub.publish, lambda *args: None)
            _replace(vars(shell.display_pub), "publish", show_nothing)


def _remove_stand_ins() -> None:
    global _users
    with _lock:
        _users -= 1
        while _replaced and not _users:
            namespace, name, original = _replaced.pop()
            if original is _ABSENT:
                namespace.pop(name, None)
            else:
                namespace[name] = original


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Meanwhile chance repeats itself, even after `random.Random()` or `random.seed()`."""
    state, usual, usual_shortcut = random.getstate(), random.Random.seed, random.seed
    # With a deal's own seed, a bot's shuffle would give away the hidden tiles.
    seeds = random.Random(f"seeds {seed}")

    def from_seeds(self: random.Random, a: Any = None, version: int = 2) -> None:
        usual(self, seeds.getrandbits(64) if a is None else a, version)

    random.seed(f"bots {seed}")
    random.Random.seed = from_seeds  # type: ignore[method-assign]
    random.seed = partial(from_seeds, vars(random)["_inst"])
    try:
        yield
    finally:
        random.Random.seed, random.seed = usual, usual_shortcut  # type: ignore[method-assign]
        random.setstate(state)


# Sampling


@contextmanager
def sampling(forbidden: Function | None = None) -> Iterator[bool]:
    """Lets a learner's code run at full speed, and looks in on it every few milliseconds.

    Tracing costs six times a call's own time. A check makes thousands of calls, and nearly all end well.
    Gives True if calls with `traced=False` are safe meanwhile, and will notice a call to `forbidden`.
    """
    can_announce = forbidden is None or (isinstance(forbidden, FunctionType) and not forbidden.__closure__)
    ticks = _ticks() if can_announce else None
    if ticks is None or this_thread.monitor:
        yield False
        return
    limit = sys.getrecursionlimit()
    try:
        if IN_BROWSER:
            sys.setrecursionlimit(min(limit, BROWSER_DEPTH))
        with ticks(), _announced(forbidden) if forbidden else nullcontext():
            yield True
    finally:
        sys.setrecursionlimit(limit)


def _ticks() -> Callable[[], Any] | None:
    """The cheapest way to be woken that works here. Python 3.11 has none on Windows or on a second thread."""
    if threading.current_thread() is not threading.main_thread():
        return None
    if sys.platform not in ("win32", "emscripten") and signal.getsignal(signal.SIGPROF) == signal.SIG_DFL:
        return _timer
    return _loops_and_calls if can_listen() else None


def _look_in(signal_number: int, frame: FrameType | None) -> None:
    monitor = this_thread.monitor
    if not monitor or monitor.traced or monitor.is_looking:
        return
    monitor.is_looking = True  # A look can outlast a tick, and nested looks would overflow C's stack.
    try:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + HEADROOM)  # Runaway recursion leaves no room to look or trace.
        monitor.look_in(frame)
        if not monitor.traced:
            sys.setrecursionlimit(limit)
    finally:
        monitor.is_looking = False


@contextmanager
def _timer() -> Iterator[None]:
    wakeup = signal.set_wakeup_fd(-1)  # An event loop that is waiting for a cell would be flooded.
    signal.signal(signal.SIGPROF, _look_in)
    signal.setitimer(signal.ITIMER_PROF, LOOK_EVERY, LOOK_EVERY)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, signal.SIG_IGN)  # This drops a last tick, which would end the process.
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
        signal.set_wakeup_fd(wakeup)


def _loops_and_calls() -> AbstractContextManager[None]:
    due = 0.0

    def on_event(code: CodeType, start: int, end: int = 0) -> Any:
        nonlocal due
        if end > start or is_library(code.co_filename):  # A jump forward is no loop.
            return vars(sys)["monitoring"].DISABLE
        if perf_counter() > due:
            _look_in(0, sys._getframe(1))
            due = perf_counter() + LOOK_EVERY
        return None

    return listening(on_event, "JUMP", "PY_START")


def can_listen() -> bool:
    return hasattr(sys, "monitoring") and not vars(sys)["monitoring"].get_tool(MONITORING_TOOL)


@contextmanager
def listening(on_event: Function, *names: str) -> Iterator[None]:
    """Meanwhile the function is called for the events of `sys.monitoring` that have these names."""
    monitoring = vars(sys)["monitoring"]
    events = [getattr(monitoring.events, name) for name in names]
    monitoring.use_tool_id(MONITORING_TOOL, "kit")
    try:
        for event in events:
            monitoring.register_callback(MONITORING_TOOL, event, on_event)
        monitoring.set_events(MONITORING_TOOL, sum(events))
        yield
    finally:
        monitoring.set_events(MONITORING_TOOL, 0)
        monitoring.free_tool_id(MONITORING_TOOL)


@contextmanager
def _announced(function: Any) -> Iterator[None]:
    """Meanwhile the function tells the monitor when it is called, by whatever name or way it was reached."""
    twin = copy_of(function, function.__globals__)

    def announce(*args: Any, **kwargs: Any) -> Any:
        if monitor := this_thread.monitor:
            monitor.notice_borrowing(sys._getframe(1))
        return twin(*args, **kwargs)

    function.__code__ = _relay.__code__
    function.__kwdefaults__ = {"_kit_relay_to": announce}
    try:
        yield
    finally:
        function.__code__ = twin.__code__
        function.__kwdefaults__ = twin.__kwdefaults__


def _relay(*args: Any, _kit_relay_to: Function, **kwargs: Any) -> Any:
    return _kit_relay_to(*args, **kwargs)
