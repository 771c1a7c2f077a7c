"""Replaces what would block, end or flood the kernel while a learner's code runs, on its thread."""

import builtins
import os
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, TextIO

from kit.learner_code.watch import Watch, this_thread

MAX_SLEEP = 2.0


def _stand_in(original: Callable[..., Any], instead: Callable[..., Any]) -> Callable[..., Any]:
    def stand_in(*args: Any, **kwargs: Any) -> Any:
        watch = this_thread.watch
        return instead(watch, *args) if watch else original(*args, **kwargs)

    return stand_in


def _skip_sleep(watch: Watch, seconds: float) -> None:
    watch.slept += seconds
    if watch.slept > MAX_SLEEP:
        watch.stop("sleep")


def _refuse_input(watch: Watch, *args: Any) -> None:
    watch.stop("input")


def _refuse_exit(watch: Watch, *args: Any) -> None:
    watch.stop("exit")


def _show_nothing(watch: Watch, *args: Any) -> None:
    pass


class _Stream:
    def __init__(self, original: TextIO) -> None:
        self._original = original

    def write(self, text: str) -> int:
        if watch := this_thread.watch:
            watch.write(text)
            return len(text)
        return self._original.write(text)

    def flush(self) -> None:
        if not this_thread.watch:
            self._original.flush()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._original, name)


_real_sleep = time.sleep
_sleep = _stand_in(_real_sleep, _skip_sleep)
_lock = threading.Lock()
_users = 0
_replaced: list[tuple[dict[str, Any], str, Any]] = []
_ABSENT = object()


def _replace(namespace: dict[str, Any], name: str, stand_in: Any) -> None:
    _replaced.append((namespace, name, namespace.get(name, _ABSENT)))
    namespace[name] = stand_in


def install(learners_globals: dict[str, Any]) -> None:
    """Put the stand-ins in place, until the matching `remove`."""
    global _users
    with _lock:
        _users += 1
        if learners_globals.get("sleep") is _real_sleep:
            _replace(learners_globals, "sleep", _sleep)
        if _users > 1:
            return
        _replace(vars(sys), "stdout", _Stream(sys.stdout))
        _replace(vars(sys), "stderr", _Stream(sys.stderr))
        _replace(vars(time), "sleep", _sleep)
        _replace(vars(os), "_exit", _stand_in(os._exit, _refuse_exit))
        _replace(vars(builtins), "input", _stand_in(input, _refuse_input))
        for name in ("exit", "quit"):
            _replace(vars(builtins), name, _stand_in(getattr(builtins, name, sys.exit), _refuse_exit))
        if shell := "IPython" in sys.modules and sys.modules["IPython"].get_ipython():
            _replace(vars(shell), "ask_exit", _stand_in(getattr(shell, "ask_exit", sys.exit), _refuse_exit))
            _replace(vars(shell.display_pub), "publish", _stand_in(shell.display_pub.publish, _show_nothing))


@contextmanager
def kept() -> Iterator[None]:
    """For many guarded calls in a row: installing the stand-ins takes longer than most of them do."""
    install({})
    try:
        yield
    finally:
        remove()


def remove() -> None:
    global _users
    with _lock:
        _users -= 1
        while _replaced and not _users:
            namespace, name, original = _replaced.pop()
            if original is _ABSENT:
                namespace.pop(name, None)
            else:
                namespace[name] = original
