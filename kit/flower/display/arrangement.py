"""Where things lie on the table: a wide one, and an upright one for a phone."""

from dataclasses import dataclass

from kit.flower.display import art
from kit.flower.display.picture import PITCH
from kit.flower.rules import CELLS, INSECTS_EACH, Cell
from kit.view.scene import Point, Rect


@dataclass(frozen=True, kw_only=True)
class Arrangement:
    """A pair is for the butterflies, then for the firebugs."""

    width: int
    height: int
    heading: Point  # the middle of the round's number
    cards: tuple[Point, Point]  # top left corners
    trays: tuple[Rect, Rect]  # for the insects in hand
    scale_in_hand: float
    first_tile: Point
    banner: Rect
    scoring: tuple[float, float, float]  # where the reminder of each pattern starts

    def middle(self, cell: Cell) -> Point:
        left, top = self.first_tile
        return left + PITCH * cell[1], top + PITCH * cell[0]

    def square(self, cell: Cell) -> Rect:
        """The tile with its share of the gaps round it."""
        x, y = self.middle(cell)
        return Rect(x - PITCH / 2, y - PITCH / 2, PITCH, PITCH, 15)

    def cell_at(self, x: float, y: float) -> Cell | None:
        return next((cell for cell in CELLS if self.square(cell).contains(x, y)), None)

    def perch(self, cell: Cell) -> Point:
        x, y = self.middle(cell)
        return x + art.PERCH[0], y + art.PERCH[1]

    def hand_slot(self, player: int, number: int) -> Point:
        tray = self.trays[player]
        along = (min(max(number, 0), INSECTS_EACH - 1) + 0.6) / (INSECTS_EACH + 0.2)
        across, down = (along, 0.5) if tray.width > tray.height else (0.5, along)
        return round(tray.x + across * tray.width), round(tray.y + down * tray.height)


WIDE = Arrangement(
    width=640,
    height=504,
    heading=(320, 31),
    cards=((8, 7), (394, 7)),
    trays=(Rect(8, 84, 56, 378, 28), Rect(576, 84, 56, 378, 28)),
    scale_in_hand=0.8,
    first_tile=(131, 129),
    banner=Rect(86, 467, 474, 32, 16),
    scoring=(30, 208, 404),
)
UPRIGHT = Arrangement(
    width=500,
    height=562,
    heading=(250, 91),
    cards=((8, 6), (254, 6)),
    trays=(Rect(8, 68, 174, 46, 23), Rect(318, 68, 174, 46, 23)),
    scale_in_hand=0.52,
    first_tile=(58, 172),
    banner=Rect(10, 514, 480, 41, 20),
    scoring=(24, 150, 314),
)
