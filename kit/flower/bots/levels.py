"""Computer players. Like a learner's bot, each is given the view and nothing else."""

import math
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, cast

from kit.errors import IllegalAction, RuleFault
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.bots.bitboards import BIT, Bits, bits_of
from kit.flower.bots.search import Option, Search
from kit.flower.game import View
from kit.flower.rules import CELLS, FLOWERS, Cell
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.forms import brief
from kit.learner_code.monitor import this_thread

Bot = Callable[[View], Action]


class Level(NamedTuple):
    memory: int | None  # how many earlier positions it remembers; None for all
    turns: int  # how far it looks ahead, if its budget lasts
    whim: int  # how much chance it adds to its judgment of each action
    reluctance: int  # how much it dislikes withdrawing


LEVELS = {
    "random": Level(memory=0, turns=0, whim=0, reluctance=0),
    "easy": Level(memory=1, turns=1, whim=500, reluctance=200),
    "medium": Level(memory=12, turns=2, whim=6, reluctance=10),
    "hard": Level(memory=None, turns=20, whim=1, reluctance=3),
}
DEFAULT_SECONDS = 0.5
BORROWED_NODES = 500  # for an action, when a tournament's entry asks one of these bots

# On the scale of the search's judgment, where three in an open column are worth 14.
CURIOSITY = 3  # for turning up a tile that it doesn't know
LUCK = 140  # times the chance that this tile is its fourth flower
BOREDOM = 5  # against each earlier visit to the same position
LAST_STAND = 1000  # for stopping one threat of two, since the other may be overlooked
DIRECT = 2000  # for winning with no detour, even with an action to spare


def bot(
    level: str, *, seed: int | None = None, seconds: float | None = None, nodes: int | None = None
) -> "Computer":
    """A computer player: "random", "easy", "medium" or "hard".

    It thinks for at most `seconds` an action (0.5 unless told). Give `nodes`, a number of positions to look
    at, instead, and with a `seed` it plays the same on every machine.
    """
    if not isinstance(level, str) or level not in LEVELS:
        levels = ", ".join(map(repr, LEVELS))
        raise ValueError(_("There is no level {level!r}. Choose from {levels}.", level=level, levels=levels))
    if seconds is not None and nodes is not None:
        raise ValueError(_("Give a bot `seconds` or `nodes`, not both."))
    for name, budget in ("seconds", seconds), ("nodes", nodes):
        if budget is not None and not (isinstance(budget, int | float) and 0 < budget < math.inf):
            raise ValueError(
                _("`{name}` must be a number above 0, not {budget!r}.", name=name, budget=budget)
            )
    if nodes is not None:
        return Computer(level, seed, math.inf, nodes)
    return Computer(level, seed, seconds or DEFAULT_SECONDS, math.inf)


@dataclass(eq=False, repr=False)
class Computer:
    """One of the kit's players. Call it with a view to get its action."""

    level: str
    seed: int | None
    seconds: float
    nodes: float
    clock: Callable[[], float] = time.perf_counter
    rng: random.Random = field(init=False)

    def __post_init__(self) -> None:
        self.rng = random.Random(self.seed)
        self.__name__ = self.level

    def __repr__(self) -> str:
        return f"flower.bot({self.level!r})"

    def for_round(self, seed: int) -> "Computer":
        """The same player with fresh dice, so that an arena's round doesn't depend on those before it."""
        return replace(self, seed=random.Random(f"{self.seed} {seed}").getrandbits(32))

    def __call__(self, view: View) -> Action:
        if not isinstance(view, View):
            raise TypeError(
                _("A bot is given a view, as in `bot(round.view())`, not a {kind}.", kind=type(view).__name__)
            )
        actions = list(view.actions())
        if not actions:
            raise ValueError(_("There is no action to choose from: the round is over."))
        level = LEVELS[self.level]
        if level.turns == 0:
            return self.rng.choice(actions)
        self.rng.shuffle(actions)
        mind = Mind(view, level)
        options = {mind.option(action, self.rng.randint(0, level.whim)): action for action in actions}
        # Where a learner's steps are counted, no clock may decide how many this bot adds to them.
        monitor = this_thread.monitor
        is_counted = monitor is not None and monitor.budget.counts_calls
        best = mind.search.choose(
            list(options),
            mind.theirs,
            turns=level.turns,
            seconds=math.inf if is_counted else self.seconds,
            nodes=min(self.nodes, BORROWED_NODES) if is_counted else self.nodes,
            clock=self.clock,
        )
        return options[best]


def remembered(view: View, memory: int | None = None) -> dict[Cell, str]:
    """The flowers seen now or in the last `memory` positions, and the rest when only one kind is left."""
    known: dict[Cell, str] = {}
    forgotten = 0 if memory is None else max(0, len(view.history) - memory)
    for position in view.history[forgotten:]:
        known.update(position.visible)
    known.update(view.visible)
    found = Counter(known.values())
    still_hidden = [kind for kind in FLOWERS if found[kind] < 4]
    if len(still_hidden) == 1:
        return dict.fromkeys(CELLS, still_hidden[0]) | known
    return known


class Mind:
    """What a player knows in one position, and what it makes of each action before looking ahead."""

    def __init__(self, view: View, level: Level) -> None:
        self.level = level
        self.first_of_two = view.actions_left == 2
        self.known = remembered(view, level.memory)
        self.search = Search(self.known, view.withdraw)
        me, them = view.player, 1 - view.player
        self.mine, self.theirs = bits_of(view.insects[me]), bits_of(view.insects[them])
        self.visits = Counter(
            bits_of(earlier.insects[me])
            for earlier in view.history
            if earlier.insects[them] == view.insects[them]
        )

    def option(self, action: Action, whim: int) -> Option:
        search = self.search
        judge = search.after_first_action if self.first_of_two else search.after_turn
        match action:
            case Place(end):
                after = self.mine | BIT[end]
            case Move(start, end):
                after = self.mine & ~BIT[start] | BIT[end]
            case Withdraw(cells):
                return Option(self.mine & ~bits_of(cells), search.after_withdrawal, -self.level.reluctance)
            case Pass():
                has_won = search.sides[self.mine].points > 0
                return Option(self.mine, search.after_turn, DIRECT + 1 if has_won else 0)
        return Option(after, judge, self._appeal(after, end, whim))

    def _appeal(self, after: Bits, end: Cell, whim: int) -> int:
        """The bonus for an action that puts an insect on `end`."""
        luck = round(LUCK * self._chance_of_four(after, end))
        if self.search.sides[after].points:
            return DIRECT + luck
        them = self.search.sides[self.theirs]
        if them.points_in_one(after) and any(gap == BIT[end] for gap, _spare, _points in them.gaps):
            return LAST_STAND + whim + luck
        curiosity = 0 if end in self.known else CURIOSITY
        return whim + luck + curiosity - BOREDOM * min(self.visits[after], 20)

    def _chance_of_four(self, after: Bits, end: Cell) -> float:
        """How likely the tile at `end` is to be the fourth flower of three that these insects stand on."""
        if end in self.known:
            return 0
        held = Counter(kind for cell, kind in self.known.items() if BIT[cell] & after)
        found = Counter(self.known.values())
        if any(held[kind] == found[kind] == 3 for kind in held):
            return 1 / (len(CELLS) - len(self.known))
        return 0


class BotFault(RuleFault):
    """A learner's bot gave no legal action."""


def ask(bot: Bot, view: View, *, hear: Callable[[str], object] | None = None) -> Action:
    """The bot's action, which is legal. A learner's bot runs guarded, and its faults become a BotFault.

    What it prints goes to `hear`, or else is printed.
    """
    if isinstance(bot, Computer):
        return bot(view)
    name = getattr(bot, "__name__", "bot").replace("<lambda>", "bot")
    # The bot gets a copy, so that nothing it does to its view can change what counts as legal.
    outcome = guard.call(bot, replace(view, visible=dict(view.visible)), budget=guard.BOT_BUDGET)
    if outcome.printed:
        hear = hear or sys.stdout.write
        hear(outcome.printed)
    if fault := outcome.fault:
        if isinstance(fault.error, RuleFault):
            raise fault.error
        raise BotFault(name, fault.describe(name))
    if complaint := complaint_about(name, outcome.value, view):
        raise BotFault(name, complaint)
    return cast(Action, outcome.value)


def complaint_about(name: str, answer: Any, view: View) -> str:
    """What is wrong with the answer of the bot called `name`. Empty if it is a legal action."""
    if answer is None:
        return _(
            "Your {name} returned nothing, but the game needs an action. Is a return missing?", name=name
        )
    if type(answer) not in (Place, Move, Withdraw, Pass):
        return _(
            "Your {name} returned {value}, which is not an action. Return one of those in view.actions().",
            name=name,
            value=brief(answer),
        )
    try:
        if answer not in view.actions():
            view.imagine().apply(answer)
    except IllegalAction as refusal:
        told = _("Your {name} chose {action}, which is not allowed.", name=name, action=brief(answer))
        return f"{told} {refusal.plain}"
    return ""
