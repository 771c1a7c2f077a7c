"""Time for the boards: the notebook's own, or a simulated one that moves only when told to."""

from __future__ import annotations

import heapq
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count
from threading import get_ident
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop

Callback = Callable[[], object]


class Timer(Protocol):
    def cancel(self) -> None: ...


class Clock(Protocol):
    def now(self) -> float:
        """Seconds since some fixed moment."""

    def call_later(self, seconds: float, callback: Callback) -> Timer: ...

    def call_soon(self, callback: Callback) -> None:
        """Run the callback where the timers run. Any thread may ask."""


@dataclass(frozen=True)
class LoopClock:
    """Real time. Some kernels deliver clicks on another thread, so everything goes through one loop."""

    loop: AbstractEventLoop
    thread: int = field(default_factory=get_ident)  # the loop's

    def now(self) -> float:
        return self.loop.time()

    def call_later(self, seconds: float, callback: Callback) -> Timer:
        return self.loop.call_later(seconds, callback)

    def call_soon(self, callback: Callback) -> None:
        if get_ident() == self.thread:
            callback()
        else:
            self.loop.call_soon_threadsafe(callback)


@dataclass(eq=False)
class _SimulatedTimer:
    callback: Callback | None

    def cancel(self) -> None:
        self.callback = None


class SimulatedClock:
    """Time that stands still between calls to `advance` or `step`."""

    def __init__(self) -> None:
        self._now = 0.0
        self._order = count()
        self._queue: list[tuple[float, int, _SimulatedTimer]] = []

    def now(self) -> float:
        return self._now

    def call_later(self, seconds: float, callback: Callback) -> Timer:
        timer = _SimulatedTimer(callback)
        heapq.heappush(self._queue, (self._now + max(seconds, 0), next(self._order), timer))
        return timer

    def call_soon(self, callback: Callback) -> None:
        callback()

    def step(self, until: float = float("inf")) -> bool:
        """Jump to the next timer and run it. False if none is due by `until`."""
        while self._queue and self._queue[0][0] <= until:
            due, _, timer = heapq.heappop(self._queue)
            if timer.callback:
                self._now = due
                timer.callback()
                return True
        return False

    def advance(self, seconds: float) -> None:
        until = self._now + seconds
        while self.step(until):
            pass
        self._now = until


def current_clock() -> Clock:
    """The notebook's clock. A plain script has no event loop, and there time stands still."""
    import asyncio  # slow to import, and simulations never need it

    try:
        return LoopClock(asyncio.get_running_loop())
    except RuntimeError:
        return SimulatedClock()
