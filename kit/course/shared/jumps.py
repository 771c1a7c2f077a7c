"""What the exercises on jumps share: boards that hold chains, and the ways to get a jump wrong."""

import random
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import pairwise

from kit.course.shared.tile_mistakes import direction_missing, edge_mistakes, wraps_round
from kit.course.shared.tiles import (
    BOARD,
    DIAGONALS,
    Inside,
    anywhere,
    around,
    crowds,
    shifted,
    subsets,
    wrapped,
)
from kit.flower import rules
from kit.flower.rules import CELLS, DIRECTIONS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments, Function, Judge, Mistake

# A version of single_jumps, right or wrong.
Jump = Callable[[Cell, set[Cell]], Iterable[Cell]]

Path = list[Cell] | None


# --- Jumps and chains, right and wrong ---


def landings(
    start: Cell,
    occupied: set[Cell],
    *,
    inside: Inside = rules.in_bounds,
    directions: Iterable[Cell] = DIRECTIONS,
    needs_insect: bool = True,
    needs_room: bool = True,
) -> list[Cell]:
    """Where single jumps land, in the order of the directions. Each keyword can make one thing wrong."""
    found = []
    for way in directions:
        if needs_insect and shifted(start, way) not in occupied:
            continue
        behind = shifted(start, way, 2)
        if inside(behind) and not (needs_room and behind in occupied):
            found.append(behind)
    return found


def paths(start: Cell, occupied: set[Cell], jump: Jump = landings, most: int = 20) -> dict[Cell, list[Cell]]:
    """A shortest chain of at most so many jumps to each cell that has one, the nearest cells first."""
    found = {start: [start]}
    to_visit = [start]
    while to_visit and len(found[to_visit[0]]) <= most:
        here = to_visit.pop(0)
        for landing in jump(here, occupied):
            if landing not in found:
                found[landing] = [*found[here], landing]
                to_visit.append(landing)
    del found[start]
    return found


def straight_on(start: Cell, occupied: set[Cell]) -> dict[Cell, list[Cell]]:
    """The chains that never turn."""
    lines = [paths(start, occupied, partial(landings, directions=[way])) for way in DIRECTIONS]
    return {end: path for line in lines for end, path in line.items()}


def wander(start: Cell, occupied: set[Cell]) -> list[Cell]:
    """One chain that always takes the first new jump, and never goes back to try another."""
    path = [start]
    while onward := [cell for cell in landings(path[-1], occupied) if cell not in path]:
        path.append(onward[0])
    return path


def depth_first(path: list[Cell], end: Cell, occupied: set[Cell]) -> Path:
    """The first chain to `end` that begins with this path, though it may not be the shortest."""
    if path[-1] == end:
        return path
    for landing in landings(path[-1], occupied):
        if landing not in path and (found := depth_first([*path, landing], end, occupied)):
            return found
    return None


def joins(case: Arguments, path: list[Cell]) -> bool:
    """Is the path a chain of legal jumps from the case's start to its end?"""
    start, end, occupied = case
    if path[:1] != [start] or path[-1:] != [end]:
        return False
    return all(there in landings(here, occupied) for here, there in pairwise(path))


def is_shortest_chain(case: Arguments, expected: Path, actual: Path) -> bool:
    """A case may have several shortest chains, and each of them is right."""
    if expected is None or actual is None or actual == expected:
        return actual == expected
    return len(actual) == len(expected) and joins(case, actual)


# --- Boards ---


def stops_from(start: Cell) -> list[Cell]:
    """The four or six cells that every chain from `start` stays on."""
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
        for laid in _jumpable_insects(start, stops):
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


def _jumpable_insects(start: Cell, stops: list[Cell]) -> Iterator[set[Cell]]:
    """Each way to lay insects between the stops so that some chain from `start` reaches them all."""
    between = sorted({cell for stop in stops for cell in around(stop) if len(around(cell) & set(stops)) == 2})
    for laid in subsets(between):
        reached = {start} | rules.jump_targets(start, laid)
        if all(around(cell) & reached for cell in laid):
            yield laid


# --- Mistakes ---

# A path between two tiles doesn't show whether its search also left the board.
_UNSEEN_IN_PATHS = ["rows-and-columns-swapped", "off-board", "past-the-edge", "negative-cells"]


def _long_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """Where jumps over any number of insects in a line land."""
    found = set()
    for way in DIRECTIONS:
        distance = next(steps for steps in range(1, 7) if shifted(start, way, steps) not in occupied)
        if distance > 1:
            found.add(shifted(start, way, distance))
    return found & BOARD


def _wrapping_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    ways = [way for way in DIRECTIONS if wrapped(shifted(start, way)) in occupied]
    return {wrapped(shifted(start, way, 2)) for way in ways} - occupied


def jump_mistakes(built_on: Function, *, sets: bool = True) -> list[Mistake]:
    """What can be wrong with one jump. `built_on(jump)` is the exercise's solution if `jump` is right.

    `sets` says whether the answers are sets of cells. If not, they are paths.
    """
    return [
        Mistake(
            "lands-on-insect",
            _("Landing on another insect"),
            _("Your function lets the insect land on another one. The tile behind must be free."),
            built_on(partial(landings, needs_room=False)),
        ),
        Mistake(
            "jumps-over-nothing",
            _("Jumping over empty tiles"),
            _("Your function jumps over empty tiles. A jump needs an insect to go over."),
            built_on(partial(landings, needs_insect=False)),
        ),
        Mistake(
            "diagonal",
            _("Allowing diagonal jumps"),
            _("Your function allows diagonal jumps. Insects move only up, down, left and right."),
            built_on(partial(landings, directions=DIRECTIONS + DIAGONALS)),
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
            built_on(lambda start, occupied: [*landings(start, occupied), *sorted(around(start) - occupied)]),
        ),
        wraps_round(built_on(_wrapping_jumps)),
        direction_missing(lambda ways, *case: built_on(partial(landings, directions=ways))(*case)),
        *edge_mistakes(
            lambda inside, *case: built_on(partial(landings, inside=inside))(*case),
            sets=sets,
            no_test=[built_on(partial(landings, inside=anywhere, needs_room=False))],
            leave_out=["counts-from-one"] if sets else ["counts-from-one", *_UNSEEN_IN_PATHS],
        ),
    ]


def short_chains(built_on: Function, straight: Function) -> list[Mistake]:
    """Chains that end too soon. `built_on(jump, most)` solves the exercise with at most so many jumps."""
    return [
        Mistake(
            "one-jump",
            _("Stopping after one jump"),
            _("Your function stops after one jump. From where it lands, the insect may jump again."),
            built_on(landings, 1),
        ),
        Mistake(
            "chain-too-short",
            _("Stopping after a fixed number of jumps"),
            _(
                "Your function stops after a fixed number of jumps. "
                "A chain goes on as long as there is somewhere new to land."
            ),
            [built_on(landings, most) for most in (2, 3, 4)],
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
