"""Lets a learner's code run at full speed, and looks in on it every few milliseconds.

Tracing costs six times a call's own time. A check makes thousands of calls, and nearly all end well.
"""

import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import perf_counter
from types import CodeType, FrameType, FunctionType
from typing import Any

from kit.learner_code.fault import is_library
from kit.learner_code.watch import LOOK_EVERY, this_thread

HEADROOM = 50
MONITORING_TOOL = 4  # 0 to 2 and 5 are meant for debuggers, coverage, profilers and optimizers.


@contextmanager
def sampling(forbidden: Callable[..., Any]) -> Iterator[bool]:
    """Gives True if calls with `traced=False` are safe meanwhile, and notice a call to `forbidden`."""
    ticks = _ticks() if isinstance(forbidden, FunctionType) and not forbidden.__closure__ else None
    if ticks is None or this_thread.watch:
        yield False
        return
    limit = sys.getrecursionlimit()
    try:
        with ticks(), _announced(forbidden):
            yield True
    finally:
        sys.setrecursionlimit(limit)


def _ticks() -> Callable[[], Any] | None:
    """The cheapest way to be woken that works here. Python 3.11 has none on Windows or on a second thread."""
    if threading.current_thread() is not threading.main_thread():
        return None
    if sys.platform not in ("win32", "emscripten") and signal.getsignal(signal.SIGPROF) == signal.SIG_DFL:
        return _timer
    monitoring = getattr(sys, "monitoring", None)
    return _loops_and_calls if monitoring and not monitoring.get_tool(MONITORING_TOOL) else None


def _look_in(signal_number: int, frame: FrameType | None) -> None:
    watch = this_thread.watch
    if not watch or watch.traced or watch.is_looking:
        return
    watch.is_looking = True  # A look can outlast a tick, and nested looks would overflow C's stack.
    try:
        limit = sys.getrecursionlimit()
        sys.setrecursionlimit(limit + HEADROOM)  # Runaway recursion leaves no room to look or trace.
        watch.look_in(frame)
        if not watch.traced:
            sys.setrecursionlimit(limit)
    finally:
        watch.is_looking = False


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


@contextmanager
def _loops_and_calls() -> Iterator[None]:
    monitoring, due = vars(sys)["monitoring"], 0.0

    def on_event(code: CodeType, start: int, end: int = 0) -> Any:
        nonlocal due
        if end > start or is_library(code.co_filename):  # A jump forward is no loop.
            return monitoring.DISABLE
        if perf_counter() > due:
            _look_in(0, sys._getframe(1))
            due = perf_counter() + LOOK_EVERY
        return None

    events = monitoring.events.JUMP, monitoring.events.PY_START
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
    """Meanwhile the function tells the watch when it is called, by whatever name or way it was reached."""
    code = function.__code__
    twin = FunctionType(code, function.__globals__, function.__name__, function.__defaults__)
    twin.__kwdefaults__ = function.__kwdefaults__

    def announce(*args: Any, **kwargs: Any) -> Any:
        if watch := this_thread.watch:
            watch.notice_borrowing(sys._getframe(1))
        return twin(*args, **kwargs)

    function.__code__ = _relay.__code__
    function.__kwdefaults__ = {"_kit_relay_to": announce}
    try:
        yield
    finally:
        function.__code__, function.__kwdefaults__ = code, twin.__kwdefaults__


def _relay(*args: Any, _kit_relay_to: Callable[..., Any], **kwargs: Any) -> Any:
    return _kit_relay_to(*args, **kwargs)
