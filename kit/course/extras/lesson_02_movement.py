"""Lesson 02: the stretch task."""

from dataclasses import replace

from kit import flower
from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD, around
from kit.course.exercises.lesson_02_movement import STEP_TARGETS
from kit.flower.rules import CELLS, Cell
from kit.language import _
from kit.tutor.exercise import Mistake


def slide_targets(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The free cells that start can slide to in a straight line."""
    free = flower.place_targets(occupied)
    targets = set()
    for down, right in [(-1, 0), (1, 0), (0, -1), (0, 1)]:
        row, col = start
        while (row + down, col + right) in free:
            row, col = row + down, col + right
            targets.add((row, col))
    return targets


EXERCISES = [
    replace(STEP_TARGETS, solution=slide_targets, extra=True,
        cases=lambda: tiles.by_size([*((cell, {cell}) for cell in CELLS), *tiles.crowds(80)]),
        hints=[
            _("Take one direction at a time. Each time, begin again at start."),
            _("A direction is a pair (down, right) that you add to the row and the column: (-1, 0) is up."),
            _("While the next cell in that direction is free, move there and add it to your set."),
        ],
        gaps=["(row + down, col + right) in free", "targets.add([[(row, col)]])"],
        mistakes=[
            Mistake("one-step", _("Sliding only one tile"),
                _("Your insect moves only one tile. It may slide on as long as the way is free."),
                lambda start, occupied: around(start) - occupied),
            Mistake("slides-through", _("Sliding through other insects"),
                _("Your insect slides through other insects. It must stop in front of the first one."),
                lambda start, occupied: {
                    c for c in BOARD - occupied if c[0] == start[0] or c[1] == start[1]}),
        ]),
]  # fmt: skip
