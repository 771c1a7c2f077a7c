"""Where the flowers lie: shuffled for a round, or fixed for a lesson."""

import random

from kit.flower.rules import CELLS, FLOWERS, Cell, Flowers

TILES_EACH = len(CELLS) // len(FLOWERS)
# The same in every release, so that a lesson can say where the poppies are.
_LAYOUT = """
    daisy      poppy      tulip      sunflower  bluebell
    tulip      sunflower  daisy      poppy      bluebell
    poppy      daisy      sunflower  tulip      bluebell
    sunflower  tulip      poppy      daisy      bluebell
"""


def shuffled_flowers(seed: int | str | None) -> Flowers:
    tiles = list(FLOWERS) * TILES_EACH
    random.Random(seed).shuffle(tiles)
    return dict(zip(CELLS, tiles, strict=True))


def sample_flowers() -> dict[Cell, str]:
    """A new dict from each of the 20 cells to its flower. The last column is all bluebells."""
    return dict(zip(sorted(CELLS), _LAYOUT.split(), strict=True))
