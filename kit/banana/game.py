"""A game of Blue Banana as an immutable state. It knows no clock: grabs arrive in the order they landed."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import Any, Literal

from kit.banana.actions import Action, Grab, Reveal, TakeBanana
from kit.banana.cards import PILES, TASK_CARDS, Cards, as_stack, deal_box
from kit.banana.contracts import RULEBOOK
from kit.banana.rules import MAX_TOKENS, Card
from kit.errors import IllegalAction, impossible
from kit.language import _
from kit.learner_code.rulebook import Rules, Using

PLAYERS = range(2, 6)


@dataclass(frozen=True)
class Verdict:
    """How a round went for one player."""

    right: Cards
    wrong: Cards
    banana: bool | None  # taken rightly, taken too early, or taken by somebody else
    lost: int  # cards paid for mistakes
    gained: int
    mistakes: int
    new_token: bool = False


@dataclass(frozen=True)
class Judging:
    """Everything that is laid on the table when a round is judged."""

    race: Game  # as it stood when the banana was taken
    taker: int
    backs: Cards
    colors: frozenset[str]
    things: frozenset[str]
    still_matching: frozenset[int]  # piles
    verdicts: tuple[Verdict, ...]


@dataclass(frozen=True, init=False, repr=False)
class Game:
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
        stacks = tuple(as_stack(pile) for pile in piles)
        tasks = as_stack(task_stack)
        if not 1 <= len(stacks) <= PILES:
            raise impossible(_("A table has 1 to 8 piles, not {number}."), "B4", number=len(stacks))
        if len(tasks) not in range(2, TASK_CARDS + 1, 2):
            sentence = _("The task stack needs two cards a round, for 1 to 8 rounds. This one has {number}.")
            raise impossible(sentence, "B6", number=len(tasks))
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
            raise ValueError(_("Blue Banana is for 2 to 5 players, not {value!r}.", value=players))
        if not _is_in(tokens, range(MAX_TOKENS + 1)):
            raise impossible(_("A player holds 0 to 5 tokens, not {value!r}."), "B13", value=tokens)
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
            raise IllegalAction(_("The game is over."), "B14")
        match action:
            case Grab(player, pile):
                return self._grab(player, pile)
            case TakeBanana(player):
                return self._take_banana(player)
            case Reveal():
                return self._reveal()
        sentence = _("{value!r} is not Reveal(), Grab(player, pile) or TakeBanana(player).")
        raise IllegalAction(sentence, value=action)

    def with_rules(self, using: Using) -> Game:
        """The same position, played on by other rules."""
        return self.changed(rules=RULEBOOK.plug(using))

    def _reveal(self) -> Game:
        if self.tasks:
            sentence = _("The race is on. New tasks come after somebody takes the blue banana.")
            raise IllegalAction(sentence, "B8")
        return self.changed(tasks=self.task_stack[:2], task_stack=self.task_stack[2:], round=self.round + 1)

    def _grab(self, player: int, pile: int) -> Game:
        if not self.tasks:
            raise IllegalAction(_("Nobody may grab a card before the tasks are revealed."), "B7")
        self._check_player(player)
        if not _is_in(pile, range(len(self.piles))):
            sentence = _("There is no pile {value!r}. The piles are 0 to {last}.")
            raise IllegalAction(sentence, "B4", value=pile, last=len(self.piles) - 1)
        if not self.piles[pile]:
            raise IllegalAction(_("Pile {pile} is empty."), "B7", pile=pile)
        piles, grabs = list(self.piles), list(self.grabs)
        grabs[player] += piles[pile][:1]
        piles[pile] = piles[pile][1:]
        return self.changed(piles=tuple(piles), grabs=tuple(grabs))

    def _take_banana(self, player: int) -> Game:
        if not self.tasks:
            raise IllegalAction(_("Nobody may take the blue banana before the tasks are revealed."), "B8")
        self._check_player(player)
        return self._judged(player)

    def _judged(self, taker: int) -> Game:
        """The end of a round (B9 to B13), by the game's own rules, right or wrong."""
        backs = tuple(map(self.rules.flip, self.tasks))
        colors, things = map(frozenset, self.rules.wanted(self.tasks))
        still_matching = frozenset(self.rules.matching_piles(self.tops, self.tasks))
        cards, verdicts = [], []
        for player, held in enumerate(self.cards):
            verdict = self._verdict_on(player, banana=not still_matching if player == taker else None)
            verdicts.append(verdict)
            cards.append(held + verdict.gained - verdict.lost)
        tokens = tuple(self.rules.award_tokens(cards, self.tokens))
        for player in range(self.players):
            if tokens[player] > self.tokens[player]:
                verdicts[player] = replace(verdicts[player], new_token=True)
        unclaimed = len(self.tasks) if still_matching else 0
        return self.changed(
            tasks=(),
            grabs=((),) * self.players,
            cards=tuple(cards),
            tokens=tokens,
            out=self.out + unclaimed + sum(len(verdict.wrong) + verdict.lost for verdict in verdicts),
            judging=Judging(self, taker, backs, colors, things, still_matching, tuple(verdicts)),
        )

    def _verdict_on(self, player: int, banana: bool | None) -> Verdict:
        grabbed, held = self.grabs[player], self.cards[player]
        fits = {card: self.rules.matches(card, self.tasks) for card in grabbed}
        right = tuple(card for card in grabbed if fits[card])
        wrong = tuple(card for card in grabbed if not fits[card])
        gained = len(right) + (len(self.tasks) if banana else 0)
        mistakes = self.rules.count_mistakes(grabbed, self.tasks) + (1 if banana is False else 0)
        lost = held + gained - self.rules.cards_after(held, gained, mistakes, self.tokens[player])
        return Verdict(right, wrong, banana, lost, gained, mistakes)

    def _check_player(self, player: int) -> None:
        if not _is_in(player, range(self.players)):
            sentence = _("There is no player {value!r}. The players are 0 to {last}.")
            raise IllegalAction(sentence, value=player, last=self.players - 1)

    def changed(self, **changes: Any) -> Game:
        """A copy with changes, not validated again: a learner's rules may lead anywhere."""
        game = object.__new__(type(self))
        vars(game).update(vars(self), **changes)
        return game

    def __repr__(self) -> str:
        from kit.banana.messages import game_text  # The words and the art load only when somebody looks.

        return game_text(self)

    def _repr_html_(self) -> str:
        from kit.banana.display.table import game_picture

        return game_picture(self).html


def _is_in(number: Any, allowed: range) -> bool:
    """Whether this is a whole number (NumPy's too) in the range."""
    return hasattr(number, "__index__") and number in allowed
