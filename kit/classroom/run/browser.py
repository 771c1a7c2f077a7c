"""The browser's box, as the teacher's Python sees it. static/box.js is the other end of its messages.

The command and the teacher's desk both use this, so it touches no process or thread.
"""

import asyncio
import itertools
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from time import monotonic

from kit import language
from kit.classroom.run.box import (
    Box,
    Limits,
    Message,
    Purpose,
    Stopped,
    T,
    Worker,
    as_text,
    failed_to_start,
    read_message,
)

SECONDS_TO_START = 300


class Collapsed(Exception):
    """The frame has died with all its workers, and any of them may have used up the browser's memory."""


class BrowserBox(Box):
    """`tell` sends a message to the page, and the page's messages go to `hear`."""

    def __init__(self, purpose: Purpose, lanes: int, tell: Callable[[str], object]) -> None:
        super().__init__(purpose, lanes)
        self._tell = tell
        self._numbers = itertools.count(1)
        self._inboxes: dict[int, asyncio.Queue[Message]] = {}
        self._opening: asyncio.Future[Message] | None = None
        self._one_at_a_time = asyncio.Lock()
        self._is_alone = False

    def tell(self, **message: object) -> None:
        self._tell(json.dumps(message))

    def hear(self, text: str) -> None:
        message = json.loads(text)
        if "worker" in message:
            if inbox := self._inboxes.get(message["worker"]):
                inbox.put_nowait(message)
        elif self._opening and not self._opening.done():
            self._opening.set_result(message)
        elif message.get("collapsed"):
            self._opening = None
            news = {"stopped": "crash"} if self._is_alone else message
            for inbox in self._inboxes.values():
                inbox.put_nowait(news)

    async def open(self) -> None:
        if not self._opening:
            self._opening = asyncio.get_running_loop().create_future()
            await self.ask_for_a_frame()
        answer = await asyncio.shield(self._opening)
        if not answer.get("prepared"):
            raise failed_to_start(answer.get("failed", ""))

    async def ask_for_a_frame(self) -> None:
        environment = {"PYTHONHASHSEED": "0", language.VARIABLE: language.spoken()}
        limits = {"memory": self.limits.memory, "disk": self.limits.disk, "message": self.limits.message}
        given = {"module": self.purpose.module, "shared": as_text(self.purpose.shared)}
        self.tell(purpose={**given, "limits": limits, "environment": environment})

    async def close(self) -> None:
        self.tell(close=True)

    @asynccontextmanager
    async def start(self, order: Message) -> AsyncIterator[Worker]:
        await self.open()
        number = next(self._numbers)
        inbox = self._inboxes[number] = asyncio.Queue()
        try:
            self.tell(start=number)
            try:
                await _WebWorker(self, number, inbox, Limits(SECONDS_TO_START)).receive()
            except Stopped as stop:
                raise failed_to_start(str(stop)) from None
            worker = _WebWorker(self, number, inbox, self.limits)
            worker.send(**order)
            yield worker
        finally:
            del self._inboxes[number]
            self.tell(end=number)

    async def in_turn(self, task: Callable[[], Awaitable[T]]) -> T:
        """A task that was under way when the frame died is done again alone, to find who is to blame."""
        try:
            return await super().in_turn(task)
        except Collapsed:
            async with self._one_at_a_time, AsyncExitStack() as lanes:
                for _lane in range(self.lanes):
                    await lanes.enter_async_context(self._free_lanes)
                self._is_alone = True
                try:
                    return await task()
                finally:
                    self._is_alone = False


class _WebWorker:
    """A browser tells nobody of processor time, so the limits here go by the clock."""

    def __init__(self, box: BrowserBox, number: int, inbox: asyncio.Queue[Message], limits: Limits) -> None:
        self._box, self._number, self._inbox, self._limits = box, number, inbox, limits
        self._seconds_left = limits.seconds * limits.slow_steps

    def send(self, **message: object) -> None:
        self._box.tell(worker=self._number, line=json.dumps(message))

    async def receive(self) -> Message:
        began = monotonic()
        try:
            async with asyncio.timeout(min(self._limits.seconds, self._seconds_left)):
                message = await self._inbox.get()
        except TimeoutError:
            raise Stopped("time", self._limits) from None
        self._seconds_left -= monotonic() - began
        if message.get("collapsed"):
            raise Collapsed
        if cause := message.get("stopped"):
            raise Stopped(cause, self._limits)
        return read_message(message["line"], self._limits)
