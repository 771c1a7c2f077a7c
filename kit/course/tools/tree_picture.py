"""A small game tree as a picture: the first choice at the top, the leaves at the bottom."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from textwrap import wrap
from typing import Any

from kit.language import _
from kit.view.marks import badge
from kit.view.scene import INK, PAPER, WHITE, Group, Line, Rect, Scene, Shape, Text
from kit.view.svg import Picture

ACROSS, DOWN, MARGIN, NARROWEST = 56, 76, 40, 340
FAINT = "#6f7d68"
MINE = Line(((0, -27), (29, 17), (-29, 17)), closed=True, fill="#1259c3", stroke="#1259c3", pen=4)
THEIRS = Line(((0, 27), (29, -17), (-29, -17)), closed=True, fill="#b3261e", stroke="#b3261e", pen=4)


@dataclass(frozen=True)
class _Spot:
    """A tree with its place on the page."""

    x: float
    y: float
    my_turn: bool
    value: int
    skipped: bool
    below: list[_Spot]

    def all(self) -> Iterator[_Spot]:
        yield self
        for spot in self.below:
            yield from spot.all()


def tree_picture(tree: Any, *, values: bool, skipped: bool, caption: str) -> Picture:
    columns = count()

    def place(tree: Any, level: int) -> _Spot:
        below = [place(child, level + 1) for child in tree.children]
        x = (below[0].x + below[-1].x) / 2 if below else next(columns) * ACROSS
        # The score is not read here, because reading it counts as a look.
        value = (max if tree.my_turn else min)(spot.value for spot in below) if below else tree.branches
        return _Spot(x, level * DOWN, tree.my_turn, value, skipped and not tree.looked, below)

    top = place(tree, 0)
    spots = list(top.all())
    span, bottom = max(spot.x for spot in spots), max(spot.y for spot in spots) + 2 * MARGIN
    width = max(span + 2 * MARGIN, NARROWEST)
    shapes = [_link(spot, child) for spot in spots for child in spot.below]
    shapes += [Group(_node(spot, values), spot.x, spot.y) for spot in spots]
    lines = wrap(caption, int(width / 8))
    words = [Text(width / 2, bottom + 26 + 20 * n, line, size=15) for n, line in enumerate(lines)]
    height = bottom + 22 + 20 * len(lines)
    page = Rect(1, 1, width - 2, height - 2, 14, fill=PAPER, stroke="#d8d5c5")
    parts: tuple[Shape, ...] = (
        page,
        Group(tuple(shapes), (width - span) / 2, MARGIN),
        _key(width / 2, bottom),
        *words,
    )
    return Picture(Scene(width, height, parts, "\n".join([*_outline(top, values), caption]).rstrip()))


def _link(spot: _Spot, child: _Spot) -> Shape:
    ends = ((spot.x, spot.y), (child.x, child.y))
    return Line(ends, stroke=FAINT, pen=1.5, dash=5) if child.skipped else Line(ends, stroke=INK, pen=2)


def _node(spot: _Spot, values: bool) -> tuple[Shape, ...]:
    if spot.below:
        label = Text(0, 2 if spot.my_turn else -2, str(spot.value) * values, size=17, color=WHITE, bold=True)
        return MINE if spot.my_turn else THEIRS, label
    if spot.skipped:
        box = Rect(-20, -18, 40, 36, 8, fill=PAPER, stroke=FAINT, pen=1.5, dash=4)
        return box, Text(0, 0, str(spot.value), size=18, color="#5f6b59"), badge("extra", 18, -17, scale=0.7)
    box = Rect(-20, -18, 40, 36, 8, fill="#dcefc8", stroke=INK, pen=1.5)
    return box, Text(0, 0, str(spot.value), size=18, bold=True)


def _key(x: float, y: float) -> Group:
    return Group(
        (
            Group((MINE,), -104, 2, scale=0.33),
            Text(-88, 0, _("I choose"), size=15, anchor="start", room=86),
            Group((THEIRS,), 12, -2, scale=0.33),
            Text(28, 0, _("they choose"), size=15, anchor="start", room=NARROWEST / 2 - 34),
        ),
        x,
        y,
    )


def _outline(spot: _Spot, values: bool, indent: str = "") -> Iterator[str]:
    if spot.below:
        who = _("I choose") if spot.my_turn else _("they choose")
        yield indent + (_("{who} (worth {value}):", who=who, value=spot.value) if values else f"{who}:")
    else:
        yield indent + (_("{score} (skipped)", score=spot.value) if spot.skipped else str(spot.value))
    for child in spot.below:
        yield from _outline(child, values, indent + "  ")
