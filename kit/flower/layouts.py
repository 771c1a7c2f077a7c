"""Where the flowers and insects lie as a round starts: shuffled, fixed for a lesson, or given and checked."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kit.flower.actions import as_cell
from kit.flower.refusals import Refusal
from kit.flower.rules import CELLS, FLOWERS, INSECTS_EACH, Cell, Flowers

TILES_EACH = len(CELLS) // len(FLOWERS)
# Each unknown tile of an imagined round has a name of its own, and so matches nothing.
UNKNOWN = {cell: f"unknown {cell}" for cell in CELLS}
# The same in every release, so that a lesson can say where the poppies are.
_LAYOUT = """
    daisy      poppy      tulip      sunflower  bluebell
    tulip      sunflower  daisy      poppy      bluebell
    poppy      daisy      sunflower  tulip      bluebell
    sunflower  tulip      poppy      daisy      bluebell
"""  # not text


def shuffled_flowers(seed: int | str | None) -> Flowers:
    tiles = list(FLOWERS) * TILES_EACH
    random.Random(seed).shuffle(tiles)
    return dict(zip(CELLS, tiles, strict=True))


def guesses(flowers: Flowers, insects: Iterable[Cell]) -> Iterator[Flowers]:
    """Ten ways to fill in the unknown tiles: those under the insects all different, then all alike."""
    unknown = [cell for cell in dict.fromkeys([*sorted(insects), *CELLS]) if flowers[cell] not in FLOWERS]
    for stride in 1, 0:
        for first in range(len(FLOWERS)):
            yield flowers | {
                cell: FLOWERS[(first + stride * number) % len(FLOWERS)] for number, cell in enumerate(unknown)
            }


def sample_flowers() -> dict[Cell, str]:
    """A new dict from each of the 20 cells to its flower. The last column is all bluebells."""
    return dict(zip(sorted(CELLS), _LAYOUT.split(), strict=True))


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
