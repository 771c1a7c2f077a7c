"""The referee's side of a student's bot. Nothing that comes from a bot's process is trusted."""

import math
import os
import pickle
from base64 import b64encode
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Any

from kit.classroom.run.checker import UNPRINTABLE, Loading
from kit.classroom.run.process import Limits, Stopped, Worker
from kit.classroom.run.sandbox import Sandbox
from kit.classroom.run.workers import Workers
from kit.classroom.tournament import bot_job
from kit.classroom.tournament.entries import Entry
from kit.flower.actions import Action
from kit.flower.bots import contest
from kit.flower.bots.levels import BotFault
from kit.flower.game import View

# For what the guard within the process can't stop, such as one endless calculation.
LIMITS = Limits(seconds=2 * contest.ACTION_BUDGET.seconds, slow_steps=math.inf)


class PlayAgain(Exception):
    """The round does not count, and must begin again."""


def workers_for_bots(sandbox: Sandbox) -> Workers:
    return Workers(bot_job.__name__, {}, sandbox, LIMITS)


class StudentsBot:
    """A process with the bot loaded. It is started when needed, and again after it has come to harm."""

    def __init__(self, entry: Entry, workers: Workers) -> None:
        self.facts = entry.facts
        self.most_steps = 0
        self.stalls = 0  # How many rounds it has lost by using up its seconds.
        self._entry = entry
        self._workers = workers
        self._exits = ExitStack()
        self._process: Worker | None = None
        self._is_playing = False

    def begin(self, seed: int, *, again: bool) -> None:
        """Get ready for a round. If it is played `again`, what made that necessary is remembered."""
        self._seed = seed
        self._positions_sent = 0
        if not again:
            self._is_counted = self.facts.is_heavy
            self._has_crashed = False

    def act(self, view: View) -> Action:
        """A legal action. Otherwise this raises BotFault or PlayAgain."""
        if not self._process and not self.facts.problem:
            self._load()
        if self.facts.problem:
            raise BotFault(contest.ENTRY, self.facts.problem)
        try:
            if not self._is_playing:
                self._is_playing = True
                self._ask(seed=self._seed, counted=self._is_counted)
            return self._action(view)
        except Stopped as stop:
            self.close()
            # The machine may have caused a crash, for want of memory, so the first one is forgiven.
            if stop.cause == "crash" and not self._has_crashed:
                self._has_crashed = True
                raise PlayAgain from None
            if stop.cause == "time":
                self.stalls += 1
            raise BotFault(contest.ENTRY, str(stop)) from None

    def end(self) -> None:
        if self._is_playing:
            self._is_playing = False
            with suppress(Stopped):
                if self._ask(over=True).get("fresh") is True:
                    return
            self.close()

    def close(self) -> None:
        self._process = None
        self._is_playing = False
        self._exits.close()

    def _load(self) -> None:
        loading = Loading(dict(self.facts.skipped))
        while not (self._process or self.facts.problem):
            files = {**self._entry.files, **loading.job_file(self._entry.cells, [contest.ENTRY])}
            process = self._exits.enter_context(self._workers.start(files))
            if loaded := loading.wait_for(process):
                self._process = process
                self.facts.problem = _text(loaded.get("problem"))
            else:
                self.close()
            if loading.failure:
                self.facts.problem = loading.failure.message
        self.facts.skipped = loading.skipped

    def _action(self, view: View) -> Action:
        news = replace(view, history=view.history[self._positions_sent :])
        self._positions_sent = len(view.history)
        # Only a process that has read the question knows the token, and so can answer it.
        token = os.urandom(6).hex()
        reply = self._ask(view=b64encode(pickle.dumps(news)).decode(), token=token)
        if reply.get("token") != token:
            raise Stopped("garbled", LIMITS)
        # The action took long enough for its steps to matter.
        if reply.get("count") and not self._is_counted:
            self._is_counted = True
            raise PlayAgain
        if reply.get("borrowed"):
            self.facts.borrows = True
        if type(steps := reply.get("steps")) is int:
            self.most_steps = max(self.most_steps, steps)
        if reason := _text(reply.get("forfeit")):
            if reply.get("stalled"):
                self.stalls += 1
            raise BotFault(contest.ENTRY, reason)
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
