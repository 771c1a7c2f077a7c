"""Lesson 02: place_targets, step_targets and move_insect."""

import random
from functools import partial
from itertools import combinations
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD, COLUMN_LINES, ROW_LINES, around
from kit.course.mistakes import lesson_02_movement as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="02_movement")


def _place_cases() -> list[Arguments]:
    lines = [*ROW_LINES, set(), *COLUMN_LINES]
    boards = [*({cell} for cell in CELLS), *map(set, combinations(CELLS, 2)), *lines]
    return tiles.by_size((cells,) for cells in [*boards, *(cells for _, cells in tiles.crowds(100))])


PLACE_TARGETS = _exercise(
    "place_targets",
    cases=_place_cases,
    smaller=tiles.one_insect_fewer,
    picture=lambda case, expected, actual: draw(
        case[0], marks={} if actual is ... else tiles.differences(expected, actual)
    ),
    hints=[
        _("An insect may land on any free tile. Which tiles are not free?"),
        _("CELLS lists all 20 cells, and set(CELLS) makes a set of them."),
        _("You want every cell, without the occupied ones. One of the set operators means exactly that."),
    ],
    gaps=["every_cell - occupied"],
    mistakes=mistakes.PLACE_TARGETS,
)


def _step_cases() -> list[Arguments]:
    blocked = [(start, {start} | cells) for start in CELLS for cells in tiles.subsets(sorted(around(start)))]
    with_one_other = [(start, {start, other}) for start in CELLS for other in CELLS]
    return tiles.by_size([*blocked, *with_one_other, *tiles.crowds(120)])


STEP_TARGETS = _exercise(
    "step_targets",
    cases=_step_cases,
    smaller=tiles.one_insect_fewer,
    picture=tiles.draw_targets,
    hints=[
        _("A step goes to a tile that is next to start and is free. That is two conditions."),
        _("You already have a function for the tiles next to a cell: neighbors."),
        _("Take the neighbors of start, and take away the occupied cells."),
    ],
    gaps=["neighbors([[start]])", "near - occupied"],
    mistakes=mistakes.STEP_TARGETS,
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


MOVE_INSECT = _exercise(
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
    mistakes=mistakes.MOVE_INSECT,
)

EXERCISES = [PLACE_TARGETS, STEP_TARGETS, MOVE_INSECT]
