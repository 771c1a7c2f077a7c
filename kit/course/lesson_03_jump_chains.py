"""Lesson 03: single_jumps and jump_targets. The third exercise is in jump_paths.py."""

from functools import partial
from itertools import combinations
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.jumps import Jumps, chain_boards, jumps, long_jumps, paths, straight_on, wander
from kit.course.cases.tiles import BOARD, DIAGONALS, around, only_extra, shifted, wrapped
from kit.drawing.svg import Picture
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.tutor.exercise import Arguments, Function, Mistake

LESSON = "03_jump_chains"
# A path between two tiles doesn't show whether its search also left the board.
_UNSEEN_IN_PATHS = ["rows-and-columns-swapped", "off-board", "past-the-edge", "negative-cells"]


def _wrapping_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    ways = [way for way in DIRECTIONS if wrapped(shifted(start, way)) in occupied]
    return {wrapped(shifted(start, way, 2)) for way in ways} - occupied


def jump_mistakes(built_on: Function, *, sets: bool = True) -> list[Mistake]:
    """What can be wrong with one jump. `built_on(jump)` is the exercise's solution if `jump` is right."""
    return [
        Mistake(
            "lands-on-insect",
            "land on another insect",
            "Your function lets the insect land on another one. The tile behind must be free.",
            built_on(partial(jumps, needs_room=False)),
        ),
        Mistake(
            "jumps-over-nothing",
            "jump over empty tiles",
            "Your function jumps over empty tiles. A jump needs an insect to go over.",
            built_on(partial(jumps, needs_insect=False)),
        ),
        Mistake(
            "diagonal",
            "allow diagonal jumps",
            "Your function allows diagonal jumps. Insects move only up, down, left and right.",
            built_on(partial(jumps, directions=DIRECTIONS + DIAGONALS)),
        ),
        Mistake(
            "over-two",
            "jump over two insects at once",
            "Your function jumps over two insects side by side. A jump goes over exactly one.",
            built_on(long_jumps),
        ),
        Mistake(
            "steps-too",
            "mix steps with jumps",
            "Your function includes plain steps. Here only jumps count.",
            built_on(lambda start, occupied: [*jumps(start, occupied), *sorted(around(start) - occupied)]),
        ),
        Mistake(
            "wraps-round",
            "wrap round the edge",
            "Your function wraps round the edge: it leaves on one side and comes back on the other. "
            "The board simply ends there.",
            built_on(_wrapping_jumps),
        ),
        Mistake(
            "direction-missing",
            "leave out a direction",
            "Your function never jumps in one of the directions. There are four: up, down, left and right.",
            [built_on(partial(jumps, directions=w)) for n in (3, 2) for w in combinations(DIRECTIONS, n)],
        ),
        *tiles.edge_mistakes(
            lambda inside, *case: built_on(partial(jumps, inside=inside))(*case),
            sets=sets,
            leave_out=["counts-from-one", *([] if sets else _UNSEEN_IN_PATHS)],
        ),
    ]


def _single_jump_cases() -> list[Arguments]:
    boards = [(start, {start, other}) for start in CELLS for other in CELLS]
    for start in CELLS:
        for over in tiles.subsets(sorted(around(start))):
            landings = sorted(rules.single_jumps(start, over))
            boards += [(start, {start} | over), *((start, {start, taken} | over) for taken in landings)]
    boards += tiles.crowds(100)
    # Within a chain, the insect has left its tile, and `start` is a free one.
    return tiles.by_size(boards) + tiles.by_size((start, cells - {start}) for start, cells in boards[::3])


def _draw_jumps(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    start, occupied = case
    chains = paths(start, occupied)
    missed = [] if actual is ... else [chains[cell] for cell in sorted(expected - actual)]
    marks = tiles.differences(expected, actual)
    return draw({start}, occupied=occupied, start=start, marks=marks, path=missed[0] if missed else ())


SINGLE_JUMPS = tiles.rule(
    "single_jumps",
    lesson=LESSON,
    cases=_single_jump_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_jumps,
    hints=[
        "A jump involves two tiles in one direction: the one that is jumped over, and the one behind it.",
        "For a direction (down, right), the tile jumped over is (row + down, col + right). "
        "Which is behind it?",
        "Loop over DIRECTIONS. Keep the tile behind if three things hold: there is an insect to jump over, "
        "the tile behind is on the board, and it is free.",
    ],
    mistakes=[
        *jump_mistakes(lambda jump: jump),
        Mistake(
            "insect-not-landing",
            "return the insect jumped over",
            "Your function gives the tile of the insect that is jumped over. "
            "The jump lands one tile further on.",
            lambda start, occupied: around(start) & occupied,
            sign=lambda case, expected, actual: bool(actual) and actual <= around(case[0]) & case[1],
        ),
        Mistake(
            "whole-chains",
            "follow whole chains",
            "Your function goes on jumping. This one should give only the tiles that are a single jump away.",
            rules.jump_targets,
        ),
        Mistake(
            "needs-start-occupied",
            "need start to be occupied",
            "Your function finds no jumps when start is not in occupied. In the middle of a chain, it isn't.",
            lambda start, occupied: jumps(start, occupied) if start in occupied else [],
        ),
        Mistake(
            "first-jump-only",
            "find only one of several jumps",
            "Your function finds only one jump, even when there are several. It should collect them all.",
            lambda start, occupied: jumps(start, occupied)[:1],
            sign=lambda case, expected, actual: len(actual) == 1 and actual < expected,
        ),
        Mistake(
            "far-insect",
            "jump over an insect that is not a neighbor",
            "Your function jumps over insects that are further away. The insect must be right next to start.",
            lambda start, occupied: (
                {
                    shifted(over, shifted(over, start, -1))
                    for over in occupied
                    if over[0] == start[0] or over[1] == start[1]
                }
                & BOARD - occupied
            ),
            sign=only_extra(
                lambda c, start, _: (
                    c in BOARD
                    and (c[0] == start[0] or c[1] == start[1])
                    and abs(sum(c) - sum(start)) > 2
                    and bool(around(c) & _)
                )
            ),
        ),
        tiles.answer_swapped(rules.single_jumps),
    ],
)


def _reached(jump: Jumps, most: int = 20) -> Function:
    return lambda start, occupied: paths(start, occupied, jump, most).keys()


def _is_one_branch(case: Arguments, expected: set[Cell], actual: set[Cell]) -> bool:
    """Do the cells lie along one chain, which goes on until it is stuck?"""

    def runs_through(here: Cell, left: set[Cell]) -> bool:
        onward = jumps(here, case[1])
        return (
            any(runs_through(c, left - {c}) for c in onward if c in left) if left else set(onward) <= actual
        )

    return actual < expected and runs_through(case[0], actual)


def _skips_the_stops(case: Arguments, expected: set[Cell], actual: set[Cell]) -> bool:
    """Is every dead end there, and only cells from which a chain could go on are missing?"""
    start, occupied = case
    dead_ends = {cell for cell in expected if len(jumps(cell, occupied - {start})) == 1}
    return dead_ends <= actual < expected


JUMP_TARGETS = tiles.rule(
    "jump_targets",
    lesson=LESSON,
    cases=lambda: tiles.by_size(chain_boards()),
    smaller=tiles.one_insect_fewer,
    picture=_draw_jumps,
    hints=[
        "From every tile where the insect can land, it may jump again. single_jumps tells you where to.",
        "Keep a list of tiles that you still have to jump from, and a set of tiles that you have already "
        "found. "
        "Without the set, the insect would hop there and back for ever.",
        "While the list is not empty, take a tile from it. "
        "Add each of its single jumps that is new to both the "
        "set and the list. At the end, return the set, without start.",
    ],
    mistakes=[
        Mistake(
            "one-jump",
            "stop after one jump",
            "Your function stops after one jump. From where it lands, the insect may jump again.",
            _reached(jumps, 1),
        ),
        Mistake(
            "chain-too-short",
            "stop after a fixed number of jumps",
            "Your function stops after a fixed number of jumps. "
            "A chain goes on as long as there is somewhere new to land.",
            [_reached(jumps, most) for most in (2, 3, 4)],
        ),
        Mistake(
            "never-turns",
            "never let a chain turn",
            "Your chains only go straight on. After each jump, the insect may turn.",
            lambda start, occupied: straight_on(start, occupied).keys(),
        ),
        Mistake(
            "includes-start",
            "include the start",
            "Your function includes start. A chain that ends where it began is not a move.",
            lambda start, occupied: rules.jump_targets(start, occupied) | {start},
            sign=only_extra(lambda cell, start, occupied: cell == start),
        ),
        Mistake(
            "only-chain-ends",
            "give only the ends of chains",
            "Your function leaves out the stops on the way. A chain may stop after any jump.",
            lambda start, occupied: (
                (found := paths(start, occupied)).keys() - {p[-2] for p in found.values()}
            ),
            sign=_skips_the_stops,
        ),
        Mistake(
            "one-branch",
            "follow only one branch",
            "Your function follows one chain until it is stuck, and never comes back to try the other jumps.",
            lambda start, occupied: wander(start, occupied)[1:],
            sign=_is_one_branch,
        ),
        *jump_mistakes(_reached),
        Mistake(
            "step-as-well",
            "include plain steps",
            "Your function includes plain steps. Here only jumps count, and a move never mixes the two.",
            lambda start, occupied: rules.jump_targets(start, occupied) | rules.step_targets(start, occupied),
        ),
    ],
)

EXERCISES = [SINGLE_JUMPS, JUMP_TARGETS]
