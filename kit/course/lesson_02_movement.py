"""Lesson 02: Movement."""

import random
from itertools import combinations, product
from typing import Any

from kit import flower
from kit.course.shared import tiles
from kit.course.shared.tile_mistakes import (
    answer_swapped,
    direction_missing,
    edge_mistakes,
    has_diagonal,
    only_extra,
    only_missing,
    wraps_round,
)
from kit.course.shared.tiles import BOARD, COLUMN_LINES, DIAGONALS, ROW_LINES, around, shifted, wrapped
from kit.flower import rules
from kit.flower.contracts import CELL_SET
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments, Exercise, Mistake, rule_exercise
from kit.view.svg import Picture

# --- place_targets ---


def _place_cases() -> list[Arguments]:
    lines = [*ROW_LINES, set(), *COLUMN_LINES]
    boards = [*({cell} for cell in CELLS), *map(set, combinations(CELLS, 2)), *lines]
    return tiles.by_size((cells,) for cells in boards + tiles.random_boards(100))


def _draw_places(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    return flower.draw(case[0], marks=tiles.differences(expected, actual))


PLACE_TARGETS = rule_exercise(
    "place_targets",
    cases=_place_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_places,
    showcase=({(0, 0), (0, 1), (1, 0), (1, 3), (2, 2), (3, 1), (3, 4)},),
    hints=[
        _("An insect may land on any free tile. Which tiles are not free?"),
        _("CELLS lists all 20 tiles, and set(CELLS) makes a set of them."),
        _("You want every tile, without the occupied ones. One of the set operators means exactly that."),
    ],
    gaps=["every_cell - occupied"],
    mistakes=[
        Mistake(
            "lands-on-insect",
            _("Allowing tiles that are taken"),
            _("Your function allows tiles that already have an insect. Only free tiles count."),
            lambda occupied: BOARD,
            sign=only_extra(lambda cell, occupied: cell in occupied),
        ),
        Mistake(
            "taken-tiles",
            _("Returning the taken tiles"),
            _("Your function gives the tiles that are taken. You want all the others."),
            lambda occupied: occupied,
        ),
        *edge_mistakes(
            lambda inside, occupied: set(filter(inside, product(range(6), repeat=2))) - occupied,
            leave_out=["off-board", "negative-cells"],
        ),
        answer_swapped(rules.place_targets),
        Mistake(
            "next-to-an-insect",
            _("Allowing only tiles next to an insect"),
            _("Your function allows only tiles next to an insect. A new one may land on any free tile."),
            lambda occupied: {near for cell in occupied for near in rules.neighbors(cell)} - occupied,
        ),
    ],
)

# --- step_targets ---


def _step_cases() -> list[Arguments]:
    blocked = [(start, {start} | cells) for start in CELLS for cells in tiles.subsets(sorted(around(start)))]
    with_one_other = [(start, {start, other}) for start in CELLS for other in CELLS]
    return tiles.by_size([*blocked, *with_one_other, *tiles.crowds(120)])


def _is_across_the_board(cell: Cell, start: Cell, occupied: set[Cell]) -> bool:
    return cell in BOARD and abs(cell[1] - start[1]) == 4 and abs(cell[0] - start[0]) < 2


def _is_two_away(cell: Cell, start: Cell, occupied: set[Cell]) -> bool:
    return cell in BOARD and 2 in (abs(cell[0] - start[0]), abs(cell[1] - start[1]))


STEP_TARGETS = rule_exercise(
    "step_targets",
    cases=_step_cases,
    smaller=tiles.one_insect_fewer,
    picture=tiles.draw_targets,
    hints=[
        _("A step goes to a tile that is next to start and is free. That is two conditions."),
        _("You already have a function for the tiles next to a tile: neighbors."),
        _("Take the neighbors of start, and take away the occupied tiles."),
    ],
    gaps=["neighbors([[start]])", "near - occupied"],
    mistakes=[
        Mistake(
            "diagonal",
            _("Allowing diagonal steps"),
            _("Your function allows diagonal steps. Insects move only up, down, left and right."),
            [
                lambda start, occupied: around(start, DIRECTIONS + DIAGONALS) - occupied,
                lambda start, occupied: around(start, DIAGONALS) - occupied,
            ],
            sign=has_diagonal,
        ),
        Mistake(
            "stays-put",
            _("Counting standing still as a step"),
            _("Your function includes start. Standing still is not a step."),
            lambda start, occupied: rules.step_targets(start, occupied) | {start},
            sign=only_extra(lambda cell, start, occupied: cell == start),
        ),
        Mistake(
            "lands-on-insect",
            _("Stepping onto other insects"),
            _("Your function lets the insect step onto another one. The tile must be free."),
            lambda start, occupied: around(start),
            sign=only_extra(lambda cell, start, occupied: cell in occupied & around(start)),
        ),
        Mistake(
            "taken-tiles",
            _("Returning the taken neighbors"),
            _("Your function gives the neighbors that are taken. You want the free ones."),
            lambda start, occupied: around(start) & occupied,
        ),
        Mistake(
            "difference-backwards",
            _("Returning occupied tiles that are not neighbors"),
            _(
                "Your function gives occupied tiles that are not neighbors. "
                "Look at how you combine the two sets: a - b, b - a and a ^ b all differ."
            ),
            [
                lambda start, occupied: occupied - around(start),
                lambda start, occupied: occupied ^ around(start),
            ],
            code=r"[-^]|difference",
        ),
        *edge_mistakes(lambda inside, start, occupied: around(start, inside=inside) - occupied),
        wraps_round(
            lambda start, occupied: {wrapped(shifted(start, way)) for way in DIRECTIONS} - occupied,
            sign=only_extra(_is_across_the_board),
        ),
        answer_swapped(rules.step_targets),
        direction_missing(lambda ways, start, occupied: around(start, ways) - occupied),
        Mistake(
            "too-far",
            _("Stepping further than one tile"),
            _("Your function allows tiles that are further away. A step goes exactly one tile."),
            [
                lambda start, occupied: (
                    rules.step_targets(start, occupied) | rules.single_jumps(start, occupied)
                ),
                lambda start, occupied: BOARD - occupied,
            ],
            sign=only_extra(_is_two_away),
        ),
        Mistake(
            "edge-left-out",
            _("Losing steps on the board's edge"),
            _("Your function loses steps to tiles on the edge of the board. Look at your limits."),
            lambda start, occupied: around(start, inside=lambda c: 0 < c[0] < 3 and 0 < c[1] < 4) - occupied,
            sign=only_missing(lambda cell, start, occupied: len(around(cell)) < 4),
        ),
    ],
)

# --- move_insect ---


def _move_cases() -> list[Arguments]:
    dice = random.Random(0)
    alone = [({start}, start, end) for start in CELLS for end in sorted(rules.neighbors(start))]
    in_company = [
        (insects, start, dice.choice(sorted(BOARD - insects))) for start, insects in tiles.crowds(200, most=5)
    ]
    return tiles.by_size(alone + in_company)


def _draw_move(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    insects, start, end = case
    marks = {} if actual is ... else tiles.differences(expected, actual)
    return flower.draw(insects, start=start, path=[start, end], marks=marks)


MOVE_INSECT = rule_exercise(
    "move_insect",
    cases=_move_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_move,
    hints=[
        _("Two things change: start is no longer in the set, and end is. The other insects stay."),
        _("The set that you are given must stay as it was. set(insects) makes a copy that you may change."),
        _("Copy the set, remove start from the copy, add end to it, and return the copy."),
    ],
    gaps=["set(insects)", "start", "end"],
    mistakes=[
        Mistake(
            "leaves-a-twin",
            _("Leaving the insect on its old tile too"),
            _("Your insect arrives, but it also stays on its old tile. Now there are two of it."),
            lambda insects, start, end: insects | {end},
        ),
        Mistake(
            "never-arrives",
            _("Losing the insect on its way"),
            _("Your insect leaves its old tile, but it never arrives on the new one."),
            lambda insects, start, end: insects - {start},
        ),
        Mistake(
            "does-not-move",
            _("Returning the insects unmoved"),
            _(
                "Your function returns the insects just where they were. "
                "Which set do you change, and which do you return?"
            ),
            lambda insects, start, end: insects,
        ),
        Mistake(
            "loses-the-others",
            _("Losing the other insects"),
            _("Your function loses the other insects. They must stay where they are."),
            lambda insects, start, end: {end},
        ),
        Mistake(
            "moves-them-all",
            _("Moving every insect"),
            _("Your function moves every insect. Only the one on start should move."),
            lambda insects, start, end: {shifted(cell, shifted(end, start, -1)) for cell in insects},
        ),
        Mistake(
            "wrong-insect-leaves",
            _("Taking off another insect than the one that moves"),
            _("Your function takes off another insect than the one on start."),
            lambda insects, start, end: insects - {min(insects)} | {end},
            sign=lambda case, expected, actual: (
                len(actual) == len(expected) and actual - expected == {case[1]} and case[2] in actual
            ),
        ),
        Mistake(
            "steps-only",
            _("Refusing to move further than a step"),
            _(
                "Your function refuses some moves. It need not judge them: "
                "end may also be the end of a chain of jumps."
            ),
            lambda insects, start, end: insects - {start} | {end} if end in around(start) else insects,
        ),
    ],
)

# --- slide_targets ---


def slide_targets(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The free tiles that start can slide to in a straight line."""
    free = flower.place_targets(occupied)
    targets = set()
    for down, right in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
        row, col = start
        while (row + down, col + right) in free:
            row, col = row + down, col + right
            targets.add((row, col))
    return targets


SLIDE_TARGETS = Exercise(
    slide_targets,
    extra=True,
    cases=lambda: tiles.by_size([*((cell, {cell}) for cell in CELLS), *tiles.crowds(80)]),
    form=CELL_SET,
    smaller=tiles.one_insect_fewer,
    picture=tiles.draw_targets,
    hints=[
        _("Take one direction at a time. Each time, begin again at start."),
        _("A direction is a pair (down, right) that you add to the row and the column: (-1, 0) is up."),
        _("While the next tile in that direction is free, move there and add it to your set."),
    ],
    gaps=["(row + down, col + right) in free", "targets.add([[(row, col)]])"],
    mistakes=[
        Mistake(
            "one-step",
            _("Sliding only one tile"),
            _("Your insect moves only one tile. It may slide on as long as the way is free."),
            lambda start, occupied: around(start) - occupied,
        ),
        Mistake(
            "slides-through",
            _("Sliding through other insects"),
            _("Your insect slides through other insects. It must stop in front of the first one."),
            lambda start, occupied: {c for c in BOARD - occupied if c[0] == start[0] or c[1] == start[1]},
        ),
    ],
)
