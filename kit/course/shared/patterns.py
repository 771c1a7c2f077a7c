"""Boards for the exercises on scoring. Random insects almost never score, so these are built on purpose."""

import random
from collections.abc import Iterator
from functools import cache
from itertools import combinations, permutations, product

from kit.course.shared.tiles import BOARD, COLUMN_LINES, DIAGONAL_LINES, ROW_LINES, random_boards
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers
from kit.tutor.exercise import Arguments

LINES = COLUMN_LINES + ROW_LINES


def fours_of_a_kind(flowers: Flowers) -> list[list[Cell]]:
    """For each kind of flower, the cells that have it."""
    return [[cell for cell in CELLS if flowers[cell] == kind] for kind in FLOWERS]


def _plus_one(cells: set[Cell]) -> list[set[Cell]]:
    """The cells with one more insect, in each place. A player has only five."""
    return [cells | {other} for other in sorted(BOARD - cells)] if len(cells) < 5 else []


# --- Columns and rows ---


@cache
def shapes() -> list[set[Cell]]:
    """Sets of insects that fill a column or a row, or that a wrong solution could take for one."""
    found = [set(), *({cell} for cell in CELLS), *random_boards(120, most=5)]
    for line in LINES:
        found += _near_misses(line)
    for diagonal in DIAGONAL_LINES:
        found += [diagonal, *_plus_one(diagonal)[::3]]
    for line, size in product(LINES, (2, 3)):
        found += map(set, combinations(sorted(line), size))
    # Cells that follow each other in reading order, across or down, may run on into the next line.
    for order in (CELLS, sorted(CELLS, key=lambda cell: cell[::-1])):
        found += [set(order[first : first + size]) for size in (4, 5) for first in range(16)]
    return [*found, *_scattered()]


def _near_misses(pattern: set[Cell]) -> Iterator[set[Cell]]:
    """The pattern, with a fifth insect, with one insect missing, and with that one elsewhere."""
    yield from [pattern, *_plus_one(pattern)]
    for cell in sorted(pattern):
        yield from [pattern - {cell}, *_plus_one(pattern - {cell})]


def _scattered() -> Iterator[set[Cell]]:
    """Three in a column and two elsewhere; one in each column; one in each row."""
    dice = random.Random(0)
    for _lap in range(40):
        column = dice.choice(COLUMN_LINES)
        yield {*dice.sample(sorted(column), 3), *dice.sample(sorted(BOARD - column), 2)}
        yield {(dice.randrange(ROWS), col) for col in range(COLS)}
        yield {(row, dice.randrange(COLS)) for row in range(ROWS)}


# --- Four of a kind ---


@cache
def flower_cases() -> list[Arguments]:
    """Cases (insects, flowers) with four of a kind or nearly, alone and together with a line."""
    dice = random.Random(0)
    cases = []
    for flowers in map(shuffled_flowers, range(2)):
        boards = [*_nearly_alike(flowers, dice), *LINES, *random_boards(60, most=5)]
        cases += [(insects, flowers) for insects in boards]
    return [*cases, *_lines_with_four_alike(dice)]


def _nearly_alike(flowers: Flowers, dice: random.Random) -> Iterator[set[Cell]]:
    """Four of a kind, with a fifth insect, with some missing, and with two kinds mixed."""
    groups = fours_of_a_kind(flowers)
    for group in groups:
        yield from [set(group), *_plus_one(set(group))]
        for size in range(4):
            yield from map(set, combinations(group, size))
    for first, second in permutations(groups, 2):
        for many, few in [(3, 1), (3, 2), (2, 2), (2, 1)]:
            yield {*dice.sample(first, many), *dice.sample(second, few)}


def _lines_with_four_alike(dice: random.Random) -> Iterator[Arguments]:
    """A line and four of a kind at once, and each of the two alone."""
    for seed, line in enumerate(LINES):
        for left_out in sorted(line):
            alike = line - {left_out}
            if len(alike) < 4:
                alike.add(dice.choice(sorted(BOARD - line)))
            flowers = _layout_with(alike, seed + sum(left_out))
            yield from [(line | alike, flowers), (alike, flowers), (line, flowers)]
        if len(line) == 4:
            yield line, _layout_with(line, seed)


def _layout_with(alike: set[Cell], seed: int) -> Flowers:
    """A layout in which these four cells have the same flower."""
    kinds = [FLOWERS[(seed + n) % 5] for n in range(5)]
    others = [kind for kind in kinds[1:] for _copy in range(4)]
    random.Random(seed).shuffle(others)
    return {cell: kinds[0] if cell in alike else others.pop() for cell in CELLS}
