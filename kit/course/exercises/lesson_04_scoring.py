"""Lesson 04: full_column, full_row, four_flowers and round_points."""

import random
from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import combinations, permutations
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD, COLUMN_LINES, DIAGONAL_LINES, ROW_LINES
from kit.course.mistakes import lesson_04_scoring as mistakes
from kit.course.rule_exercise import rule_exercise
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers
from kit.language import _
from kit.tutor.exercise import Arguments
from kit.view.svg import Picture

_exercise = partial(rule_exercise, lesson="04_scoring")


def _plus_one(cells: set[Cell]) -> list[set[Cell]]:
    return [cells | {other} for other in sorted(BOARD - cells)] if len(cells) < 5 else []


def _near_misses(pattern: set[Cell]) -> Iterator[set[Cell]]:
    """The pattern, with a fifth insect, with one insect missing, and with that one elsewhere."""
    yield from [pattern, *_plus_one(pattern)]
    for cell in sorted(pattern):
        yield from [pattern - {cell}, *_plus_one(pattern - {cell})]


@cache
def _shapes() -> list[set[Cell]]:
    """Random insects almost never score, so these are built on purpose."""
    dice = random.Random(0)
    shapes = [set(), *({cell} for cell in CELLS), *(cells for _, cells in tiles.crowds(120, most=5))]
    shapes += [near for line in COLUMN_LINES + ROW_LINES for near in _near_misses(line)]
    shapes += [near for line in DIAGONAL_LINES for near in [line, *_plus_one(line)[::3]]]
    shapes += [
        set(part)
        for line in COLUMN_LINES + ROW_LINES
        for size in (2, 3)
        for part in combinations(sorted(line), size)
    ]
    for order in (CELLS, sorted(CELLS, key=lambda cell: cell[::-1])):
        shapes += [set(order[first : first + size]) for size in (4, 5) for first in range(16)]
    for _lap in range(40):
        column = sorted(dice.choice(COLUMN_LINES))
        shapes.append({*dice.sample(column, 3), *dice.sample(sorted(BOARD - set(column)), 2)})
        shapes.append({(dice.randrange(ROWS), col) for col in range(COLS)})
        shapes.append({(row, dice.randrange(COLS)) for row in range(ROWS)})
    return shapes


def _layout_with(poppies: Iterable[Cell], seed: int) -> Flowers:
    """A layout in which these four cells have the same flower."""
    kinds = [FLOWERS[(seed + n) % 5] for n in range(5)]
    others = [kind for kind in kinds[1:] for _ in range(4)]
    random.Random(seed).shuffle(others)
    return {cell: kinds[0] if cell in poppies else others.pop() for cell in CELLS}


@cache
def _flower_cases() -> list[Arguments]:
    dice = random.Random(0)
    cases = []
    for flowers in map(shuffled_flowers, range(2)):
        groups = [[cell for cell in CELLS if flowers[cell] == kind] for kind in FLOWERS]
        for group in groups:
            cases += [(cells, flowers) for cells in [set(group), *_plus_one(set(group))]]
            cases += [(set(part), flowers) for size in range(4) for part in combinations(group, size)]
        for order in permutations(groups, 2):
            for counts in [(3, 1), (3, 2), (2, 2), (2, 1)]:
                cases.append(
                    ({c for g, n in zip(order, counts, strict=True) for c in dice.sample(g, n)}, flowers)
                )
        cases += [
            (cells, flowers)
            for cells in [*COLUMN_LINES, *ROW_LINES, *(c for _, c in tiles.crowds(60, most=5))]
        ]
    for seed, line in enumerate(COLUMN_LINES + ROW_LINES):
        for left_out in sorted(line):
            # The line and four of a kind at once, and each of them with a fifth insect.
            alike = (
                line - {left_out}
                if len(line) == 5
                else line - {left_out} | {dice.choice(sorted(BOARD - line))}
            )
            flowers = _layout_with(alike, seed + sum(left_out))
            cases += [(line | alike, flowers), (alike, flowers), (line, flowers)]
        cases += [(line, _layout_with(line, seed))] if len(line) == 4 else []
    return cases


def _points_cases() -> list[Arguments]:
    flowers = shuffled_flowers(0)
    return tiles.by_size([*((cells, flowers) for cells in _shapes()), *_flower_cases()])


def _draw(case: Arguments, expected: Any, actual: Any) -> Picture:
    insects = case[0]
    visible = rules.visible_flowers(*case) if len(case) == 2 else {}
    alike = [{cell for cell in visible if visible[cell] == kind} for kind in FLOWERS]
    patterns = [
        cells for cells in [*alike, *ROW_LINES, *COLUMN_LINES] if len(cells) >= 4 and cells <= insects
    ]
    marks = dict.fromkeys(patterns[0], "pattern") if expected else {}
    return draw(insects, flowers=visible, marks=marks, caption=tiles.verdict(expected, actual))


FULL_COLUMN = _exercise(
    "full_column",
    cases=lambda: tiles.by_size((cells,) for cells in _shapes()),
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        _("The four cells of a column have one number in common. Which of the two is it?"),
        _("Make a list of every insect's column number. How often does a full column's number appear in it?"),
        _(
            "For each column number, count how often it is in your list. "
            "If any count is 4, the answer is True."
        ),
    ],
    gaps=["columns.count([[col]])", "ROWS"],
    mistakes=mistakes.FULL_COLUMN,
)

FULL_ROW = _exercise(
    "full_row",
    cases=lambda: tiles.by_size((cells,) for cells in _shapes()),
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        _("This is full_column, turned on its side. How many tiles does a row have?"),
        _("The cells of a row share their first number. Make a list of every insect's row number."),
        _("For each row number, count how often it is in your list. If any count is 5, the answer is True."),
    ],
    gaps=["[row for row, col in insects]", "COLS"],
    mistakes=mistakes.FULL_ROW,
)

FOUR_FLOWERS = _exercise(
    "four_flowers",
    cases=lambda: tiles.by_size(_flower_cases()),
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        _("Where the insects stand doesn't matter here, only what they stand on. There may be five of them."),
        _("Make a list of the flowers under the insects: flowers[cell] for each cell."),
        _("For each kind in your list, count how often it appears. If any count is 4, the answer is True."),
    ],
    gaps=["flowers[cell]", "kinds.count(kind) == 4"],
    mistakes=mistakes.FOUR_FLOWERS,
)


ROUND_POINTS = _exercise(
    "round_points",
    cases=_points_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        _("You have a function for each of the three patterns. What is each worth?"),
        _(
            "Two patterns can hold at once, and then only the higher one counts. "
            "So the order of your tests matters."
        ),
        _(
            "Test for the 3 points first, then the 2, then the 1, and return as soon as one holds. "
            "Otherwise return 0."
        ),
    ],
    gaps=["four_flowers(insects, flowers)", "full_row(insects)", "full_column(insects)"],
    mistakes=mistakes.ROUND_POINTS,
)

EXERCISES = [FULL_COLUMN, FULL_ROW, FOUR_FLOWERS, ROUND_POINTS]
