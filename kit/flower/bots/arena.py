"""The arena: every pair of bots plays the same deals from both seats."""

import random
import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations
from typing import Any

from tqdm import tqdm

from kit.flower.actions import Action
from kit.flower.bots.levels import Bot, BotFault, Computer, ask, bot
from kit.flower.bots.records import Record
from kit.flower.bots.standings import Standings
from kit.flower.contracts import RULEBOOK
from kit.flower.game import Round
from kit.learner_code import guard
from kit.learner_code.fault import shorten
from kit.learner_code.forms import literal
from kit.learner_code.rulebook import Using

MOST_PRINTED = 2000


def arena(
    bots: Mapping[str, Bot | str],
    rounds: int = 100,
    *,
    seed: int | None = None,
    max_actions: int = 300,
    withdraw: str = "all",
    using: Using = (),
    progress: bool = True,
) -> Standings:
    """Let every pair of `bots` (name -> a bot, or a level's name) play `rounds` rounds.

    Each deal is played twice, with the seats swapped. A round is a draw after `max_actions`. A bot that
    raises, loops or acts illegally forfeits that round.
    """
    if guard.is_active():
        raise RuntimeError("An arena can't be run while a function is being checked or loaded.")
    players = _checked_players(bots)
    for name, number in ("rounds", rounds), ("max_actions", max_actions):
        if not isinstance(number, int) or number < 1:
            raise ValueError(f"`{name}` must be a whole number, at least 1, not {number!r}.")
    rules, dice = RULEBOOK.plug(using), random.Random(seed)
    deals = [dice.getrandbits(32) for _ in range(0, rounds, 2)]
    schedule = [
        (pair[::-1] if number % 2 else pair, deals[number // 2])
        for pair in combinations(players, 2)
        for number in range(rounds)
    ]
    records: list[Record] = []
    printed = _Printed()
    with _progress_bar(len(schedule), progress) as bar:
        for names, deal in schedule:
            start = Round.deal(deal, withdraw=withdraw, using=rules)
            with _seeded(deal):
                seats = {name: _fresh(players[name], deal + seat) for seat, name in enumerate(names)}
                records.append(play_round(seats, start, max_actions, printed.add))
            if records[-1].forfeit:
                bar.set_postfix_str(f"{records[-1].loser} forfeited: {records[-1].forfeit}", refresh=False)
            bar.update()
    return Standings(tuple(players), tuple(records))


def play_round(
    seats: Mapping[str, Bot], start: Round, max_actions: int, hear: Callable[[str], object] | None = None
) -> Record:
    """One round between two named bots, the butterflies first."""
    butterflies, firebugs = seats
    names, position = (butterflies, firebugs), start
    actions: list[Action] = []
    # A learner's rules may leave a player with nothing to do, which is a draw too.
    while len(actions) < max_actions and position.actions():
        try:
            actions.append(ask(seats[names[position.player]], position.view(), hear=hear))
        except BotFault as fault:
            return Record(names, start, tuple(actions), names[1 - position.player], forfeit=str(fault))
        position = position.apply(actions[-1])
    winner = None if position.winner is None else names[position.winner]
    return Record(names, start, tuple(actions), winner, position.points)


def _checked_players(bots: Any) -> dict[str, Bot]:
    example = 'arena({"mine": my_bot, "easy": flower.bot("easy")})'
    if not isinstance(bots, Mapping) or not all(isinstance(name, str) for name in bots):
        raise TypeError(f"The arena takes a dict from names to bots: {example}")
    if len(bots) < 2:
        raise ValueError(f"The arena needs at least two bots: {example}")
    for name, player in bots.items():
        if not callable(player) and not isinstance(player, str):
            raise TypeError(
                f"{name!r} is {shorten(literal(player), 60)}, not a bot. "
                f"Write your function's name alone, with no (): {example}"
            )
    return {name: bot(player) if isinstance(player, str) else player for name, player in bots.items()}


def _fresh(player: Bot, seed: int) -> Bot:
    return player.for_round(seed) if isinstance(player, Computer) else player


@contextmanager
def _seeded(seed: int) -> Iterator[None]:
    """Make bots that use the `random` module repeatable too, and leave it as it was found."""
    before = random.getstate()
    random.seed(f"bots {seed}")  # Not the deal's own seed, from which a shuffle would give the hidden tiles.
    try:
        yield
    finally:
        random.setstate(before)


class _Printed:
    """Passes on what the bots print, until it would flood the page."""

    def __init__(self) -> None:
        self.room = MOST_PRINTED

    def add(self, text: str) -> None:
        if self.room > 0:
            print(text[: self.room], end="")
            self.room -= len(text)
            if self.room <= 0:
                print("\n(The rest of what the bots printed is left out.)")


class _NotebookLine:
    """A line of output that tqdm rewrites. It begins and ends empty, so a saved notebook shows no trace."""

    encoding = "utf-8"

    def __init__(self) -> None:
        from IPython.display import display

        self.handle = display({"text/plain": ""}, raw=True, display_id=True)

    def write(self, text: str) -> None:
        self.handle.update({"text/plain": text.strip()}, raw=True)

    def flush(self) -> None:
        pass


def _progress_bar(total: int, wanted: bool) -> "tqdm[Any]":
    ipython = sys.modules.get("IPython")
    if wanted and ipython and hasattr(ipython.get_ipython(), "kernel"):
        line: Any = _NotebookLine()
        shape = "{l_bar}{bar:30}| {n_fmt}/{total_fmt} rounds, {remaining} to go{postfix}"
        return tqdm(total=total, leave=False, file=line, bar_format=shape)
    return tqdm(total=total, leave=False, unit="round", disable=None if wanted else True)
