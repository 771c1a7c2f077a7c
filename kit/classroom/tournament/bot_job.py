"""What runs in a bot's own worker: it loads the notebook, and answers each view with an action's number.

Every round begins with the bot as it was loaded. The deals come again, so a bot that could keep notes from
one round to the next would know the hidden flowers.
"""

import pickle
import random
from base64 import b64decode
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from kit.classroom.run import check_job
from kit.classroom.run.inside import Conversation, Send, seed_chance
from kit.classroom.run.libraries import MissingLibraries
from kit.flower.bots import contest
from kit.flower.bots.contest import ENTRY
from kit.flower.bots.levels import Bot, Computer
from kit.flower.game import Position, Round
from kit.learner_code.guard import sampling, stand_ins
from kit.learner_code.monitor import seconds_used
from kit.tutor import loader

# Counting steps makes a bot six times slower. An action that is over this soon has hardly had time to take
# too many, so counting begins only once one is not.
UNCOUNTED_SECONDS = 0.03


def prepare(shared: Path) -> None:
    """Fill the loader's and the engine's caches once."""
    loader.load(["import kit"], [ENTRY])  # not text
    dice = random.Random(0)
    for deal in range(60):
        position = Round.deal(deal)
        for _action in range(contest.MAX_ACTIONS):
            if position.winner is None:
                position = position.apply(dice.choice(position.actions()))


def begin(order: dict[str, Any], send: Send) -> Callable[[dict[str, Any]], Conversation]:
    """Load the bot. Each conversation after that is a round."""
    libraries = MissingLibraries(order["cells"])
    loaded = check_job.load(order, send)
    problem = "" if ENTRY in loaded.functions else loaded.report(ENTRY).message[:1000]
    send(loaded=True, problem=problem)
    return partial(_play, loaded, libraries, send)


def _play(
    loaded: loader.Work, libraries: MissingLibraries, send: Send, order: dict[str, Any]
) -> Conversation:
    bot: Bot = loaded.functions[ENTRY]
    history: tuple[Position, ...] = ()
    with (
        loaded.replay_of(ENTRY).entered(),
        stand_ins(),
        nullcontext(False) if order["counted"] else sampling(Computer.__call__) as uncounted,
    ):
        seed_chance(order["seed"])
        send(begun=True)
        while "view" in (asked := (yield)):
            view = pickle.loads(b64decode(asked["view"]))
            # Only the positions since the last question are sent.
            history += view.history
            began = seconds_used()
            allowed = UNCOUNTED_SECONDS if uncounted else None
            answer = contest.answer(bot, replace(view, history=history), uncounted_seconds=allowed)
            seconds = seconds_used() - began
            send(
                token=asked["token"],
                action=None if answer.action is None else view.actions().index(answer.action),
                forfeit=answer.forfeit,
                count=uncounted and (answer.overran or seconds > UNCOUNTED_SECONDS),
                steps=answer.steps,
                stalled=seconds > contest.ACTION_BUDGET.seconds,
                borrowed=answer.borrowed,
                lacks=" ".join(sorted(libraries.take_used())),
            )
