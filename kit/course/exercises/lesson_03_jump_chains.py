"""Lesson 03: single_jumps, jump_targets and jump_path."""

import random
from functools import partial
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.jumps import Path, chain_boards, is_shortest_chain, jumps, paths, stops_from
from kit.course.cases.tiles import around
from kit.course.mistakes import lesson_03_jump_chains as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="03_jump_chains")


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


SINGLE_JUMPS = _exercise(
    "single_jumps",
    cases=_single_jump_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_jumps,
    hints=[
        _("A jump involves two tiles in one direction: the one that is jumped over, and the one behind it."),
        _(
            "For a direction (down, right), the tile jumped over is (row + down, col + right). "
            "Which is behind it?"
        ),
        _(
            "Loop over DIRECTIONS. Keep the tile behind if three things hold: "
            "there is an insect to jump over, the tile behind is on the board, and it is free."
        ),
    ],
    gaps=["(row + 2 * down, col + 2 * right)", "over in occupied", "behind not in occupied"],
    mistakes=mistakes.SINGLE_JUMPS,
)


JUMP_TARGETS = _exercise(
    "jump_targets",
    cases=lambda: tiles.by_size(chain_boards()),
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
    mistakes=mistakes.JUMP_TARGETS,
)


def _path_cases() -> list[Arguments]:
    dice = random.Random(0)
    cases = []
    for start, occupied in tiles.by_size(chain_boards()):
        found = paths(start, occupied)
        stops = [cell for cell in stops_from(start) if cell != start]
        has_ring = sum(len(jumps(stop, occupied - {start})) for stop in [start, *found]) > 2 * len(found)
        ends = list(found) if has_ring and dice.random() < 0.5 else list(found)[-1:]
        if len(occupied) <= 2 and start[0] < 2:
            ends += [*stops, *sorted(around(start))[:1]]
        elif dice.random() < 0.3:
            ends.append(dice.choice(stops if dice.random() < 0.8 else CELLS))
        cases += [(start, end, occupied) for end in ends if end != start]
    return tiles.by_size(cases)


def _draw_path(case: Arguments, expected: Path, actual: Any) -> Picture:
    start, end, occupied = case
    marks = {end: "target"}
    if actual is not ...:
        marks |= tiles.differences((expected or [])[1:], set(actual or []) - {start})
    caption = _("The arrows show a shortest chain.") if expected else _("No chain leads to the marked tile.")
    return draw({start}, occupied=occupied, start=start, marks=marks, path=expected or (), caption=caption)


JUMP_PATH = _exercise(
    "jump_path",
    cases=_path_cases,
    accept=is_shortest_chain,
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
            "long ones. When the list is empty, return the path to end, or None if there is none."
        ),
    ],
    gaps=["to_visit.pop([[0]])", "landing not in paths", "paths[here] + [landing]"],
    mistakes=mistakes.JUMP_PATH,
)

EXERCISES = [SINGLE_JUMPS, JUMP_TARGETS, JUMP_PATH]
