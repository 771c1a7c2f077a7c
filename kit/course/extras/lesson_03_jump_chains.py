"""Lesson 03: a step before each of the three exercises, and the stretch task."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from kit import flower
from kit.course.cases import jumps, tiles
from kit.course.cases.tiles import BOARD, shifted
from kit.course.exercises.lesson_03_jump_chains import JUMP_TARGETS, SINGLE_JUMPS
from kit.flower.contracts import tidy_cell
from kit.flower.rules import CELLS, DIRECTIONS, Cell, single_jumps
from kit.language import _
from kit.learner_code.forms import Form, WrongShape, whole_number
from kit.tutor.exercise import Arguments, Exercise, Mistake
from kit.view.svg import Picture


def tile_behind(start: Cell, direction: Cell) -> Cell:
    """The cell where a jump in this direction would land."""
    row, col = start
    down, right = direction
    return (row + 2 * down, col + 2 * right)


def two_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The cells that are one or two jumps away."""
    found = set()
    for first in single_jumps(start, occupied):
        found.add(first)
        for second in single_jumps(first, occupied):
            found.add(second)
    return found


def jump_counts(start: Cell, occupied: set[Cell]) -> dict[Cell, int]:
    """For start and each cell that it can reach, the fewest jumps that it takes."""
    counts = {start: 0}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop(0)
        for landing in single_jumps(here, occupied):
            if landing not in counts:
                counts[landing] = counts[here] + 1
                to_visit.append(landing)
    return counts


def long_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The free cells just behind a line of one or more insects."""
    landings = set()
    for down, right in DIRECTIONS:
        row, col = start[0] + down, start[1] + right
        if (row, col) in occupied:
            while (row, col) in occupied:
                row, col = row + down, col + right
            if flower.in_bounds((row, col)):
                landings.add((row, col))
    return landings


def _draw_behind(case: Arguments, expected: Cell, actual: Any) -> Picture:
    marks = tiles.differences({expected}, actual if actual is ... else {actual})
    return flower.draw(({case[0]}, {shifted(*case)}), start=case[0], marks=marks, path=[case[0], expected])


def _tidy_counts(answer: Any) -> dict[Cell, int]:
    if not isinstance(answer, Mapping):
        raise WrongShape
    return {tidy_cell(cell): whole_number(count) for cell, count in answer.items()}


def _draw_counts(case: Arguments, expected: dict[Cell, int], actual: Any) -> Picture:
    start, occupied = case
    marks = {} if actual is ... else tiles.differences(expected, actual)
    caption = _("The numbers are the right counts.")
    return flower.draw({start}, occupied=occupied, start=start, marks=marks, labels=expected, caption=caption)


def _counts_newest_first(start: Cell, occupied: set[Cell]) -> dict[Cell, int]:
    counts, to_visit = {start: 0}, [start]
    while to_visit:
        here = to_visit.pop()
        found = [cell for cell in single_jumps(here, occupied) if cell not in counts]
        counts |= dict.fromkeys(found, counts[here] + 1)
        to_visit += found
    return counts


def _lines_of_insects() -> list[Arguments]:
    lines = [
        (c, {shifted(c, way, n) for n in range(far)})
        for far in (2, 3, 4)
        for c in CELLS
        for way in DIRECTIONS
    ]
    return tiles.by_size([*((start, cells & BOARD) for start, cells in lines), *tiles.crowds(60)])


EXERCISES = [
    Exercise(tile_behind, lesson="03_jump_chains", extra=True,
        cases=[(cell, way) for cell in CELLS for way in DIRECTIONS if shifted(cell, way, 2) in BOARD],
        form=Form(_("a cell (row, col)"), tidy_cell),
        picture=_draw_behind,
        hints=[
            _("Unpack both tuples: row, col = start, and on the next line down, right = direction."),
            _("One tile away is (row + down, col + right). A jump goes twice as far."),
            _("Add 2 * down to the row and 2 * right to the column. Return the two as a tuple."),
        ],
        gaps=["2 * down", "2 * right"],
        mistakes=[
            Mistake("insect-not-landing", _("Returning the insect jumped over"),
                _("Your function gives the tile of the insect that is jumped over. "
                  "The jump lands one tile further on."),
                lambda start, way: shifted(start, way)),
            Mistake("too-far", _("Jumping three tiles"),
                _("Your function goes three tiles. A jump goes two: over one, and onto the next."),
                lambda start, way: shifted(start, way, 3)),
            Mistake("direction-swapped", _("Swapping the two parts of a direction"),
                _("Your function mixes up the direction's two numbers. The first one changes the row."),
                lambda start, way: shifted(start, way[::-1], 2)),
        ]),
    replace(JUMP_TARGETS, solution=two_jumps, extra=True,
        hints=[
            _("single_jumps(start, occupied) gives the first landings. Add each of them to a set."),
            _("From a first landing, the insect may jump again. Give that cell to single_jumps."),
            _("Put a second loop inside the first, and add those landings too. Return after both loops."),
        ],
        gaps=["single_jumps([[start]], occupied)", "single_jumps(first, occupied)"],
        mistakes=[
            Mistake("one-jump", _("Stopping after one jump"),
                _("Your function stops after one jump. From where it lands, the insect may jump again."),
                lambda start, occupied: single_jumps(start, occupied)),
            Mistake("second-only", _("Leaving out the first landings"),
                _("Your function gives only the second landings. The insect may also stop after one jump."),
                lambda start, occupied: two_jumps(start, occupied) - single_jumps(start, occupied)),
            Mistake("whole-chains", _("Following whole chains"),
                _("Your function goes on jumping. In this step, stop after two jumps."),
                lambda start, occupied: set(jumps.paths(start, occupied))),
        ]),
    replace(JUMP_TARGETS, solution=jump_counts, extra=True,
        form=Form(_("a dict from cell to number"), _tidy_counts),
        picture=_draw_counts,
        hints=[
            _("Copy the lines of tellings. A person becomes a cell, and first becomes start."),
            _("In place of friends[person], ask single_jumps where you can go from the cell."),
            _("A new landing takes one jump more than the cell that you jumped from. Return the whole dict."),
        ],
        gaps=["single_jumps(here, occupied)", "landing not in counts", "counts[here] + 1"],
        mistakes=[
            Mistake("one-jump", _("Stopping after one jump"),
                _("Your function stops after one jump. From where it lands, the insect may jump again."),
                lambda *case: {cell: count for cell, count in jump_counts(*case).items() if count < 2}),
            Mistake("start-left-out", _("Leaving the start out of the counts"),
                _("Your dict leaves out start. It belongs there, with 0 jumps."),
                lambda *case: {cell: count for cell, count in jump_counts(*case).items() if count}),
            Mistake("counts-from-one", _("Counting the start as a jump"),
                _("Each of your counts is one too high. It takes 0 jumps to get to start."),
                lambda *case: {cell: count + 1 for cell, count in jump_counts(*case).items()}),
            Mistake("always-one", _("Counting every chain as one jump"),
                _("Every landing gets a 1. Add 1 to the count of the cell that you jumped from."),
                lambda *case: {cell: min(count, 1) for cell, count in jump_counts(*case).items()}),
            Mistake("not-shortest", _("Finding a chain, but not the shortest"),
                _("One of your counts goes the long way around. Always take the oldest cell off the list."),
                _counts_newest_first),
        ]),
    replace(SINGLE_JUMPS, solution=long_jumps, extra=True,
        cases=_lines_of_insects,
        picture=tiles.draw_targets,
        hints=[
            _("As in single_jumps, a direction counts only if there is an insect right next to start."),
            _("Use a while loop: as long as the cell is occupied, go one further in the same direction."),
            _("After the loop, you are just behind the line. Keep that cell if it is on the board."),
        ],
        gaps=["(row + down, col + right)", "flower.in_bounds((row, col))"],
        mistakes=[
            Mistake("one-insect-only", _("Jumping over one insect only"),
                _("Your function jumps over one insect only. A long jump clears the whole line."),
                lambda start, occupied: single_jumps(start, occupied)),
            Mistake("steps-too", _("Mixing steps with jumps"),
                _("Your function includes plain steps. Here only jumps count."),
                lambda start, occupied: long_jumps(start, occupied) | tiles.around(start) - occupied),
        ]),
]  # fmt: skip
