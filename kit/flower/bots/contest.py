"""What a tournament asks of a bot. The lesson's tryout and `kit tournament` both judge by this."""

from dataclasses import replace
from typing import NamedTuple

from kit.flower.actions import Action
from kit.flower.bots.levels import Bot, Computer, bot, complaint_about
from kit.flower.game import View
from kit.learner_code import guard
from kit.learner_code.fault import too_many_steps

ENTRY = "my_bot"
MAX_ACTIONS = 60  # Then the round is a draw.
# Steps come out the same on a slow or busy machine. The seconds only catch single steps that take very long.
ACTION_BUDGET = guard.Budget(steps=300_000, seconds=4.0, megabytes=200, counts_calls=True)
YARDSTICK_NODES = 3000


class Answer(NamedTuple):
    """A legal action, or else the reason for a forfeit."""

    action: Action | None
    forfeit: str = ""
    steps: int = 0
    overran: bool = False  # The bot ran out of steps, seconds or memory.
    borrowed: bool = False  # The bot asked one of the kit's bots.


def yardstick(level: str, seed: int) -> Computer:
    """One of the kit's bots, set to play the same on every machine."""
    return bot(level, seed=seed, nodes=YARDSTICK_NODES)


def answer(entry: Bot, view: View, *, uncounted_seconds: float | None = None) -> Answer:
    """Ask a learner's bot. Within `sampling`, it may run at full speed for some `uncounted_seconds`."""
    budget = replace(ACTION_BUDGET, seconds=uncounted_seconds) if uncounted_seconds else ACTION_BUDGET
    kits_bot = Computer.__call__.__code__
    outcome = guard.call(
        on_a_copy, entry, view, budget=budget, forbidden=kits_bot, traced=not uncounted_seconds
    )
    fault = outcome.fault
    kind = fault.kind if fault else None
    overran = outcome.steps > budget.steps or kind in ("endless", "memory")
    if overran and kind != "memory":
        forfeit = too_many_steps(ENTRY, budget.steps)
        if fault and fault.place:
            forfeit += f" {fault.place.pointer}"
    elif fault:
        forfeit = fault.describe(ENTRY)
    else:
        forfeit = complaint_about(ENTRY, outcome.value, view)
    return Answer(None if forfeit else outcome.value, forfeit, outcome.steps, overran, outcome.borrowed)


def on_a_copy(entry: Bot, view: View) -> Action:
    """The bot gets a copy, so that nothing it does to its view can change what counts as legal."""
    return entry(replace(view, visible=dict(view.visible)))
