"""Time for the boards: the notebook's event loop, or a simulated clock that moves only when told to."""

import heapq
from collections.abc import Callable
from itertools import count
from typing import Protocol

Callback = Callable[[], object]


class Clock(Protocol):
    """The part of an asyncio event loop that a board uses."""

    def time(self) -> float: ...

    def call_later(self, seconds: float, callback: Callback, /) -> object: ...

    def call_soon_threadsafe(self, callback: Callback, /) -> object: ...


class SimulatedClock:
    """Time that stands still between calls to `advance` or `step`."""

    def __init__(self) -> None:
        self._now = 0.0
        self._order = count()
        self._queue: list[tuple[float, int, Callback]] = []

    def time(self) -> float:
        return self._now

    def call_later(self, seconds: float, callback: Callback) -> None:
        heapq.heappush(self._queue, (self._now + seconds, next(self._order), callback))

    def call_soon_threadsafe(self, callback: Callback) -> None:
        callback()

    def step(self, until: float = float("inf")) -> bool:
        """Jump to the next timer and run it. False if none is due by `until`."""
        if not self._queue or self._queue[0][0] > until:
            return False
        self._now, _order, callback = heapq.heappop(self._queue)
        callback()
        return True

    def advance(self, seconds: float) -> None:
        until = self._now + seconds
        while self.step(until):
            pass
        self._now = until


def notebook_clock() -> Clock | None:
    """The running event loop. A plain script has none."""
    import asyncio  # slow to import, and simulations never need it

    try:
        return asyncio.get_running_loop()
    except RuntimeError:
        return None
