"""The arena, where every pair of bots plays the same deals from both seats, and its standings."""

import random
from collections.abc import Callable, Coroutine, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Any, cast

from kit.flower.actions import Action
from kit.flower.bots.levels import Bot, BotFault, Computer, ask, bot
from kit.flower.bots.records import Name, Record, Tally
from kit.flower.contracts import RULEBOOK
from kit.flower.game import Round, View
from kit.language import _, ngettext
from kit.learner_code import guard
from kit.learner_code.fault import shorten
from kit.learner_code.forms import brief
from kit.learner_code.functions import Program
from kit.learner_code.rulebook import Using
from kit.templating import render
from kit.view.progress_bar import bar_of
from kit.view.scene import INK, PAPER, Circle, Line, Rect, Scene, Shape, Text
from kit.view.svg import Picture

# A bot, or a function that awaits the answer of a bot in a box.
Seat = Callable[[View], Action | Coroutine[Any, Any, Action]]

MOST_PRINTED = 2000
HOW_TO_READ = _(
    "A draw counts half. With endless rounds, a score would most likely end up within its interval."
)


@guard.idle_while_loading
def arena(
    bots: Mapping[str, Bot | str],
    rounds: int = 100,
    *,
    seed: int | None = None,
    max_actions: int = 300,
    withdraw: str = "all",
    using: Using = (),
    progress: bool = True,
) -> "Standings":
    """Let every pair of `bots` (name -> a bot, or a level's name) play `rounds` rounds.

    Each deal is played twice, with the seats swapped. A round is a draw after `max_actions`. A bot that
    raises, loops or acts illegally forfeits that round. What it notes outside its function lasts one round.
    """
    refuse_while_checking()
    players = _checked_players(bots)
    check_count("rounds", rounds)
    check_count("max_actions", max_actions)
    rules = RULEBOOK.plug(using)
    deals = deals_for(rounds, seed)
    schedule = [(pair, number) for pair in combinations(players, 2) for number in range(rounds)]
    records: list[Record[str]] = []
    printed = _Printed()
    with bar_of(schedule, wanted=progress) as bar:
        for pair, number in bar:
            names = pair[::-1] if number % 2 else pair
            deal = deals[number]
            start = Round.deal(deal, withdraw=withdraw, using=rules)
            seats = {name: _seated(players[name], deal + seat, printed) for seat, name in enumerate(names)}
            record = play_round(seats, start, max_actions, deal)
            records.append(record)
            if record.forfeit:
                note = _("{name} forfeited: {reason}", name=record.loser, reason=record.forfeit)
                bar.set_postfix_str(note, refresh=False)
    return Standings(tuple(players), tuple(records))


def play_round(seats: Mapping[Name, Bot], start: Round, max_actions: int, seed: int = 0) -> Record[Name]:
    """One round between bots in this process. Deals come again, so a bot's notes end with the round."""
    with guard.seeded(seed), ExitStack() as afterwards:
        for seat in seats.values():
            afterwards.callback(Program(seat).restore)
        try:
            playing(seats, start, max_actions).send(None)
        except StopIteration as end:
            return cast(Record[Name], end.value)
    raise TypeError("A bot made its round wait.")  # not text


async def playing(seats: Mapping[Name, Seat], start: Round, max_actions: int) -> Record[Name]:
    """One round of an arena, a tryout or a tournament. `seats` has the butterflies first.

    Each seat returns a legal action, or forfeits by raising BotFault.
    """
    butterflies, firebugs = seats
    names = (butterflies, firebugs)
    position = start
    actions: list[Action] = []
    while position.winner is None and len(actions) < max_actions:
        # A learner's rules may leave a player with nothing to do, which is a draw too.
        if start.rules.theirs and not position.actions():
            break
        try:
            action = seats[names[position.player]](position.view())
            if isinstance(action, Coroutine):
                action = await action
        except BotFault as fault:
            return Record(names, start, tuple(actions), names[1 - position.player], forfeit=str(fault))
        actions.append(action)
        position = position.apply(action)
    winner = None if position.winner is None else names[position.winner]
    return Record(names, start, tuple(actions), winner, position.points)


def deals_for(rounds: int, seed: int | None) -> list[int]:
    """The seed of each round's deal. Each comes twice running, so that the seats can be swapped."""
    dice = random.Random(seed)
    deals = [dice.getrandbits(32) for _pair in range(0, rounds, 2)]
    return [deals[number // 2] for number in range(rounds)]


def refuse_while_checking() -> None:
    if guard.is_active():
        raise RuntimeError(_("An arena can't be run while a function is being checked or loaded."))


def check_count(name: str, number: object) -> None:
    if not isinstance(number, int) or number < 1:
        raise ValueError(
            _("`{name}` must be a whole number, at least 1, not {number!r}.", name=name, number=number)
        )


def check_bot(name: str, player: object, example: str) -> None:
    if not callable(player):
        told = _("{name!r} is {value}, not a bot.", name=name, value=brief(player))
        advice = _("Write your function's name alone, with no (): {example}", example=example)
        raise TypeError(f"{told} {advice}")


def _checked_players(bots: Any) -> dict[str, Bot]:
    example = 'arena({"mine": my_bot, "easy": flower.bot("easy")})'
    if not isinstance(bots, Mapping) or not all(isinstance(name, str) for name in bots):
        raise TypeError(_("The arena takes a dict from names to bots: {example}", example=example))
    if len(bots) < 2:
        raise ValueError(_("The arena needs at least two bots: {example}", example=example))
    players = {name: bot(player) if isinstance(player, str) else player for name, player in bots.items()}
    for name, player in players.items():
        check_bot(name, player, example)
    return players


def _seated(player: Bot, seed: int, printed: "_Printed") -> Bot:
    """For one round, one of the kit's bots gets fresh dice, and a learner's bot gets the guard."""
    if isinstance(player, Computer):
        return player.for_round(seed)
    return partial(ask, player, hear=printed.add)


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


@dataclass(frozen=True, repr=False)
class Standings:
    """An arena's result. `rounds` holds every round's record, in the order played."""

    names: tuple[str, ...]
    rounds: tuple[Record[str], ...]

    @property
    def scores(self) -> dict[str, float]:
        """Each bot's share of its rounds, a draw counting half."""
        return {name: Tally.of(name, self.rounds).score for name in self.names}

    @property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """Each score's 95% interval."""
        return {name: Tally.of(name, self.rounds).interval for name in self.names}

    def chart(self) -> Picture:
        """The scores as bars, with their intervals."""
        left, span, pitch = 150, 340, 34
        ranked = self._ranked()
        bottom = 14 + pitch * len(ranked)
        shapes: list[Shape] = [Rect(0, 0, 560, bottom + 34, 10, fill=PAPER)]
        for percent in range(0, 101, 25):
            x = left + span * percent / 100
            stroke, dash = (INK, 4) if percent == 50 else ("#d5d2c6", 0)
            shapes.append(Line(((x, 10), (x, bottom)), stroke=stroke, dash=dash))
            shapes.append(Text(x, bottom + 16, f"{percent}%", size=13))
        for row, (name, tally) in enumerate(ranked.items()):
            y = 12 + pitch * (row + 0.5)
            low, score, high = (left + span * share for share in sorted([tally.score, *tally.interval]))
            shapes += [
                Text(left - 12, y, shorten(name, 17), size=14, anchor="end"),
                Rect(left, y - 11, score - left, 22, fill="#8cc56f"),
                Line(((low, y), (high, y)), stroke=INK, pen=2),
                *(Line(((x, y - 6), (x, y + 6)), stroke=INK, pen=2) for x in (low, high)),
                Circle(score, y, 4, fill=INK),
                Text(548, y, f"{tally.score:.0%}", size=14, bold=True, anchor="end"),
            ]
        words = ", ".join(f"{name} {tally.score:.0%}" for name, tally in ranked.items())
        return Picture(
            Scene(560, bottom + 34, tuple(shapes), _("A chart of the scores: {scores}.", scores=words))
        )

    def _ranked(self) -> dict[str, Tally]:
        tallies = {name: Tally.of(name, self.rounds) for name in self.names}
        return dict(sorted(tallies.items(), key=lambda item: -item[1].score))

    def _tables(self) -> list[list[list[str]]]:
        """The bots and, when there are several pairs, the pairs. Each table begins with its headings."""
        headings = [_("won"), _("drawn"), _("lost"), _("score"), _("95% interval")]
        ranked = self._ranked()
        bots = [[_("bot"), *headings]] + [[name, *_cells(tally)] for name, tally in ranked.items()]
        pairs = [[_("pair"), *headings]]
        for name, other in combinations(ranked, 2):
            tally = Tally.of(name, (record for record in self.rounds if other in record.names))
            pairs.append([_("{name} against {other}", name=name, other=other), *_cells(tally)])
        return [bots, pairs] if len(ranked) > 2 else [bots]

    def _notes(self) -> list[str]:
        notes = [HOW_TO_READ]
        for name in self.names:
            if lost := [n for n, record in enumerate(self.rounds) if record.forfeit and record.loser == name]:
                notes.append(
                    ngettext(
                        "{name} forfeited {n} round, first in .rounds[{first}]: {reason}",
                        "{name} forfeited {n} rounds, first in .rounds[{first}]: {reason}",
                        len(lost),
                        name=name,
                        first=lost[0],
                        reason=self.rounds[lost[0]].forfeit,
                    )
                )
        return notes

    def __repr__(self) -> str:
        return "\n\n".join([*map(text_table, self._tables()), "\n".join(self._notes())])

    def _repr_html_(self) -> str:
        tables = [(headings, rows) for headings, *rows in self._tables()]
        return render(
            "flower/bots/templates/standings.html",
            tables=tables,
            chart=self.chart().html,
            notes=self._notes(),
        )


def text_table(rows: list[list[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]) for name, *cells in rows)


def _cells(tally: Tally) -> list[str]:
    low, high = tally.interval
    return [*map(str, tally), f"{tally.score:.1%}", _("{low:.0%} to {high:.0%}", low=low, high=high)]
