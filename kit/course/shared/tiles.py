"""What the Tactic Flower exercises share: ways to build boards and to draw a case."""

import random
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations
from typing import Any, TypeVar

from kit.flower import rules
from kit.flower.display import picture
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.language import _
from kit.learner_code.forms import literal
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

T = TypeVar("T")
Inside = Callable[[Cell], bool]

BOARD = frozenset(CELLS)
DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
# A row or column number that stands for "no edge on this side".
FAR = 99
COLUMN_LINES = [{cell for cell in CELLS if cell[1] == col} for col in range(rules.COLS)]
ROW_LINES = [{cell for cell in CELLS if cell[0] == row} for row in range(rules.ROWS)]
DIAGONAL_LINES = [
    {(row, top + slant * row) for row in range(rules.ROWS)}
    for top, slant in [(0, 1), (1, 1), (3, -1), (4, -1)]
]


def shifted(cell: Cell, direction: Cell, times: int = 1) -> Cell:
    return cell[0] + times * direction[0], cell[1] + times * direction[1]


def around(
    cell: Cell, directions: Iterable[Cell] = DIRECTIONS, inside: Inside = rules.in_bounds
) -> set[Cell]:
    """The cell's neighbors. A wrong solution gives other directions, or another idea of the board."""
    return set(filter(inside, (shifted(cell, direction) for direction in directions)))


def anywhere(cell: Cell) -> bool:
    """Stands in for in_bounds on a board with no edges."""
    return True


def wrapped(cell: Cell) -> Cell:
    """The cell on a board whose opposite edges are joined."""
    return cell[0] % rules.ROWS, cell[1] % rules.COLS


def subsets(items: Iterable[T]) -> Iterator[set[T]]:
    """Every subset, the smallest first."""
    listed = list(items)
    return (set(chosen) for size in range(len(listed) + 1) for chosen in combinations(listed, size))


def crowds(count: int, most: int = 10) -> Iterator[tuple[Cell, set[Cell]]]:
    """Random sets of cells, each with one of its members. They are the same on every run."""
    dice = random.Random(count)
    for _crowd in range(count):
        cells = dice.sample(CELLS, dice.randint(2, most))
        yield cells[0], set(cells)


def random_boards(count: int, most: int = 10) -> list[set[Cell]]:
    """The sets of `crowds` alone, for an exercise in which no insect moves."""
    return [cells for _start, cells in crowds(count, most)]


def by_size(cases: Iterable[Arguments]) -> list[Arguments]:
    """The cases without repeats: the fewest insects first, and otherwise as they came."""
    distinct = {tuple(map(_hashable, case)): case for case in cases}
    return sorted(distinct.values(), key=lambda case: sum(len(part) for part in case if type(part) is set))


def _hashable(argument: Any) -> Any:
    if type(argument) is set:
        return frozenset(argument)
    # Many cases share one dict of flowers, so there is no need to look into it.
    return id(argument) if type(argument) is dict else argument


def one_insect_fewer(case: Arguments) -> Iterator[Arguments]:
    """The cases with one insect taken off, but never the one that moves."""
    start = next((argument for argument in case if type(argument) is tuple), None)
    for at, cells in enumerate(case):
        if type(cells) is set:
            for cell in sorted(cells - {start}, reverse=True):
                yield (*case[:at], cells - {cell}, *case[at + 1 :])


def box(top: int, bottom: int, left: int, right: int) -> Inside:
    """An in_bounds for a board with these first and last rows and columns."""
    return lambda cell: top <= cell[0] <= bottom and left <= cell[1] <= right


def differences(expected: Iterable[Cell], actual: Any) -> dict[Cell, str]:
    """Marks for a set or dict of cells that should have been another. With no answer, for the right one."""
    if actual is ...:
        return dict.fromkeys(expected, "target")
    missing = sorted(set(expected) - set(actual))
    extra = sorted(set(actual) - set(expected))
    near = [cell for cell in extra if max(map(abs, cell)) < FAR][:20]
    marks = dict.fromkeys(missing, "missing") | dict.fromkeys(near, "extra")
    if isinstance(expected, dict):
        marks |= {cell: "wrong" for cell in expected if cell in actual and actual[cell] != expected[cell]}
    return marks


def draw_targets(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    """The picture of a case (start, occupied), whose answer is a set of cells."""
    start, occupied = case
    return picture.draw({start}, occupied=occupied, start=start, marks=differences(expected, actual))


def verdict(expected: Any, actual: Any) -> str:
    """A caption with the right answer, and with the learner's if that differs."""
    if actual is ... or actual == expected:
        return _("Right answer: {right}.", right=expected)
    return _("Right answer: {right}. Yours: {yours}.", right=expected, yours=literal(actual)[:20])
