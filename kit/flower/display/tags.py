"""The board with name tags on its cells."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any

from kit.flower.display import art
from kit.flower.rules import CELLS, COLS, ROWS, Cell
from kit.language import _
from kit.view.marks import arrows
from kit.view.scene import INK, WHITE, Group, Point, Rect, Scene, Shape, Text

Found = Any  # A cell, or a pair of cells for an arrow.
Scenery = tuple[frozenset[Cell], frozenset[Cell], frozenset[tuple[Cell, str]]]

PITCH, EDGE = 96, 34
RIM = 48  # Rows and columns off the board are narrow, so that the board itself stays big.
MOST_TAGS = 4
# A dark color for a name that is one cell, and its tint for one that holds several.
_COLORS = [("#1259c3", "#cfe1ff"), ("#8f4a00", "#ffdfae"), ("#6a2fb5", "#e6d5ff"), ("#b3124f", "#ffd3e3"),
           ("#00646b", "#bff0ee"), ("#4c5500", "#f4f59a")]  # fmt: skip


class TaggedBoard:
    """Has room for all these cells and a color for each name, so that nothing shifts between its scenes."""

    def __init__(self, cells: Collection[Cell], names: Iterable[str]) -> None:
        rows, cols = zip(*CELLS, *cells, strict=True)
        (self._y, self._height), (self._x, self._width) = _middles(rows, ROWS), _middles(cols, COLS)
        self._colors = {name: _COLORS[n % len(_COLORS)] for n, name in enumerate(dict.fromkeys(names))}
        self._grounds: dict[Scenery, Group] = {}

    def scene(self, scenery: Scenery, found: Mapping[str, list[Found]], single: Collection[str]) -> Scene:
        """The names in `single` are one cell each. They get a ring, and their tags lie on top."""
        if scenery not in self._grounds:
            self._grounds[scenery] = Group(tuple(self._ground(scenery)))
        items = [(name, item) for name in sorted(found, key=single.__contains__) for item in found[name]]
        tagged = [(name, item) for name, item in items if type(item[0]) is int]
        shapes: list[Shape] = [self._grounds[scenery]]
        for name, cell in tagged:
            if name in single or cell not in CELLS:
                shapes.append(
                    _ring(cell, self._middle(cell), self._colors[name][0] if name in single else "")
                )
        for start, end in dict.fromkeys(item for _name, item in items if type(item[0]) is tuple):
            shapes += _arrow(self._middle(start), self._middle(end))
        counts, stacked = Counter(cell for _name, cell in tagged), Counter[Cell]()
        for name, cell in tagged:
            room = MOST_TAGS if cell in CELLS else MOST_TAGS // 2
            place = stacked[cell] - max(0, counts[cell] - room)
            stacked[cell] += 1
            if place >= 0:
                shapes.append(_tag(name, self._colors[name], name in single, cell, self._middle(cell), place))
        text = _("The board, with the cells that the variables hold.")
        return Scene(self._width, self._height, tuple(dict.fromkeys(shapes)), text)

    def _middle(self, cell: Cell) -> Point:
        return self._x[cell[1]], self._y[cell[0]]

    def _ground(self, scenery: Scenery) -> Iterator[Shape]:
        flowers = dict(scenery[2])
        yield Rect(0, 0, self._width, self._height, 20, fill=art.MEADOW)
        yield from (Text(18, y, str(row), size=22, bold=True) for row, y in self._y.items())
        yield from (Text(x, 19, str(col), size=22, bold=True) for col, x in self._x.items())
        for cell in CELLS:
            players = [player for player in (0, 1) if cell in scenery[player]]
            yield Group(art.tile(flowers.get(cell), players, face_up=True), *self._middle(cell))


def _middles(used: Collection[int], count: int) -> tuple[dict[int, float], float]:
    """Where each row or column lies, and the length of them all."""
    middles, end = {}, EDGE
    for number in range(min(used), max(used) + 1):
        size = PITCH if 0 <= number < count else RIM
        middles[number], end = end + size / 2, end + size
    return middles, end + 8


@lru_cache(maxsize=512)
def _ring(cell: Cell, middle: Point, color: str) -> Group:
    """With no color, the outline of a cell that is off the board."""
    height, width = (
        (PITCH if 0 <= at < count else RIM) - 8 for at, count in zip(cell, (ROWS, COLS), strict=True)
    )
    pen, dash = (6 if cell in CELLS else 3), (0 if cell in CELLS else 6)
    return Group(
        (Rect(-width / 2, -height / 2, width, height, 13, stroke=color or "#6f7d68", pen=pen, dash=dash),),
        *middle,
    )


@lru_cache(maxsize=512)
def _arrow(start: Point, end: Point) -> list[Shape]:
    return arrows([(start[0], start[1] - 14), (end[0], end[1] - 14)], gap=20)


@lru_cache(maxsize=2048)
def _tag(name: str, colors: tuple[str, str], is_single: bool, cell: Cell, middle: Point, place: int) -> Group:
    """Tags pile up from the foot of a cell. Beside the board they stand upright."""
    dark, tint = colors
    text, y = name if len(name) <= 13 else name[:12] + "…", (31 if cell in CELLS else 11) - 22 * place
    label = Rect(-42, y - 10, 84, 21, 8, fill=dark if is_single else tint, stroke=dark, pen=1.5)
    words = Text(
        0, y, text, size=min(18, round(150 / len(text))), bold=True, color=WHITE if is_single else INK
    )
    return Group((label, words), *middle, rotate=0 if 0 <= cell[1] < COLS else -90)
