"""Lesson 03: Jump chains."""

import random
from collections.abc import Mapping
from itertools import pairwise, product
from typing import Any

from kit import flower
from kit.course.shared import jumps, tiles
from kit.course.shared.jumps import Jump, Path
from kit.course.shared.tile_mistakes import answer_swapped, only_extra
from kit.course.shared.tiles import BOARD, around, shifted
from kit.flower import rules
from kit.flower.contracts import CELL_SET, tidy_cell
from kit.flower.rules import CELLS, DIRECTIONS, Cell, in_bounds, single_jumps, step_targets
from kit.language import _
from kit.learner_code.forms import Form, WrongShape, whole_number
from kit.tutor.exercise import Arguments, Exercise, Function, Judge, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---


def _chain_cases() -> list[Arguments]:
    """Cases (start, occupied) that hold chains of every length."""
    return tiles.by_size(jumps.chain_boards())


def _draw_jumps(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    """The board, with arrows along the chain to the first cell that the learner missed."""
    start, occupied = case
    missed = set() if actual is ... else expected - actual
    path = jumps.paths(start, occupied)[min(missed)] if missed else ()
    marks = tiles.differences(expected, actual)
    return flower.draw({start}, occupied=occupied, start=start, marks=marks, path=path)


# --- tile_behind ---


def tile_behind(start: Cell, direction: Cell) -> Cell:
    """The tile where a jump in this direction would land."""
    row, col = start
    down, right = direction
    return (row + 2 * down, col + 2 * right)


def _draw_behind(case: Arguments, expected: Cell, actual: Any) -> Picture:
    marks = tiles.differences({expected}, actual if actual is ... else {actual})
    return flower.draw(({case[0]}, {shifted(*case)}), start=case[0], marks=marks, path=[case[0], expected])


TILE_BEHIND = Exercise(
    tile_behind,
    extra=True,
    cases=[(cell, way) for cell in CELLS for way in DIRECTIONS if shifted(cell, way, 2) in BOARD],
    form=Form(_("a tile (row, col)"), tidy_cell),
    picture=_draw_behind,
    hints=[
        _("Unpack both tuples: row, col = start, and on the next line down, right = direction."),
        _("One tile away is (row + down, col + right). A jump goes twice as far."),
        _("Add 2 * down to the row and 2 * right to the column. Return the two as a tuple."),
    ],
    gaps=["2 * down", "2 * right"],
    mistakes=[
        Mistake(
            "insect-not-landing",
            _("Returning the insect jumped over"),
            _(
                "Your function gives the tile of the insect that is jumped over. "
                "The jump lands one tile further on."
            ),
            lambda start, way: shifted(start, way),
        ),
        Mistake(
            "too-far",
            _("Jumping three tiles"),
            _("Your function goes three tiles. A jump goes two: over one, and onto the next."),
            lambda start, way: shifted(start, way, 3),
        ),
        Mistake(
            "direction-swapped",
            _("Swapping the two parts of a direction"),
            _("Your function mixes up the direction's two numbers. The first one changes the row."),
            lambda start, way: shifted(start, way[::-1], 2),
        ),
    ],
)

# --- can_jump ---


def can_jump(start: Cell, direction: Cell, occupied: set[Cell]) -> bool:
    """Can the insect on start jump in this direction?"""
    row, col = start
    down, right = direction
    over = (row + down, col + right)
    behind = tile_behind(start, direction)
    return over in occupied and in_bounds(behind) and behind not in occupied


def _direction_cases() -> list[Arguments]:
    return tiles.by_size(
        (start, way, {start} | others)
        for start in CELLS
        for way in DIRECTIONS
        for others in tiles.subsets(sorted({shifted(start, way), shifted(start, way, 2)} & BOARD))
    )


def _draw_direction(case: Arguments, expected: bool, actual: Any) -> Picture:
    start, way, occupied = case
    path, caption = [start, shifted(start, way, 2)], tiles.verdict(expected, actual)
    return flower.draw({start}, occupied=occupied, start=start, path=path, caption=caption)


def _can_jump_if(**slip: Any) -> Function:
    return lambda start, way, occupied: bool(jumps.landings(start, occupied, directions=[way], **slip))


CAN_JUMP = Exercise(
    can_jump,
    extra=True,
    begun=True,
    cases=_direction_cases,
    picture=_draw_direction,
    hints=[
        _("The first test is there already. Each gap is a test of the tile behind."),
        _("in_bounds says whether a tile is on the board. A free tile is not in occupied."),
        _("The two tests are in_bounds(behind) and behind not in occupied."),
    ],
    gaps=["in_bounds(behind)", "behind not in occupied"],
    mistakes=[
        Mistake(
            "off-board",
            _("Landing off the board"),
            _("Your function allows a jump that lands off the board."),
            _can_jump_if(inside=tiles.anywhere),
        ),
        Mistake(
            "lands-on-insect",
            _("Allowing tiles that are taken"),
            _("Your function allows a jump that lands on another insect."),
            _can_jump_if(needs_room=False),
        ),
        Mistake(
            "needs-taken-tile",
            _("Wanting the landing tile to be taken"),
            _("Your function allows a jump only onto a tile that is taken. That tile must be free."),
            lambda start, way, occupied: {shifted(start, way), shifted(start, way, 2)} <= occupied,
        ),
    ],
)

# --- single_jumps ---


def _single_jump_cases() -> list[Arguments]:
    boards = [(start, {start, other}) for start in CELLS for other in CELLS]
    for start in CELLS:
        for over in tiles.subsets(sorted(around(start))):
            landings = sorted(single_jumps(start, over))
            boards += [(start, {start} | over), *((start, {start, taken} | over) for taken in landings)]
    boards += tiles.crowds(100)
    # Within a chain, the insect has left its tile, and `start` is a free one.
    return tiles.by_size(boards) + tiles.by_size((start, cells - {start}) for start, cells in boards[::3])


def _over_far_insects(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """Jump over any insect in the same row or column, and land as far behind it."""
    row, col = start
    found = {(2 * r - row, 2 * c - col) for r, c in occupied if r == row or c == col}
    return (found & BOARD) - occupied


def _is_behind_a_far_insect(cell: Cell, start: Cell, occupied: set[Cell]) -> bool:
    down, right = abs(cell[0] - start[0]), abs(cell[1] - start[1])
    is_far_in_line = 0 in (down, right) and down + right > 2
    return cell in BOARD and is_far_in_line and bool(around(cell) & occupied)


SINGLE_JUMPS = rule_exercise(
    "single_jumps",
    cases=_single_jump_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_jumps,
    hints=[
        _("A jump involves two tiles in one direction: the one that is jumped over, and the one behind it."),
        _("Start with an empty set. For each direction in DIRECTIONS, ask whether that jump is allowed."),
        _(
            "Loop over DIRECTIONS. Keep the tile behind if three things hold: "
            "there is an insect to jump over, the tile behind is on the board, and it is free."
        ),
    ],
    gaps=["(row + 2 * down, col + 2 * right)", "over in occupied", "behind not in occupied"],
    mistakes=[
        *jumps.jump_mistakes(lambda jump: jump),
        Mistake(
            "insect-not-landing",
            _("Returning the insect jumped over"),
            _(
                "Your function gives the tile of the insect that is jumped over. "
                "The jump lands one tile further on."
            ),
            lambda start, occupied: around(start) & occupied,
            sign=lambda case, expected, actual: bool(actual) and actual <= around(case[0]) & case[1],
        ),
        Mistake(
            "whole-chains",
            _("Following whole chains"),
            _(
                "Your function goes on jumping. "
                "This one should give only the tiles that are a single jump away."
            ),
            rules.jump_targets,
        ),
        Mistake(
            "needs-start-occupied",
            _("Needing start to be occupied"),
            _(
                "Your function finds no jumps when start is not in occupied. "
                "In the middle of a chain, it isn't."
            ),
            lambda start, occupied: jumps.landings(start, occupied) if start in occupied else [],
        ),
        Mistake(
            "first-jump-only",
            _("Finding only one of several jumps"),
            _("Your function finds only one jump, even when there are several. It should collect them all."),
            lambda start, occupied: jumps.landings(start, occupied)[:1],
            sign=lambda case, expected, actual: len(actual) == 1 and actual < expected,
        ),
        Mistake(
            "far-insect",
            _("Landing too far away for one jump"),
            _(
                "Your function gives a tile that is too far away for one jump. "
                "A jump goes over an insect right next to start, and lands straight behind it."
            ),
            _over_far_insects,
            sign=only_extra(_is_behind_a_far_insect),
        ),
        answer_swapped(single_jumps),
    ],
)

# --- two_jumps ---


def two_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The tiles that are one or two jumps away."""
    found = set()
    for first in single_jumps(start, occupied):
        found.add(first)
        for second in single_jumps(first, occupied):
            found.add(second)
    return found


TWO_JUMPS = Exercise(
    two_jumps,
    extra=True,
    cases=_chain_cases,
    form=CELL_SET,
    smaller=tiles.one_insect_fewer,
    picture=_draw_jumps,
    hints=[
        _("single_jumps(start, occupied) gives the first landings. Add each of them to a set."),
        _("From a first landing, the insect may jump again. Give that tile to single_jumps."),
        _("Put a second loop inside the first, and add those landings too. Return after both loops."),
    ],
    gaps=["single_jumps([[start]], occupied)", "single_jumps(first, occupied)"],
    mistakes=[
        Mistake(
            "one-jump",
            _("Stopping after one jump"),
            _("Your function stops after one jump. From where it lands, the insect may jump again."),
            lambda start, occupied: single_jumps(start, occupied),
        ),
        Mistake(
            "second-only",
            _("Leaving out the first landings"),
            _("Your function gives only the second landings. The insect may also stop after one jump."),
            lambda start, occupied: two_jumps(start, occupied) - single_jumps(start, occupied),
        ),
        Mistake(
            "whole-chains",
            _("Following whole chains"),
            _("Your function goes on jumping. In this step, stop after two jumps."),
            lambda start, occupied: set(jumps.paths(start, occupied)),
        ),
    ],
)

# --- walk_targets ---


def walk_targets(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The tiles at the end of one or more steps."""
    visited = {start}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop(0)
        for landing in step_targets(here, occupied):
            if landing not in visited:
                visited.add(landing)
                to_visit.append(landing)
    return visited - {start}


def _walk_cases() -> list[Arguments]:
    """Walls that leave the insect a part of the board, the smallest part first."""
    walls = [*tiles.DIAGONAL_LINES, *tiles.COLUMN_LINES, *tiles.ROW_LINES]
    cases = [(start, wall | {start}) for wall in walls for start in [(0, 0), (1, 3), (3, 4)]]
    return sorted(cases, key=lambda case: len(walk_targets(*case)))


WALK_TARGETS = Exercise(
    walk_targets,
    extra=True,
    begun=True,
    cases=_walk_cases,
    form=CELL_SET,
    picture=tiles.draw_targets,
    hints=[
        _("Compare each line with spread_rumor. Two names are new: person → here, friend → landing."),
        _("The steps begin at the tile that was just taken off the list."),
        _("A landing is new if it is not in visited. A new landing goes into both notes."),
    ],
    gaps=["step_targets([[here]], occupied)", "landing not in visited", "to_visit.append([[landing]])"],
    mistakes=[
        Mistake(
            "one-step",
            _("Stopping after one step"),
            _("Your function stops after one step. The search must go on from each tile that it finds."),
            lambda start, occupied: step_targets(start, occupied),
        ),
        Mistake(
            "finds-nothing",
            _("Finding no tile"),
            _("Your function finds no tile at all. Is your test true for a tile that is new?"),
            lambda start, occupied: set(),
        ),
    ],
)

# --- jump_targets ---


def _targets_by(jump: Jump, most: int = 20) -> Function:
    """A jump_targets that is built on this single jump, and stops after `most` of them."""
    return lambda start, occupied: jumps.paths(start, occupied, jump, most).keys()


def _is_one_branch(case: Arguments, expected: set[Cell], actual: set[Cell]) -> bool:
    """Do the cells lie along one chain, which goes on until it is stuck?"""

    def runs_through(here: Cell, left: set[Cell]) -> bool:
        onward = jumps.landings(here, case[1])
        if not left:
            return set(onward) <= actual
        return any(runs_through(cell, left - {cell}) for cell in onward if cell in left)

    return actual < expected and runs_through(case[0], actual)


def _chain_ends(start: Cell, occupied: set[Cell]) -> set[Cell]:
    found = jumps.paths(start, occupied)
    return found.keys() - {path[-2] for path in found.values()}


def _skips_the_stops(case: Arguments, expected: set[Cell], actual: set[Cell]) -> bool:
    """Is every dead end there, and only cells from which a chain could go on are missing?"""
    start, occupied = case
    dead_ends = {cell for cell in expected if len(jumps.landings(cell, occupied - {start})) == 1}
    return dead_ends <= actual < expected


JUMP_TARGETS = rule_exercise(
    "jump_targets",
    cases=_chain_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_jumps,
    hints=[
        _("From every tile where the insect can land, it may jump again. single_jumps tells you where to."),
        _(
            "Keep a list of tiles that you still have to jump from, and a set of tiles that you have "
            "already found. Without the set, the insect would hop there and back for ever."
        ),
        _(
            "While the list is not empty, take a tile from it. Add each of its single jumps that is new to"
            " both the set and the list. At the end, return the set, without start."
        ),
    ],
    gaps=[
        "single_jumps([[here]], occupied)",
        "landing not in visited",
        "to_visit.append([[landing]])",
        "visited - [[{start}]]",
    ],
    mistakes=[
        *jumps.short_chains(_targets_by, lambda start, occupied: jumps.straight_on(start, occupied).keys()),
        Mistake(
            "includes-start",
            _("Including the start"),
            _("Your function includes start. A chain that ends where it began is not a move."),
            lambda start, occupied: rules.jump_targets(start, occupied) | {start},
            sign=only_extra(lambda cell, start, occupied: cell == start),
        ),
        Mistake(
            "only-chain-ends",
            _("Giving only the ends of chains"),
            _("Your function leaves out the stops on the way. A chain may stop after any jump."),
            _chain_ends,
            sign=_skips_the_stops,
        ),
        jumps.one_branch(lambda start, occupied: jumps.wander(start, occupied)[1:], _is_one_branch),
        *jumps.jump_mistakes(_targets_by),
        Mistake(
            "step-as-well",
            _("Including plain steps"),
            _("Your function includes plain steps. Here only jumps count, and a move never mixes the two."),
            lambda start, occupied: rules.jump_targets(start, occupied) | rules.step_targets(start, occupied),
        ),
    ],
)

# --- jump_counts ---


def jump_counts(start: Cell, occupied: set[Cell]) -> dict[Cell, int]:
    """For start and each tile that it can reach, the fewest jumps that it takes."""
    counts = {start: 0}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop(0)
        for landing in single_jumps(here, occupied):
            if landing not in counts:
                counts[landing] = counts[here] + 1
                to_visit.append(landing)
    return counts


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
    counts = {start: 0}
    to_visit = [start]
    while to_visit:
        here = to_visit.pop()
        found = [cell for cell in single_jumps(here, occupied) if cell not in counts]
        counts |= dict.fromkeys(found, counts[here] + 1)
        to_visit += found
    return counts


JUMP_COUNTS = Exercise(
    jump_counts,
    extra=True,
    cases=_chain_cases,
    form=Form(_("a dict from tile to number"), _tidy_counts),
    smaller=tiles.one_insect_fewer,
    picture=_draw_counts,
    hints=[
        _("Copy the lines of tellings. A person becomes a tile, and first becomes start."),
        _("In place of friends[person], ask single_jumps where you can go from the tile."),
        _("A new landing takes one jump more than the tile that you jumped from. Return the whole dict."),
    ],
    gaps=["single_jumps(here, occupied)", "landing not in counts", "counts[here] + 1"],
    mistakes=[
        Mistake(
            "one-jump",
            _("Stopping after one jump"),
            _("Your function stops after one jump. From where it lands, the insect may jump again."),
            lambda *case: {cell: count for cell, count in jump_counts(*case).items() if count < 2},
        ),
        Mistake(
            "start-left-out",
            _("Leaving the start out of the counts"),
            _("Your dict leaves out start. It belongs there, with 0 jumps."),
            lambda *case: {cell: count for cell, count in jump_counts(*case).items() if count},
        ),
        Mistake(
            "counts-from-one",
            _("Counting the start as a jump"),
            _("Each of your counts is one too high. It takes 0 jumps to get to start."),
            lambda *case: {cell: count + 1 for cell, count in jump_counts(*case).items()},
        ),
        Mistake(
            "always-one",
            _("Counting every chain as one jump"),
            _("Every landing gets a 1. Add 1 to the count of the tile that you jumped from."),
            lambda *case: {cell: min(count, 1) for cell, count in jump_counts(*case).items()},
        ),
        Mistake(
            "not-shortest",
            _("Finding a chain, but not the shortest"),
            _("One of your counts goes the long way around. Always take the oldest tile off the list."),
            _counts_newest_first,
        ),
    ],
)

# --- jump_path ---


def _path_cases() -> list[Arguments]:
    dice = random.Random(0)
    cases = []
    for start, occupied in _chain_cases():
        found = jumps.paths(start, occupied)
        stops = [cell for cell in jumps.stops_from(start) if cell != start]
        # Round a ring, there are two ways to each stop, and one may be longer.
        has_ring = sum(len(jumps.landings(stop, occupied - {start})) for stop in [start, *found]) > 2 * len(
            found
        )
        ends = list(found) if has_ring and dice.random() < 0.5 else list(found)[-1:]
        if len(occupied) <= 2 and start[0] < 2:
            ends += [*stops, *sorted(around(start))[:1]]
        elif dice.random() < 0.3:
            ends.append(dice.choice(stops if dice.random() < 0.8 else CELLS))
        cases += [(start, end, occupied) for end in ends if end != start]
    return tiles.by_size(cases)


def _draw_path(case: Arguments, expected: Path, actual: Any) -> Picture:
    start, end, occupied = case
    marks = {end: "target"}  # Another chain may be as short, so no tile is surely missing or extra.
    caption = _("The arrows show a shortest chain.") if expected else _("No chain leads to the marked tile.")
    return flower.draw(
        {start}, occupied=occupied, start=start, marks=marks, path=expected or (), caption=caption
    )


def _right_after(mend: Function) -> Judge:
    """A sign: the answer would be right after `mend(path, start, end)`."""
    return lambda case, expected, actual: (
        actual is not None and jumps.is_shortest_chain(case, expected, mend(actual, *case[:2]))
    )


def _spoiled(spoil: Function) -> Function:
    """A jump_path that finds the right path, and returns `spoil(path)`."""

    def wrong(*case: Any) -> Any:
        path = rules.jump_path(*case)
        return spoil(path) if path else path

    return wrong


def _path_by(jump: Jump, most: int = 20) -> Function:
    """A jump_path that is built on this single jump, and stops after `most` of them."""
    return lambda start, end, occupied: jumps.paths(start, occupied, jump, most).get(end)


def _with_insects(path: list[Cell]) -> list[Cell]:
    """The path with the tiles that are jumped over put in between its stops."""
    longer = path[:1]
    for here, there in pairwise(path):
        over = (here[0] + there[0]) // 2, (here[1] + there[1]) // 2
        longer += [over, there]
    return longer


def _up_to(end: Cell, stops: list[Cell]) -> Path:
    return stops[: stops.index(end) + 1] if end in stops else None


def _has_side_trips(case: Arguments, expected: Path, actual: Path) -> bool:
    """Is the path too long, though it begins at start and holds only cells that chains reach, each once?"""
    start, _end, occupied = case
    if not expected or not actual or len(actual) <= len(expected):
        return False
    reached = {start, *jumps.paths(start, occupied)}
    return actual[0] == start and set(actual) <= reached and len(set(actual)) == len(actual)


JUMP_PATH = rule_exercise(
    "jump_path",
    cases=_path_cases,
    accept=jumps.is_shortest_chain,
    smaller=tiles.one_insect_fewer,
    picture=_draw_path,
    hints=[
        _("This is the search of jump_targets again. This time, remember how you got to each tile."),
        _(
            "Use a dict from each tile to its path, starting with {start: [start]}. "
            "The path to a new landing is the path to where you jumped from, plus that landing."
        ),
        _(
            "Always take the oldest tile from your list, with pop(0): then short chains are found before "
            "long ones. When the list is empty, look in your dict with .get(end). "
            "It gives the path to end, or None if there is none."
        ),
    ],
    gaps=["to_visit.pop([[0]])", "landing not in paths", "paths[here] + [landing]"],
    mistakes=[
        Mistake(
            "backwards",
            _("Giving the path backwards"),
            _("Your path is backwards. It should begin with start and finish with end."),
            _spoiled(lambda path: path[::-1]),
            sign=_right_after(lambda path, start, end: path[::-1]),
        ),
        Mistake(
            "start-left-out",
            _("Leaving the start out of the path"),
            _("Your path leaves out start. It should be the first stop in the list."),
            _spoiled(lambda path: path[1:]),
            sign=_right_after(lambda path, start, end: [start, *path]),
        ),
        Mistake(
            "end-left-out",
            _("Leaving the end out of the path"),
            _("Your path leaves out end. It should be the last stop in the list."),
            [_spoiled(lambda path: path[:-1]), _spoiled(lambda path: path[1:-1])],
            sign=_right_after(lambda path, start, end: [*path, end]),
        ),
        Mistake(
            "not-shortest",
            _("Finding a chain, but not the shortest"),
            _(
                "Your chain works, but there is a shorter one. "
                "Try all chains of one jump before any of two, and so on."
            ),
            lambda start, end, occupied: jumps.depth_first([start], end, occupied),
            sign=lambda case, expected, actual: bool(actual) and jumps.joins(case, actual),
        ),
        *jumps.short_chains(
            _path_by, lambda start, end, occupied: jumps.straight_on(start, occupied).get(end)
        ),
        Mistake(
            "no-chain-not-none",
            _("Returning a list when there is no chain"),
            _("When there is no chain, your function still returns a list. Then it should return None."),
            [lambda *case: rules.jump_path(*case) or [], lambda *case: rules.jump_path(*case) or [case[0]]],
            sign=lambda case, expected, actual: (
                expected is None and (actual[-1:] != [case[1]] or len(actual) < 2)
            ),
        ),
        Mistake(
            "stops-left-out",
            _("Leaving out the stops on the way"),
            _("Your path has only its two ends. It should list every stop on the way too."),
            _spoiled(lambda path: [path[0], path[-1]]),
        ),
        Mistake(
            "insects-in-path",
            _("Listing the insects jumped over"),
            _("Your path also lists the tiles that are jumped over. It should hold only the stops."),
            _spoiled(_with_insects),
            sign=_right_after(
                lambda path, start, end: path[::2] if path and path == _with_insects(path[::2]) else []
            ),
        ),
        *jumps.jump_mistakes(_path_by, sets=False),
        Mistake(
            "side-trips",
            _("Putting every tile that was tried into the path"),
            _(
                "Your path includes tiles from other chains that the search tried. "
                "Each tile needs a path of its own."
            ),
            lambda start, end, occupied: _up_to(end, [start, *jumps.paths(start, occupied)]),
            sign=_has_side_trips,
        ),
        jumps.one_branch(lambda start, end, occupied: _up_to(end, jumps.wander(start, occupied))),
    ],
)

# --- long_jumps ---


def long_jumps(start: Cell, occupied: set[Cell]) -> set[Cell]:
    """The free tiles just behind a line of one or more insects."""
    landings = set()
    for down, right in DIRECTIONS:
        row, col = start[0] + down, start[1] + right
        if (row, col) in occupied:
            while (row, col) in occupied:
                row, col = row + down, col + right
            if flower.in_bounds((row, col)):
                landings.add((row, col))
    return landings


def _lines_of_insects() -> list[Arguments]:
    cases = []
    for length, start, way in product((2, 3, 4), CELLS, DIRECTIONS):
        cases.append((start, {shifted(start, way, steps) for steps in range(length)} & BOARD))
    return tiles.by_size([*cases, *tiles.crowds(60)])


LONG_JUMPS = Exercise(
    long_jumps,
    extra=True,
    cases=_lines_of_insects,
    form=CELL_SET,
    smaller=tiles.one_insect_fewer,
    picture=tiles.draw_targets,
    hints=[
        _("As in single_jumps, a direction counts only if there is an insect right next to start."),
        _("Use a while loop: as long as the tile is occupied, go one further in the same direction."),
        _("After the loop, you are just behind the line. Keep that tile if it is on the board."),
    ],
    gaps=["(row + down, col + right)", "flower.in_bounds((row, col))"],
    mistakes=[
        Mistake(
            "one-insect-only",
            _("Jumping over one insect only"),
            _("Your function jumps over one insect only. A long jump clears the whole line."),
            lambda start, occupied: single_jumps(start, occupied),
        ),
        Mistake(
            "steps-too",
            _("Mixing steps with jumps"),
            _("Your function includes plain steps. Here only jumps count."),
            lambda start, occupied: long_jumps(start, occupied) | around(start) - occupied,
        ),
    ],
)
