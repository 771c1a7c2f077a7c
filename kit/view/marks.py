"""Marks that point at a tile or a card. Each kind has a shape of its own, so color is never the only cue."""

from itertools import pairwise
from math import atan2, degrees, dist

from kit.language import _
from kit.view.scene import INK, WHITE, Circle, Group, Line, Path, Point, Rect, Shape

STAR = "M0-9L2.6-3.4L8.6-2.8L4.2 1.4L5.3 7.4L0 4.4L-5.3 7.4L-4.2 1.4L-8.6-2.8L-2.6-3.4Z"

_TICK = Path("M-6 0L-2 5L6-5", stroke=WHITE, pen=3.2)
_CROSS = Path("M-5-5L5 5M5-5L-5 5", stroke=WHITE, pen=3.2)
_PLUS = Path("M-6 0H6M0-6V6", stroke=WHITE, pen=3.2)
_ARROWHEAD = (Path("M-10-7L3 0L-10 7Z", fill=INK, stroke=WHITE, pen=1.5),)

# kind: its color, the dash of its frame, and the sign on its badge
_KINDS: dict[str, tuple[str, float, Shape]] = {
    "target": ("#1259c3", 0, Circle(0, 0, 5, fill=WHITE)),
    "missing": ("#8f4a00", 8, _PLUS),
    "extra": ("#c1121f", 0, _CROSS),
    "right": ("#0b6e3a", 0, _TICK),
    "wrong": ("#c1121f", 0, _CROSS),
    "pattern": ("#6a2fb5", 0, Path(STAR, fill=WHITE)),
}
NO_SUCH_MARK = _("There is no mark called {name!r}. Choose from: {known}.")


def badge(kind: str, x: float, y: float, *, scale: float = 1) -> Group:
    """The round sign of a mark, 26 across, as on its frame or in a legend."""
    color, _dash, sign = _kind(kind)
    return Group((Circle(0, 0, 12, fill=color, stroke=WHITE, pen=2), sign), x, y, scale=scale)


def mark(kind: str, box: Rect, *, scale: float = 1) -> Group:
    """A frame round the box, with the badge on its top right corner."""
    color, dash, _sign = _kind(kind)
    outline = (0, 0, box.width, box.height, box.radius)
    shapes = (
        Rect(*outline, stroke=WHITE, pen=7 * scale),
        Rect(*outline, stroke=color, pen=4 * scale, dash=dash * scale),
        badge(kind, box.width - 8 * scale, 8 * scale, scale=scale),
    )
    return Group(shapes, box.x, box.y)


def cursor(box: Rect) -> Group:
    """Where the keyboard is: four corners, dark on light so that they show on anything."""
    arm = 18
    corners = [
        ((x + dx * arm, y), (x, y), (x, y + dy * arm))
        for x, dx in ((box.x - 2, 1), (box.x + box.width + 2, -1))
        for y, dy in ((box.y - 2, 1), (box.y + box.height + 2, -1))
    ]
    pens = ((WHITE, 10), (INK, 5))
    return Group(tuple(Line(corner, stroke=color, pen=pen) for color, pen in pens for corner in corners))


def arrows(stops: list[Point], *, gap: float = 0, dotted: bool = False) -> list[Shape]:
    """An arched arrow from each stop to the next, which keeps `gap` away from both."""
    return [_arrow(start, end, gap, dotted) for start, end in pairwise(stops) if dist(start, end) > 2 * gap]


def _arrow(start: Point, end: Point, gap: float, dotted: bool) -> Group:
    length = dist(start, end) - 2 * gap
    steps = max(3, round(length / 14))
    arch = tuple(
        (gap + length * n / steps, -0.8 * length * n * (steps - n) / steps**2) for n in range(steps + 1)
    )
    shaft: tuple[Shape, ...] = (Line(arch, stroke=WHITE, pen=7), Line(arch, stroke=INK, pen=3.5))
    if dotted:
        shaft = tuple(Circle(*point, 3.4, fill=INK, stroke=WHITE, pen=1.5) for point in arch[:-1])
    head = Group(_ARROWHEAD, gap + length, 0, rotate=33, scale=1.2 if dotted else 1.6)
    return Group((*shaft, head), *start, rotate=degrees(atan2(end[1] - start[1], end[0] - start[0])))


def _kind(kind: str) -> tuple[str, float, Shape]:
    if kind not in _KINDS:
        raise ValueError(NO_SUCH_MARK.format(name=kind, known=", ".join(_KINDS)))
    return _KINDS[kind]
