"""The referee's side of each kind of player. Nothing that comes from a bot's process is trusted."""

import math
import os
import pickle
from base64 import b64encode
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from kit.classroom.run.checker import UNPRINTABLE, Loading
from kit.classroom.run.process import Limits, Stopped, Worker
from kit.classroom.run.sandbox import Sandbox
from kit.classroom.run.workers import Workers
from kit.classroom.tournament import bot_job
from kit.classroom.tournament.entries import Entry
from kit.flower.actions import Action
from kit.flower.bots import contest
from kit.flower.game import View

# For what the guard within the process can't stop, such as one endless calculation.
LIMITS = Limits(seconds=2 * contest.ACTION_BUDGET.seconds, slow_steps=math.inf)


class Forfeit(Exception):
    """The bot gave no legal action. The text says why."""


class Stall(Forfeit):
    """It used up its seconds, which makes every such round slow."""


class Crash(Forfeit):
    """Its process ended. The machine may have done that, for want of memory."""


class Recount(Exception):
    """An action took long enough for its steps to matter. The round is to be played again, counting them."""


@dataclass
class Habits:
    """What has been found out about a student's bot."""

    problem: str = ""  # If set, why it can't play at all.
    skipped: dict[int, str] = field(default_factory=dict)  # The statements that bring a process down.
    is_heavy: bool = False  # Its steps are always counted.
    borrows: bool = False  # It asks one of the kit's bots.


def workers_for_bots(sandbox: Sandbox) -> Workers:
    return Workers(bot_job.__name__, {}, sandbox, LIMITS)


class Yardstick:
    def __init__(self, level: str) -> None:
        self._level = level

    def begin(self, seed: int, *, counted: bool) -> None:
        self._bot = contest.yardstick(self._level, seed)

    def act(self, view: View) -> Action:
        return self._bot(view)

    def end(self) -> None:
        pass

    close = end


class StudentsBot:
    """A process with the bot loaded. It is started when needed, and again after it has come to harm."""

    def __init__(self, entry: Entry, habits: Habits, workers: Workers) -> None:
        self.habits, self.most_steps = habits, 0
        self._entry, self._workers, self._exits = entry, workers, ExitStack()
        self._process: Worker | None = None
        self._order: dict[str, object] = {}
        self._is_playing, self._sent = False, 0

    def begin(self, seed: int, *, counted: bool) -> None:
        self._order, self._sent = {"seed": seed, "counted": counted or self.habits.is_heavy}, 0

    def act(self, view: View) -> Action:
        if not (self._process or self.habits.problem):
            self.load()
        if self.habits.problem:
            raise Forfeit(self.habits.problem)
        try:
            if not self._is_playing:
                self._is_playing = True
                self._ask(**self._order)
            return self._action(view)
        except Stopped as stop:
            self.close()
            raise {"time": Stall, "crash": Crash}.get(stop.cause, Forfeit)(str(stop)) from None

    def end(self) -> None:
        if self._is_playing:
            self._is_playing = False
            with suppress(Stopped):
                if self._ask(over=True).get("fresh") is True:
                    return
            self.close()

    def close(self) -> None:
        self._process, self._is_playing = None, False
        self._exits.close()

    def load(self) -> None:
        loading = Loading(dict(self.habits.skipped))
        while not (self._process or self.habits.problem):
            files = {**self._entry.files, **loading.job_file(self._entry.cells, [contest.ENTRY])}
            process = self._exits.enter_context(self._workers.start(files))
            if loaded := loading.wait_for(process):
                self._process = process
                self.habits.problem = _text(loaded.get("problem"))
            else:
                self.close()
            if loading.failure:
                self.habits.problem = loading.failure.message
        self.habits.skipped = loading.skipped

    def _action(self, view: View) -> Action:
        news, self._sent = replace(view, history=view.history[self._sent :]), len(view.history)
        token = os.urandom(6).hex()  # Only a process that has read the question can answer it.
        reply = self._ask(view=b64encode(pickle.dumps(news)).decode(), token=token)
        if reply.get("token") != token:
            raise Stopped("garbled", LIMITS)
        if reply.get("count") and not self._order["counted"]:
            raise Recount
        self.habits.borrows |= bool(reply.get("borrowed"))
        if type(steps := reply.get("steps")) is int:
            self.most_steps = max(self.most_steps, steps)
        if reason := _text(reply.get("forfeit")):
            raise (Stall if reply.get("stalled") else Forfeit)(reason)
        actions, number = view.actions(), reply.get("action")
        if type(number) is not int or not 0 <= number < len(actions):
            raise Stopped("garbled", LIMITS)
        return actions[number]

    def _ask(self, **message: object) -> dict[str, Any]:
        assert self._process
        self._process.send(**message)
        return self._process.receive()


def _text(sent: object) -> str:
    return UNPRINTABLE.sub("\ufffd", " ".join(sent[:1000].split())) if isinstance(sent, str) else ""


Player = Yardstick | StudentsBot
