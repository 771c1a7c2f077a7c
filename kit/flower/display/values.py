"""A running function's variables on the board: which cells, paths and positions each of them holds."""

import re
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from kit.errors import RuleFault
from kit.flower.actions import Move, Place, Withdraw
from kit.flower.display.tags import Found, Scenery, TaggedBoard
from kit.flower.rules import COLS, ROWS, Cell
from kit.view.scene import Scene

Variables = Mapping[str, Any]

MARGIN = 2  # How far off the board a cell can be drawn.
MOST_ACTIONS = 6
_SCENERY = ("occupied", "insects", "flowers")
# Only its name tells a cell from another pair of numbers, or a path from a list of cells.
_BOARD_WORDS = re.compile(r"cell|^rows?$|^cols?$|occupied|insects|flowers|tile|board|path|neighbo")
_NO_CELLS = re.compile(r"^(d|ds|dirs?|vec)$|direction|delta|offset|shift|vector|score", re.IGNORECASE)
_PATH_WORDS = re.compile(r"path|chain|route|stops|trail")
_QUEUE_WORDS = re.compile(r"visit|queue|stack|todo|to_|frontier|seen|found|landing|target|jumps")


def scenes(moments: Sequence[Variables], given: Variables) -> list[Scene]:
    """A picture for each moment, all of one size. None, if these variables are not about the board."""
    known: dict[tuple[str, int], tuple[Any, list[Found]]] = {}

    def found_in(name: str, value: Any) -> list[Found]:
        if (name, id(value)) not in known:  # It keeps the value, or another could come by the same id.
            known[name, id(value)] = value, list(dict.fromkeys(_found(value, name)))
        return known[name, id(value)][1]

    if not any(_shows_board(name, value) for moment in [given, *moments] for name, value in moment.items()):
        return []
    moments = [_with_pairs(moment) for moment in moments]
    drawn = [
        {
            name: found
            for name, value in moment.items()
            if _is_tagged(name) and (found := found_in(name, value))
        }
        for moment in moments
    ]
    cells = {item for _value, found in known.values() for item in found if _is_cell(item)}
    board = TaggedBoard(cells, [name for each in drawn for name in each])
    made: dict[object, Scene] = {}
    pictures = []
    for moment, held in zip(moments, drawn, strict=True):
        scenery = _scenery({**given, **moment}, given.get("start"))
        single = {name for name in held if _is_cell(moment[name])}
        key = scenery, tuple((name, name in single, *items) for name, items in held.items())
        if key not in made:
            made[key] = board.scene(scenery, held, single)
        pictures.append(made[key])
    return pictures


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
        for item in value.values():
            yield from _found(item, name, depth + 1) if type(item) is list else ()
    elif type(value) in (set, frozenset, list, tuple, deque) and depth < 3:
        if sum(isinstance(item, Place | Move | Withdraw) for item in value) > MOST_ACTIONS:
            return
        inner = [found for item in value for found in _found(item, name, depth + 1)]
        yield from sorted(inner, key=repr) if type(value) in (set, frozenset) else inner
        if type(value) is list and all(map(_is_cell, value)) and _is_path(value, name, depth):
            yield from pairwise(value)


def _is_path(cells: list[Cell], name: str, depth: int) -> bool:
    are_jumps = all({abs(a[0] - b[0]), abs(a[1] - b[1])} == {0, 2} for a, b in pairwise(cells))
    return bool(_PATH_WORDS.search(name)) or (are_jumps and (depth > 0 or not _QUEUE_WORDS.search(name)))


def _scenery(variables: Variables, start: Any) -> Scenery:
    """The butterflies, the firebugs and the face-up flowers: the newest position's, if there is one."""
    for value in filter(_is_position, reversed(list(variables.values()))):
        with suppress(RuleFault):
            return frozenset(value.insects[0]), frozenset(value.insects[1]), frozenset(value.visible.items())
    occupied, own = (frozenset(filter(_is_cell, _found(variables.get(name), ""))) for name in _SCENERY[:2])
    own |= occupied & {start} if _is_cell(start) else set()
    tiles = variables.get("flowers")
    flowers = (
        [(at, kind) for at, kind in tiles.items() if _is_cell(at) and type(kind) is str]
        if type(tiles) is dict
        else []
    )
    return own, occupied - own, frozenset(flowers)
