"""Scenes on an ipycanvas canvas, one message a frame. All use of ipycanvas's private names is here.

Its own batching (`hold_canvas`) is shared by every canvas in the kernel: a page reload leaves them blank,
and one bad number stops them all. So each surface has its own manager, and writes the commands itself.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.util import find_spec
from math import ceil, cos, floor, radians, sin
from types import ModuleType
from typing import Any, NamedTuple

from kit.view.scene import FONT, Circle, Group, Line, Path, Point, Rect, Scene, Shape, Text


@contextmanager
def _doing_without(*packages: str) -> Iterator[None]:
    """Stand in for those that are missing, but only briefly: IPython uses any numpy that it finds loaded."""
    missing = [name for name in packages if not sys.modules.get(name) and find_spec(name) is None]
    for name in missing:
        sys.modules[name] = stand_in = ModuleType(name)
        vars(stand_in).update(Image=None, ndarray=type("ndarray", (), {}))
    try:
        yield
    finally:
        for name in missing:
            del sys.modules[name]


with _doing_without("numpy", "PIL"):  # ipycanvas wants them for images alone, and a browser has neither
    from ipycanvas import Canvas, Path2D
    from ipycanvas.canvas import COMMANDS, _CanvasManager

Command = tuple[int, tuple[Any, ...]]

# Canvas pixels to a scene unit: a whole number, so that a repainted box has no seam.
LEAST_DENSITY, MOST_DENSITY = 2, 5
FULL_TURN = 7  # radians: more than enough, and short to send

_paths: dict[str, Path2D] = {}  # each is a widget, so all boards share them


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def touches(self, other: "Box") -> bool:
        left, top, right, bottom = self
        return other.left < right and left < other.right and other.top < bottom and top < other.bottom


class Surface:
    """A canvas that shows one scene after another."""

    def __init__(self, width: int, height: int) -> None:
        if any(path.comm is None for path in _paths.values()):  # after Widget.close_all()
            _paths.clear()
            _whole.cache_clear()
            _within.cache_clear()
        self.manager = _CanvasManager()
        self.canvas = Canvas(
            width=width * LEAST_DENSITY,
            height=height * LEAST_DENSITY,
            layout={"width": f"var(--kit-width, {width}px)", "max_width": "100%", "height": "auto"},
            _canvas_manager=self.manager,
        )
        self.screen_density = 1  # as the page has last said
        self._shown: Scene | None = None

    def show(self, scene: Scene) -> None:
        density = min(max(self.screen_density, LEAST_DENSITY), MOST_DENSITY)
        self._resize(ceil(scene.width * density), ceil(scene.height * density))
        if boxes := changed_boxes(self._shown, scene):
            switch = _json([_do("switchCanvas", _reference(self.canvas))])
            frame = f"[{','.join([switch, *_frame(scene, boxes, density)])}]".encode()
            self.manager.send({"shape": [len(frame)], "dtype": "uint8"}, buffers=[frame])
        self._shown = scene

    def _resize(self, width: int, height: int) -> None:
        if (width, height) != (self.canvas.width, self.canvas.height):
            with self.canvas.hold_sync():
                self.canvas.width, self.canvas.height = width, height
            self.forget()

    def forget(self) -> None:
        """A new page, or a new size, leaves the canvas blank, so the next frame must be a whole one."""
        self._shown = None


def _frame(scene: Scene, boxes: list[Box], density: int) -> Iterator[str]:
    """Each box is repainted by itself: a browser clips to one rectangle much faster than to several."""
    pen = [_set("line_cap", "round"), _set("line_join", "round")]
    yield _json([_do("save"), _do("scale", density, density), *pen])
    placed = [(shape, bounds(shape)) for shape in scene.shapes]
    for box in boxes:
        yield _clip_to(box)
        yield from (_within(shape, box) for shape, around in placed if around.touches(box))
        yield _RESTORE
    yield _RESTORE


@lru_cache(maxsize=256)
def _clip_to(box: Box) -> str:
    area = box.left, box.top, box.right - box.left, box.bottom - box.top
    return _json([_do("save"), _do("beginPath"), _do("rect", *area), _do("clip"), _do("clearRect", *area)])


@lru_cache(maxsize=1024)
def _within(shape: Shape, box: Box) -> str:
    """The commands for as much of a shape as touches the box. Most frames repeat what earlier ones drew."""
    # Only in a group that is merely moved is it easy to tell which shapes the box misses.
    if not (isinstance(shape, Group) and shape.is_only_moved):
        return _whole(shape)
    x, y = shape.x, shape.y
    inner = Box(box.left - x, box.top - y, box.right - x, box.bottom - y)
    parts = [_within(part, inner) for part in shape.shapes if bounds(part).touches(inner)]
    return ",".join([_json([_do("translate", x, y)]), *parts, _json([_do("translate", -x, -y)])])


@lru_cache(maxsize=1024)
def _whole(shape: Shape) -> str:
    return _json(_draw(shape, 1))


def _draw(shape: Shape, opacity: float) -> Iterator[Command]:
    if isinstance(shape, Group):
        yield from _group(shape, opacity)
    elif isinstance(shape, Text):
        yield _set("font", f"{'bold ' if shape.bold else ''}{shape.drawn_size:g}px {FONT}")
        yield _set("text_align", "center" if shape.anchor == "middle" else shape.anchor)
        yield _set("fill_style", shape.color)
        widest = [shape.room] if shape.room else []
        yield _do("fillText", shape.text, shape.x, shape.baseline, *widest)
    elif isinstance(shape, Path):
        path = _reference(_path(shape.d))
        yield from _paint(shape, _do("fillPath", path), _do("strokePath", path))
    else:
        yield _do("beginPath")
        yield from _outline(shape)
        yield from _paint(shape, _do("fill"), _do("stroke"))


def _group(group: Group, opacity: float) -> Iterator[Command]:
    yield _do("save")
    if group.x or group.y:
        yield _do("translate", group.x, group.y)
    if group.rotate:
        yield _do("rotate", round(radians(group.rotate), 3))
    if (group.scale, group.stretch) != (1, 1):
        yield _do("scale", group.scale * group.stretch, group.scale)
    if group.opacity < 1:
        opacity *= max(group.opacity, 0)
        yield _set("global_alpha", opacity)
    for shape in group.shapes:
        yield from _draw(shape, opacity)
    yield _do("restore")


def _outline(shape: Rect | Circle | Line) -> Iterator[Command]:
    # A negative radius is an error in the browser, and the canvas would never draw again.
    match shape:
        case Rect(x, y, width, height, radius):
            radius = max(0, min(radius, width / 2, height / 2))
            corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)]
            yield _do("moveTo", x + radius, y)
            yield from (_do("arcTo", *corners[n], *corners[(n + 1) % 4], radius) for n in range(4))
            yield _do("closePath")
        case Circle(x, y, radius):
            yield _do("arc", x, y, max(radius, 0), 0, FULL_TURN)
        case Line(points, closed):
            yield from (_do("lineTo", *point) for point in points)
            if closed:
                yield _do("closePath")


def _paint(shape: Rect | Circle | Line | Path, fill: Command, stroke: Command) -> Iterator[Command]:
    if shape.fill:
        yield from (_set("fill_style", shape.fill), fill)
    if shape.stroke:
        yield from (_set("stroke_style", shape.stroke), _set("line_width", shape.pen))
        if shape.dash:
            yield from (_do("setLineDash", [shape.dash]), stroke, _do("setLineDash", []))
        else:
            yield stroke


def _path(d: str) -> Path2D:
    if d not in _paths:
        _paths[d] = Path2D(d)
    return _paths[d]


def _reference(widget: Any) -> str:
    return f"IPY_MODEL_{widget.model_id}"


def _json(commands: Iterable[Command]) -> str:
    """The commands as part of a JSON list."""
    return json.dumps(list(commands), separators=(",", ":"), allow_nan=False)[1:-1]


def _do(name: str, *arguments: Any) -> Command:
    return COMMANDS[name], arguments


def _set(attribute: str, value: str | float) -> Command:
    return _do("set", Canvas.ATTRS[attribute], value)


_RESTORE = _json([_do("restore")])


# Which parts of a scene have changed, so that a click repaints one tile and not the whole board

_NUMBER = re.compile(r"-?(?:\d*\.\d+|\d+)")
_NUMBERS_TAKEN = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2}


def changed_boxes(old: Scene | None, new: Scene) -> list[Box]:
    """Separate boxes, on whole units, that cover every pixel in which the two scenes can differ."""
    everything = [Box(0, 0, ceil(new.width), ceil(new.height))]
    if old is None or (old.width, old.height) != (new.width, new.height):
        return everything
    changed = set(old.shapes) ^ set(new.shapes)
    if [s for s in old.shapes if s not in changed] != [s for s in new.shapes if s not in changed]:
        return everything  # the same shapes, stacked in another order
    return _merged(sorted({bounds(shape) for shape in changed}))


def _merged(boxes: list[Box]) -> list[Box]:
    apart: list[Box] = []
    for left, top, right, bottom in boxes:
        box = Box(floor(left), floor(top), ceil(right), ceil(bottom))
        while touched := [other for other in apart if other.touches(box)]:
            apart = [other for other in apart if other not in touched]
            box = _around([corner for each in (box, *touched) for corner in (each[:2], each[2:])], 0)
        apart.append(box)
    return apart


@lru_cache(maxsize=1024)
def bounds(shape: Shape) -> Box:
    """A box round the shape: never too small, sometimes too big."""
    match shape:
        case Rect(x, y, width, height):
            points = [(x, y), (x + width, y + height)]
        case Circle(x, y, radius):
            points = [(x - radius, y - radius), (x + radius, y + radius)]
        case Line():
            points = list(shape.points)
        case Path(d):
            points = list(_hull(d))
        case Text(x, y, text):
            width = len(text) * shape.size * 1.1  # only the browser knows the font, so allow for "WWW"
            left = x - width * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
            return _around([(left, y - shape.size * 0.7), (left + width, y + shape.size * 0.7)], 1)
        case Group():
            left, top, right, bottom = _together(shape.shapes)
            return _around([_placed(shape, x, y) for x in (left, right) for y in (top, bottom)], 0)
    return _around(points, 1 + (shape.pen / 2 if shape.stroke else 0))


def _hull(d: str) -> Iterator[Point]:
    """Points whose box holds an SVG path: a curve never leaves the box of its control points."""
    start = here = control = (0.0, 0.0)
    for letter, written in re.findall(r"([A-Za-z])([^A-Za-z]*)", d):
        kind, numbers = letter.lower(), [float(number) for number in _NUMBER.findall(written)]
        if kind == "z":
            here = control = start
            continue
        for at in range(0, len(numbers), _NUMBERS_TAKEN[kind]):
            taken = numbers[at : at + _NUMBERS_TAKEN[kind]]
            x, y = here if letter == kind else (0, 0)
            # H and V give one coordinate alone.
            ends = {"h": [taken[0], here[1] - y], "v": [here[0] - x, taken[0]]}
            pairs = ends.get(kind, taken)
            points = [(x + dx, y + dy) for dx, dy in zip(pairs[::2], pairs[1::2], strict=True)]
            if kind in "st":  # the first control point mirrors the last one
                points.insert(0, (2 * here[0] - control[0], 2 * here[1] - control[1]))
            yield from points
            here = points[-1]
            control = points[-2] if len(points) > 1 else here
            if kind == "m" and at == 0:
                start = here


@lru_cache(maxsize=256)
def _together(shapes: tuple[Shape, ...]) -> Box:
    return _around([corner for box in map(bounds, shapes) for corner in (box[:2], box[2:])], 0)


def _placed(group: Group, x: float, y: float) -> Point:
    x, y = x * group.scale * group.stretch, y * group.scale
    turn = radians(group.rotate)
    return group.x + x * cos(turn) - y * sin(turn), group.y + x * sin(turn) + y * cos(turn)


def _around(points: Iterable[Point], margin: float) -> Box:
    xs, ys = zip(*(points or [(0, 0)]), strict=True)
    return Box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)
