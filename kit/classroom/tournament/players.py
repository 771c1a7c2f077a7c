"""The referee's side of a student's bot. Nothing that comes from a bot's worker is trusted."""

import math
import os
import pickle
from base64 import b64encode
from contextlib import AsyncExitStack, suppress
from dataclasses import replace

from kit.classroom.run.box import Box, Limits, Message, Purpose, Stopped, Worker
from kit.classroom.run.checker import Loading, lacking, text_in
from kit.classroom.run.jobs import Job
from kit.classroom.tournament import bot_job
from kit.classroom.tournament.entries import Entry
from kit.flower.actions import Action
from kit.flower.bots import contest
from kit.flower.bots.levels import BotFault
from kit.flower.game import View

# For what the guard within the worker can't stop, such as one endless calculation.
LIMITS = Limits(seconds=2 * contest.ACTION_BUDGET.seconds, slow_steps=math.inf)
FOR_BOTS = Purpose(bot_job.__name__, LIMITS)


class PlayAgain(Exception):
    """The round does not count, and must begin again."""


class StudentsBot:
    """A worker with the bot loaded. It is started when needed, and again after it has come to harm."""

    def __init__(self, entry: Entry, box: Box) -> None:
        self.facts = entry.facts
        self.most_steps = 0
        self.stalls = 0  # How many rounds it has lost by using up its seconds.
        self._entry = entry
        self._box = box
        self._exits = AsyncExitStack()
        self._worker: Worker | None = None
        self._is_playing = False

    def begin(self, seed: int, *, again: bool) -> None:
        """Get ready for a round. If it is played `again`, what made that necessary is remembered."""
        self._seed = seed
        self._positions_sent = 0
        if not again:
            self._is_counted = self.facts.is_heavy
            self._has_crashed = False

    async def act(self, view: View) -> Action:
        """A legal action. Otherwise this raises BotFault or PlayAgain."""
        if not self._worker and not self.facts.problem:
            await self._load()
        if self.facts.problem:
            raise BotFault(contest.ENTRY, self.facts.problem)
        try:
            if not self._is_playing:
                self._is_playing = True
                await self._ask(seed=self._seed, counted=self._is_counted)
            return await self._action(view)
        except Stopped as stop:
            await self.close()
            # The machine may have caused a crash, for want of memory, so the first one is forgiven.
            if stop.cause == "crash" and not self._has_crashed:
                self._has_crashed = True
                raise PlayAgain from None
            if stop.cause == "time":
                self.stalls += 1
            raise BotFault(contest.ENTRY, str(stop)) from None

    async def end(self) -> None:
        if self._is_playing:
            self._is_playing = False
            with suppress(Stopped):
                if (await self._ask(over=True)).get("fresh") is True:
                    return
            await self.close()

    async def close(self) -> None:
        self._worker = None
        self._is_playing = False
        await self._exits.aclose()

    async def _load(self) -> None:
        loading = Loading(dict(self.facts.skipped))
        while not (self._worker or self.facts.problem):
            order = loading.order(Job(self._entry.cells, [contest.ENTRY], self._entry.files))
            worker = await self._exits.enter_async_context(self._box.start(order))
            if loaded := await loading.wait_for(worker):
                self._worker = worker
                self.facts.problem = _sentence(loaded, "problem")
            else:
                await self.close()
            if loading.failure:
                self.facts.problem = loading.failure.message
        self.facts.skipped = loading.skipped

    async def _action(self, view: View) -> Action:
        news = replace(view, history=view.history[self._positions_sent :])
        self._positions_sent = len(view.history)
        # Only a worker that has read the question knows the token, and so can answer it.
        token = os.urandom(6).hex()
        reply = await self._ask(view=b64encode(pickle.dumps(news)).decode(), token=token)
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
        if reason := _sentence(reply, "forfeit"):
            if reply.get("stalled"):
                self.stalls += 1
            raise BotFault(contest.ENTRY, lacking(reply) or reason)
        actions, number = view.actions(), reply.get("action")
        if type(number) is not int or not 0 <= number < len(actions):
            raise Stopped("garbled", LIMITS)
        return actions[number]

    async def _ask(self, **message: object) -> Message:
        assert self._worker
        self._worker.send(**message)
        return await self._worker.receive()


def _sentence(sent: Message, key: str) -> str:
    return " ".join(text_in(sent, key, 1000).split())
