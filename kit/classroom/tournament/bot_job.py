"""What runs in a bot's own process: it loads the notebook, and answers each view with an action's number.

Every round begins with the bot as it was loaded. The deals come again, so a bot that could keep notes from
one round to the next would know the hidden flowers.
"""

import gc
import os
import pickle
import random
import sys
from base64 import b64decode
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

from kit.classroom.run import check_job
from kit.classroom.run.server import Channel
from kit.flower.bots import contest
from kit.flower.bots.contest import ENTRY
from kit.flower.bots.levels import Bot, Computer
from kit.flower.game import Position, Round
from kit.learner_code.guard import sampling, stand_ins
from kit.learner_code.monitor import seconds_used
from kit.tutor import catalog, loader

FORKS = sys.platform == "linux"
# Counting steps makes a bot six times slower. An action that is over this soon has hardly had time to take
# too many, so counting begins only once one is not.
UNCOUNTED_SECONDS = 0.03

_chance = random.Random(0)


def prepare(shared: Path) -> None:
    """Fill the engine's caches once, and have `random.Random()` and `random.seed()` follow the seed too."""
    catalog.everything()
    for deal in range(60):
        position = Round.deal(deal)
        for _action in range(contest.MAX_ACTIONS):
            if position.winner is None:
                position = position.apply(_chance.choice(position.actions()))
    usual = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        usual(self, _chance.getrandbits(64) if a is None else a, version)

    random.Random.seed = seed  # type: ignore[method-assign]
    random.seed = partial(seed, vars(random)["_inst"])


def work(channel: Channel) -> None:
    """Load the bot, and play a round for each order. After each, say whether the folder is unchanged."""
    job = check_job.take_job()
    loaded = _load(job, channel)
    problem = "" if ENTRY in loaded.functions else loaded.report(ENTRY).message[:1000]
    channel.send(loaded=True, problem=problem)
    files = _files()
    gc.freeze()
    while True:
        order = channel.receive()
        if not FORKS:
            _play(loaded, order, channel)
            loaded = _load(job, None)
            gc.collect()  # The last round's scratch folder goes with it.
        elif not _play_in_a_fork(loaded, order, channel):
            return
        channel.send(fresh=not FORKS or _files() == files)


def _load(job: dict[str, Any], channel: Channel | None) -> loader.Work:
    _seed(0)
    return check_job.load(job, channel)


def _play_in_a_fork(loaded: loader.Work, order: dict[str, Any], channel: Channel) -> bool:
    """Whatever the bot changes in memory ends with the fork. False if the fork came to harm."""
    child = os.fork()
    if child == 0:
        status = 1
        try:
            channel.adopt()
            _play(loaded, order, channel)
            status = 0
        finally:
            os._exit(status)
    return os.waitpid(child, 0)[1] == 0


def _play(loaded: loader.Work, order: dict[str, Any], channel: Channel) -> None:
    bot: Bot = loaded.functions[ENTRY]
    history: tuple[Position, ...] = ()
    with (
        loaded.replay_of(ENTRY).entered(),
        stand_ins(),
        nullcontext(False) if order["counted"] else sampling(Computer.__call__) as uncounted,
    ):
        _seed(order["seed"])
        channel.send(begun=True)
        while "view" in (asked := channel.receive()):
            view = pickle.loads(b64decode(asked["view"]))
            # Only the positions since the last question are sent.
            history += view.history
            began = seconds_used()
            allowed = UNCOUNTED_SECONDS if uncounted else None
            answer = contest.answer(bot, replace(view, history=history), uncounted_seconds=allowed)
            seconds = seconds_used() - began
            channel.send(
                token=asked["token"],
                action=None if answer.action is None else view.actions().index(answer.action),
                forfeit=answer.forfeit,
                count=uncounted and (answer.overran or seconds > UNCOUNTED_SECONDS),
                steps=answer.steps,
                stalled=seconds > contest.ACTION_BUDGET.seconds,
                borrowed=answer.borrowed,
            )


def _seed(seed: int) -> None:
    _chance.seed(seed)
    random.seed()
    if "numpy" in sys.modules:
        import_module("numpy.random").seed(_chance.getrandbits(32))


def _files() -> list[tuple[str, int]]:
    """Enough to notice that a round has left something in the folder."""
    paths = [os.path.join(folder, name) for folder, _inner, names in os.walk(".") for name in (".", *names)]
    return [(path, os.lstat(path).st_ctime_ns) for path in paths]
