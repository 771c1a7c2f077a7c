"""Lesson 02: place_targets, step_targets and move_insect."""

import random
from itertools import combinations, product
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD, DIAGONALS, around, only_extra, only_missing, shifted, wrapped
from kit.drawing.svg import Picture
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.tutor.exercise import Arguments, Mistake

LESSON = "02_movement"


def _place_cases() -> list[Arguments]:
    lines = [{cell for cell in CELLS if cell[axis] == n} for axis in (0, 1) for n in range(5)]
    boards = [*({cell} for cell in CELLS), *map(set, combinations(CELLS, 2)), *lines]
    return tiles.by_size((cells,) for cells in [*boards, *(cells for _, cells in tiles.crowds(100))])


PLACE_TARGETS = tiles.rule(
    "place_targets",
    lesson=LESSON,
    cases=_place_cases,
    smaller=tiles.one_insect_fewer,
    picture=lambda case, expected, actual: draw(
        case[0], marks={} if actual is ... else tiles.differences(expected, actual)
    ),
    hints=[
        "An insect may land on any free tile. Which tiles are not free?",
        "CELLS lists all 20 cells, and set(CELLS) makes a set of them.",
        "You want every cell, without the occupied ones. One of the set operators means exactly that.",
    ],
    mistakes=[
        Mistake(
            "lands-on-insect",
            "allow tiles that are taken",
            "Your function allows tiles that already have an insect. Only free tiles count.",
            lambda occupied: BOARD,
            sign=only_extra(lambda cell, occupied: cell in occupied),
        ),
        Mistake(
            "taken-tiles",
            "return the taken tiles",
            "Your function gives the tiles that are taken. You want all the others.",
            lambda occupied: occupied,
        ),
        *tiles.edge_mistakes(
            lambda inside, occupied: set(filter(inside, product(range(6), repeat=2))) - occupied,
            leave_out=["off-board", "negative-cells"],
        ),
        tiles.answer_swapped(rules.place_targets),
        Mistake(
            "next-to-an-insect",
            "allow only tiles next to an insect",
            "Your function allows only tiles next to an insect. A new one may land on any free tile.",
            lambda occupied: {near for cell in occupied for near in rules.neighbors(cell)} - occupied,
        ),
    ],
)


def _step_cases() -> list[Arguments]:
    blocked = [(start, {start} | cells) for start in CELLS for cells in tiles.subsets(sorted(around(start)))]
    with_one_other = [(start, {start, other}) for start in CELLS for other in CELLS]
    return tiles.by_size([*blocked, *with_one_other, *tiles.crowds(120)])


STEP_TARGETS = tiles.rule(
    "step_targets",
    lesson=LESSON,
    cases=_step_cases,
    smaller=tiles.one_insect_fewer,
    picture=tiles.draw_targets,
    hints=[
        "A step goes to a tile that is next to start and is free. That is two conditions.",
        "You already have a function for the tiles next to a cell: neighbors.",
        "Take the neighbors of start, and take away the occupied cells.",
    ],
    mistakes=[
        Mistake(
            "diagonal",
            "allow diagonal steps",
            "Your function allows diagonal steps. Insects move only up, down, left and right.",
            [
                lambda start, occupied: around(start, DIRECTIONS + DIAGONALS) - occupied,
                lambda start, occupied: around(start, DIAGONALS) - occupied,
            ],
            sign=lambda case, expected, actual: bool(around(case[0], DIAGONALS) & actual),
        ),
        Mistake(
            "stays-put",
            "count standing still as a step",
            "Your function includes start. Standing still is not a step.",
            lambda start, occupied: rules.step_targets(start, occupied) | {start},
            sign=only_extra(lambda cell, start, occupied: cell == start),
        ),
        Mistake(
            "lands-on-insect",
            "step onto other insects",
            "Your function lets the insect step onto another one. The tile must be free.",
            lambda start, occupied: around(start),
            sign=only_extra(lambda cell, start, occupied: cell in occupied & around(start)),
        ),
        Mistake(
            "taken-tiles",
            "return the taken neighbors",
            "Your function gives the neighbors that are taken. You want the free ones.",
            lambda start, occupied: around(start) & occupied,
        ),
        Mistake(
            "difference-backwards",
            "subtract the sets the wrong way round",
            "Your function gives occupied tiles that are not neighbors. With sets too, a - b is not b - a.",
            [
                lambda start, occupied: occupied - around(start),
                lambda start, occupied: occupied ^ around(start),
            ],
        ),
        *tiles.edge_mistakes(lambda inside, start, occupied: around(start, inside=inside) - occupied),
        Mistake(
            "wraps-round",
            "wrap round the edge",
            "Your function wraps round the edge: it leaves on one side and comes back on the other. "
            "The board simply ends there.",
            lambda start, occupied: {wrapped(shifted(start, way)) for way in DIRECTIONS} - occupied,
            sign=only_extra(
                lambda cell, start, _: (
                    cell in BOARD and abs(cell[1] - start[1]) == 4 and abs(cell[0] - start[0]) < 2
                )
            ),
        ),
        tiles.answer_swapped(rules.step_targets),
        Mistake(
            "direction-missing",
            "leave out a direction",
            "Your function never steps in one of the directions. There are four: up, down, left and right.",
            [
                lambda start, occupied, ways=ways: around(start, ways) - occupied
                for ways in [*combinations(DIRECTIONS, 3), *combinations(DIRECTIONS, 2)]
            ],
        ),
        Mistake(
            "too-far",
            "step further than one tile",
            "Your function allows tiles that are further away. A step goes exactly one tile.",
            [
                lambda start, occupied: (
                    rules.step_targets(start, occupied) | rules.single_jumps(start, occupied)
                ),
                lambda start, occupied: BOARD - occupied,
            ],
            sign=only_extra(
                lambda cell, start, _: (
                    cell in BOARD and 2 in (abs(cell[0] - start[0]), abs(cell[1] - start[1]))
                )
            ),
        ),
        Mistake(
            "edge-left-out",
            "lose steps on the board's edge",
            "Your function loses steps to tiles on the edge of the board. Look at your limits.",
            lambda start, occupied: around(start, inside=lambda c: 0 < c[0] < 3 and 0 < c[1] < 4) - occupied,
            sign=only_missing(lambda cell, start, occupied: len(around(cell)) < 4),
        ),
    ],
)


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
    return draw(insects, start=start, path=[start, end], marks=marks)


MOVE_INSECT = tiles.rule(
    "move_insect",
    lesson=LESSON,
    cases=_move_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_move,
    hints=[
        "Two things change: start is no longer in the set, and end is. The other insects stay.",
        "The set that you are given must stay as it was. set(insects) makes a copy that you may change.",
        "Copy the set, remove start from the copy, add end to it, and return the copy.",
    ],
    mistakes=[
        Mistake(
            "leaves-a-twin",
            "leave the insect on its old tile too",
            "Your insect arrives, but it also stays on its old tile. Now there are two of it.",
            lambda insects, start, end: insects | {end},
        ),
        Mistake(
            "never-arrives",
            "lose the insect on its way",
            "Your insect leaves its old tile, but it never arrives on the new one.",
            lambda insects, start, end: insects - {start},
        ),
        Mistake(
            "does-not-move",
            "return the insects unmoved",
            "Your function returns the insects just where they were. "
            "Which set do you change, and which do you return?",
            lambda insects, start, end: insects,
        ),
        Mistake(
            "loses-the-others",
            "lose the other insects",
            "Your function loses the other insects. They must stay where they are.",
            lambda insects, start, end: {end},
        ),
        Mistake(
            "moves-them-all",
            "move every insect",
            "Your function moves every insect. Only the one on start should move.",
            lambda insects, start, end: {shifted(cell, shifted(end, start, -1)) for cell in insects},
        ),
        Mistake(
            "wrong-insect-leaves",
            "take off another insect than the one that moves",
            "Your function takes off another insect than the one on start.",
            lambda insects, start, end: insects - {min(insects)} | {end},
            sign=lambda case, expected, actual: (
                len(actual) == len(expected) and actual - expected == {case[1]} and case[2] in actual
            ),
        ),
        Mistake(
            "steps-only",
            "refuse to move further than a step",
            "Your function refuses some moves. It need not judge them: "
            "end may also be the end of a chain of jumps.",
            lambda insects, start, end: insects - {start} | {end} if end in around(start) else insects,
        ),
    ],
)

EXERCISES = [PLACE_TARGETS, STEP_TARGETS, MOVE_INSECT]
