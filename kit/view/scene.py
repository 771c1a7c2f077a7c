"""A scene is a picture as plain data. The same scene becomes an SVG or a frame on a canvas.

Units are pixels at normal size, y grows downward, and colors are `#rrggbb` or `#rrggbbaa`.
"""

from __future__ import annotations

from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, lru_cache
from math import sqrt
from typing import Literal
from unicodedata import normalize

Point = tuple[float, float]

FONT = "Arial, Helvetica, sans-serif"  # not text
INK = "#26302b"
WHITE = "#ffffff"
PAPER = "#fffdf6"
# Font sizes for a board that is shown at half its size: the smallest that can be read, and an easy one.
LEAST, LARGE = 20, 24


@dataclass(frozen=True, kw_only=True)
class Painted:
    """How an outline is painted: first the fill, then a stroke with round ends and corners."""

    fill: str | None = None
    stroke: str | None = None
    pen: float = 1  # the stroke's width
    dash: float = 0  # the length of each dash and each gap; 0 is a solid line


@dataclass(frozen=True)
class Rect(Painted):
    x: float
    y: float
    width: float
    height: float
    radius: float = 0

    def contains(self, x: float, y: float) -> bool:
        return self.x <= x < self.x + self.width and self.y <= y < self.y + self.height


@dataclass(frozen=True)
class Circle(Painted):
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Line(Painted):
    """Straight lines through the points; a polygon when closed."""

    points: tuple[Point, ...]
    closed: bool = False


@dataclass(frozen=True)
class Path(Painted):
    """An SVG path with no arcs, for fixed art: a canvas keeps each `d` for good, so move it with a Group."""

    d: str


@dataclass(frozen=True)
class Text:
    """One line of text. `y` is the middle of its capital letters."""

    x: float
    y: float
    text: str
    _: KW_ONLY
    size: float = 16
    color: str = INK
    bold: bool = False
    anchor: Literal["start", "middle", "end"] = "middle"
    room: float | None = None  # the widest that it may be, in any language

    @property
    def squeeze(self) -> float:
        """Below 1 if the text is too long, which is then drawn this much smaller and narrower again."""
        width = width_of(self.text, self.size, bold=self.bold)
        return sqrt(self.room / width) if self.room and width > self.room else 1

    @property
    def drawn_size(self) -> float:
        return round(self.size * self.squeeze, 2)

    @property
    def baseline(self) -> float:
        return self.y + 0.35 * self.drawn_size


@dataclass(frozen=True)
class Group:
    """Shapes drawn round their own origin, then scaled, turned clockwise (degrees) and moved to x, y."""

    shapes: tuple[Shape, ...]
    x: float = 0
    y: float = 0
    _: KW_ONLY
    scale: float = 1
    stretch: float = 1  # a further scale across: -1 mirrors, and 1 down to 0 turns a card over
    rotate: float = 0
    opacity: float = 1

    @property
    def is_only_moved(self) -> bool:
        return (self.scale, self.stretch, self.rotate, self.opacity) == (1, 1, 0, 1)

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        """Kept, because every frame is compared with the last one."""
        return hash((self.shapes, self.x, self.y, self.scale, self.stretch, self.rotate))


Shape = Rect | Circle | Line | Path | Text | Group


@dataclass(frozen=True)
class Drag:
    """Something that a hand can take from `box` and drop on a target. `art` is drawn round the pointer."""

    box: Rect
    art: tuple[Shape, ...]
    targets: tuple[Rect, ...]


@dataclass(frozen=True)
class Scene:
    """Shapes from back to front, and the same thing in words for those who can't see them."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    text: str = ""
    _: KW_ONLY
    drags: tuple[Drag, ...] = ()
    is_race: bool = False  # so a finger acts as it lands, and can't scroll the page


# Letters by their width in hundredths of the font's size, plain and bold. The rest are like "n".
_CLASSES = {
    "ijlł'|": (22, 28),
    " .,/I": (28, 28),
    "ft!:;[]": (28, 33),
    "r()-ľ": (33, 39),
    "cksvxyzJť": (50, 56),
    "ae0123456789_": (56, 56),
    "FTZEPSVXY": (67, 67),
    "ABCDGHKNOQRUwď": (74, 76),
    "mM%": (84, 88),
    "W…": (95, 95),
}
_WIDTHS = {letter: widths for letters, widths in _CLASSES.items() for letter in letters}


def width_of(text: str, size: float, *, bold: bool = False) -> float:
    """Only the browser has the font, so this goes by Arial, to a few percent. An accent takes no room."""
    widths = (_WIDTHS.get(letter) or _WIDTHS.get(normalize("NFD", letter)[0], (56, 61)) for letter in text)
    return sum(pair[bold] for pair in widths) * size / 100


def without_small_print(scene: Scene) -> Scene:
    """The scene for a phone, where the panel says in words what the picture is too small to say."""
    return replace(scene, shapes=_legible(scene.shapes, 1))


@lru_cache(maxsize=1024)
def _legible(shapes: tuple[Shape, ...], scale: float) -> tuple[Shape, ...]:
    kept: list[Shape] = []
    for shape in shapes:
        if isinstance(shape, Group):
            kept.append(replace(shape, shapes=_legible(shape.shapes, scale * shape.scale)))
        elif not isinstance(shape, Text) or shape.size * scale >= LEAST:
            kept.append(shape)
    return tuple(kept)
