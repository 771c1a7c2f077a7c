"""A layout that is the same in every release, so that a lesson can say where the poppies are."""

from kit.flower.rules import CELLS, Cell

_LAYOUT = """
    daisy      poppy      tulip      sunflower  bluebell
    tulip      sunflower  daisy      poppy      bluebell
    poppy      daisy      sunflower  tulip      bluebell
    sunflower  tulip      poppy      daisy      bluebell
"""


def sample_flowers() -> dict[Cell, str]:
    """A new dict from each of the 20 cells to its flower. The last column is all bluebells."""
    return dict(zip(sorted(CELLS), _LAYOUT.split(), strict=True))
