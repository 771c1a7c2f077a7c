"""What the Tactic Flower exercises share: ways to build boards, misjudge edges and draw a case."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations
from typing import Any, TypeVar

from kit.drawing.svg import Picture
from kit.flower import rules
from kit.flower.contracts import RULEBOOK
from kit.flower.display import picture
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.learner_code.forms import literal
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake

T = TypeVar("T")
Inside = Callable[[Cell], bool]

BOARD = frozenset(CELLS)
DIAGONALS = ((-1, -1), (-1, 1), (1, -1), (1, 1))
FAR = 99


def rule(name: str, **details: Any) -> Exercise:
    """The exercise of writing one of the game's rules."""
    return Exercise(RULEBOOK.own(name), form=RULEBOOK.contracts[name].gives, **details)


def shifted(cell: Cell, direction: Cell, times: int = 1) -> Cell:
    return cell[0] + times * direction[0], cell[1] + times * direction[1]


def around(
    cell: Cell, directions: Iterable[Cell] = DIRECTIONS, inside: Inside = rules.in_bounds
) -> set[Cell]:
    return {near for direction in directions if inside(near := shifted(cell, direction))}


def wrapped(cell: Cell) -> Cell:
    return cell[0] % rules.ROWS, cell[1] % rules.COLS


def swapped(cells: Iterable[Cell]) -> set[Cell]:
    return {(col, row) for row, col in cells}


def subsets(items: Iterable[T]) -> Iterator[set[T]]:
    listed = list(items)
    return (set(chosen) for size in range(len(listed) + 1) for chosen in combinations(listed, size))


def crowds(count: int, most: int = 10) -> Iterator[tuple[Cell, set[Cell]]]:
    """Random sets of cells, each with one of its members. They are the same on every run."""
    dice = random.Random(count)
    for _ in range(count):
        cells = dice.sample(CELLS, dice.randint(2, most))
        yield cells[0], set(cells)


def by_size(cases: Iterable[Arguments]) -> list[Arguments]:
    """Without repeats, the fewest insects first, and otherwise as they came."""

    def key(case: Arguments) -> tuple[object, ...]:
        return tuple(frozenset(a) if type(a) is set else id(a) if type(a) is dict else a for a in case)

    distinct = {key(case): case for case in cases}.values()
    return sorted(distinct, key=lambda case: sum(len(a) for a in case if type(a) is set))


def one_insect_fewer(case: Arguments) -> Iterator[Arguments]:
    """The cases with one insect taken off, but never the one that moves."""
    start = next((argument for argument in case if type(argument) is tuple), None)
    for at, cells in enumerate(case):
        for cell in sorted(cells - {start}, reverse=True) if type(cells) is set else ():
            yield (*case[:at], cells - {cell}, *case[at + 1 :])


def only_extra(test: Callable[..., bool]) -> Callable[[Arguments, Any, Any], bool]:
    """A sign: nothing is missing, and `test(cell, *arguments)` holds for each cell too many."""
    return lambda case, expected, actual: expected < actual and all(test(c, *case) for c in actual - expected)


def only_missing(test: Callable[..., bool]) -> Callable[[Arguments, Any, Any], bool]:
    """A sign: nothing is extra, and `test(cell, *arguments)` holds for each missing cell."""
    return lambda case, expected, actual: actual < expected and all(test(c, *case) for c in expected - actual)


def _box(top: int, bottom: int, left: int, right: int) -> Inside:
    return lambda cell: top <= cell[0] <= bottom and left <= cell[1] <= right


def edge_mistakes(solve: Function, *, sets: bool = True, leave_out: Sequence[str] = ()) -> list[Mistake]:
    """The ways to misjudge the board's edges. `solve(inside, *arguments)` is right if `inside` is."""

    def on(*boxes: tuple[int, int, int, int]) -> list[Function]:
        return [partial(solve, _box(*box)) for box in boxes]

    mistakes = [
        Mistake(
            "rows-and-columns-swapped",
            "swap rows and columns",
            "Your function has rows and columns the wrong way round. A cell is (row, col), "
            "and the board has 4 rows and 5 columns.",
            on((0, 4, 0, 3)),
        ),
        Mistake(
            "counts-from-one",
            "count rows and columns from 1",
            "Your function counts from 1. The rows are numbered 0 to 3, and the columns 0 to 4.",
            on((1, 4, 1, 5)),
        ),
        Mistake(
            "zero-left-out",
            "leave out row 0 or column 0",
            "Your function leaves out row 0 or column 0. Counting starts at 0, so they are on the board too.",
            on((1, 3, 1, 4), (1, 3, 0, 4), (0, 3, 1, 4)),
        ),
        Mistake(
            "last-left-out",
            "leave out the last row or column",
            "Your function leaves out the last row or the last column. "
            "The rows are numbered 0 to 3, and the columns 0 to 4.",
            on((0, 2, 0, 3), (0, 2, 0, 4), (0, 3, 0, 3)),
        ),
        Mistake(
            "off-board",
            "allow cells that are off the board",
            "Your function allows cells that are off the board. Each of its four edges needs a test.",
            on((-FAR, FAR, -FAR, FAR), (-FAR, 4, -FAR, 5)),
        ),
        Mistake(
            "past-the-edge",
            "go past the bottom or right edge",
            "Your function goes past the bottom or the right edge. "
            "There are 4 rows and 5 columns, so the last row is number 3 and the last column number 4.",
            on((0, 4, 0, 5), (0, 4, 0, 4), (0, 3, 0, 5), (0, FAR, 0, FAR)),
        ),
        Mistake(
            "negative-cells",
            "allow negative rows or columns",
            "Your function goes past the top or the left edge: it allows a row or a column below 0.",
            on((-FAR, 3, -FAR, 4), (-FAR, 3, 0, 4), (0, 3, -FAR, 4)),
        ),
    ]
    if sets:
        outside = only_extra(lambda cell, *case: cell not in BOARD)
        mistakes = [replace(m, sign=outside) if m.id == "off-board" else m for m in mistakes]
    return [mistake for mistake in mistakes if mistake.id not in leave_out]


def answer_swapped(solution: Function) -> Mistake:
    return Mistake(
        "answers-col-row",
        "answer with (col, row)",
        "Your function gives its cells as (col, row). A cell is (row, col): first down, then across.",
        lambda *case: swapped(solution(*case)),
    )


def differences(expected: Iterable[Cell], actual: Any) -> dict[Cell, str]:
    """Marks for a set of cells that should have been another. With no answer, marks for the right one."""
    if actual is ...:
        return dict.fromkeys(expected, "target")
    missing, extra = sorted(set(expected) - set(actual)), sorted(set(actual) - set(expected))
    near = [cell for cell in extra if max(map(abs, cell)) < FAR][:20]
    return dict.fromkeys(missing, "missing") | dict.fromkeys(near, "extra")


def draw_targets(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    start, occupied = case
    return picture.draw({start}, occupied=occupied, start=start, marks=differences(expected, actual))


def verdict(expected: Any, actual: Any) -> str:
    yours = "" if actual is ... or actual == expected else f" Yours: {literal(actual)[:20]}."
    return f"Right answer: {expected}.{yours}"
