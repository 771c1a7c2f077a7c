"""The four things that a Tactic Flower player can do, and why the rules may refuse one."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

from kit.errors import IllegalAction
from kit.flower.contracts import tidy_cell
from kit.flower.rules import Cell, in_bounds, jump_targets, place_targets, step_targets
from kit.language import _, ngettext
from kit.learner_code.forms import WrongShape, literal
from kit.learner_code.rulebook import Rules

# The rules that say where an insect can go.
MOVING = ("step_targets", "jump_targets")


def as_cell(value: Any) -> Cell:
    try:
        return tidy_cell(value)
    except WrongShape:
        sentence = _("{value!r} is not a tile. A tile is (row, col), such as (0, 2).")
        raise IllegalAction(sentence, "F1", value=value) from None


@dataclass(frozen=True, slots=True)
class Place:
    """Put an insect from the hand on a free tile."""

    cell: Cell

    def __post_init__(self) -> None:
        object.__setattr__(self, "cell", as_cell(self.cell))


@dataclass(frozen=True, slots=True)
class Move:
    """Take a step, or a chain of jumps."""

    start: Cell
    end: Cell

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", as_cell(self.start))
        object.__setattr__(self, "end", as_cell(self.end))


@dataclass(frozen=True, slots=True, init=False, repr=False)
class Withdraw:
    """Take insects back into the hand. The opponent gets two actions."""

    cells: frozenset[Cell]

    def __init__(self, cells: Iterable[Cell]) -> None:
        try:
            object.__setattr__(self, "cells", frozenset(map(as_cell, cells)))
        except (TypeError, IllegalAction):
            sentence = _("{value!r} is not a collection of tiles, as in Withdraw([(0, 2), (1, 2)]).")
            raise IllegalAction(sentence, "F9", value=cells) from None

    @staticmethod
    @cache
    def unchecked(cells: frozenset[Cell]) -> "Withdraw":
        """`Withdraw(cells)` for cells that come from the board, quickly enough to list at every turn."""
        action = object.__new__(Withdraw)
        object.__setattr__(action, "cells", cells)
        return action

    def __repr__(self) -> str:
        return f"Withdraw(cells={literal(self.cells)})"


@dataclass(frozen=True, slots=True)
class Pass:
    """Give up the second of two actions."""


Action = Place | Move | Withdraw | Pass


def written(action: Action) -> list[Any]:
    """The action as JSON data."""
    match action:
        case Place(cell):
            return ["place", list(cell)]
        case Move(start, end):
            return ["move", list(start), list(end)]
        case Withdraw():
            return ["withdraw", *map(list, sorted(action.cells))]
        case Pass():
            return ["pass"]


def read_action(entry: Any) -> Action:
    match entry:
        case ["place", cell]:
            return Place(cell)
        case ["move", start, end]:
            return Move(start, end)
        case ["withdraw", *cells]:
            return Withdraw(cells)
        case ["pass"]:
            return Pass()
    raise IllegalAction(_('An action looks like ["place", [0, 2]] or ["move", [0, 2], [1, 2]].'))


def _taken(cell: Cell, rule: str) -> IllegalAction:
    sentence = _("The tile {cell} is taken: an insect needs a free tile.")
    return IllegalAction(sentence, rule, pointing=_("That tile is taken."), cell=cell)


def why_no_placing(cell: Cell, occupied: set[Cell], rules: Rules) -> IllegalAction:
    if not in_bounds(cell):
        return IllegalAction(_("The tile {cell} is off the board."), "F1", cell=cell)
    theirs = rules.changed("place_targets")
    if not theirs:
        return _taken(cell, "F6")
    if cell in place_targets(occupied):
        return IllegalAction(_usually_allowed(theirs), "F6")
    sentence = ngettext(
        "With your {names}, an insect can't land on {cell}.",
        "With your functions {names}, an insect can't land on {cell}.",
        len(theirs),
        names=", ".join(theirs),
        cell=cell,
    )
    return IllegalAction(sentence, "F6", pointing=_("By your rules, it can't go there."))


def why_no_move(start: Cell, end: Cell, occupied: set[Cell], rules: Rules) -> IllegalAction:
    """The usual reasons may be untrue of a learner's rules, so those are only said to forbid the move."""
    if not in_bounds(end):
        return IllegalAction(_("The tile {cell} is off the board."), "F1", cell=end)
    if theirs := rules.changed(*MOVING):
        if end in step_targets(start, occupied) | jump_targets(start, occupied):
            return IllegalAction(_usually_allowed(theirs), "F7")
        sentence = ngettext(
            "With your {names}, the insect on {start} can't go to {end}.",
            "With your functions {names}, the insect on {start} can't go to {end}.",
            len(theirs),
            names=", ".join(theirs),
            start=start,
            end=end,
        )
        return IllegalAction(sentence, "F7", pointing=_("By your rules, it can't go there."))
    if start == end:
        return IllegalAction(_("A move must end on another tile than it started on."), "F8")
    if end in occupied:
        return _taken(end, "F7")
    if abs(start[0] - end[0]) == abs(start[1] - end[1]) == 1:
        return IllegalAction(_("Insects never move diagonally."), "F7")
    sentence = _("No single step and no chain of jumps leads from {start} to {end}.", start=start, end=end)
    return IllegalAction(sentence, "F7", pointing=_("No single step and no chain of jumps leads there."))


def why_no_withdrawal(cells: frozenset[Cell], mine: frozenset[Cell]) -> IllegalAction:
    if not mine or not cells:
        return IllegalAction(_("Withdrawing needs at least one insect from the board."), "F10")
    if cells <= mine:
        return IllegalAction(_("A player withdraws all their insects at once."), "F10")
    return IllegalAction(_("You can withdraw only your own insects."), "F9")


def why_no_pass(rules: Rules) -> IllegalAction:
    if rules.changed("next_turn"):
        sentence = _("You can pass only when you have already acted in this turn and have an action left.")
        return IllegalAction(sentence, "F11")
    return IllegalAction(_("A player may pass only after the first of two actions."), "F11")


def _usually_allowed(functions: tuple[str, ...]) -> str:
    return ngettext(
        "The usual rules allow this, but your {names} does not.",
        "The usual rules allow this, but with your functions {names} it is not allowed.",
        len(functions),
        names=", ".join(functions),
    )
