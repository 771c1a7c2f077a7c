"""The mistakes that learners make in lesson 03."""

from functools import partial
from itertools import pairwise

from kit.course.cases.jumps import (
    Jumps,
    Path,
    depth_first,
    is_shortest_chain,
    joins,
    jumps,
    long_jumps,
    paths,
    straight_on,
    wander,
)
from kit.course.cases.tiles import BOARD, DIAGONALS, around, shifted, wrapped
from kit.course.mistakes.lesson_01_board import (
    answer_swapped,
    direction_missing,
    edge_mistakes,
    only_extra,
    wraps_round,
)
from kit.flower import rules
from kit.flower.rules import DIRECTIONS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments, Function, Judge, Mistake

# A path between two tiles doesn't show whether its search also left the board.
_UNSEEN_IN_PATHS = ["rows-and-columns-swapped", "off-board", "past-the-edge", "negative-cells"]


def _wrapping_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    ways = [way for way in DIRECTIONS if wrapped(shifted(start, way)) in occupied]
    return {wrapped(shifted(start, way, 2)) for way in ways} - occupied


def jump_mistakes(built_on: Function, *, sets: bool = True) -> list[Mistake]:
    """What can be wrong with one jump. `built_on(jump)` is the exercise's solution if `jump` is right."""
    return [
        Mistake("lands-on-insect", _("Landing on another insect"),
            _("Your function lets the insect land on another one. The tile behind must be free."),
            built_on(partial(jumps, needs_room=False))),
        Mistake("jumps-over-nothing", _("Jumping over empty tiles"),
            _("Your function jumps over empty tiles. A jump needs an insect to go over."),
            built_on(partial(jumps, needs_insect=False))),
        Mistake("diagonal", _("Allowing diagonal jumps"),
            _("Your function allows diagonal jumps. Insects move only up, down, left and right."),
            built_on(partial(jumps, directions=DIRECTIONS + DIAGONALS))),
        Mistake("over-two", _("Jumping over two insects at once"),
            _("Your function jumps over two insects side by side. A jump goes over exactly one."),
            built_on(long_jumps)),
        Mistake("steps-too", _("Mixing steps with jumps"),
            _("Your function includes plain steps. Here only jumps count."),
            built_on(lambda start, occupied: [*jumps(start, occupied), *sorted(around(start) - occupied)])),
        wraps_round(built_on(_wrapping_jumps)),
        direction_missing(lambda ways, *case: built_on(partial(jumps, directions=ways))(*case)),
        *edge_mistakes(
            lambda inside, *case: built_on(partial(jumps, inside=inside))(*case),
            sets=sets,
            no_test=[built_on(partial(jumps, inside=lambda cell: True, needs_room=False))],
            leave_out=["counts-from-one", *([] if sets else _UNSEEN_IN_PATHS)],
        ),
    ]  # fmt: skip


SINGLE_JUMPS = [
    *jump_mistakes(lambda jump: jump),
    Mistake("insect-not-landing", _("Returning the insect jumped over"),
        _("Your function gives the tile of the insect that is jumped over. "
          "The jump lands one tile further on."),
        lambda start, occupied: around(start) & occupied,
        sign=lambda case, expected, actual: bool(actual) and actual <= around(case[0]) & case[1]),
    Mistake("whole-chains", _("Following whole chains"),
        _("Your function goes on jumping. This one should give only the tiles that are a single jump away."),
        rules.jump_targets),
    Mistake("needs-start-occupied", _("Needing start to be occupied"),
        _("Your function finds no jumps when start is not in occupied. In the middle of a chain, it isn't."),
        lambda start, occupied: jumps(start, occupied) if start in occupied else []),
    Mistake("first-jump-only", _("Finding only one of several jumps"),
        _("Your function finds only one jump, even when there are several. It should collect them all."),
        lambda start, occupied: jumps(start, occupied)[:1],
        sign=lambda case, expected, actual: len(actual) == 1 and actual < expected),
    Mistake("far-insect", _("Landing too far away for one jump"),
        _("Your function gives a tile that is too far away for one jump. "
          "A jump goes over an insect right next to start, and lands straight behind it."),
        lambda start, occupied: (
            {
                shifted(over, shifted(over, start, -1))
                for over in occupied
                if over[0] == start[0] or over[1] == start[1]
            }
            & BOARD - occupied
        ),
        sign=only_extra(
            lambda c, start, occupied: (
                c in BOARD
                and (c[0] == start[0] or c[1] == start[1])
                and abs(sum(c) - sum(start)) > 2
                and bool(around(c) & occupied)
            )
        )),
    answer_swapped(rules.single_jumps),
]  # fmt: skip


def _reached(jump: Jumps, most: int = 20) -> Function:
    return lambda start, occupied: paths(start, occupied, jump, most).keys()


def _short_chains(built_on: Function, straight: Function) -> list[Mistake]:
    return [
        Mistake("one-jump", _("Stopping after one jump"),
            _("Your function stops after one jump. From where it lands, the insect may jump again."),
            built_on(jumps, 1)),
        Mistake("chain-too-short", _("Stopping after a fixed number of jumps"),
            _("Your function stops after a fixed number of jumps. "
              "A chain goes on as long as there is somewhere new to land."),
            [built_on(jumps, most) for most in (2, 3, 4)]),
        Mistake("never-turns", _("Never letting a chain turn"),
            _("Your chains only go straight on. After each jump, the insect may turn."),
            straight),
    ]  # fmt: skip


def _one_branch(wrong: Function, sign: Judge | None = None) -> Mistake:
    return Mistake("one-branch", _("Following only one branch"),
        _("Your function follows one chain until it is stuck, and never comes back to try the other jumps."),
        wrong,
        sign=sign)  # fmt: skip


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


JUMP_TARGETS = [
    *_short_chains(_reached, lambda start, occupied: straight_on(start, occupied).keys()),
    Mistake("includes-start", _("Including the start"),
        _("Your function includes start. A chain that ends where it began is not a move."),
        lambda start, occupied: rules.jump_targets(start, occupied) | {start},
        sign=only_extra(lambda cell, start, occupied: cell == start)),
    Mistake("only-chain-ends", _("Giving only the ends of chains"),
        _("Your function leaves out the stops on the way. A chain may stop after any jump."),
        lambda start, occupied: (found := paths(start, occupied)).keys() - {p[-2] for p in found.values()},
        sign=_skips_the_stops),
    _one_branch(lambda start, occupied: wander(start, occupied)[1:], _is_one_branch),
    *jump_mistakes(_reached),
    Mistake("step-as-well", _("Including plain steps"),
        _("Your function includes plain steps. Here only jumps count, and a move never mixes the two."),
        lambda start, occupied: rules.jump_targets(start, occupied) | rules.step_targets(start, occupied)),
]  # fmt: skip


def _right_once(mend: Function) -> Judge:
    """A sign: the answer would be right after `mend(path, start, end)`."""
    return lambda case, expected, actual: (
        actual is not None and is_shortest_chain(case, expected, mend(actual, *case[:2]))
    )


def _spoiled(spoil: Function) -> Function:
    return lambda *case: (path := rules.jump_path(*case)) and spoil(path)


def _found(jump: Jumps, most: int = 20) -> Function:
    return lambda start, end, occupied: paths(start, occupied, jump, most).get(end)


def _with_insects(path: list[Cell]) -> list[Cell]:
    return [path[0], *(c for a, b in pairwise(path) for c in [((a[0] + b[0]) // 2, (a[1] + b[1]) // 2), b])]


def _every_stop_tried(start: Cell, end: Cell, occupied: set[Cell]) -> Path:
    order = [start, *paths(start, occupied)]
    return order[: order.index(end) + 1] if end in order else None


JUMP_PATH = [
    Mistake("backwards", _("Giving the path backwards"),
        _("Your path is backwards. It should begin with start and finish with end."),
        _spoiled(lambda path: path[::-1]),
        sign=_right_once(lambda path, start, end: path[::-1])),
    Mistake("start-left-out", _("Leaving the start out of the path"),
        _("Your path leaves out start. It should be the first stop in the list."),
        _spoiled(lambda path: path[1:]),
        sign=_right_once(lambda path, start, end: [start, *path])),
    Mistake("end-left-out", _("Leaving the end out of the path"),
        _("Your path leaves out end. It should be the last stop in the list."),
        [_spoiled(lambda path: path[:-1]), _spoiled(lambda path: path[1:-1])],
        sign=_right_once(lambda path, start, end: [*path, end])),
    Mistake("not-shortest", _("Finding a chain, but not the shortest"),
        _("Your chain works, but there is a shorter one. "
          "Try all chains of one jump before any of two, and so on."),
        lambda start, end, occupied: depth_first([start], end, occupied),
        sign=lambda case, expected, actual: bool(actual) and joins(case, actual)),
    *_short_chains(_found, lambda start, end, occupied: straight_on(start, occupied).get(end)),
    Mistake("no-chain-not-none", _("Returning a list when there is no chain"),
        _("When there is no chain, your function still returns a list. Then it should return None."),
        [lambda *case: rules.jump_path(*case) or [], lambda *case: rules.jump_path(*case) or [case[0]]],
        sign=lambda case, expected, actual: (
            expected is None and (actual[-1:] != [case[1]] or len(actual) < 2)
        )),
    Mistake("stops-left-out", _("Leaving out the stops on the way"),
        _("Your path has only its two ends. It should list every stop on the way too."),
        _spoiled(lambda path: [path[0], path[-1]])),
    Mistake("insects-in-path", _("Listing the insects jumped over"),
        _("Your path also lists the tiles that are jumped over. It should hold only the stops."),
        _spoiled(_with_insects),
        sign=_right_once(
            lambda path, start, end: path[::2] if path and path == _with_insects(path[::2]) else []
        )),
    *jump_mistakes(_found, sets=False),
    Mistake("side-trips", _("Putting every tile that was tried into the path"),
        _("Your path includes tiles from other chains that the search tried. "
          "Each tile needs a path of its own."),
        _every_stop_tried,
        sign=lambda case, expected, actual: (
            bool(expected and actual)
            and actual[0] == case[0]
            and len(actual) > len(expected)
            and set(actual) <= {case[0], *paths(case[0], case[2])}
            and len(set(actual)) == len(actual)
        )),
    _one_branch(
        lambda start, end, occupied: (
            path[: path.index(end) + 1] if end in (path := wander(start, occupied)) else None
        )
    ),
]  # fmt: skip
