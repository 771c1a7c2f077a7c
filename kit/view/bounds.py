"""Which parts of a scene have changed, so that a click repaints one tile and not the whole board."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from math import cos, dist, radians, sin
from typing import NamedTuple

from kit.view.scene import Circle, Ellipse, Group, Line, Path, Point, Rect, Scene, Shape, Text

_NUMBER = re.compile(r"-?(?:\d*\.\d+|\d+)")
_NUMBERS_TAKEN = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}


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
            pairs = {"h": [taken[0], here[1] - y], "v": [here[0] - x, taken[0]], "a": taken[5:]}.get(
                kind, taken
            )
            points = [(x + dx, y + dy) for dx, dy in zip(pairs[::2], pairs[1::2], strict=True)]
            if kind in "st":  # the first control point mirrors the last one
                points.insert(0, (2 * here[0] - control[0], 2 * here[1] - control[1]))
            if kind == "a":  # no farther from its start than its ellipse is long, which grows to fit
                short, long = sorted(taken[:2])
                reach = max(2 * long, dist(here, points[0]) * long / (short or 1))
                yield from ((here[0] + way, here[1] + way) for way in (-reach, reach))
            yield from points
            here, control = points[-1], points[-2:][0]
            start = here if (kind, at) == ("m", 0) else start


@lru_cache(maxsize=256)
def _together(shapes: tuple[Shape, ...]) -> Box:
    return _around([corner for box in map(bounds, shapes) for corner in (box[:2], box[2:])], 0)


def _placed(group: Group, x: float, y: float) -> Point:
    x, y, turn = x * group.scale * group.stretch, y * group.scale, radians(group.rotate)
    return group.x + x * cos(turn) - y * sin(turn), group.y + x * sin(turn) + y * cos(turn)


def _around(points: Iterable[Point], margin: float) -> Box:
    xs, ys = zip(*(points or [(0, 0)]), strict=True)
    return Box(min(xs) - margin, min(ys) - margin, max(xs) + margin, max(ys) + margin)
