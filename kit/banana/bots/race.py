"""Bots racing on timers: the notebook's at a table, a simulated clock's in `simulate`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from random import Random

from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.bots.levels import Bot, Level, Target, levels_named
from kit.banana.game import Game
from kit.learner_code.rulebook import Using
from kit.view.clock import Callback, SimulatedClock
from kit.view.progress_bar import bar_of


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
        seconds, target = bot.think(seen.tops)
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
    levels = dict(enumerate(levels_named(bots)))
    game = Game.deal(len(levels), seed, start_tokens, using=using)
    rng = bots_random(seed)
    judged = []

    def act(action: Action) -> None:
        nonlocal game
        game = game.apply(action)

    for _round in bar_of(range(game.rounds), wanted=progress):
        clock = SimulatedClock()
        act(Reveal())
        Race(lambda: game, act, clock.call_later).enter(levels, rng)
        while game.tasks:
            clock.step()
        judged.append(game)
    return judged


def bots_random(seed: int | None) -> Random:
    """The bots' luck follows from the seed, but not in step with the shuffle."""
    return Random(None if seed is None else f"bots {seed}")
