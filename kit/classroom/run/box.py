"""What every box offers: a fresh worker for one student's code, with limits, that talks in lines of JSON."""

import asyncio
import json
from abc import ABC, abstractmethod
from base64 import b64encode
from collections.abc import Awaitable, Callable, Mapping
from contextlib import AbstractAsyncContextManager, suppress
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeVar

from kit.errors import CommandError
from kit.language import _

T = TypeVar("T")
Message = dict[str, Any]
Cause = Literal["time", "memory", "processes", "disk", "crash", "garbled"]

MB = 2**20


@dataclass(frozen=True)
class Limits:
    """`seconds` is for each step, from one message to the next, such as one exercise."""

    seconds: float
    memory: int = 1024 * MB
    disk: int = 64 * MB
    message: int = MB
    slow_steps: float = 20  # In all, so that a worker can't live for ever by announcing steps.


@dataclass(frozen=True)
class Purpose:
    """What a box is for. `module` is described in inside.py, and `shared` are files for every worker."""

    module: str
    limits: Limits
    shared: Mapping[str, bytes] = field(default_factory=dict)


class Stopped(Exception):
    """A worker ended or broke a limit. The text is a sentence about "the code"."""

    def __init__(self, cause: Cause, limits: Limits) -> None:
        sentences = {
            "time": _("The code was still running after {seconds:g} s.", seconds=limits.seconds),
            "memory": _("The code used more than {size} MB of memory.", size=limits.memory // MB),
            "processes": _("The code started too many programs."),
            "disk": _("The code wrote too much to the disk."),
            "crash": _("The code made Python crash or quit."),
            "garbled": _("The code disturbed the checker."),
        }
        super().__init__(sentences[cause])
        self.cause = cause
        self.status = "timeout" if cause == "time" else "error"


class Worker(Protocol):
    def send(self, **message: object) -> None:
        """A worker that has ended shows only at `receive`."""

    async def receive(self) -> Message:
        """The next message, or else Stopped. Each one starts the clock again."""


class Box(ABC):
    """`lanes` is how many tasks may use the box at once."""

    def __init__(self, purpose: Purpose, lanes: int) -> None:
        self.purpose = purpose
        self.limits = purpose.limits
        self.lanes = lanes
        self._free_lanes = asyncio.Semaphore(lanes)

    @abstractmethod
    async def open(self) -> None:
        """Get ready, or raise CommandError."""

    @abstractmethod
    def start(self, order: Message) -> AbstractAsyncContextManager[Worker]:
        """A new worker that has been given the order, and knows nothing of any other."""

    @abstractmethod
    async def close(self) -> None:
        """End all that the box has started."""

    async def in_turn(self, task: Callable[[], Awaitable[T]]) -> T:
        async with self._free_lanes:
            return await task()


def as_text(files: Mapping[str, bytes]) -> dict[str, str]:
    """Files in a form that a message can carry."""
    return {name: b64encode(content).decode() for name, content in files.items()}


def read_message(line: str | bytes, limits: Limits) -> Message:
    with suppress(ValueError, RecursionError):
        if isinstance(message := json.loads(line), dict):
            return message
    raise Stopped("garbled", limits)


def failed_to_start(said: str) -> CommandError:
    sentence = _("The checker could not start, which is no student's fault. Nobody was graded.")
    return CommandError(f"{sentence}\n{said[-1500:].strip()}".strip())
