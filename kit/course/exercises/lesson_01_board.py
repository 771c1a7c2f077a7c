"""Lesson 01: in_bounds, neighbors and visible_flowers."""

from functools import partial
from itertools import product
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD
from kit.course.mistakes import lesson_01_board as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.flower.display.picture import draw
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers
from kit.language import _
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="01_board")


def _cells_near_and_far() -> list[Arguments]:
    def distance(cell: Cell) -> int:
        return max(0, -cell[0], cell[0] - ROWS + 1) + max(0, -cell[1], cell[1] - COLS + 1)

    lines = [*range(-6, 12), 20, 50, -50]
    return [(cell,) for cell in sorted(product(lines, lines), key=distance)]


def _draw_cell(case: Arguments, expected: bool, actual: Any) -> Picture:
    caption = _("{cell} is on the board.") if expected else _("{cell} is off the board.")
    return draw({case[0]}, start=case[0], caption=caption.format(cell=case[0]))


IN_BOUNDS = _exercise(
    "in_bounds",
    cases=_cells_near_and_far,
    picture=_draw_cell,
    hints=[
        _("Which row numbers are on the board? Which column numbers? Read them off the picture."),
        _(
            "Unpack the cell with row, col = cell. "
            "Each number has a lowest and a highest value that is allowed."
        ),
        _(
            "0 <= row < ROWS tests both ends of the row at once. "
            "The column needs the same, and both must hold."
        ),
    ],
    gaps=["0 <= row < [[ROWS]]", "0 <= col < COLS"],
    mistakes=mistakes.IN_BOUNDS,
)


NEIGHBORS = _exercise(
    "neighbors",
    cases=[(cell,) for cell in CELLS],
    picture=lambda case, expected, actual: tiles.draw_targets((case[0], set()), expected, actual),
    hints=[
        _("Write down the four cells round (1, 2) by hand. How does each differ from (1, 2)?"),
        _("Up is (row - 1, col). Make a list of all four, even if some are off the board."),
        _(
            "Start with an empty set(). "
            "Loop over your four cells, add each that is in_bounds, and return the set."
        ),
    ],
    gaps=["(row + 1, col)", "(row, col + 1)", "in_bounds(near)"],
    mistakes=mistakes.NEIGHBORS,
)


def _face_up_cases() -> list[Arguments]:
    layouts = [shuffled_flowers(seed) for seed in range(3)]
    small: list[set[Cell]] = [*({cell} for cell in CELLS[1:]), {CELLS[0]}, set()]
    boards = small + [cells for _, cells in tiles.crowds(40)]
    cases = [(cells, flowers) for flowers in layouts for cells in boards]
    return sorted(cases, key=lambda case: len(case[0]) or 1.5)


def _draw_face_up(case: Arguments, expected: Flowers, actual: Any) -> Picture:
    if actual is ...:
        return draw(case[0], flowers=expected)
    wrong = {cell for cell in expected if actual.get(cell, expected[cell]) != expected[cell]}
    shown = {cell: name for cell, name in actual.items() if name in FLOWERS and cell in BOARD}
    return draw(case[0], flowers=shown | expected, marks=tiles.differences(expected, set(actual) - wrong))


VISIBLE_FLOWERS = _exercise(
    "visible_flowers",
    cases=_face_up_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_face_up,
    hints=[
        _(
            "A tile is face up exactly while an insect stands on it. "
            "Which parameter tells you where they stand?"
        ),
        _(
            "flowers[cell] gives the flower on a cell, and visible[cell] = ... "
            "puts one into a dict of your own."
        ),
        _(
            "Start with an empty dict, loop over occupied, copy each cell's flower into your dict, and "
            "return it."
        ),
    ],
    gaps=["occupied", "flowers[cell]"],
    mistakes=mistakes.VISIBLE_FLOWERS,
)

EXERCISES = [IN_BOUNDS, NEIGHBORS, VISIBLE_FLOWERS]
