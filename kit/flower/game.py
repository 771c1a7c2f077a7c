"""A round of Tactic Flower as an immutable state, and the part of it that a player can see."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, combinations
from types import MappingProxyType
from typing import Any, NamedTuple

from kit.errors import IllegalAction, RuleFault
from kit.flower import layouts, refusals, rule_cache
from kit.flower.actions import Action, Move, Pass, Place, Withdraw
from kit.flower.contracts import RULEBOOK
from kit.flower.layouts import UNKNOWN, Cells, Insects, Layout, guesses, shuffled_flowers
from kit.flower.refusals import MOVING, Refusal
from kit.flower.rules import CELLS, FLOWERS, INSECTS_EACH, Cell, Flowers
from kit.learner_code.rulebook import Rules, Using
from kit.showing import Shown

_PLACES = {cell: Place(cell) for cell in CELLS}


class Position(NamedTuple):
    """An earlier moment of a round, as everybody saw it."""

    player: int
    insects: Insects
    visible: Mapping[Cell, str]


class _State(NamedTuple):
    flowers: Flowers
    insects: Insects
    player: int
    actions_left: int
    may_pass: bool
    withdraw: str
    winner: int | None
    points: int
    rules: Rules


class Round(Shown):
    """One round. `apply` gives a new Round and leaves this one as it is."""

    __slots__ = ("_answers", "_earlier", "_position", "_previous", "_state")
    _state: _State
    _previous: "Round | None"
    _earlier: tuple[Position, ...]  # The history from before `_previous`, which an unpickled round needs.
    _position: Position | None
    _answers: dict[Cell | None, set[Cell]]  # Where a learner's rules let each insect go. None is the hand.

    def __init__(
        self,
        flowers: Layout,
        insects: Iterable[Iterable[Cell]] = ((), ()),
        player: int = 0,
        actions_left: int = 1,
        may_pass: bool = False,
        withdraw: str = "all",
        *,
        using: Using = (),
    ) -> None:
        tiles, sides = layouts.checked_flowers(flowers), layouts.checked_insects(insects)
        layouts.check_turn(player, actions_left, may_pass, withdraw)
        rules, points = RULEBOOK.plug(using), 0
        if not rules.changed("round_points"):
            points = rules.round_points(sides[1 - player], tiles)
            if points if may_pass else rules.round_points(sides[player], tiles):
                raise ValueError(Refusal("already-won", "F12", player=1 - player if may_pass else player))
        winner = 1 - player if points else None
        self._state = _State(
            tiles, sides, int(player), actions_left, bool(may_pass), withdraw, winner, points, rules
        )
        self._previous, self._earlier, self._position, self._answers = None, (), None, {}

    @classmethod
    def deal(
        cls, seed: int | str | None = None, first: int = 0, withdraw: str = "all", *, using: Using = ()
    ) -> "Round":
        """A new round on shuffled tiles."""
        dealt = cls(shuffled_flowers(seed), player=first, withdraw=withdraw, using=using)
        if dealt.rules.changed("next_turn"):
            # The starter gets an ordinary turn, by this rule. If it is faulty, play will say so.
            with suppress(RuleFault):
                player, actions_left = dealt.rules.next_turn(1 - first, 1, False)
                return dealt._opening_with(actions_left if player == first else 1)
        return dealt

    @property
    def flowers(self) -> Mapping[Cell, str]:
        """Every tile, the hidden ones too."""
        return MappingProxyType(self._state.flowers)

    @property
    def insects(self) -> Insects:
        return self._state.insects

    @property
    def player(self) -> int:
        return self._state.player

    @property
    def actions_left(self) -> int:
        return self._state.actions_left

    @property
    def may_pass(self) -> bool:
        return self._state.may_pass

    @property
    def withdraw(self) -> str:
        return self._state.withdraw

    @property
    def winner(self) -> int | None:
        return self._state.winner

    @property
    def points(self) -> int:
        return self._state.points

    @property
    def rules(self) -> Rules:
        return self._state.rules

    @property
    def occupied(self) -> frozenset[Cell]:
        butterflies, firebugs = self._state.insects
        return butterflies | firebugs

    @property
    def visible(self) -> Flowers:
        """The face-up tiles."""
        if self._is_imagined():
            return dict(self._seen().visible)
        shown = self.rules.visible_flowers(self.occupied, self._state.flowers)
        return {cell: shown[cell] for cell in sorted(shown) if shown[cell] in FLOWERS}

    def in_hand(self, player: int) -> int:
        return max(INSECTS_EACH - len(self.insects[player]), 0)

    def targets(self, start: Cell) -> set[Cell]:
        """Where the insect on `start` can go, by a step or by jumps."""
        return set(self._ends(start))

    def route(self, start: Cell, end: Cell) -> list[Cell] | None:
        """The stops of a move, both ends included. None if `jump_path` finds no chain."""
        if end in self.rules.step_targets(start, self.occupied):
            return [start, end]
        path: list[Cell] | None = self.rules.jump_path(start, end, self.occupied)
        return path

    def actions(self) -> list[Action]:
        """Every legal action, in a fixed order."""
        _, insects, player, _, may_pass, withdraw, winner, _, rules = self._state
        if winner is not None:
            return []
        mine = insects[player]
        side = rule_cache.side(mine)
        occupied = side.bits | rule_cache.side(insects[1 - player]).bits
        actions: list[Action] = []
        if len(mine) < INSECTS_EACH:
            if rules.theirs:
                actions += [_PLACES[cell] for cell in sorted(self._ends(None))]
            else:
                actions += rule_cache.places(occupied)
        if rules.theirs and rules.changed(*MOVING):
            actions += [Move(start, end) for start in sorted(mine) for end in sorted(self._ends(start))]
        else:
            for moves in side.moves:
                actions += moves[occupied & moves.in_sight]
        if withdraw == "any":
            some = (combinations(sorted(mine), size) for size in range(1, len(mine)))
            actions += map(Withdraw.unchecked, map(frozenset, chain.from_iterable(some)))
        if mine:
            actions.append(side.withdrawal)
        if may_pass:
            actions.append(Pass())
        return actions

    def apply(self, action: Action) -> "Round":
        """The round after the action. Raises IllegalAction, naming the rule, if it is not allowed."""
        flowers, insects, player, actions_left, may_pass, withdraw, winner, _, rules = self._state
        if winner is not None:
            raise IllegalAction(Refusal("round-over", "F12"))
        mine, withdrew = insects[player], False
        if isinstance(action, Move):
            mine = self._moved(mine, action.start, action.end)
        elif isinstance(action, Place):
            mine = self._placed(mine, action.cell)
        elif isinstance(action, Withdraw):
            if not action.cells or not (action.cells <= mine if withdraw == "any" else action.cells == mine):
                raise IllegalAction(refusals.why_no_withdrawal(action.cells, mine))
            mine, withdrew = mine - action.cells, True
        elif isinstance(action, Pass):
            if not may_pass:
                raise IllegalAction(Refusal("no-pass" if rules.changed("next_turn") else "early-pass", "F11"))
            actions_left = 1
        else:
            raise IllegalAction(Refusal("not-an-action", "F6, F7, F9, F11", value=action))
        side = rule_cache.side(mine)
        mine = side.insects
        insects = (insects[0], mine) if player else (mine, insects[1])
        following, actions_left = rules.next_turn(player, actions_left, withdrew)
        goes_on = following == player
        if goes_on:
            points = 0
        elif rules.theirs and rules.changed("round_points"):
            points = self._their_points(mine)
        else:
            points = rule_cache.round_points(side, flowers)
        winner = player if points else None
        state = flowers, insects, following, actions_left, goes_on, withdraw, winner, points, rules
        return _round_from(tuple.__new__(_State, state), self._earlier, self)

    def view(self) -> "View":
        """What a person at the table could know."""
        history, earlier = [], self._previous
        while earlier:
            history.append(earlier._position or earlier._seen())
            earlier = earlier._previous
        return View(
            self.player,
            self.actions_left,
            self.may_pass,
            self.withdraw,
            self.insects,
            dict(self._seen().visible),
            (*self._earlier, *reversed(history)),
            self._state._replace(flowers=UNKNOWN),
        )

    def with_rules(self, using: Using) -> "Round":
        """The same position, played on by other rules."""
        return _round_from(self._state._replace(rules=RULEBOOK.plug(using)), self._earlier, self._previous)

    def _seen(self) -> Position:
        """The position by the true rules: a learner's `visible_flowers` never decides what a bot sees."""
        if not self._position:
            flowers = self._state.flowers
            visible = {cell: flowers[cell] for cell in sorted(self.occupied) if flowers[cell] in FLOWERS}
            self._position = Position(self.player, self.insects, _FrozenTiles(visible))
        return self._position

    def _opening_with(self, actions_left: int) -> "Round":
        return _round_from(self._state._replace(actions_left=actions_left), (), None)

    def _is_imagined(self) -> bool:
        return not set(FLOWERS).issuperset(self._state.flowers.values())

    def _ends(self, start: Cell | None) -> set[Cell]:
        """A learner's rules are slow to ask, and a bot may try every action, so each is asked once."""
        if start not in self._answers:
            rules, occupied = self.rules, self.occupied
            self._answers[start] = (
                rules.place_targets(occupied)
                if start is None
                else {*rules.step_targets(start, occupied), *rules.jump_targets(start, occupied)}
            )
        return self._answers[start]

    def _placed(self, mine: Cells, cell: Cell) -> Cells:
        if len(mine) >= INSECTS_EACH:
            raise IllegalAction(Refusal("empty-hand", "F6"))
        rules, (butterflies, firebugs) = self._state.rules, self._state.insects
        if cell not in (self._ends(None) if rules.theirs else rules.place_targets(butterflies | firebugs)):
            raise IllegalAction(refusals.why_no_placing(cell, set(self.occupied), rules))
        return mine | {cell}

    def _moved(self, mine: Cells, start: Cell, end: Cell) -> Cells:
        (butterflies, firebugs), rules = self._state.insects, self._state.rules
        if start not in mine:
            raise IllegalAction(Refusal("not-yours", "F7", cell=start))
        if not rules.theirs or not rules.changed(*MOVING):
            occupied = rule_cache.side(butterflies).bits | rule_cache.side(firebugs).bits
            allowed = rule_cache.can_move(start, end, occupied)
        else:  # A step needs no answer from a jump rule that may be unwritten.
            is_step = start not in self._answers and end in rules.step_targets(start, self.occupied)
            allowed = is_step or end in self._ends(start)
        if not allowed:
            raise IllegalAction(refusals.why_no_move(start, end, set(self.occupied), rules))
        return frozenset(rules.move_insect(mine, start, end))

    def _their_points(self, mine: Cells) -> int:
        """A learner's rule meets only real flowers. Unknown tiles score what holds for every guess."""
        flowers, rules = self._state.flowers, self.rules
        found = []
        for guess in guesses(flowers, mine) if self._is_imagined() else [flowers]:
            found.append(rules.round_points(mine, guess))
            if not found[-1]:
                break
        return int(min(found))

    def __eq__(self, other: object) -> bool:
        return self._state[:-1] == other._state[:-1] if isinstance(other, Round) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._state[1:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return _round_from, (self._state, self.view().history, None)


@dataclass(frozen=True)
class View:
    """All that a bot is given. It holds no hidden tile."""

    player: int
    actions_left: int
    may_pass: bool
    withdraw: str
    insects: Insects
    visible: Flowers = field(hash=False)
    history: tuple[Position, ...] = field(repr=False, hash=False)
    _blind: _State = field(repr=False, compare=False)

    def actions(self) -> list[Action]:
        """Every legal action, in a fixed order."""
        return _round_from(self._blind, (), None).actions()

    def imagine(self, known: Mapping[Cell, str] | None = None) -> Round:
        """A Round in this position, with the face-up and the `known` flowers. Other tiles match nothing."""
        if not isinstance(known, Mapping | None):
            raise TypeError(Refusal("known-not-a-dict", kind=type(known).__name__))
        for cell, flower in (known or {}).items():
            if cell not in UNKNOWN or flower not in FLOWERS:
                raise ValueError(Refusal("known-not-tiles", cell=cell, flower=flower))
        flowers = {**UNKNOWN, **(known or {}), **self.visible}
        return _round_from(self._blind._replace(flowers=flowers), self.history, None)


class _FrozenTiles(dict[Cell, str]):
    """Every later view shares a position's tiles, so one bot must not change them for the other."""

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(Refusal("history-is-fixed"))

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _FrozenTiles, (dict(self),)


def _round_from(state: _State, earlier: tuple[Position, ...], previous: Round | None) -> Round:
    """A Round that is not validated: wrong rules may reach any state."""
    made = Round.__new__(Round)
    made._state, made._earlier, made._previous, made._position = state, earlier, previous, None
    made._answers = {}
    return made
