"""A progress bar for long experiments: in a notebook, in the browser and in a terminal."""

import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from tqdm import tqdm

from kit.language import _
from kit.learner_code import guard

T = TypeVar("T")

ROUNDS = _("{n_fmt}/{total_fmt} rounds, {remaining} to go")
ITEMS = _("{n_fmt}/{total_fmt}, {remaining} to go")


class Bar(tqdm):  # type: ignore[type-arg]
    """tqdm without the thread and the lock between processes, which a browser does not have."""

    monitor_interval = 0
    _lock = threading.RLock()


class NotebookLine:
    """A line of output that tqdm rewrites. It begins and ends empty, so a saved notebook shows no trace."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self.handle = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        self.handle.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass


def _is_in_a_kernel() -> bool:
    ipython = sys.modules.get("IPython")
    return bool(ipython and hasattr(ipython.get_ipython(), "kernel"))


@contextmanager
def passing_notes(*, wanted: bool = True) -> Iterator[Callable[[str], None]]:
    """Gives a function that says in a notebook what is going on. The last note goes when the block ends."""
    line = NotebookLine() if wanted and _is_in_a_kernel() else None

    def say(text: str) -> None:
        if line:
            line.write(text)
            sys.stdout.flush()  # This waits until it is sent. One long step would starve the sending thread.

    try:
        yield say
    finally:
        say("")


def bar_of(items: Iterable[Any], *, wanted: bool = True, count: str = ROUNDS) -> Bar:
    """The bar itself, for a caller that writes notes on it. It is silent while code is checked or loaded."""
    if not wanted or guard.is_active():
        return Bar(items, disable=True)
    if not _is_in_a_kernel():
        return Bar(items, leave=False, disable=None)
    shape = "{l_bar}{bar:30}| " + count + "{postfix}"
    return Bar(items, leave=False, file=NotebookLine(), bar_format=shape, miniters=1)


def progress_bar(items: Iterable[T]) -> Iterator[T]:
    """The items, with a bar that shows how far the loop is: `for seed in kit.progress_bar(range(400)):`."""
    with bar_of(items, count=ITEMS) as bar:
        yield from bar
