"""Where the flowers and insects lie as a round starts: shuffled, fixed for a lesson, or given and checked."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from kit.errors import impossible
from kit.flower.actions import as_cell
from kit.flower.rules import CELLS, FLOWERS, INSECTS_EACH, Cell, Flowers
from kit.language import _

Cells = frozenset[Cell]
Insects = tuple[Cells, Cells]  # the butterflies and the firebugs
Layout = Mapping[Cell, str] | Sequence[Sequence[str]]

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
    """Ten ways to fill in any unknown tiles: those under the insects all different, then all alike."""
    unknown = [cell for cell in dict.fromkeys([*sorted(insects), *CELLS]) if flowers[cell] not in FLOWERS]
    if not unknown:
        yield flowers
        return
    for stride in 1, 0:
        for first in range(len(FLOWERS)):
            yield flowers | {
                cell: FLOWERS[(first + stride * number) % len(FLOWERS)] for number, cell in enumerate(unknown)
            }


def sample_flowers() -> dict[Cell, str]:
    """A new dict from each of the 20 cells to its flower. The last column is all bluebells."""
    return dict(zip(sorted(CELLS), _LAYOUT.split(), strict=True))


def checked_flowers(layout: Layout) -> Flowers:
    """The tiles by cell, from such a mapping or from four rows of five names."""
    try:
        if isinstance(layout, Mapping):
            flowers = dict(layout)
        else:
            flowers = {(r, c): name for r, row in enumerate(layout) for c, name in enumerate(row)}
        counts = Counter(flowers.values())
    except TypeError:
        raise impossible(_("flowers must map each tile to a flower's name."), "F1") from None
    if flowers.keys() != set(CELLS):
        raise impossible(_("The board needs a flower on each tile of its 4 rows of 5."), "F1")
    if counts != dict.fromkeys(FLOWERS, TILES_EACH):
        sentence = _("The board needs 4 tiles of each of these: {flowers}.")
        raise impossible(sentence, "F2", flowers=", ".join(FLOWERS))
    return {cell: flowers[cell] for cell in CELLS}


def checked_insects(insects: Iterable[Iterable[Cell]]) -> Insects:
    try:
        sides = [[as_cell(cell) for cell in side] for side in insects]
    except (TypeError, ValueError):
        sides = []
    if len(sides) != 2:
        raise impossible(_("insects must be two sets of (row, col) tiles: butterflies, then firebugs."), "F3")
    for side in sides:
        if len(side) > INSECTS_EACH:
            raise impossible(_("A side has only 5 insects, not {number}."), "F3", number=len(side))
    for cell, count in Counter(sides[0] + sides[1]).items():
        if cell not in CELLS:
            raise impossible(_("The tile {cell} is off the board."), "F1", cell=cell)
        if count > 1:
            raise impossible(_("Two insects can't share the tile {cell}."), "F6", cell=cell)
    return frozenset(sides[0]), frozenset(sides[1])


def check_turn(player: Any, actions_left: Any, may_pass: Any, withdraw: Any) -> None:
    if not isinstance(player, int) or player not in (0, 1):
        sentence = _("The players are 0 (butterflies) and 1 (firebugs), not {value!r}.")
        raise impossible(sentence, "F3", value=player)
    if not isinstance(actions_left, int) or actions_left not in (1, 2):
        raise impossible(_("A turn has 1 or 2 actions, not {value!r}."), "F9", value=actions_left)
    if may_pass and actions_left != 1:
        raise impossible(_("A player may pass only after the first of two actions."), "F11")
    if withdraw not in ("all", "any"):
        raise impossible(_('withdraw must be "all" or "any", not {value!r}.'), "F10", value=withdraw)
