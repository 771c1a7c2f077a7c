"""Where the flowers lie: shuffled for a round, or fixed for a lesson."""

import random
from collections.abc import Iterable, Iterator

from kit.flower.rules import CELLS, FLOWERS, Cell, Flowers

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
