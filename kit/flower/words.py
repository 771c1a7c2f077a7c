"""What the board says."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from kit.flower.rules import Cell

if TYPE_CHECKING:
    from kit.flower.game import Round

SIDES = ("butterflies", "firebugs")


def cell_list(cells: Iterable[Cell]) -> str:
    return ", ".join(map(str, sorted(cells)))


def count(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


def round_status(position: Round) -> str:
    if position.winner is not None:
        return f"The {SIDES[position.winner]} win the round: {count(position.points, 'point')}."
    extra = ", twice" if position.actions_left == 2 else ", or pass" if position.may_pass else ""
    return f"The {SIDES[position.player]} play{extra}."
