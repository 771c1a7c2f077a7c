"""Two plain charts for lesson 11. They are scenes, since no plotting library runs in the browser too."""

import math
from collections.abc import Callable, Iterable, Mapping
from numbers import Real
from typing import Any

from kit.language import _
from kit.view.scene import INK, PAPER, Circle, Line, Rect, Scene, Shape, Text
from kit.view.svg import Picture

WIDTH = 600
GRID = "#dcdfd8"
BAR = "#8cc56f"
COLORS = ("#0b5cad", "#b3200e", "#27702f", "#8a2f9c", "#8a5a00")
DASHES = (0, 8, 3)  # So that lines differ without their colors too.


def line_chart(lines: Mapping[object, Iterable[float]], *, x_label: str = "", y_label: str = "") -> Picture:
    """A line for each name in {name: list of numbers}. The first number of each stands at x = 1."""
    series = _series(lines, _('line_chart takes a dict of lists of numbers, such as {"Ada": [3, 5, 8]}.'))
    count = max(map(len, series.values()))
    everything = [y for values in series.values() for y in values]
    ticks = _ticks(min(0, *everything), max(0, *everything))
    left, right, top, bottom = 56, 450, 38, 236
    x_of = _scale(1, max(count, 2), left, right)
    y_of = _scale(ticks[0], ticks[-1], bottom, top)
    shapes: list[Shape] = [
        Text(14, 16, str(y_label), size=14, bold=True, anchor="start"),
        Text((left + right) / 2, bottom + 40, str(x_label), size=14, bold=True),
    ]
    for tick in ticks:
        shapes.append(Line(((left, y_of(tick)), (right, y_of(tick))), stroke=GRID if tick else INK))
        shapes.append(Text(left - 10, y_of(tick), f"{tick:g}", size=13, anchor="end"))
    for x in range(1, count + 1, math.ceil(count / 10)):
        shapes.append(Text(x_of(x), bottom + 16, str(x), size=13))
    for number, (name, values) in enumerate(series.items()):
        color, dash = COLORS[number % len(COLORS)], DASHES[number % len(DASHES)]
        row = top + 22 * number
        points = tuple((x_of(x), y_of(y)) for x, y in enumerate(values, 1))
        for line in (points, ((right + 18, row), (right + 46, row))):
            shapes.append(Line(line, stroke=color, pen=2.2, dash=dash))
        shapes += [Circle(x, y, 3.5, fill=color) for x, y in points if count <= 40]
        shapes.append(Text(right + 54, row, name, size=14, color=color, anchor="start"))
    rows = [f"{name}: {', '.join(f'{y:g}' for y in values)}" for name, values in series.items()]
    return _picture(max(bottom + 56, top + 22 * len(series)), shapes, y_label, rows)


def bar_chart(bars: Mapping[object, Any], *, label: str = "", percent: bool = False) -> Picture:
    """A bar for each name in {name: number} or {name: (number, margin)}. With `percent`, 0.5 shows as 50%."""
    usage = _('bar_chart takes a dict of numbers or of (number, margin), such as {"Ada": (0.5, 0.1)}.')
    if isinstance(bars, Mapping):
        bars = {name: (value, 0) if isinstance(value, Real) else value for name, value in bars.items()}
    series = _series(bars, usage)
    form = ".0%" if percent else "g"
    if any(len(pair) != 2 or pair[1] < 0 for pair in series.values()):
        raise ValueError(usage)
    ends = [value + side * margin for value, margin in series.values() for side in (-1, 1)]
    ticks = _ticks(min(0, *ends), max(float(percent), *ends))
    left, right = min(30 + 8 * max(map(len, series)), 260), 470
    bottom = 16 + 44 * len(series)
    x_of = _scale(ticks[0], ticks[-1], left, right)
    shapes: list[Shape] = [Text((left + right) / 2, bottom + 40, str(label), size=14, bold=True)]
    for tick in ticks:
        shapes.append(Line(((x_of(tick), 12), (x_of(tick), bottom)), stroke=GRID if tick else INK))
        shapes.append(Text(x_of(tick), bottom + 16, format(tick, form), size=13))
    rows = []
    for number, (name, (value, margin)) in enumerate(series.items()):
        y = 36 + 44 * number
        start, end = sorted((x_of(0), x_of(value)))
        words = f"{value:{form}} ± {margin:{form}}" if margin else format(value, form)
        shapes.append(Rect(start, y - 14, end - start, 28, fill=BAR))
        if margin:
            low, high = x_of(value - margin), x_of(value + margin)
            whisker = ((low, y - 7), (low, y + 7), (low, y), (high, y), (high, y - 7), (high, y + 7))
            shapes.append(Line(whisker, stroke=INK, pen=2))
        shapes.append(Text(left - 10, y, name, size=14, anchor="end"))
        shapes.append(Text(right + 14, y, words, size=14, bold=True, anchor="start"))
        rows.append(f"{name}: {words}")
    return _picture(bottom + 56, shapes, label, rows)


def _scale(low: float, high: float, start: float, end: float) -> Callable[[float], float]:
    """A function that turns a value from `low` to `high` into pixels from `start` to `end`."""
    pixels = (end - start) / (high - low)
    return lambda value: start + (value - low) * pixels


def _series(given: Any, usage: str) -> dict[str, list[float]]:
    try:
        series = {str(name): list(values) for name, values in given.items()}
        if series and all(values and all(map(math.isfinite, values)) for values in series.values()):
            return {name: list(map(float, values)) for name, values in series.items()}
    except (AttributeError, TypeError, OverflowError):
        pass
    raise ValueError(usage)


def _ticks(low: float, high: float) -> list[float]:
    """About six round numbers that reach from low to high."""
    high = high if high > low else low + 1
    power = 10.0 ** math.floor(math.log10((high - low) / 6))
    step = next(size * power for size in (1, 2, 5, 10) if size * power >= (high - low) / 6)
    return [n * step for n in range(math.floor(low / step), math.ceil(high / step) + 1)]


def _picture(height: float, shapes: list[Shape], title: str, rows: list[str]) -> Picture:
    text = "\n".join(filter(None, [str(title), *rows]))
    return Picture(Scene(WIDTH, height, (Rect(0, 0, WIDTH, height, 10, fill=PAPER), *shapes), text))
