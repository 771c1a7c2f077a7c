"""Lesson 01: the step before neighbors, and the stretch task."""

from dataclasses import replace

from kit import flower
from kit.course.cases.tiles import BOARD, DIAGONALS, around
from kit.course.exercises.lesson_01_board import NEIGHBORS, VISIBLE_FLOWERS
from kit.course.mistakes.lesson_01_board import answer_swapped, direction_missing
from kit.flower.rules import CELLS, DIRECTIONS, Cell, Flowers
from kit.language import _
from kit.tutor.exercise import Mistake


def four_around(cell: Cell) -> set[Cell]:
    """The four cells above, below, left and right, on the board or not."""
    row, col = cell
    return {(row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1)}


def peek_flowers(occupied: set[Cell], flowers: Flowers) -> Flowers:
    """The tiles that have an insect on them or next to them."""
    visible = {}
    for cell in occupied:
        visible[cell] = flowers[cell]
        for near in flower.neighbors(cell):
            visible[near] = flowers[near]
    return visible


EXERCISES = [
    replace(NEIGHBORS, solution=four_around, extra=True,
        cases=[(cell,) for cell in dict.fromkeys([(1, 3), *CELLS])],
        hints=[
            _("Begin with row, col = cell. The cell above is (row - 1, col)."),
            _("Going up or down changes only the row. Going left or right changes only the column."),
            _("Write all four cells between curly braces, with commas between them, and return that set."),
        ],
        gaps=["(row + 1, col)", "(row, col - 1)", "(row, col + 1)"],
        mistakes=[
            Mistake("stops-at-the-edge", _("Leaving out the cells off the board too early"),
                _("Your function leaves out cells that are off the board. In this step, keep all four."),
                lambda cell: around(cell)),
            Mistake("diagonal", _("Counting diagonal cells"),
                _("Your function gives diagonal cells. Change the row or the column, but never both."),
                [lambda cell, ways=ways: around(cell, ways, bool)
                 for ways in (DIAGONALS, DIRECTIONS + DIAGONALS)]),
            direction_missing(lambda ways, cell: around(cell, ways, bool)),
            answer_swapped(four_around),
        ]),
    replace(VISIBLE_FLOWERS, solution=peek_flowers, extra=True,
        hints=[
            _("Start from your visible_flowers. Which other tiles must go into the dict?"),
            _("For each occupied cell, flower.neighbors(cell) gives the tiles next to it."),
            _("Put a second loop inside the first. It copies the flower of each neighbor."),
        ],
        gaps=["flower.neighbors(cell)", "flowers[near]"],
        mistakes=[
            Mistake("no-neighbors", _("Turning up no neighbors"),
                _("Your function turns up only the tiles under the insects. Turn up their neighbors too."),
                lambda occupied, flowers: {cell: flowers[cell] for cell in occupied}),
            Mistake("only-neighbors", _("Turning up only the neighbors"),
                _("Your function turns up the neighbors, but not the tile under the insect."),
                lambda occupied, flowers: {cell: flowers[cell] for cell in BOARD if around(cell) & occupied}),
        ]),
]  # fmt: skip
