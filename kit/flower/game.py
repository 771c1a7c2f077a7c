"""A round of Tactic Flower as an immutable state, and the part of it that a player can see."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import chain, combinations
from types import MappingProxyType
from typing import Any, NamedTuple

from kit.errors import IllegalAction, RuleFault
from kit.flower import start_position
from kit.flower.actions import Action, Move, Pass, Place, Withdraw, withdrawal_of
from kit.flower.contracts import RULEBOOK
from kit.flower.layouts import shuffled_flowers
from kit.flower.refusals import why_not
from kit.flower.rule_cache import standard_moves
from kit.flower.rules import CELLS, COLS, FLOWERS, INSECTS_EACH, ROWS, SIDES, Cell, Flowers
from kit.flower.start_position import Cells, Insects, Layout
from kit.learner_code.rulebook import Rules, Using

_PLACES = {cell: Place(cell) for cell in CELLS}
_SCORING = {"full_column", "full_row", "four_flowers", "round_points"}
# Each unknown tile of an imagined round has a name of its own, and so matches nothing.
_UNKNOWN = {cell: f"unknown {cell}" for cell in CELLS}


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


class Round:
    """One round. `apply` gives a new Round and leaves this one as it is."""

    __slots__ = ("_earlier", "_position", "_previous", "_state")
    _state: _State
    _previous: "Round | None"
    _earlier: tuple[Position, ...]  # The history from before `_previous`, which an unpickled round needs.
    _position: Position | None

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
        tiles, sides = start_position.checked_flowers(flowers), start_position.checked_insects(insects)
        start_position.check_turn(player, actions_left, may_pass, withdraw)
        rules, points = RULEBOOK.plug(using), 0
        if not _SCORING.intersection(rules.theirs):
            points = rules.round_points(sides[1 - player], tiles)
            if points if may_pass else rules.round_points(sides[player], tiles):
                holder = SIDES[1 - player if may_pass else player]
                raise ValueError(f"The {holder} would have won at the end of their last turn (F12).")
        winner = 1 - player if points else None
        self._state = _State(
            tiles, sides, int(player), actions_left, bool(may_pass), withdraw, winner, points, rules
        )
        self._previous, self._earlier, self._position = None, (), None

    @classmethod
    def deal(
        cls, seed: int | str | None = None, first: int = 0, withdraw: str = "all", *, using: Using = ()
    ) -> "Round":
        """A new round on shuffled tiles."""
        return cls(shuffled_flowers(seed), player=first, withdraw=withdraw, using=using)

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
        shown = self.rules.visible_flowers(self.occupied, self._state.flowers)
        return {cell: shown[cell] for cell in sorted(shown) if shown[cell] in FLOWERS}

    def in_hand(self, player: int) -> int:
        return max(INSECTS_EACH - len(self.insects[player]), 0)

    def targets(self, start: Cell) -> set[Cell]:
        """Where the insect on `start` can go, by a step or by jumps."""
        rules, occupied = self.rules, self.occupied
        return {*rules.step_targets(start, occupied), *rules.jump_targets(start, occupied)}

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
        mine, occupied = insects[player], insects[0] | insects[1]
        starts = sorted(mine)
        actions: list[Action] = []
        if len(mine) < INSECTS_EACH:
            free = rules.place_targets(occupied)
            actions += [place for cell, place in _PLACES.items() if cell in free]
        if rules.theirs:
            actions += [Move(start, end) for start in starts for end in sorted(self.targets(start))]
        else:
            actions += standard_moves(starts, occupied)
        if withdraw == "any":
            some = (combinations(starts, size) for size in range(1, len(starts)))
            actions += map(withdrawal_of, map(frozenset, chain.from_iterable(some)))
        if mine:
            actions.append(withdrawal_of(mine))
        if may_pass:
            actions.append(Pass())
        return actions

    def apply(self, action: Action) -> "Round":
        """The round after the action. Raises IllegalAction, naming the rule, if it is not allowed."""
        flowers, insects, player, actions_left, _, withdraw, winner, _, rules = self._state
        if winner is not None:
            raise IllegalAction(f"The round is over: the {SIDES[winner]} have won it (F12).")
        mine = self._insects_after(action, insects[player], insects[0] | insects[1])
        if mine is None:
            raise IllegalAction(why_not(self, action))
        insects = (insects[0], mine) if player else (mine, insects[1])
        actions_left = 1 if isinstance(action, Pass) else actions_left
        following, actions_left = rules.next_turn(player, actions_left, isinstance(action, Withdraw))
        goes_on = following == player
        points = 0 if goes_on else rules.round_points(mine, flowers)
        winner = player if points else None
        state = _State(flowers, insects, following, actions_left, goes_on, withdraw, winner, points, rules)
        return _round_from(state, self._earlier, self)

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
            self._state._replace(flowers=_UNKNOWN),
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

    def _insects_after(self, action: Action, mine: Cells, occupied: Cells) -> Cells | None:
        """The acting player's insects after the action, or None if it is not allowed."""
        state = self._state
        if isinstance(action, Move):
            start, end = action.start, action.end
            rules = state.rules
            if start in mine and (
                end in rules.step_targets(start, occupied) or end in rules.jump_targets(start, occupied)
            ):
                return frozenset(rules.move_insect(mine, start, end))
        elif isinstance(action, Place):
            if len(mine) < INSECTS_EACH and action.cell in state.rules.place_targets(occupied):
                return mine | {action.cell}
        elif isinstance(action, Withdraw):
            if action.cells and (action.cells <= mine if state.withdraw == "any" else action.cells == mine):
                return mine - action.cells
        elif isinstance(action, Pass) and state.may_pass:
            return mine
        return None

    def __eq__(self, other: object) -> bool:
        return self._state[:-1] == other._state[:-1] if isinstance(other, Round) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._state[1:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return _round_from, (self._state, self.view().history, None)

    def __repr__(self) -> str:
        try:
            visible, fault = self.visible, ""
        except RuleFault as error:
            visible, fault = {}, f"\n{error}"
        return f"{_grid(self.insects, visible)}\n{self._status()}{fault}"

    def _status(self) -> str:
        if self.winner is not None:
            return f"The {SIDES[self.winner]} win {self.points} point{'s' * (self.points != 1)}."
        extra = " or pass" if self.may_pass else f", {self.actions_left} actions" * (self.actions_left > 1)
        hands = ", ".join(f"{self.in_hand(player)} {side}" for player, side in enumerate(SIDES))
        return f"{SIDES[self.player].capitalize()} to play{extra}. In hand: {hands}."

    def _repr_html_(self) -> str:
        from kit.flower.display.picture import round_picture

        return round_picture(self).html

    def _repr_svg_(self) -> str:
        from kit.flower.display.picture import round_picture

        return round_picture(self).svg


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
            raise TypeError(f"known must be a dict from cell to flower name, not a {type(known).__name__}.")
        for cell, flower in (known or {}).items():
            if cell not in _UNKNOWN or flower not in FLOWERS:
                raise ValueError(f"known must map cells to flower names, but it has {cell!r}: {flower!r}.")
        flowers = {**_UNKNOWN, **(known or {}), **self.visible}
        return _round_from(self._blind._replace(flowers=flowers), self.history, None)


class _FrozenTiles(dict[Cell, str]):
    """Every later view shares a position's tiles, so one bot must not change them for the other."""

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError("The history can't be changed. Make a copy first: dict(position.visible)")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _FrozenTiles, (dict(self),)


def _round_from(state: _State, earlier: tuple[Position, ...], previous: Round | None) -> Round:
    """A Round that is not validated: wrong rules may reach any state."""
    made = Round.__new__(Round)
    made._state, made._earlier, made._previous, made._position = state, earlier, previous, None
    return made


def _grid(insects: Insects, visible: Flowers) -> str:
    def tile(cell: Cell) -> str:
        owners = "".join(letter for letter, side in zip("BF", insects, strict=True) if cell in side)
        return ":".join(filter(None, [owners, visible.get(cell)])) or "."

    lines = ["  " + "".join(f"{col:<12}" for col in range(COLS))]
    lines += [f"{row} " + "".join(f"{tile((row, col)):<12}" for col in range(COLS)) for row in range(ROWS)]
    return "\n".join(line.rstrip() for line in lines)
