"""Checks the position that a round is to start from, and refuses one that no game could reach."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kit.flower.actions import as_cell
from kit.flower.layouts import TILES_EACH
from kit.flower.refusals import Refusal
from kit.flower.rules import CELLS, FLOWERS, INSECTS_EACH, Cell, Flowers

Cells = frozenset[Cell]
Insects = tuple[Cells, Cells]
Layout = Mapping[Cell, str] | Sequence[Sequence[str]]

READINGS = ("all", "any")


def checked_flowers(layout: Layout) -> Flowers:
    """The tiles by cell, from such a mapping or from four rows of five names."""
    try:
        if isinstance(layout, Mapping):
            flowers = dict(layout)
        else:
            flowers = {(r, c): name for r, row in enumerate(layout) for c, name in enumerate(row)}
        counts = Counter(flowers.values())
    except TypeError:
        raise ValueError(Refusal("not-a-layout", "F1")) from None
    if flowers.keys() != set(CELLS):
        raise ValueError(Refusal("wrong-cells", "F1"))
    if counts != dict.fromkeys(FLOWERS, TILES_EACH):
        raise ValueError(Refusal("wrong-flowers", "F2", flowers=", ".join(FLOWERS)))
    return {cell: flowers[cell] for cell in CELLS}


def checked_insects(insects: Iterable[Iterable[Cell]]) -> Insects:
    try:
        sides = [[as_cell(cell) for cell in side] for side in insects]
    except (TypeError, ValueError):
        sides = []
    if len(sides) != 2:
        raise ValueError(Refusal("not-two-sides", "F3"))
    for side in sides:
        if len(side) > INSECTS_EACH:
            raise ValueError(Refusal("too-many-insects", "F3", number=len(side)))
    for cell, count in Counter(sides[0] + sides[1]).items():
        if cell not in CELLS:
            raise ValueError(Refusal("off-board", "F1", cell=cell))
        if count > 1:
            raise ValueError(Refusal("shared-tile", "F6", cell=cell))
    return frozenset(sides[0]), frozenset(sides[1])


def check_turn(player: Any, actions_left: Any, may_pass: Any, withdraw: Any) -> None:
    if not isinstance(player, int) or player not in (0, 1):
        raise ValueError(Refusal("no-such-player", "F3", value=player))
    if not isinstance(actions_left, int) or actions_left not in (1, 2):
        raise ValueError(Refusal("no-such-turn", "F9", value=actions_left))
    if may_pass and actions_left != 1:
        raise ValueError(Refusal("early-pass", "F11"))
    if withdraw not in READINGS:
        raise ValueError(Refusal("no-such-reading", "F10", value=withdraw))
