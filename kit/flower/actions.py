"""The four things that a Tactic Flower player can do."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kit.errors import IllegalAction
from kit.flower.contracts import tidy_cell
from kit.flower.refusals import Refusal
from kit.flower.rules import Cell
from kit.learner_code.forms import WrongShape, literal


def as_cell(value: Any) -> Cell:
    try:
        return tidy_cell(value)
    except WrongShape:
        raise IllegalAction(Refusal("not-a-cell", "F1", value=value)) from None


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
            raise IllegalAction(Refusal("not-cells", "F9", value=cells)) from None

    @classmethod
    def unchecked(cls, cells: frozenset[Cell]) -> "Withdraw":
        """`Withdraw(cells)` for cells that come from the board."""
        action = object.__new__(cls)
        object.__setattr__(action, "cells", cells)
        return action

    def __repr__(self) -> str:
        return f"Withdraw(cells={literal(self.cells)})"


@dataclass(frozen=True, slots=True)
class Pass:
    """Give up the second of two actions."""


Action = Place | Move | Withdraw | Pass
