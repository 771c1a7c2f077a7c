"""Computer players with human eyes: they look at one top card at a time, and sometimes get it wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal

from kit.banana.rules import Card
from kit.language import _

Target = int | Literal["banana"]  # a pile, or the blue banana


@dataclass(frozen=True)
class Level:
    """Typical times in seconds, and the chance of each slip."""

    read: float  # working out what the two tasks want
    glance: float  # deciding on one card
    reach: float  # moving the hand
    doubt: float  # a last look round before taking the banana
    overlook: float  # passing over a matching card
    misread: float  # grabbing a wrong card; doubled when it has a task's own color or thing


LEVELS = {
    "easy": Level(read=7.0, glance=2.2, reach=1.1, doubt=4.0, overlook=0.10, misread=0.05),
    "medium": Level(read=3.5, glance=1.0, reach=0.65, doubt=1.8, overlook=0.06, misread=0.03),
    "hard": Level(read=1.8, glance=0.45, reach=0.4, doubt=0.7, overlook=0.03, misread=0.012),
}


def levels_named(names: Sequence[str]) -> list[Level]:
    if isinstance(names, str) or not isinstance(names, Sequence):
        raise ValueError(
            _("`bots` lists one level for each bot, like ['easy', 'hard']. It got {names!r}.", names=names)
        )
    for name in names:
        if name not in list(LEVELS):
            raise ValueError(_("A bot's level is 'easy', 'medium' or 'hard', not {name!r}.", name=name))
    return [LEVELS[name] for name in names]


class Bot:
    """One bot in one race. It is shown the tasks and the tops, and nothing else."""

    def __init__(
        self, level: Level, tasks: Sequence[Card], matches: Callable[[Card], bool], rng: Random
    ) -> None:
        self._level, self._matches, self._rng = level, matches, rng
        self._decoys = {word for task in tasks for word in task}
        self._passed_over: dict[int, Card] = {}
        self._eyes_on = rng.randrange(64)  # so that the bots don't all start at the same pile
        self._has_read = self._is_sure = False

    def think(self, tops: Sequence[Card | None]) -> tuple[float, Target | None]:
        """How long the next step takes, and what the hand lands on after it, if anything."""
        level = self._level
        if not self._has_read:
            self._has_read = True
            return self._about(level.read), None
        for turn in range(len(tops)):
            pile = (self._eyes_on + turn) % len(tops)
            card = tops[pile]
            if card is None or card == self._passed_over.get(pile):
                continue
            self._eyes_on, self._is_sure = pile, False
            if self._seems_right(card):
                return self._about(level.glance + level.reach), pile
            self._passed_over[pile] = card
            return self._about(level.glance), None
        if self._is_sure:
            return self._about(level.reach), "banana"
        self._is_sure = True
        return self._about(level.doubt), None

    def _seems_right(self, card: Card) -> bool:
        if self._matches(card):
            return self._rng.random() >= self._level.overlook
        tempting = not self._decoys.isdisjoint(card)
        return self._rng.random() < self._level.misread * (2 if tempting else 1)

    def _about(self, seconds: float) -> float:
        """Reaction times have a floor and a long tail."""
        return seconds * (0.6 + self._rng.expovariate(2.5))
