"""The arena: every pair of bots plays the same deals from both seats."""

import random
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from itertools import combinations
from typing import Any

from kit.flower.actions import Action
from kit.flower.bots.levels import Bot, BotFault, Computer, ask, bot
from kit.flower.bots.records import Record
from kit.flower.bots.standings import Standings
from kit.flower.contracts import RULEBOOK
from kit.flower.game import Round
from kit.language import _
from kit.learner_code import guard
from kit.learner_code.forms import brief
from kit.learner_code.rulebook import Using
from kit.view.progress_bar import bar_of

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
        raise RuntimeError(_("An arena can't be run while a function is being checked or loaded."))
    players = _checked_players(bots)
    for name, number in ("rounds", rounds), ("max_actions", max_actions):
        if not isinstance(number, int) or number < 1:
            raise ValueError(
                _("`{name}` must be a whole number, at least 1, not {number!r}.", name=name, number=number)
            )
    rules, dice = RULEBOOK.plug(using), random.Random(seed)
    deals = [dice.getrandbits(32) for _pair in range(0, rounds, 2)]
    schedule = [
        (pair[::-1] if number % 2 else pair, deals[number // 2])
        for pair in combinations(players, 2)
        for number in range(rounds)
    ]
    records: list[Record] = []
    printed = _Printed()
    with bar_of(schedule, wanted=progress) as bar:
        for names, deal in bar:
            start = Round.deal(deal, withdraw=withdraw, using=rules)
            with seeded(deal):
                seats = {name: _fresh(players[name], deal + seat) for seat, name in enumerate(names)}
                records.append(play_round(seats, start, max_actions, printed.add))
            if records[-1].forfeit:
                note = _("{name} forfeited: {reason}", name=records[-1].loser, reason=records[-1].forfeit)
                bar.set_postfix_str(note, refresh=False)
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
        raise TypeError(_("The arena takes a dict from names to bots: {example}", example=example))
    if len(bots) < 2:
        raise ValueError(_("The arena needs at least two bots: {example}", example=example))
    for name, player in bots.items():
        if not callable(player) and not isinstance(player, str):
            told = _("{name!r} is {value}, not a bot.", name=name, value=brief(player))
            advice = _("Write your function's name alone, with no (): {example}", example=example)
            raise TypeError(f"{told} {advice}")
    return {name: bot(player) if isinstance(player, str) else player for name, player in bots.items()}


def _fresh(player: Bot, seed: int) -> Bot:
    return player.for_round(seed) if isinstance(player, Computer) else player


@contextmanager
def seeded(seed: int) -> Iterator[None]:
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
                print("\n" + _("(The rest of what the bots printed is left out.)"))
