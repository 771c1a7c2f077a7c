"""Lesson 03: jump_path."""

import random
from itertools import pairwise
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.jumps import (
    Jumps,
    chain_boards,
    depth_first,
    is_chain,
    jumps,
    paths,
    stops_from,
    straight_on,
    wander,
)
from kit.course.cases.tiles import around
from kit.course.lesson_03_jump_chains import LESSON, jump_mistakes
from kit.drawing.svg import Picture
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS, Cell
from kit.tutor.exercise import Arguments, Function, Judge, Mistake

Path = list[Cell] | None


def _cases() -> list[Arguments]:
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


def _is_shortest_chain(case: Arguments, expected: Path, actual: Path) -> bool:
    if expected is None or actual is None or actual == expected:
        return actual == expected
    return len(actual) == len(expected) and _joins(case, actual)


def _joins(case: Arguments, path: list[Cell]) -> bool:
    start, end, occupied = case
    return path[:1] == [start] and path[-1:] == [end] and is_chain(path, occupied)


def _right_once(mend: Function) -> Judge:
    """A sign: the answer would be right after `mend(path, start, end)`."""
    return lambda case, expected, actual: (
        actual is not None and _is_shortest_chain(case, expected, mend(actual, *case[:2]))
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


def _draw(case: Arguments, expected: Path, actual: Any) -> Picture:
    start, end, occupied = case
    marks = {end: "target"}
    if actual is not ...:
        marks |= tiles.differences((expected or [])[1:], set(actual or []) - {start})
    caption = "The arrows show a shortest chain." if expected else "No chain leads to the marked tile."
    return draw({start}, occupied=occupied, start=start, marks=marks, path=expected or (), caption=caption)


JUMP_PATH = tiles.rule(
    "jump_path",
    lesson=LESSON,
    cases=_cases,
    accept=_is_shortest_chain,
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        "This is the search of jump_targets again. This time, remember how you got to each tile.",
        "Use a dict from each tile to its path, starting with {start: [start]}. "
        "The path to a new landing is the path to where you jumped from, plus that landing.",
        "Always take the oldest tile from your list, with pop(0): "
        "then short chains are found before long ones. "
        "When the list is empty, return the path to end, or None if there is none.",
    ],
    mistakes=[
        Mistake(
            "backwards",
            "give the path backwards",
            "Your path is backwards. It should begin with start and finish with end.",
            _spoiled(lambda path: path[::-1]),
            sign=_right_once(lambda path, start, end: path[::-1]),
        ),
        Mistake(
            "start-left-out",
            "leave the start out of the path",
            "Your path leaves out start. It should be the first stop in the list.",
            _spoiled(lambda path: path[1:]),
            sign=_right_once(lambda path, start, end: [start, *path]),
        ),
        Mistake(
            "end-left-out",
            "leave the end out of the path",
            "Your path leaves out end. It should be the last stop in the list.",
            [_spoiled(lambda path: path[:-1]), _spoiled(lambda path: path[1:-1])],
            sign=_right_once(lambda path, start, end: [*path, end]),
        ),
        Mistake(
            "not-shortest",
            "find a chain, but not the shortest",
            "Your chain works, but there is a shorter one. "
            "Try all chains of one jump before any of two, and so on.",
            lambda start, end, occupied: depth_first([start], end, occupied),
            sign=lambda case, expected, actual: bool(actual) and _joins(case, actual),
        ),
        Mistake(
            "one-jump",
            "find only single jumps",
            "Your function finds only chains of one jump. From where it lands, the insect may jump again.",
            _found(jumps, 1),
        ),
        Mistake(
            "chain-too-short",
            "stop after a fixed number of jumps",
            "Your function gives up after a fixed number of jumps. "
            "Search on as long as there is somewhere new to land.",
            [_found(jumps, most) for most in (2, 3, 4)],
        ),
        Mistake(
            "never-turns",
            "never let a chain turn",
            "Your chains only go straight on. After each jump, the insect may turn.",
            lambda start, end, occupied: straight_on(start, occupied).get(end),
        ),
        Mistake(
            "no-chain-not-none",
            "return a list when there is no chain",
            "When there is no chain, your function still returns a list. Then it should return None.",
            [lambda *case: rules.jump_path(*case) or [], lambda *case: rules.jump_path(*case) or [case[0]]],
            sign=lambda case, expected, actual: (
                expected is None and (actual[-1:] != [case[1]] or len(actual) < 2)
            ),
        ),
        Mistake(
            "stops-left-out",
            "leave out the stops on the way",
            "Your path has only its two ends. It should list every stop on the way too.",
            _spoiled(lambda path: [path[0], path[-1]]),
        ),
        Mistake(
            "insects-in-path",
            "list the insects jumped over",
            "Your path also lists the tiles that are jumped over. It should hold only the stops.",
            _spoiled(_with_insects),
            sign=_right_once(lambda path, start, end: path[::2]),
        ),
        *jump_mistakes(_found, sets=False),
        Mistake(
            "side-trips",
            "put every tile that was tried into the path",
            "Your path includes tiles from other chains that the search tried. "
            "Each tile needs a path of its own.",
            _every_stop_tried,
            sign=lambda case, expected, actual: (
                bool(expected and actual)
                and len(actual) > len(expected)
                and set(actual) <= {case[0], *paths(case[0], case[2])}
                and len(set(actual)) == len(actual)
            ),
        ),
        Mistake(
            "one-branch",
            "follow only one branch",
            "Your function follows one chain until it is stuck, and never comes back to try the other jumps.",
            lambda start, end, occupied: (
                path[: path.index(end) + 1] if end in (path := wander(start, occupied)) else None
            ),
        ),
    ],
)

EXERCISES = [JUMP_PATH]
