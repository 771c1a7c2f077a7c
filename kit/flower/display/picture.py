"""Still pictures of the board, for lessons, failed checks and reports."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from textwrap import wrap
from typing import Any

from kit.errors import RuleFault
from kit.flower.display import art
from kit.flower.game import Round
from kit.flower.highlights import winning_cells
from kit.flower.messages import SIDE_NAMES, cell_list, round_status
from kit.flower.rules import CELLS, COLS, ROWS, SIDES, Cell
from kit.language import _
from kit.learner_code import guard
from kit.view.marks import NO_SUCH_MARK, arrows, badge, mark
from kit.view.scene import INK, PAPER, Group, Point, Rect, Scene, Shape, Text, width_of
from kit.view.svg import Picture

PITCH = 96  # from one tile to the next
MARGIN = 2  # how many cells off the board can still be drawn

# kind: its sign in the text form, and what it means
_MARKS = {
    "target": ("*", _("marked")),
    "missing": ("+", _("missing")),
    "extra": ("x", _("should not be there")),
    "wrong": ("!", _("you have another value")),
    "pattern": ("#", _("pattern")),
}
_NO_FLOWER = _("There is no flower called {name!r}. Choose from: {known}.")


@guard.idle_while_loading
def draw(
    insects: Any = (),
    *,
    flowers: Mapping[Cell, str] | None = None,
    occupied: Iterable[Cell] = (),
    start: Cell | None = None,
    marks: Mapping[Cell, str] | None = None,
    path: Iterable[Cell] = (),
    labels: Mapping[Cell, object] | None = None,
    coordinates: bool = True,
    caption: str = "",
    size: int = 340,
) -> Picture:
    """A picture of the board.

    insects   the butterflies' cells, or a pair: the butterflies' and the firebugs'
    flowers   the tiles to show face up, as {cell: flower}
    occupied  cells with an insect; those not in `insects` get a firebug
    start     the insect that is about to move
    marks     {cell: "target", "missing", "extra", "wrong" or "pattern"}, also just off the board
    path      cells to join with arrows
    labels    {cell: a few letters or a number}
    size      the board's width on the screen, in pixels
    """
    if not isinstance(size, int | float) or not 0 < size < 10_000:
        raise ValueError(_("size is a width in pixels, such as 300, not {size!r}.", size=size))
    butterflies, firebugs = _sides(insects)
    start = None if start is None else _cell(start)
    others = _cells(occupied)
    if start in others - firebugs:
        butterflies.add(start)
    figure = _Figure(
        sides=(butterflies, firebugs | (others - butterflies)),
        flowers={_cell(at): _one_of(art.FLOWERS, name, _NO_FLOWER) for at, name in (flowers or {}).items()},
        start=start,
        marks={_cell(at): _one_of(_MARKS, kind, NO_SUCH_MARK) for at, kind in (marks or {}).items()},
        path=[_cell(stop) for stop in path or ()],
        labels={_cell(at): str(label) for at, label in (labels or {}).items()},
        coordinates=coordinates,
        caption=caption,
    )
    scene = figure.scene()
    return Picture(scene, size * scene.width / (COLS * PITCH + 50))


def round_picture(position: Round) -> Picture:
    """A round as the players see it."""
    try:
        visible, caption = position.visible, round_status(position)
    except RuleFault as fault:
        visible, caption = {}, str(fault)
    marks = dict.fromkeys(winning_cells(position), "pattern")
    sides = (set(position.insects[0]), set(position.insects[1]))
    figure = _Figure(sides, visible, marks=marks, caption=caption, plain=False)
    return Picture(figure.scene(), 340)


@dataclass(frozen=True)
class _Figure:
    """What a still picture shows, as a scene and as text."""

    sides: tuple[set[Cell], set[Cell]]
    flowers: Mapping[Cell, str]
    marks: Mapping[Cell, str]
    caption: str
    start: Cell | None = None
    path: Sequence[Cell] = ()
    labels: Mapping[Cell, str] = field(default_factory=dict)
    coordinates: bool = True
    plain: bool = True  # an insect whose flower is not given stands on a blank tile

    def players(self, cell: Cell) -> list[int]:
        return [player for player in (0, 1) if cell in self.sides[player]]

    def cells(self) -> list[Cell]:
        """The board, and the cells near it that have something to show."""
        used = {*self.marks, *self.path, *self.labels, *self.sides[0], *self.sides[1], self.start or (0, 0)}
        near = {(r, c) for r, c in used if -MARGIN <= r < ROWS + MARGIN and -MARGIN <= c < COLS + MARGIN}
        return sorted({*CELLS, *near})

    def scene(self) -> Scene:
        cells = self.cells()
        rows, cols = _spans(cells)
        edge = 40 if self.coordinates else 10
        width, height = edge + len(cols) * PITCH + 10, edge + len(rows) * PITCH + 10
        xs = {col: edge + (col - cols[0] + 0.5) * PITCH for col in cols}
        ys = {row: edge + (row - rows[0] + 0.5) * PITCH for row in rows}
        middle = {(row, col): (xs[col], ys[row]) for row, col in cells}
        shapes: list[Shape] = [Group(self._tile(cell), *middle[cell]) for cell in cells]
        if self.coordinates:
            shapes += [Text(21, y, str(row), size=24, bold=True) for row, y in ys.items()]
            shapes += [Text(x, 22, str(col), size=24, bold=True) for col, x in xs.items()]
        shapes += self._pointers(middle)
        for line in self._footer(width):
            shapes.append(Group(line, 0, height + 10))
            height += 34
        return Scene(width, height, (Rect(0, 0, width, height, 20, fill=art.MEADOW), *shapes), self.text())

    def _pointers(self, middle: Mapping[Cell, Point]) -> list[Shape]:
        """All that lies over the tiles: the start's ring, the marks, the arrows and the labels."""
        shapes: list[Shape] = []
        if self.start and self.start in middle:
            shapes.append(chosen(middle[self.start]))
        shapes += [mark(self.marks[at], frame(middle[at]), scale=1.3) for at in middle if at in self.marks]
        shapes += arrows([middle[stop] for stop in self.path if stop in middle], gap=20)
        shapes += [self._label(cell, *middle[cell]) for cell in middle if cell in self.labels]
        return shapes

    def _tile(self, cell: Cell) -> art.Art:
        players = self.players(cell)
        shapes = art.tile(self.flowers.get(cell), players, face_up=self.plain and bool(players))
        if cell in CELLS:
            is_lit = cell in self.marks and not players and cell not in self.flowers
            return (*shapes, art.GLOW) if is_lit else shapes
        return (Rect(-42, -42, 84, 84, 12, stroke="#6f7d68", pen=2, dash=5), *shapes[1:])

    def _label(self, cell: Cell, x: float, y: float) -> Group:
        text = self.labels[cell]
        size = max(14, min(30, round(135 / max(len(text), 1))))
        width = max(38, round(width_of(text, size, bold=True)) + 12)
        tag = (Rect(-width / 2, -18, width, 36, 14, fill=PAPER, stroke=INK, pen=1.5),)
        in_the_way = self.players(cell) or cell in self.flowers
        words = (Group(tag), Text(0, 0, text, size=size, bold=True))
        return Group(words, x - (44 - width * 0.4), y + 28, scale=0.8) if in_the_way else Group(words, x, y)

    def _footer(self, width: float) -> Iterator[tuple[Shape, ...]]:
        for kind in ("missing", "extra", "wrong"):
            if kind in self.marks.values():
                words = Text(82, 0, _MARKS[kind][1], size=22, anchor="start", room=width - 92)
                yield badge(kind, 58, 0, scale=1.2), words
        for line in wrap(self.caption, int(width / 11.8)):
            yield (Text(width / 2, 0, line, size=22, room=width - 12),)

    def text(self) -> str:
        cells = self.cells()
        rows, cols = _spans(cells)
        signs = {cell: self._sign(cell) for cell in cells}
        width = max(2, *map(len, signs.values()))
        grid = [["", *map(str, cols)]] + [[str(r), *(signs.get((r, c), "") for c in cols)] for r in rows]
        lines = [f"{head:>2}  " + " ".join(sign.ljust(width) for sign in rest) for head, *rest in grid]
        key = [f"{SIDES[p][0].upper()} {SIDE_NAMES[p].lower()}" for p in (0, 1) if self.sides[p]]
        if self.start:
            key.append(_("[ ] the start {cell}", cell=self.start))
        lines.append(", ".join(key))
        for kind, (sign, meaning) in _MARKS.items():
            if marked := [cell for cell in self.marks if self.marks[cell] == kind]:
                lines.append(f"{sign} {meaning}: {cell_list(marked)}")
        lines += [" -> ".join(map(str, self.path)), self.caption]
        return "\n".join(line.rstrip() for line in lines if line)

    def _sign(self, cell: Cell) -> str:
        who = "".join(SIDES[player][0].upper() for player in self.players(cell))
        sign = ":".join(filter(None, [who, self.flowers.get(cell), self.labels.get(cell)]))
        sign = sign or ("." if cell in CELLS else "")
        sign = f"[{sign}]" if cell == self.start else sign
        return sign + (_MARKS[self.marks[cell]][0] if cell in self.marks else "")


def frame(middle: Point) -> Rect:
    """The outline of the tile at this point, for marks."""
    return Rect(middle[0] - 43, middle[1] - 43, 86, 86, 12)


def chosen(middle: Point) -> Group:
    """The golden ring round the insect that is about to move."""
    outline = (-44, -44, 88, 88, 14)
    return Group((Rect(*outline, stroke=INK, pen=10), Rect(*outline, stroke="#ffd21f", pen=6)), *middle)


def _spans(cells: list[Cell]) -> tuple[range, range]:
    rows, cols = zip(*cells, strict=True)
    return range(min(rows), max(rows) + 1), range(min(cols), max(cols) + 1)


def _sides(insects: Any) -> tuple[set[Cell], set[Cell]]:
    members = list(insects)
    if len(members) == 2 and all(isinstance(side, Collection) and not _is_cell(side) for side in members):
        return _cells(members[0]), _cells(members[1])
    return _cells(members), set()


def _is_cell(value: object) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2 and all(isinstance(n, int) for n in value)


def _cell(value: Any) -> Cell:
    if not _is_cell(value):
        sentence = _("{value!r} is not a tile. A tile is (row, col), and several go in a set: {{(0, 1)}}.")
        raise ValueError(sentence.format(value=value))
    return value[0], value[1]


def _cells(values: Iterable[Any]) -> set[Cell]:
    return set(map(_cell, values))


def _one_of(known: Collection[str], name: str, complaint: str) -> str:
    if name not in known:
        raise ValueError(complaint.format(name=name, known=", ".join(known)))
    return name
