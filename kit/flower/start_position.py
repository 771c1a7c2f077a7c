"""Checks the position that a round is to start from, and refuses one that no game could reach."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from kit.flower.actions import as_cell
from kit.flower.layouts import TILES_EACH
from kit.flower.rules import CELLS, COLS, FLOWERS, INSECTS_EACH, ROWS, SIDES, Cell, Flowers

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
        raise ValueError("flowers must map each cell to a flower's name (F1).") from None
    if flowers.keys() != set(CELLS):
        raise ValueError(f"The board needs a flower on each cell of its {ROWS} rows of {COLS} (F1).")
    if counts != dict.fromkeys(FLOWERS, TILES_EACH):
        raise ValueError(f"The board needs {TILES_EACH} tiles each of {', '.join(FLOWERS)} (F2).")
    return {cell: flowers[cell] for cell in CELLS}


def checked_insects(insects: Iterable[Iterable[Cell]]) -> Insects:
    try:
        sides = [[as_cell(cell) for cell in side] for side in insects]
    except (TypeError, ValueError):
        sides = []
    if len(sides) != 2:
        raise ValueError("insects must be two sets of (row, col) cells: butterflies, then firebugs (F3).")
    for name, side in zip(SIDES, sides, strict=True):
        if len(side) > INSECTS_EACH:
            raise ValueError(f"There are only {INSECTS_EACH} {name}, not {len(side)} (F3).")
    for cell, count in Counter(sides[0] + sides[1]).items():
        if cell not in CELLS:
            raise ValueError(f"The cell {cell} is off the board (F1).")
        if count > 1:
            raise ValueError(f"Two insects can't share the tile {cell} (F6).")
    return frozenset(sides[0]), frozenset(sides[1])


def check_turn(player: Any, actions_left: Any, may_pass: Any, withdraw: Any) -> None:
    if not isinstance(player, int) or player not in (0, 1):
        raise ValueError(f"The players are 0 (butterflies) and 1 (firebugs), not {player!r} (F3).")
    if not isinstance(actions_left, int) or actions_left not in (1, 2):
        raise ValueError(f"A turn has 1 or 2 actions, not {actions_left!r} (F9).")
    if may_pass and actions_left != 1:
        raise ValueError("A player may pass only after the first of two actions (F11).")
    if withdraw not in READINGS:
        raise ValueError(f'withdraw must be "all" or "any", not {withdraw!r} (F10).')
