"""The mistakes that learners make in lesson 02."""

from itertools import product

from kit.course.cases.tiles import BOARD, DIAGONALS, around, shifted, wrapped
from kit.course.mistakes.lesson_01_board import (
    answer_swapped,
    direction_missing,
    edge_mistakes,
    has_diagonal,
    only_extra,
    only_missing,
    wraps_round,
)
from kit.flower import rules
from kit.flower.rules import DIRECTIONS
from kit.language import _
from kit.tutor.exercise import Mistake

PLACE_TARGETS = [
    Mistake("lands-on-insect", _("Allowing tiles that are taken"),
        _("Your function allows tiles that already have an insect. Only free tiles count."),
        lambda occupied: BOARD,
        sign=only_extra(lambda cell, occupied: cell in occupied)),
    Mistake("taken-tiles", _("Returning the taken tiles"),
        _("Your function gives the tiles that are taken. You want all the others."),
        lambda occupied: occupied),
    *edge_mistakes(
        lambda inside, occupied: set(filter(inside, product(range(6), repeat=2))) - occupied,
        leave_out=["off-board", "negative-cells"],
    ),
    answer_swapped(rules.place_targets),
    Mistake("next-to-an-insect", _("Allowing only tiles next to an insect"),
        _("Your function allows only tiles next to an insect. A new one may land on any free tile."),
        lambda occupied: {near for cell in occupied for near in rules.neighbors(cell)} - occupied),
]  # fmt: skip


STEP_TARGETS = [
    Mistake("diagonal", _("Allowing diagonal steps"),
        _("Your function allows diagonal steps. Insects move only up, down, left and right."),
        [
            lambda start, occupied: around(start, DIRECTIONS + DIAGONALS) - occupied,
            lambda start, occupied: around(start, DIAGONALS) - occupied,
        ],
        sign=has_diagonal),
    Mistake("stays-put", _("Counting standing still as a step"),
        _("Your function includes start. Standing still is not a step."),
        lambda start, occupied: rules.step_targets(start, occupied) | {start},
        sign=only_extra(lambda cell, start, occupied: cell == start)),
    Mistake("lands-on-insect", _("Stepping onto other insects"),
        _("Your function lets the insect step onto another one. The tile must be free."),
        lambda start, occupied: around(start),
        sign=only_extra(lambda cell, start, occupied: cell in occupied & around(start))),
    Mistake("taken-tiles", _("Returning the taken neighbors"),
        _("Your function gives the neighbors that are taken. You want the free ones."),
        lambda start, occupied: around(start) & occupied),
    Mistake("difference-backwards", _("Returning occupied tiles that are not neighbors"),
        _("Your function gives occupied tiles that are not neighbors. "
          "Look at how you combine the two sets: a - b, b - a and a ^ b all differ."),
        [lambda start, occupied: occupied - around(start), lambda start, occupied: occupied ^ around(start)]),
    *edge_mistakes(lambda inside, start, occupied: around(start, inside=inside) - occupied),
    wraps_round(
        lambda start, occupied: {wrapped(shifted(start, way)) for way in DIRECTIONS} - occupied,
        sign=only_extra(
            lambda cell, start, occupied: (
                cell in BOARD and abs(cell[1] - start[1]) == 4 and abs(cell[0] - start[0]) < 2
            )
        ),
    ),
    answer_swapped(rules.step_targets),
    direction_missing(lambda ways, start, occupied: around(start, ways) - occupied),
    Mistake("too-far", _("Stepping further than one tile"),
        _("Your function allows tiles that are further away. A step goes exactly one tile."),
        [
            lambda start, occupied: rules.step_targets(start, occupied) | rules.single_jumps(start, occupied),
            lambda start, occupied: BOARD - occupied,
        ],
        sign=only_extra(
            lambda cell, start, occupied: (
                cell in BOARD and 2 in (abs(cell[0] - start[0]), abs(cell[1] - start[1]))
            )
        )),
    Mistake("edge-left-out", _("Losing steps on the board's edge"),
        _("Your function loses steps to tiles on the edge of the board. Look at your limits."),
        lambda start, occupied: around(start, inside=lambda c: 0 < c[0] < 3 and 0 < c[1] < 4) - occupied,
        sign=only_missing(lambda cell, start, occupied: len(around(cell)) < 4)),
]  # fmt: skip


MOVE_INSECT = [
    Mistake("leaves-a-twin", _("Leaving the insect on its old tile too"),
        _("Your insect arrives, but it also stays on its old tile. Now there are two of it."),
        lambda insects, start, end: insects | {end}),
    Mistake("never-arrives", _("Losing the insect on its way"),
        _("Your insect leaves its old tile, but it never arrives on the new one."),
        lambda insects, start, end: insects - {start}),
    Mistake("does-not-move", _("Returning the insects unmoved"),
        _("Your function returns the insects just where they were. "
          "Which set do you change, and which do you return?"),
        lambda insects, start, end: insects),
    Mistake("loses-the-others", _("Losing the other insects"),
        _("Your function loses the other insects. They must stay where they are."),
        lambda insects, start, end: {end}),
    Mistake("moves-them-all", _("Moving every insect"),
        _("Your function moves every insect. Only the one on start should move."),
        lambda insects, start, end: {shifted(cell, shifted(end, start, -1)) for cell in insects}),
    Mistake("wrong-insect-leaves", _("Taking off another insect than the one that moves"),
        _("Your function takes off another insect than the one on start."),
        lambda insects, start, end: insects - {min(insects)} | {end},
        sign=lambda case, expected, actual: (
            len(actual) == len(expected) and actual - expected == {case[1]} and case[2] in actual
        )),
    Mistake("steps-only", _("Refusing to move further than a step"),
        _("Your function refuses some moves. It need not judge them: "
          "end may also be the end of a chain of jumps."),
        lambda insects, start, end: insects - {start} | {end} if end in around(start) else insects),
]  # fmt: skip
