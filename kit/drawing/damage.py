"""Which parts of a scene have changed, so that a click repaints one tile and not the whole board."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from math import cos, radians, sin
from typing import NamedTuple

from fontTools.pens.boundsPen import ControlBoundsPen
from fontTools.svgLib.path import parse_path

from kit.drawing.scene import Circle, Ellipse, Group, Line, Path, Point, Rect, Scene, Shape, Text


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def damage(old: Scene | None, new: Scene) -> list[Box]:
    """Boxes that cover every pixel in which the two scenes can differ."""
    everything = [Box(0, 0, new.width, new.height)]
    if old is None:
        return everything
    changed = set(old.shapes) ^ set(new.shapes)
    if [s for s in old.shapes if s not in changed] != [s for s in new.shapes if s not in changed]:
        return everything  # the same shapes, stacked in another order
    return sorted({bounds(shape) for shape in changed})


@lru_cache(maxsize=1024)
def bounds(shape: Shape) -> Box:
    """A box round the shape: never too small, sometimes too big."""
    match shape:
        case Rect(x, y, width, height):
            points = [(x, y), (x + width, y + height)]
        case Circle(x, y, radius):
            points = [(x - radius, y - radius), (x + radius, y + radius)]
        case Ellipse(x, y, rx, ry):
            points = [(x - rx, y - ry), (x + rx, y + ry)]
        case Line():
            points = list(shape.points)
        case Path(d):
            pen = ControlBoundsPen(None)
            parse_path(d, pen)
            points = [pen.bounds[:2], pen.bounds[2:]] if pen.bounds else []
        case Text(x, y, text):
            width = len(text) * shape.size * 1.1  # only the browser knows the font, so allow for "WWW"
            left = x - width * {"start": 0, "middle": 0.5, "end": 1}[shape.anchor]
            return _around([(left, y - shape.size * 0.7), (left + width, y + shape.size * 0.7)], 1)
        case Group():
            left, top, right, bottom = _together(shape.shapes)
            return _around([_placed(shape, x, y) for x in (left, right) for y in (top, bottom)], 0)
    return _around(points, 1 + (shape.pen / 2 if shape.stroke else 0))


@lru_cache(maxsize=256)
def _together(shapes: tuple[Shape, ...]) -> Box:
    return _around([corner for box in map(bounds, shapes) for corner in (box[:2], box[2:])], 0)


def _placed(group: Group, x: float, y: float) -> Point:
    x, y, turn = x * group.scale * group.stretch, y * group.scale, radians(group.rotate)
    return group.x + x * cos(turn) - y * sin(turn), group.y + x * sin(turn) + y * cos(turn)


def _around(points: Iterable[Point], margin: float) -> Box:
    xs, ys = zip(*(points or [(0, 0)]), strict=True)
    return Box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)
