"""Where things lie on the table, for each seating, on a wide screen and on an upright one.

Several people each get a pad: a copy of the piles at their own edge. So a touch says whose it is.
"""

from dataclasses import dataclass
from functools import cache, cached_property

from kit.banana.display.art import CREAM, MATS
from kit.banana.players import TARGETS, Target
from kit.view.scene import Point, Rect

WIDTH, HEIGHT = 640, 470
UPRIGHT = 400, 540
MARGIN, GAP = 8, 6
BAND = 122  # the height of the tasks, where they lie side by side
_ROOM = 116, 122  # that a pile takes at its full size
_LOW_PLATE = 38


def cells(box: Rect, across: int, down: int = 1, gap: float = GAP) -> list[Rect]:
    """The box in equal parts, row by row."""
    width, height = (box.width + gap) / across, (box.height + gap) / down
    return [
        Rect(box.x + width * column, box.y + height * row, width - gap, height - gap)
        for row in range(down)
        for column in range(across)
    ]


def middle_of(box: Rect) -> Point:
    return box.x + box.width / 2, box.y + box.height / 2


@dataclass(frozen=True)
class Pad:
    """The eight piles round the banana. The gaps belong to them too: fingers are not exact."""

    box: Rect

    @cached_property
    def places(self) -> dict[Target, Rect]:
        return dict(zip(TARGETS, cells(self.box, 3, 3, gap=0), strict=True))

    @property
    def scale(self) -> float:
        return round(min(1, self.box.width / 3 / _ROOM[0], self.box.height / 3 / _ROOM[1]), 2)

    def spot(self, target: Target) -> Point:
        return middle_of(self.places[target])


@dataclass(frozen=True)
class Layout:
    width: int
    height: int
    tasks: Rect
    legend: Rect
    pads: tuple[Pad, ...]  # each person's; bots alone have one to be watched on
    plates: tuple[Rect, ...]  # each player's
    mats: tuple[Rect, ...] = ()  # under each person's plate and pad, if there are several
    hint: Rect | None = None

    def color_of(self, player: int) -> str:
        return MATS[player] if player < len(self.mats) else CREAM

    def aim_at(self, x: float, y: float) -> tuple[int, Target] | None:
        """Whose hand is at this point, and what it reaches for."""
        for player, pad in enumerate(self.pads):
            for target, place in pad.places.items():
                if place.contains(x, y):
                    return player, target
        return None


@cache
def layout_for(people: int, bots: int, *, upright: bool = False) -> Layout:
    if people < 2:
        return _upright_alone(people + bots) if upright else _wide_alone(people + bots)
    if upright:
        return _upright_party(people, bots)
    return _one_row(people, bots) if people < 4 else _two_rows(people, bots)


def _wide_alone(players: int) -> Layout:
    width = min(210 * players, WIDTH - 2 * MARGIN)
    return Layout(
        WIDTH,
        HEIGHT,
        tasks=Rect(MARGIN, MARGIN, 120, 376),
        legend=Rect(530, MARGIN, 102, 376),
        pads=(Pad(Rect(139, 5.5, 390, 375)),),
        plates=tuple(cells(Rect((WIDTH - width) / 2, 394, width, 68), players)),
        hint=Rect(MARGIN, 304, 120, 76),
    )


def _upright_alone(players: int) -> Layout:
    width, height = UPRIGHT
    inside = width - 2 * MARGIN
    tasks, legend = cells(Rect(MARGIN, MARGIN, inside, BAND), 2)
    pad = Pad(Rect(MARGIN, MARGIN + BAND + 2, inside, 340))
    plates = cells(Rect(MARGIN, height - MARGIN - 56, inside, 56), players)
    return Layout(width, height, tasks, legend, (pad,), tuple(plates))


def _one_row(people: int, bots: int) -> Layout:
    """Side by side, like their keys, with the tasks above."""
    width = WIDTH if people == 2 else 800
    inside, top = width - 2 * MARGIN, MARGIN + BAND + GAP
    spare, tasks, legend = cells(Rect(MARGIN, MARGIN, inside, BAND), 3)
    pads, plates, mats = _seated(cells(Rect(MARGIN, top, inside, HEIGHT - MARGIN - top), people))
    plates += tuple(cells(spare, 1, 3)[:bots])
    return Layout(width, HEIGHT, tasks, legend, pads, plates, mats, hint=None if bots else spare)


def _two_rows(people: int, bots: int) -> Layout:
    """In the corners, and the fifth between two of them."""
    width = 800
    first, center, second, third, spare, last = cells(_inside(width, HEIGHT), 3, 2)
    tasks = Rect(center.x, center.y, center.width, BAND)
    legend = Rect(center.x, center.y + BAND + GAP, center.width, center.height - BAND - GAP)
    if people == 5:
        return Layout(width, HEIGHT, tasks, legend, *_seated([first, second, third, spare, last]))
    pads, plates, mats = _seated([first, second, third, last])
    hint, _between, plate = cells(spare, 1, 3)
    return Layout(width, HEIGHT, tasks, legend, pads, plates + (plate,) * bots, mats, hint)


def _upright_party(people: int, bots: int) -> Layout:
    """Facing each other, with the tasks and the bots between them."""
    width, height = UPRIGHT
    inside = _inside(width, height)
    between = 104 + (GAP + _LOW_PLATE if bots else 0)
    row = (inside.height - between) / 2 - GAP
    band = Rect(MARGIN, MARGIN + row + GAP, inside.width, 104)
    tasks, legend = cells(band, 2)
    far, near = people // 2, people - people // 2
    seats = cells(Rect(MARGIN, MARGIN, inside.width, row), far)
    seats += cells(Rect(MARGIN, height - MARGIN - row, inside.width, row), near)
    pads, plates, mats = _seated(seats)
    if bots:
        plates += tuple(cells(Rect(MARGIN, band.y + band.height + GAP, inside.width, _LOW_PLATE), bots))
    return Layout(width, height, tasks, legend, pads, plates, mats)


def _inside(width: int, height: int) -> Rect:
    return Rect(MARGIN, MARGIN, width - 2 * MARGIN, height - 2 * MARGIN)


def _seated(mats: list[Rect]) -> tuple[tuple[Pad, ...], tuple[Rect, ...], tuple[Rect, ...]]:
    """A pad and a plate on each mat. The plate lies above the pad, or beside it on a long mat."""
    pads, plates = [], []
    for mat in mats:
        if mat.width > 1.5 * mat.height:
            plates.append(Rect(mat.x + GAP, mat.y + GAP, 126, 68))
            pads.append(Pad(Rect(mat.x + 136, mat.y + 2, mat.width - 138, mat.height - 4)))
        else:
            plates.append(Rect(mat.x, mat.y, mat.width, _LOW_PLATE))
            pads.append(Pad(Rect(mat.x + 2, mat.y + _LOW_PLATE, mat.width - 4, mat.height - _LOW_PLATE - 2)))
    return tuple(pads), tuple(plates), tuple(mats)
