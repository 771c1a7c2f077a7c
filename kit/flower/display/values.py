"""A running function's variables on the board: name tags on the cells that they hold, and arrows."""

import re
from collections import Counter, deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

from kit.errors import RuleFault
from kit.flower.actions import Move, Place, Withdraw
from kit.flower.display import art
from kit.flower.display.picture import MARGIN, PITCH
from kit.flower.rules import CELLS, COLS, ROWS, Cell
from kit.language import _
from kit.view.marks import arrows
from kit.view.scene import INK, WHITE, Group, Point, Rect, Scene, Shape, Text

Variables = Mapping[str, Any]
Found = Any  # A cell, or a pair of cells for an arrow.
Tags = dict[str, list[Found]]  # by the variable's name
# The butterflies, the firebugs and the face-up flowers.
Scenery = tuple[frozenset[Cell], frozenset[Cell], frozenset[tuple[Cell, str]]]

MOST_ACTIONS = 6
_SCENERY = ("occupied", "insects", "flowers")
# Only its name tells a cell from another pair of numbers, or a path from a list of cells.
_BOARD_WORDS = re.compile(r"cell|^rows?$|^cols?$|occupied|insects|flowers|tile|board|path|neighbo")
_NO_CELLS = re.compile(r"^(d|ds|dirs?|vec)$|direction|delta|offset|shift|vector|score", re.IGNORECASE)
_PATH_WORDS = re.compile(r"path|chain|route|stops|trail")
_QUEUE_WORDS = re.compile(r"visit|queue|stack|todo|to_|frontier|seen|found|landing|target|jumps")

EDGE = 34
RIM = 48  # Rows and columns off the board are narrow, so that the board itself stays big.
MOST_TAGS = 4
_OFF_BOARD = "#6f7d68"
# A dark color for a name that is one cell, and its tint for one that holds several.
_COLORS = [("#1259c3", "#cfe1ff"), ("#8f4a00", "#ffdfae"), ("#6a2fb5", "#e6d5ff"), ("#b3124f", "#ffd3e3"),
           ("#00646b", "#bff0ee"), ("#4c5500", "#f4f59a")]  # fmt: skip


def scenes(moments: Sequence[Variables], given: Variables) -> list[Scene]:
    """A picture for each moment, all of one size. No picture, if these variables are not about the board."""
    if not any(_shows_board(name, value) for moment in [given, *moments] for name, value in moment.items()):
        return []
    moments = [_with_pairs(moment) for moment in moments]
    tags = _tags(moments)
    board = TaggedBoard(tags)
    made: dict[object, Scene] = {}
    pictures = []
    for moment, held in zip(moments, tags, strict=True):
        scenery = _scenery({**given, **moment}, given.get("start"))
        single = {name for name in held if _is_cell(moment[name])}
        key = scenery, tuple((name, name in single, *items) for name, items in held.items())
        if key not in made:
            made[key] = board.scene(scenery, held, single)
        pictures.append(made[key])
    return pictures


def _tags(moments: Sequence[Variables]) -> list[Tags]:
    """What each moment's variables hold. Most values last for many moments, and are looked into once."""
    known: dict[tuple[str, int], list[Found]] = {}
    tags = []
    for moment in moments:
        held = {}
        for name, value in moment.items():
            key = name, id(value)
            if key not in known:
                known[key] = list(dict.fromkeys(_found(value, name))) if _is_tagged(name) else []
            if known[key]:
                held[name] = known[key]
        tags.append(held)
    return tags


def _is_cell(value: Any) -> bool:
    """On the board, or near enough to be drawn."""
    if type(value) is not tuple or len(value) != 2 or not type(value[0]) is type(value[1]) is int:
        return False
    return -MARGIN <= value[0] < ROWS + MARGIN and -MARGIN <= value[1] < COLS + MARGIN


def _is_position(value: Any) -> bool:
    """A round, a bot's view of it, or a moment of its history."""
    return type(value).__module__.startswith("kit.flower.") and hasattr(value, "insects")


def _shows_board(name: str, value: Any) -> bool:
    if _is_position(value) or (type(value) in (set, frozenset) and any(map(_is_cell, value))):
        return True
    return bool((name == "start" or _BOARD_WORDS.search(name)) and any(_found(value, name)))


def _is_tagged(name: str) -> bool:
    return name not in _SCENERY and not _NO_CELLS.search(name)


def _with_pairs(moment: Variables) -> Variables:
    """`row` and `col` make a cell, unless a variable holds that cell already."""
    pairs = {}
    for name, row in moment.items():
        other = "c" if name == "r" else name.replace("row", "col")
        cell = row, moment.get(other)
        is_pair = other != name and _is_cell(cell) and not name.startswith("d") and "rows" not in name
        if is_pair and cell not in filter(_is_cell, moment.values()):
            pairs[f"{name}, {other}"] = cell
    return {**moment, **pairs}


def _found(value: Any, name: str, depth: int = 0) -> Iterator[Found]:
    if _is_cell(value):
        yield value
    elif isinstance(value, Place):
        yield from _found(value.cell, name)
    elif isinstance(value, Withdraw):
        yield from _found(value.cells, name)
    elif isinstance(value, Move) and _is_cell(value.start) and _is_cell(value.end):
        yield from [value.end, (value.start, value.end)]
    elif type(value) is dict and depth < 3:
        yield from sorted(filter(_is_cell, value))
        for path in [item for item in value.values() if type(item) is list]:
            yield from _found(path, name, depth + 1)
    elif type(value) in (set, frozenset, list, tuple, deque) and depth < 3:
        yield from _found_among(value, name, depth)


def _found_among(items: Collection[Any], name: str, depth: int) -> list[Found]:
    if sum(isinstance(item, Place | Move | Withdraw) for item in items) > MOST_ACTIONS:
        return []
    inner = [found for item in items for found in _found(item, name, depth + 1)]
    if isinstance(items, set | frozenset):
        inner.sort(key=repr)
    if isinstance(items, list) and all(map(_is_cell, items)) and _is_path(items, name, depth):
        inner += pairwise(items)
    return inner


def _is_path(cells: list[Cell], name: str, depth: int) -> bool:
    are_jumps = all({abs(a[0] - b[0]), abs(a[1] - b[1])} == {0, 2} for a, b in pairwise(cells))
    return bool(_PATH_WORDS.search(name)) or (are_jumps and (depth > 0 or not _QUEUE_WORDS.search(name)))


def _scenery(variables: Variables, start: Any) -> Scenery:
    """From the newest position, if there is one, or else from the variables that rules are given."""
    for value in filter(_is_position, reversed(list(variables.values()))):
        with suppress(RuleFault):
            return frozenset(value.insects[0]), frozenset(value.insects[1]), frozenset(value.visible.items())
    occupied, own = (frozenset(filter(_is_cell, _found(variables.get(name), ""))) for name in _SCENERY[:2])
    if _is_cell(start) and start in occupied:
        own |= {start}
    tiles = variables.get("flowers")
    if type(tiles) is not dict:
        tiles = {}
    flowers = [(at, kind) for at, kind in tiles.items() if _is_cell(at) and type(kind) is str]
    return own, occupied - own, frozenset(flowers)


class TaggedBoard:
    """A board with room for all these tags and a color for each name, so that its scenes never shift."""

    def __init__(self, moments: Sequence[Tags]) -> None:
        cells = set(CELLS)
        for item in {item for tags in moments for found in tags.values() for item in found}:
            cells.update([item] if _is_cell(item) else item)
        rows, cols = zip(*cells, strict=True)
        self._y, self._height = _middles(rows, ROWS)
        self._x, self._width = _middles(cols, COLS)
        names = dict.fromkeys(name for tags in moments for name in tags)
        self._colors = {name: _COLORS[n % len(_COLORS)] for n, name in enumerate(names)}
        self._grounds: dict[Scenery, Group] = {}

    def scene(self, scenery: Scenery, found: Tags, single: Collection[str]) -> Scene:
        """The names in `single` are one cell each. They get a ring, and their tags lie on top."""
        if scenery not in self._grounds:
            self._grounds[scenery] = Group(tuple(self._ground(scenery)))
        items = [(name, item) for name in sorted(found, key=single.__contains__) for item in found[name]]
        tagged = [(name, item) for name, item in items if type(item[0]) is int]
        shapes: list[Shape] = [self._grounds[scenery]]
        for name, cell in tagged:
            if name in single:
                shapes.append(_ring(cell, self._middle(cell), self._colors[name][0]))
            elif cell not in CELLS:
                shapes.append(_ring(cell, self._middle(cell), _OFF_BOARD))
        for start, end in dict.fromkeys(item for _name, item in items if type(item[0]) is tuple):
            shapes += _arrow(self._middle(start), self._middle(end))
        shapes += self._piled(tagged, single)
        text = _("The board, with the tiles that the variables hold.")
        return Scene(self._width, self._height, tuple(dict.fromkeys(shapes)), text)

    def _piled(self, tagged: list[tuple[str, Cell]], single: Collection[str]) -> Iterator[Shape]:
        """The tags, piled up on their cells. A cell that has too many keeps the last."""
        counts = Counter(cell for _name, cell in tagged)
        piled = Counter[Cell]()
        for name, cell in tagged:
            room = MOST_TAGS if cell in CELLS else MOST_TAGS // 2
            level = piled[cell] - max(0, counts[cell] - room)
            piled[cell] += 1
            if level >= 0:
                yield _tag(name, self._colors[name], name in single, cell, self._middle(cell), level)

    def _middle(self, cell: Cell) -> Point:
        return self._x[cell[1]], self._y[cell[0]]

    def _ground(self, scenery: Scenery) -> Iterator[Shape]:
        *sides, face_up = scenery
        flowers = dict(face_up)
        yield Rect(0, 0, self._width, self._height, 20, fill=art.MEADOW)
        yield from (Text(18, y, str(row), size=22, bold=True) for row, y in self._y.items())
        yield from (Text(x, 19, str(col), size=22, bold=True) for col, x in self._x.items())
        for cell in CELLS:
            players = [player for player in (0, 1) if cell in sides[player]]
            yield Group(art.tile(flowers.get(cell), players, face_up=True), *self._middle(cell))


def _span(number: int, count: int) -> int:
    return PITCH if 0 <= number < count else RIM


def _middles(used: Collection[int], count: int) -> tuple[dict[int, float], float]:
    """Where each row or column lies, and the length of them all."""
    middles = {}
    end = EDGE
    for number in range(min(used), max(used) + 1):
        middles[number] = end + _span(number, count) / 2
        end += _span(number, count)
    return middles, end + 8


@lru_cache(maxsize=512)
def _ring(cell: Cell, middle: Point, color: str) -> Group:
    height, width = _span(cell[0], ROWS) - 8, _span(cell[1], COLS) - 8
    pen, dash = (6, 0) if cell in CELLS else (3, 6)
    outline = Rect(-width / 2, -height / 2, width, height, 13, stroke=color, pen=pen, dash=dash)
    return Group((outline,), *middle)


@lru_cache(maxsize=512)
def _arrow(start: Point, end: Point) -> list[Shape]:
    return arrows([(start[0], start[1] - 14), (end[0], end[1] - 14)], gap=20)


@lru_cache(maxsize=2048)
def _tag(name: str, colors: tuple[str, str], is_single: bool, cell: Cell, middle: Point, level: int) -> Group:
    """Tags pile up from the foot of a cell. Beside the board they stand upright."""
    dark, tint = colors
    fill, ink = (dark, WHITE) if is_single else (tint, INK)
    text = name if len(name) <= 13 else name[:12] + "…"
    y = (31 if cell in CELLS else 11) - 22 * level
    label = Rect(-42, y - 10, 84, 21, 8, fill=fill, stroke=dark, pen=1.5)
    words = Text(0, y, text, size=min(18, round(150 / len(text))), bold=True, color=ink)
    return Group((label, words), *middle, rotate=0 if 0 <= cell[1] < COLS else -90)
