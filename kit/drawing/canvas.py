"""Scenes on an ipycanvas canvas, one message a frame. All use of ipycanvas's private names is here.

Its own batching (`hold_canvas`) is shared by every canvas in the kernel: a page reload leaves them blank,
and one bad number stops them all. So each surface has its own manager, and writes the commands itself.
"""

import json
from collections.abc import Iterator
from math import ceil, floor, radians, tau
from typing import Any

from ipycanvas import Canvas, Path2D
from ipycanvas.canvas import COMMANDS, _CanvasManager

from kit.drawing.damage import Box, bounds, damage
from kit.drawing.scene import FONT, Circle, Ellipse, Group, Line, Path, Rect, Scene, Shape, Text

Command = tuple[int, tuple[Any, ...]]

DENSITY = 2  # canvas pixels to a scene unit, for sharp screens

_paths: dict[str, Path2D] = {}  # each is a widget, so all boards share them


class Surface:
    """A canvas that shows one scene after another."""

    def __init__(self, width: int, height: int) -> None:
        self.manager = _CanvasManager()
        self.canvas = Canvas(
            width=width * DENSITY,
            height=height * DENSITY,
            layout={"width": f"{width}px", "max_width": "100%", "height": "auto"},
            _canvas_manager=self.manager,
        )
        self._shown: Scene | None = None

    def show(self, scene: Scene) -> None:
        if boxes := damage(self._shown, scene):
            commands = [_do("switchCanvas", _reference(self.canvas)), *_frame(scene, boxes)]
            frame = json.dumps(commands, separators=(",", ":"), allow_nan=False).encode()
            self.manager.send({"shape": [len(frame)], "dtype": "uint8"}, buffers=[frame])
        self._shown = scene

    def forget(self) -> None:
        """A new page has a blank canvas, so the next frame must be a whole one."""
        self._shown = None


def _frame(scene: Scene, boxes: list[Box]) -> Iterator[Command]:
    boxes = [Box(floor(box.left), floor(box.top), ceil(box.right), ceil(box.bottom)) for box in boxes]
    yield from (_do("save"), _do("scale", DENSITY, DENSITY), _do("beginPath"))
    yield from (_do("rect", left, top, right - left, bottom - top) for left, top, right, bottom in boxes)
    yield from (_do("clip"), _do("clearRect", 0, 0, scene.width, scene.height))
    yield from (_set("line_cap", "round"), _set("line_join", "round"))
    yield from _draw_all(scene.shapes, boxes, 1)
    yield _do("restore")


def _draw_all(shapes: tuple[Shape, ...], boxes: list[Box] | None, opacity: float) -> Iterator[Command]:
    """The shapes that touch one of the boxes; all of them if there is no list."""
    for shape in shapes:
        if boxes is None:
            yield from _draw(shape, None, opacity)
        elif touched := [box for box in boxes if box.overlaps(bounds(shape))]:
            yield from _draw(shape, touched, opacity)


def _draw(shape: Shape, boxes: list[Box] | None, opacity: float) -> Iterator[Command]:
    if isinstance(shape, Group):
        yield from _group(shape, boxes, opacity)
    elif isinstance(shape, Text):
        yield _set("font", f"{'bold ' if shape.bold else ''}{shape.size}px {FONT}")
        yield _set("text_align", "center" if shape.anchor == "middle" else shape.anchor)
        yield _set("fill_style", shape.color)
        yield _do("fillText", shape.text, shape.x, shape.baseline)
    elif isinstance(shape, Path):
        path = _reference(_path(shape.d))
        yield from _paint(shape, _do("fillPath", path), _do("strokePath", path))
    else:
        yield _do("beginPath")
        yield from _outline(shape)
        yield from _paint(shape, _do("fill"), _do("stroke"))


def _group(group: Group, boxes: list[Box] | None, opacity: float) -> Iterator[Command]:
    yield from (_do("save"), _do("translate", group.x, group.y))
    if group.rotate:
        yield _do("rotate", radians(group.rotate))
    if (group.scale, group.stretch) != (1, 1):
        yield _do("scale", group.scale * group.stretch, group.scale)
    if group.opacity < 1:
        opacity *= max(group.opacity, 0)
        yield _set("global_alpha", opacity)
    # Only in a group that is merely moved is it easy to tell which shapes the boxes miss.
    is_plain = (group.rotate, group.scale, group.stretch) == (0, 1, 1)
    inside = [box.moved(-group.x, -group.y) for box in boxes] if boxes and is_plain else None
    yield from _draw_all(group.shapes, inside, opacity)
    yield _do("restore")


def _outline(shape: Rect | Circle | Ellipse | Line) -> Iterator[Command]:
    # A negative radius is an error in the browser, and the canvas would never draw again.
    match shape:
        case Rect(x, y, width, height, radius):
            radius = max(0, min(radius, width / 2, height / 2))
            corners = [(x + width, y), (x + width, y + height), (x, y + height), (x, y)]
            yield _do("moveTo", x + radius, y)
            yield from (_do("arcTo", *corners[n], *corners[(n + 1) % 4], radius) for n in range(4))
            yield _do("closePath")
        case Circle(x, y, radius):
            yield _do("arc", x, y, max(radius, 0), 0, tau)
        case Ellipse(x, y, rx, ry):
            yield _do("ellipse", x, y, max(rx, 0), max(ry, 0), 0, 0, tau)
        case Line(points, closed):
            yield from (_do("lineTo", *point) for point in points)
            if closed:
                yield _do("closePath")


def _paint(shape: Rect | Circle | Ellipse | Line | Path, fill: Command, stroke: Command) -> Iterator[Command]:
    if shape.fill:
        yield from (_set("fill_style", shape.fill), fill)
    if shape.stroke:
        yield from (_set("stroke_style", shape.stroke), _set("line_width", shape.pen))
        if shape.dash:
            yield from (_do("setLineDash", [shape.dash]), stroke, _do("setLineDash", []))
        else:
            yield stroke


def _path(d: str) -> Path2D:
    if d not in _paths or _paths[d].comm is None:
        _paths[d] = Path2D(d)
    return _paths[d]


def _reference(widget: Any) -> str:
    return f"IPY_MODEL_{widget.model_id}"


def _do(name: str, *arguments: Any) -> Command:
    return COMMANDS[name], arguments


def _set(attribute: str, value: str | float) -> Command:
    return _do("set", Canvas.ATTRS[attribute], value)
