"""A round of Tactic Flower as an immutable state, and the part of it that a player can see."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from operator import attrgetter
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from kit.errors import IllegalAction, RuleFault, impossible
from kit.flower import layouts
from kit.flower.actions import (
    Action,
    Move,
    Pass,
    Place,
    Withdraw,
    why_no_move,
    why_no_pass,
    why_no_placing,
    why_no_withdrawal,
)
from kit.flower.contracts import RULEBOOK
from kit.flower.layouts import UNKNOWN, Cells, Insects, Layout, shuffled_flowers
from kit.flower.rule_cache import USUAL, LearnersAnswers, UsualAnswers, shared
from kit.flower.rules import COLS, FLOWERS, INSECTS_EACH, ROWS, Cell, Flowers
from kit.language import _, ngettext
from kit.learner_code.rulebook import Rules, Using

if TYPE_CHECKING:
    from kit.view.svg import Picture


class Position(NamedTuple):
    """An earlier moment of a round, as everybody saw it."""

    player: int
    insects: Insects
    visible: Mapping[Cell, str]


class _State(NamedTuple):
    """All that a Round is, but for its history. A tuple, since one is made for every action."""

    flowers: Flowers
    insects: Insects
    player: int
    actions_left: int
    may_pass: bool
    withdraw: str
    winner: int | None
    points: int
    rules: Rules


def _from_state(name: str) -> Any:
    """A read-only attribute of a Round, which gives this field of its state."""
    return property(attrgetter(f"_state.{name}"))


class Round:
    """One round. `apply` gives a new Round and leaves this one as it is."""

    __slots__ = ("_answers", "_earlier", "_position", "_previous", "_state")
    _state: _State
    _previous: "Round | None"
    _earlier: tuple[Position, ...]  # the history from before `_previous`, which an unpickled round needs
    _position: Position | None  # what `_seen` has worked out
    _answers: UsualAnswers

    insects: Insects = _from_state("insects")
    player: int = _from_state("player")
    actions_left: int = _from_state("actions_left")
    may_pass: bool = _from_state("may_pass")
    withdraw: str = _from_state("withdraw")
    winner: int | None = _from_state("winner")
    points: int = _from_state("points")
    rules: Rules = _from_state("rules")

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
        tiles = layouts.checked_flowers(flowers)
        sides = layouts.checked_insects(insects)
        layouts.check_turn(player, actions_left, may_pass, withdraw)
        rules = RULEBOOK.plug(using)
        points = 0
        if not rules.changed("round_points"):
            points = rules.round_points(sides[1 - player], tiles)
            # Only the turn that has just ended can have made a pattern.
            earlier_player = 1 - player if may_pass else player
            if rules.round_points(sides[earlier_player], tiles):
                sentence = _("Player {player} would have won at the end of their last turn.")
                raise impossible(sentence, "F12", player=earlier_player)
        winner = 1 - player if points else None
        self._state = _State(
            tiles, sides, int(player), actions_left, bool(may_pass), withdraw, winner, points, rules
        )
        self._previous = self._position = None
        self._earlier = ()
        self._answers = LearnersAnswers(rules) if rules.theirs else USUAL

    @classmethod
    def deal(
        cls, seed: int | str | None = None, first: int = 0, withdraw: str = "all", *, using: Using = ()
    ) -> "Round":
        """A new round on shuffled tiles."""
        return cls._opening(shuffled_flowers(seed), first, withdraw, using)

    @classmethod
    def _opening(cls, flowers: Layout, first: int, withdraw: str, using: Using) -> "Round":
        dealt = cls(flowers, player=first, withdraw=withdraw, using=using)
        if dealt.rules.changed("next_turn"):
            # The starter gets an ordinary turn, by this rule. If it is faulty, play will say so.
            with suppress(RuleFault):
                player, actions_left = dealt.rules.next_turn(1 - first, 1, False)
                if player == first:
                    return dealt._opening_with(actions_left)
        return dealt

    @property
    def flowers(self) -> Mapping[Cell, str]:
        """Every tile, the hidden ones too."""
        return MappingProxyType(self._state.flowers)

    @property
    def occupied(self) -> frozenset[Cell]:
        butterflies, firebugs = self.insects
        return butterflies | firebugs

    @property
    def visible(self) -> Flowers:
        """The face-up tiles."""
        is_imagined = not set(FLOWERS).issuperset(self._state.flowers.values())
        if is_imagined:
            return dict(self._seen().visible)
        shown = self.rules.visible_flowers(self.occupied, self._state.flowers)
        return {cell: shown[cell] for cell in sorted(shown) if shown[cell] in FLOWERS}

    def in_hand(self, player: int) -> int:
        return max(INSECTS_EACH - len(self.insects[player]), 0)

    def targets(self, start: Cell) -> set[Cell]:
        """Where the insect on `start` can go, by a step or by jumps."""
        return set(self._answers.targets(start, self.insects))

    def route(self, start: Cell, end: Cell) -> list[Cell] | None:
        """The stops of a move, both ends included. None if `jump_path` finds no chain."""
        if end in self.rules.step_targets(start, self.occupied):
            return [start, end]
        path: list[Cell] | None = self.rules.jump_path(start, end, self.occupied)
        return path

    def actions(self) -> list[Action]:
        """Every legal action, in a fixed order."""
        state = self._state
        if state.winner is not None:
            return []
        insects, player = state.insects, state.player
        mine = insects[player]
        actions: list[Action] = []
        if len(mine) < INSECTS_EACH:
            actions += self._answers.places(insects)
        if mine:
            actions += self._answers.moves(mine, insects[1 - player])
            if state.withdraw == "any":
                for size in range(1, len(mine)):
                    actions += [
                        Withdraw.unchecked(frozenset(some)) for some in combinations(sorted(mine), size)
                    ]
            actions.append(Withdraw.unchecked(mine))
        if state.may_pass:
            actions.append(Pass())
        return actions

    def apply(self, action: Action) -> "Round":
        """The round after the action. Raises IllegalAction, naming the rule, if it is not allowed."""
        flowers, insects, player, actions_left, may_pass, withdraw, winner, points, rules = self._state
        if winner is not None:
            raise IllegalAction(_("This round is over."), "F12")
        mine = insects[player]
        withdrew = False
        if isinstance(action, Move):
            mine = self._moved(mine, action.start, action.end)
        elif isinstance(action, Place):
            mine = self._placed(mine, action.cell)
        elif isinstance(action, Withdraw):
            mine = self._withdrawn(mine, action.cells)
            withdrew = True
        elif not isinstance(action, Pass):
            sentence = _("{value!r} is not an action: use Place, Move, Withdraw or Pass.", value=action)
            raise IllegalAction(sentence, "F6, F7, F9, F11")
        elif not may_pass:
            raise why_no_pass(rules)
        else:
            actions_left = 1
        mine = shared(mine)
        insects = (insects[0], mine) if player else (mine, insects[1])
        following, actions_left = rules.next_turn(player, actions_left, withdrew)
        goes_on = following == player
        points = 0 if goes_on else self._answers.points(mine, flowers)
        winner = player if points else None
        state = flowers, insects, following, actions_left, goes_on, withdraw, winner, points, rules
        # This is `_State(*state)`, at half the cost.
        return _round_from(tuple.__new__(_State, state), self._earlier, self)

    def view(self) -> "View":
        """What a person at the table could know."""
        history = []
        earlier = self._previous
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

    def _placed(self, mine: Cells, cell: Cell) -> Cells:
        if len(mine) >= INSECTS_EACH:
            raise IllegalAction(_("There is no insect left in your hand."), "F6")
        if not self._answers.can_place(cell, self._state.insects):
            raise why_no_placing(cell, set(self.occupied), self.rules)
        return mine | {cell}

    def _moved(self, mine: Cells, start: Cell, end: Cell) -> Cells:
        if start not in mine:
            raise IllegalAction(_("None of your insects stands on {cell}."), "F7", cell=start)
        if not self._answers.can_move(start, end, self._state.insects):
            raise why_no_move(start, end, set(self.occupied), self.rules)
        return frozenset(self._state.rules.move_insect(mine, start, end))

    def _withdrawn(self, mine: Cells, cells: Cells) -> Cells:
        is_allowed = cells <= mine if self._state.withdraw == "any" else cells == mine
        if not cells or not is_allowed:
            raise why_no_withdrawal(cells, mine)
        return mine - cells

    def __eq__(self, other: object) -> bool:
        """Equal positions are equal, whatever rules they are played by."""
        return self._state[:-1] == other._state[:-1] if isinstance(other, Round) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._state[1:-1])

    def __reduce__(self) -> tuple[Any, ...]:
        return _round_from, (self._state, self.view().history, None)

    def __repr__(self) -> str:
        try:
            return f"{_grid(self, self.visible)}\n{_status(self)}"
        except RuleFault as fault:
            return f"{_grid(self, {})}\n{_status(self)}\n{fault}"

    def _repr_html_(self) -> str:
        return self._picture().html

    def _repr_svg_(self) -> str:
        return self._picture().svg

    def _picture(self) -> "Picture":
        from kit.flower.display.picture import round_picture  # The art loads only when somebody looks.

        return round_picture(self)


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
            sentence = _("known must be a dict from tile to flower name, not a {kind}.")
            raise TypeError(sentence.format(kind=type(known).__name__))
        for cell, flower in (known or {}).items():
            if cell not in UNKNOWN or flower not in FLOWERS:
                sentence = _("known must map tiles to flower names, but it has {cell!r}: {flower!r}.")
                raise ValueError(sentence.format(cell=cell, flower=flower))
        flowers = {**UNKNOWN, **(known or {}), **self.visible}
        return _round_from(self._blind._replace(flowers=flowers), self.history, None)


class _FrozenTiles(dict[Cell, str]):
    """Every later view shares a position's tiles, so one bot must not change them for the other."""

    def _refuse(self, *args: Any, **kwargs: Any) -> Any:
        raise TypeError(_("The history can't be changed. Make a copy first: dict(position.visible)"))

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return _FrozenTiles, (dict(self),)


def _round_from(state: _State, earlier: tuple[Position, ...], previous: Round | None) -> Round:
    """A Round that is not validated: wrong rules may reach any state."""
    made = Round.__new__(Round)
    made._state = state
    made._earlier = earlier
    made._previous = previous
    made._position = None
    made._answers = LearnersAnswers(state.rules) if state.rules.theirs else USUAL
    return made


def whose_turn(position: Round) -> str:
    n = position.actions_left
    if n > 1:
        pair = (
            ngettext("Butterflies to play, with {n} action.", "Butterflies to play, with {n} actions.", n),
            ngettext("Firebugs to play, with {n} action.", "Firebugs to play, with {n} actions.", n),
        )
    elif position.may_pass:
        pair = _("Butterflies to play again, or pass."), _("Firebugs to play again, or pass.")
    else:
        pair = _("Butterflies to play."), _("Firebugs to play.")
    return pair[position.player]


def _grid(position: Round, visible: Flowers) -> str:
    def tile(cell: Cell) -> str:
        owners = "".join(letter for letter, side in zip("BF", position.insects, strict=True) if cell in side)
        return ":".join(filter(None, [owners, visible.get(cell)])) or "."

    lines = ["  " + "".join(f"{col:<12}" for col in range(COLS))]
    lines += [f"{row} " + "".join(f"{tile((row, col)):<12}" for col in range(COLS)) for row in range(ROWS)]
    return "\n".join(line.rstrip() for line in lines)


def _status(position: Round) -> str:
    if position.winner == 0:
        return ngettext("The butterflies win {n} point.", "The butterflies win {n} points.", position.points)
    if position.winner == 1:
        return ngettext("The firebugs win {n} point.", "The firebugs win {n} points.", position.points)
    butterflies = ngettext("{n} butterfly", "{n} butterflies", position.in_hand(0))
    firebugs = ngettext("{n} firebug", "{n} firebugs", position.in_hand(1))
    hands = _("In hand: {butterflies}, {firebugs}.", butterflies=butterflies, firebugs=firebugs)
    return f"{whose_turn(position)} {hands}"
