"""How a case or an answer stands on paper: boards that can be shaded, rows of cards, and Python."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any
from urllib.parse import quote

from kit.banana.display import art as banana_art
from kit.banana.rules import COLORS, THINGS, Card
from kit.course.tools.commands import Garden
from kit.flower.display import art as flower_art
from kit.flower.rules import CELLS, FLOWERS, Cell
from kit.language import _
from kit.learner_code.forms import literal
from kit.tutor.exercise import Arguments, Exercise
from kit.view.scene import Group, Scene, Shape
from kit.view.svg import Picture

# What is on each tile: an insect, a flower, "ring", "goal" or "shaded".
Board = dict[Cell, list[str]]

INSECTS = ("butterfly", "firebug")
# Only its name tells a set of insects from any other set of pairs.
CROWDS = {"occupied": "firebug", "insects": "butterfly"}


@dataclass(frozen=True)
class Figure:
    """`text` is Python, in which the names in `drawn` and in `cards` stand for what the picture shows."""

    text: str = ""
    board: Board | None = None
    drawn: list[str] = field(default_factory=list)
    cards: dict[str, list[Card | None]] = field(default_factory=dict)

    @property
    def size(self) -> int:
        """Its marks, cards, numbers and words."""
        marks = sum(map(len, (self.board or {}).values()))
        return marks + sum(map(len, self.cards.values())) + len(re.findall(r"\w+", self.text))

    @property
    def to_shade(self) -> Board | None:
        """Where no set is drawn, naming the tiles is the point of the question, so they are written."""
        return self.board if self.drawn else None


def are_tiles(value: Any) -> bool:
    return isinstance(value, set | frozenset) and value <= set(CELLS)


def of_call(exercise: Exercise, case: Arguments) -> Figure:
    given = dict(zip(exercise.parameters, case, strict=False))
    drawn = [name for name, value in given.items() if _is_drawn(name, value)]
    cards = {name: row for name, value in given.items() if (row := _cards_in(value))}
    words = [name if name in drawn or name in cards else as_code(value) for name, value in given.items()]
    if len(words) > 1 and not (drawn or cards):  # Bare numbers would not say which is which.
        words = [f"{name}={word}" for name, word in zip(given, words, strict=True)]
    board = _board(given, drawn) if drawn or given.get("start", given.get("cell")) in CELLS else None
    return Figure(f"{exercise.name}({', '.join(words)})", board, drawn, cards)


def of_first(exercise: Exercise, case: Arguments) -> Figure:
    """A case's first argument alone."""
    name, value = exercise.parameters[0], case[0]
    if _is_drawn(name, value):
        return Figure(board=_board({name: value}, [name]))
    return Figure(cards={"": row}) if (row := _cards_in(value)) else Figure(as_code(value))


def of_others(exercise: Exercise, case: Arguments) -> Figure:
    """The call, with a name in place of its first argument."""
    first, *others = exercise.parameters
    cards = {name: row for name, value in zip(others, case[1:], strict=True) if (row := _cards_in(value))}
    words = [name if name in cards else as_code(value) for name, value in zip(others, case[1:], strict=True)]
    return Figure(f"{exercise.name}({', '.join([first, *words])})", cards=cards)


def as_code(value: Any) -> str:
    return re.sub(r"\bkit\.(?=[A-Z]\w*\()", "", literal(value))


def _is_drawn(name: str, value: Any) -> bool:
    if name == "flowers" and isinstance(value, Mapping):
        return all(cell in CELLS and flower in FLOWERS for cell, flower in value.items())
    return name in CROWDS and are_tiles(value)


def _cards_in(value: Any) -> list[Card | None]:
    row = [value] if isinstance(value, Card) else value
    is_row = isinstance(row, list) and all(card is None or isinstance(card, Card) for card in row)
    return row if is_row else []


def _board(given: Mapping[str, Any], drawn: list[str]) -> Board:
    board: Board = {cell: [] for cell in CELLS}
    start = given.get("start", given.get("cell"))
    if "flowers" in drawn:
        for cell, flower in given["flowers"].items():
            if "insects" not in drawn or cell in given["insects"]:  # The others can't score.
                board[cell].append(flower)
    for name in [name for name in CROWDS if name in drawn]:
        for cell in given[name]:
            board[cell].append("butterfly" if cell == start else CROWDS[name])
    for cell, mark in [(start, "ring"), (given.get("end"), "goal")]:
        if cell in CELLS:
            board[cell].append(mark)
    return board


def of_garden(garden: Garden, *, flowers: bool) -> Board:
    board: Board = {cell: ["firebug"] if cell in garden.firebugs else [] for cell in CELLS}
    board[garden.start] += ["butterfly", "ring"]
    for cell, flower in garden.flowers.items() if flowers else ():
        board[cell].append(flower)
    return board


def of_answer(value: Any, board: Board | None) -> Figure:
    """Tiles are shaded on a copy of the question's board, if it has one."""
    if board and are_tiles(value):
        return Figure(board={cell: [*its, "shaded"] if cell in value else its for cell, its in board.items()})
    return Figure(as_code(value))


def of_picked(cards: Iterable[Card]) -> Figure:
    return Figure(", ".join(map(" ".join, cards)) or _("no cards"))


def art_in(html: str) -> dict[str, str]:
    """The address of each drawing that the page names in a class. A page holds each only once."""
    return {name: _drawing(name) for name in sorted(set(re.findall(r'class="art art-([a-z-]+)', html)))}


def _drawing(name: str) -> str:
    kind, _dash, rest = name.partition("-")
    color, _dash, thing = rest.partition("-")
    if kind == "card" and color in COLORS and thing in THINGS:
        return _address(banana_art.card_art(Card(color, thing)), 108, 116)
    if kind == "thing":
        return _address(banana_art.thing_art(color, thing), 104, 104)
    if name in INSECTS:
        return _address(flower_art.INSECTS[INSECTS.index(name)], 66, 66)
    if name in FLOWERS:
        return _address((Group(flower_art.FLOWERS[name], 0, -4),), 84, 84)
    return _address(banana_art.TOKEN, 21, 21) if name == "token" else _address(flower_art.FACE_DOWN, 90, 90)


@cache
def _address(shapes: tuple[Shape, ...], width: float, height: float) -> str:
    scene = Scene(width, height, (Group(shapes, width / 2, height / 2),))
    return "data:image/svg+xml," + quote(Picture(scene).svg, safe="=/:',()")
