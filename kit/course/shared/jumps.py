"""What the exercises on jumps share: boards that hold chains, and the ways to get a jump wrong."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from kit.course.shared.tile_mistakes import (
    direction_missing,
    edge_mistakes,
    wraps_round,
)
from kit.course.shared.tiles import BOARD, DIAGONALS, Inside, around, crowds, shifted, subsets, wrapped
from kit.flower import rules
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments, Function, Judge, Mistake

Jumps = Callable[[Cell, set[Cell]], Iterable[Cell]]

Path = list[Cell] | None


def jumps(
    start: Cell,
    occupied: set[Cell],
    *,
    inside: Inside = rules.in_bounds,
    directions: Iterable[Cell] = DIRECTIONS,
    needs_insect: bool = True,
    needs_room: bool = True,
) -> list[Cell]:
    """Single jumps, in the order of the directions."""
    return [
        landing
        for way in directions
        if shifted(start, way) in occupied or not needs_insect
        if inside(landing := shifted(start, way, 2)) and (landing not in occupied or not needs_room)
    ]


def _long_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """Over any number of insects in a line."""
    landings = set()
    for way in DIRECTIONS:
        far = next(far for far in range(1, 7) if shifted(start, way, far) not in occupied)
        landings.update([shifted(start, way, far)] * (far > 1))
    return landings & BOARD


def paths(start: Cell, occupied: set[Cell], jump: Jumps = jumps, most: int = 20) -> dict[Cell, list[Cell]]:
    """A shortest chain of at most so many jumps to each cell that has one."""
    found, edge = {start: [start]}, [start]
    while edge and len(found[edge[0]]) <= most:
        here_and_there = [(here, there) for here in edge for there in jump(here, occupied)]
        edge = []
        for here, there in here_and_there:
            if there not in found:
                found[there] = [*found[here], there]
                edge.append(there)
    del found[start]
    return found


def straight_on(start: Cell, occupied: set[Cell]) -> dict[Cell, list[Cell]]:
    """The chains that never turn."""
    lines = [paths(start, occupied, partial(jumps, directions=[way])) for way in DIRECTIONS]
    return {end: path for line in lines for end, path in line.items()}


def wander(start: Cell, occupied: set[Cell]) -> list[Cell]:
    """One chain that always takes the first new jump, and never goes back to try another."""
    path = [start]
    while onward := [cell for cell in jumps(path[-1], occupied) if cell not in path]:
        path.append(onward[0])
    return path


def depth_first(path: list[Cell], end: Cell, occupied: set[Cell]) -> list[Cell] | None:
    onward = [[*path, cell] for cell in jumps(path[-1], occupied) if cell not in path]
    return (
        path if path[-1] == end else next(filter(None, (depth_first(p, end, occupied) for p in onward)), None)
    )


def joins(case: Arguments, path: list[Cell]) -> bool:
    start, end, occupied = case
    return (
        path[:1] == [start] and path[-1:] == [end] and all(b in jumps(a, occupied) for a, b in pairwise(path))
    )


def is_shortest_chain(case: Arguments, expected: Path, actual: Path) -> bool:
    if expected is None or actual is None or actual == expected:
        return actual == expected
    return len(actual) == len(expected) and joins(case, actual)


def stops_from(start: Cell) -> list[Cell]:
    """Every chain stays on these four or six cells."""
    return [cell for cell in CELLS if (cell[0] - start[0]) % 2 == (cell[1] - start[1]) % 2 == 0]


@cache
def chain_boards() -> list[tuple[Cell, set[Cell]]]:
    """Every way to lay insects so that each can be jumped in some chain, and boards where chains are cut off.

    Random boards alone would almost never hold a long chain.
    """
    dice = random.Random(0)
    boards = []
    for start in CELLS:
        stops = stops_from(start)
        for laid in _connected(start, stops):
            boards.append((start, laid | {start}))
            if dice.random() < 0.4:
                boards.append((start, laid | {start, dice.choice(stops)}))
            if dice.random() < 0.15:
                boards.append((start, laid | {start, *dice.sample(CELLS, 2)}))
        boards += [
            (start, {start, shifted(start, way), shifted(start, way, 2)} & BOARD) for way in DIRECTIONS
        ]
        boards += [(start, {start, (start[0] + 1, start[1] + side)} & BOARD) for side in (-1, 1)]
    return boards + list(crowds(120))


def _connected(start: Cell, stops: list[Cell]) -> Iterator[set[Cell]]:
    between = sorted({cell for stop in stops for cell in around(stop) if len(around(cell) & set(stops)) == 2})
    for laid in subsets(between):
        reached = {start} | rules.jump_targets(start, laid)
        if all(around(cell) & reached for cell in laid):
            yield laid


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
            _("Landing on another insect"),
            _("Your function lets the insect land on another one. The tile behind must be free."),
            built_on(partial(jumps, needs_room=False)),
        ),
        Mistake(
            "jumps-over-nothing",
            _("Jumping over empty tiles"),
            _("Your function jumps over empty tiles. A jump needs an insect to go over."),
            built_on(partial(jumps, needs_insect=False)),
        ),
        Mistake(
            "diagonal",
            _("Allowing diagonal jumps"),
            _("Your function allows diagonal jumps. Insects move only up, down, left and right."),
            built_on(partial(jumps, directions=DIRECTIONS + DIAGONALS)),
        ),
        Mistake(
            "over-two",
            _("Jumping over two insects at once"),
            _("Your function jumps over two insects side by side. A jump goes over exactly one."),
            built_on(_long_jumps),
        ),
        Mistake(
            "steps-too",
            _("Mixing steps with jumps"),
            _("Your function includes plain steps. Here only jumps count."),
            built_on(lambda start, occupied: [*jumps(start, occupied), *sorted(around(start) - occupied)]),
        ),
        wraps_round(built_on(_wrapping_jumps)),
        direction_missing(lambda ways, *case: built_on(partial(jumps, directions=ways))(*case)),
        *edge_mistakes(
            lambda inside, *case: built_on(partial(jumps, inside=inside))(*case),
            sets=sets,
            no_test=[built_on(partial(jumps, inside=lambda cell: True, needs_room=False))],
            leave_out=["counts-from-one", *([] if sets else _UNSEEN_IN_PATHS)],
        ),
    ]


def short_chains(built_on: Function, straight: Function) -> list[Mistake]:
    return [
        Mistake(
            "one-jump",
            _("Stopping after one jump"),
            _("Your function stops after one jump. From where it lands, the insect may jump again."),
            built_on(jumps, 1),
        ),
        Mistake(
            "chain-too-short",
            _("Stopping after a fixed number of jumps"),
            _(
                "Your function stops after a fixed number of jumps. "
                "A chain goes on as long as there is somewhere new to land."
            ),
            [built_on(jumps, most) for most in (2, 3, 4)],
        ),
        Mistake(
            "never-turns",
            _("Never letting a chain turn"),
            _("Your chains only go straight on. After each jump, the insect may turn."),
            straight,
        ),
    ]


def one_branch(wrong: Function, sign: Judge | None = None) -> Mistake:
    return Mistake(
        "one-branch",
        _("Following only one branch"),
        _("Your function follows one chain until it is stuck, and never comes back to try the other jumps."),
        wrong,
        sign=sign,
    )
