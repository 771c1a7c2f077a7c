"""A game of Blue Banana as an immutable state. It knows no clock: grabs arrive in the order they landed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.cards import PILES, TASK_CARDS, Cards, as_stack, deal_box
from kit.banana.contracts import RULEBOOK
from kit.banana.judging import Judging, Verdict, judge
from kit.banana.refusals import Refusal
from kit.banana.rules import MAX_TOKENS, Card
from kit.errors import IllegalAction
from kit.learner_code.rulebook import Rules, Using
from kit.showing import Shown

PLAYERS = range(2, 6)


@dataclass(frozen=True, init=False, repr=False)
class Game(Shown):
    """Piles and the task stack are sequences of cards, top first. Each round takes two tasks."""

    piles: tuple[Cards, ...]
    task_stack: Cards
    tasks: Cards  # the two open tasks; none between races
    grabs: tuple[Cards, ...]  # each player's grabs in this race, not yet judged
    cards: tuple[int, ...]
    tokens: tuple[int, ...]
    out: int  # how many cards have left the game
    round: int = field(compare=False)  # how many races have been started
    judging: Judging | None = field(compare=False)  # the last one
    rules: Rules = field(compare=False)

    def __init__(
        self,
        piles: Iterable[Iterable[Sequence[str]]],
        task_stack: Iterable[Sequence[str]],
        players: int = 2,
        start_tokens: int = 1,
        *,
        using: Using = (),
    ) -> None:
        stacks, tasks = tuple(as_stack(pile) for pile in piles), as_stack(task_stack)
        if not 1 <= len(stacks) <= PILES:
            raise ValueError(Refusal("pile-count", "B4", number=len(stacks)))
        if len(tasks) not in range(2, TASK_CARDS + 1, 2):
            raise ValueError(Refusal("task-count", "B6", number=len(tasks)))
        self._set_up(stacks, tasks, players, start_tokens, using)

    @classmethod
    def deal(
        cls, players: int = 2, seed: int | None = None, start_tokens: int = 1, *, using: Using = ()
    ) -> Game:
        """A new game from the shuffled box. The same seed gives the same deal."""
        game = object.__new__(cls)
        game._set_up(*deal_box(Random(seed)), players, start_tokens, using)
        return game

    def _set_up(
        self, piles: tuple[Cards, ...], tasks: Cards, players: int, tokens: int, using: Using
    ) -> None:
        if not _is_in(players, PLAYERS):
            raise ValueError(Refusal("player-count", value=players))
        if not _is_in(tokens, range(MAX_TOKENS + 1)):
            raise ValueError(Refusal("token-count", "B13", value=tokens))
        vars(self).update(
            piles=piles,
            task_stack=tasks,
            tasks=(),
            grabs=((),) * players,
            cards=(0,) * players,
            tokens=(tokens,) * players,
            out=0,
            round=0,
            judging=None,
            rules=RULEBOOK.plug(using),
        )

    @property
    def players(self) -> int:
        return len(self.cards)

    @property
    def rounds(self) -> int:
        """How many rounds the whole game has."""
        return self.round + len(self.task_stack) // 2

    @property
    def phase(self) -> Literal["ready", "race", "over"]:
        if self.tasks:
            return "race"
        return "ready" if self.task_stack else "over"

    @property
    def tops(self) -> tuple[Card | None, ...]:
        """What each pile shows: None when it is empty."""
        return tuple([pile[0] if pile else None for pile in self.piles])

    @property
    def verdict(self) -> tuple[Verdict, ...]:
        """The last judging, for each player. Empty before the first."""
        return self.judging.verdicts if self.judging else ()

    @property
    def winners(self) -> tuple[int, ...]:
        """The players with the most cards, once the game is over (B14)."""
        if self.phase != "over":
            return ()
        return tuple(player for player, held in enumerate(self.cards) if held == max(self.cards))

    def apply(self, action: Action) -> Game:
        """The game after an action. Raises IllegalAction, which names the rule."""
        if self.phase == "over":
            raise IllegalAction(Refusal("game-over", "B14"))
        match action:
            case Grab(player, pile):
                return self._grab(player, pile)
            case TakeBanana(player):
                return self._take_banana(player)
            case Reveal():
                return self._reveal()
        raise IllegalAction(Refusal("not-an-action", value=action))

    def with_rules(self, using: Using) -> Game:
        """The same position, played on by other rules."""
        return self._but(rules=RULEBOOK.plug(using))

    def _reveal(self) -> Game:
        if self.tasks:
            raise IllegalAction(Refusal("race-is-on", "B8"))
        return self._but(tasks=self.task_stack[:2], task_stack=self.task_stack[2:], round=self.round + 1)

    def _grab(self, player: int, pile: int) -> Game:
        self._require_racing(player, "early-grab", "B7")
        if not _is_in(pile, range(len(self.piles))):
            raise IllegalAction(Refusal("no-such-pile", "B4", value=pile, last=len(self.piles) - 1))
        if not self.piles[pile]:
            raise IllegalAction(Refusal("empty-pile", "B7", pile=pile))
        piles, grabs = list(self.piles), list(self.grabs)
        grabs[player] += piles[pile][:1]
        piles[pile] = piles[pile][1:]
        return self._but(piles=tuple(piles), grabs=tuple(grabs))

    def _take_banana(self, player: int) -> Game:
        self._require_racing(player, "early-banana", "B8")
        judging = judge(
            self.rules,
            player,
            tasks=self.tasks,
            tops=self.tops,
            grabs=self.grabs,
            held=self.cards,
            old_tokens=self.tokens,
        )
        return self._but(
            tasks=(),
            grabs=((),) * self.players,
            cards=judging.cards,
            tokens=judging.tokens,
            out=self.out + judging.discarded,
            judging=judging,
        )

    def _require_racing(self, player: int, reason: str, rule: str) -> None:
        if not self.tasks:
            raise IllegalAction(Refusal(reason, rule))
        if not _is_in(player, range(self.players)):
            raise IllegalAction(Refusal("no-such-player", value=player, last=self.players - 1))

    def _but(self, **changes: Any) -> Game:
        """A copy with changes, not validated again: a learner's rules may lead anywhere."""
        game = object.__new__(type(self))
        vars(game).update(vars(self), **changes)
        return game


def _is_in(number: Any, allowed: range) -> bool:
    """Whether this is a whole number (NumPy's too) in the range."""
    return hasattr(number, "__index__") and number in allowed
