"""Computer players with human eyes: they look at one top card at a time, and sometimes get it wrong.

They race on timers: the notebook's at a table, and a simulated clock's in `simulate`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.game import Game
from kit.banana.players import Level, Target, levels_named
from kit.banana.rules import Card
from kit.learner_code import guard
from kit.learner_code.rulebook import Using
from kit.view.clock import Callback, SimulatedClock
from kit.view.progress_bar import bar_of


class Bot:
    """One bot in one race, which is shown the tasks and the tops and nothing else."""

    def __init__(
        self, level: Level, tasks: Sequence[Card], matches: Callable[[Card], bool], rng: Random
    ) -> None:
        self._level = level
        self._matches = matches
        self._rng = rng
        self._decoys = {word for task in tasks for word in task}
        self._passed_over: dict[int, Card] = {}
        self._eyes_on = rng.randrange(64)  # so that the bots don't all start at the same pile
        self._has_read = self._is_sure = False

    def think(self, tops: Sequence[Card | None], *, has_grabbed: bool = False) -> tuple[float, Target | None]:
        """How long the next step takes, and what the hand lands on after it, if anything."""
        level = self._level
        if not self._has_read:
            self._has_read = True
            return self._about(level.read), None
        piles = [(self._eyes_on + turn) % len(tops) for turn in range(len(tops))]
        if level.spots_one and not has_grabbed:
            matching = [pile for pile in piles if (card := tops[pile]) and self._matches(card)]
            if matching:
                return self._about(level.reach), matching[0]
        return self._look_over(tops, piles)

    def _look_over(self, tops: Sequence[Card | None], piles: list[int]) -> tuple[float, Target | None]:
        level = self._level
        for pile in piles:
            card = tops[pile]
            if card is None or card == self._passed_over.get(pile):
                continue
            self._eyes_on = pile
            self._is_sure = False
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


@dataclass(frozen=True)
class Race:
    """The bots' side of one race. Whoever gives it timers drops them when the race ends or is paused."""

    game: Callable[[], Game]
    act: Callable[[Action], object]
    later: Callable[[float, Callback], object]

    def enter(self, levels: Mapping[int, Level], rng: Random) -> None:
        """Set a bot going for each of these players. They race by the game's rules, even a learner's."""
        tasks, rules = self.game().tasks, self.game().rules
        matches = cache(lambda card: rules.matches(card, tasks))
        for player, level in levels.items():
            self._think(player, Bot(level, tasks, matches, rng))

    def _think(self, player: int, bot: Bot) -> None:
        seen = self.game()
        seconds, target = bot.think(seen.tops, has_grabbed=bool(seen.grabs[player]))
        self.later(seconds, partial(self._land, player, bot, target, seen))

    def _land(self, player: int, bot: Bot, target: Target | None, seen: Game) -> None:
        """The hand arrives. If the table has changed under it since it set out, it takes nothing."""
        if target == "banana":
            if self.game() is seen:
                self.act(TakeBanana(player))
                return
        elif target is not None and len(self.game().piles[target]) == len(seen.piles[target]):
            self.act(Grab(player, target))
        self._think(player, bot)


def simulate(
    bots: Sequence[str] = ("easy", "hard"),
    *,
    seed: int | None = None,
    start_tokens: int = 1,
    using: Using = (),
    progress: bool = False,
) -> list[Game]:
    """Play a whole game between 2 to 5 bots, given by level. Returns the game after each judging.

    One game is quick, so its bar shows only with `progress`. For many games, use `kit.progress_bar`.
    """
    levels = levels_named(bots)
    game = Game.deal(len(levels), seed, start_tokens, using=using)
    return play_out(game, levels, bots_random(seed), progress=progress)


def play_out(game: Game, levels: Sequence[Level], rng: Random, *, progress: bool = False) -> list[Game]:
    """The game after each judging, with a bot of one of these levels in each seat."""
    judged = []

    def act(action: Action) -> None:
        nonlocal game
        game = game.apply(action)

    for _round in bar_of(range(game.rounds), wanted=progress):
        clock = SimulatedClock()
        act(Reveal())
        Race(lambda: game, act, clock.call_later).enter(dict(enumerate(levels)), rng)
        with guard.stand_ins():
            while game.tasks:
                clock.step()
        judged.append(game)
    return judged


def bots_random(seed: int | None) -> Random:
    """The bots' luck follows from the seed, but not in step with the shuffle."""
    return Random(None if seed is None else f"bots {seed}")
