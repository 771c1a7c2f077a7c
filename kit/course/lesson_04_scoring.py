"""Lesson 04: full_column, full_row, four_flowers and round_points."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, permutations
from typing import Any

from kit.course.cases import tiles
from kit.course.cases.tiles import BOARD
from kit.drawing.svg import Picture
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers, four_flowers, full_column, full_row
from kit.tutor.exercise import Arguments, Mistake

LESSON = "04_scoring"

_COLUMNS = [{(row, col) for row in range(ROWS)} for col in range(COLS)]
_ROWS = [{(row, col) for col in range(COLS)} for row in range(ROWS)]
_DIAGONALS = [
    {(row, first + row * way) for row in range(ROWS)} for first, way in [(0, 1), (1, 1), (3, -1), (4, -1)]
]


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
    shapes += [near for line in _COLUMNS + _ROWS for near in _near_misses(line)]
    shapes += [near for line in _DIAGONALS for near in [line, *_plus_one(line)[::3]]]
    shapes += [
        set(part) for line in _COLUMNS + _ROWS for size in (2, 3) for part in combinations(sorted(line), size)
    ]
    for order in (CELLS, sorted(CELLS, key=lambda cell: cell[::-1])):
        shapes += [set(order[first : first + size]) for size in (4, 5) for first in range(16)]
    for _ in range(40):
        column = sorted(dice.choice(_COLUMNS))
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
            (cells, flowers) for cells in [*_COLUMNS, *_ROWS, *(c for _, c in tiles.crowds(60, most=5))]
        ]
    for seed, line in enumerate(_COLUMNS + _ROWS):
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


def _most(values: Iterable[object]) -> int:
    return max(Counter(values).values(), default=0)


def _in_a_row(insects: set[Cell]) -> int:
    return _most(row for row, _ in insects)


def _in_a_column(insects: set[Cell]) -> int:
    return _most(col for _, col in insects)


def _kinds(insects: set[Cell], flowers: Flowers) -> list[str]:
    return [flowers[cell] for cell in sorted(insects)]


def _draw(case: Arguments, expected: Any, actual: Any) -> Picture:
    insects = case[0]
    visible = rules.visible_flowers(*case) if len(case) == 2 else {}
    alike = [{cell for cell in visible if visible[cell] == kind} for kind in FLOWERS]
    patterns = [cells for cells in [*alike, *_ROWS, *_COLUMNS] if len(cells) >= 4 and cells <= insects]
    marks = dict.fromkeys(patterns[0], "pattern") if expected else {}
    return draw(insects, flowers=visible, marks=marks, caption=tiles.verdict(expected, actual))


def _line_mistakes(word: str, lines: list[set[Cell]], axis: int) -> list[Mistake]:
    """What goes wrong with columns and with rows alike. A line's cells all have the same `cell[axis]`."""
    size = len(lines[0])

    def among(some: list[set[Cell]]) -> Any:
        return lambda insects: any(line <= insects for line in some)

    return [
        Mistake(
            f"{word}-skipped",
            f"never look at one of the {word}s",
            f"Your function never finds this {word}. The {word}s are numbered 0 to {len(lines) - 1}: "
            "look at each.",
            [among(lines[:-1]), among(lines[1:]), among(lines[:-2])],
        ),
        Mistake(
            f"one-{word}-only",
            f"look at only one {word}",
            f"Your function finds only one of the {word}s. Any of them can be the full one.",
            [among(lines[:1]), among(lines[-1:])],
        ),
        Mistake(
            "scattered",
            f"accept insects in different {word}s",
            f"Your function accepts insects that are spread over different {word}s. They must all share one.",
            [lambda insects: len({cell[1 - axis] for cell in insects}) == size],
        ),
        Mistake(
            "only-counts",
            "only count the insects",
            f"Your function only counts the insects. They must also stand in one {word}.",
            [lambda insects: len(insects) >= size, *[lambda insects: len(insects) == size] * (size == 4)],
        ),
        Mistake(
            "too-few",
            f"accept a {word} that is not full",
            f"Your function accepts a {word} that is not full. "
            f"A {word} has {size} tiles, and each needs an insect.",
            [lambda insects: len({cell[axis] for cell in insects}) == 1, lambda insects: bool(insects)],
            sign=lambda case, expected, actual: actual and len({cell[axis] for cell in case[0]}) <= 1,
        ),
        Mistake(
            "diagonal",
            "count diagonals",
            "Your function counts a diagonal. Diagonals score nothing.",
            among(lines + _DIAGONALS),
        ),
    ]


FULL_COLUMN = tiles.rule(
    "full_column",
    lesson=LESSON,
    cases=lambda: tiles.by_size((cells,) for cells in _shapes()),
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        "The four cells of a column have one number in common. Which of the two is it?",
        "Make a list of every insect's column number. How often does a full column's number appear in it?",
        "For each column number, count how often it is in your list. If any count is 4, the answer is True.",
    ],
    mistakes=[
        Mistake(
            "rows-and-columns-swapped",
            "look at rows instead of columns",
            "Your function looks along rows. A column goes down: its cells share their second number.",
            [
                lambda insects: _in_a_row(insects) >= 4,
                lambda insects: _in_a_row(insects) == 4,
                full_row,
                lambda insects: any({(row, col) for col in range(4)} <= insects for row in range(ROWS)),
                lambda insects: len(insects) == 4 and _in_a_row(insects) == 4,
            ],
        ),
        Mistake(
            "fifth-spoils",
            "let a fifth insect spoil the column",
            "Your function misses a full column when a fifth insect stands elsewhere. That spoils nothing.",
            lambda insects: len(insects) == 4 and full_column(insects),
            sign=lambda case, expected, actual: expected and len(case[0]) == 5,
        ),
        Mistake(
            "three-is-enough",
            "accept three in a column",
            "Your function is content with three insects in a column. A column has 4 tiles.",
            lambda insects: _in_a_column(insects) >= 3,
            sign=lambda case, expected, actual: actual and _in_a_column(case[0]) == 3,
        ),
        *_line_mistakes("column", _COLUMNS, 1),
    ],
)

FULL_ROW = tiles.rule(
    "full_row",
    lesson=LESSON,
    cases=lambda: tiles.by_size((cells,) for cells in _shapes()),
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        "This is full_column, turned on its side. How many tiles does a row have?",
        "The cells of a row share their first number. Make a list of every insect's row number.",
        "For each row number, count how often it is in your list. If any count is 5, the answer is True.",
    ],
    mistakes=[
        Mistake(
            "four-in-a-row",
            "accept four in a row",
            "Your function is content with four insects in a row. A row has 5 tiles, and all must be filled.",
            [lambda insects: _in_a_row(insects) >= 4, lambda insects: _in_a_row(insects) == 4],
            sign=lambda case, expected, actual: actual and _in_a_row(case[0]) == 4,
        ),
        Mistake(
            "looks-at-columns",
            "look at columns instead of rows",
            "Your function looks down columns. A row goes across: its cells share their first number.",
            full_column,
        ),
        Mistake(
            "never-true",
            "never find a full row",
            "Your function never says True, not even for a full row. Which five cells does it look for? "
            "Print them, and find them on the board.",
            lambda insects: False,
        ),
        *_line_mistakes("row", _ROWS, 0),
    ],
)

FOUR_FLOWERS = tiles.rule(
    "four_flowers",
    lesson=LESSON,
    cases=lambda: tiles.by_size(_flower_cases()),
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        "Where the insects stand doesn't matter here, only what they stand on. There may be five of them.",
        "Make a list of the flowers under the insects: flowers[cell] for each cell.",
        "For each kind in your list, count how often it appears. If any count is 4, the answer is True.",
    ],
    mistakes=[
        Mistake(
            "fifth-spoils",
            "let a fifth insect spoil four of a kind",
            "Your function misses four of a kind when a fifth insect stands on another flower. "
            "That spoils nothing.",
            lambda insects, flowers: len(insects) == 4 and four_flowers(insects, flowers),
        ),
        Mistake(
            "one-kind-counted",
            "count only one insect's kind of flower",
            "Your function finds the four only sometimes: it depends on where the fifth insect stands. "
            "Any of the five may be the odd one out.",
            lambda insects, flowers: (kinds := _kinds(insects, flowers)) != [] and kinds.count(kinds[0]) == 4,
            sign=lambda case, expected, actual: expected and len(case[0]) == 5,
        ),
        Mistake(
            "three-and-two",
            "accept three of one kind and two of another",
            "Your function accepts three of one kind with two of another. "
            "Two kinds need not mean four and one.",
            lambda insects, flowers: len(insects) - len(set(_kinds(insects, flowers))) == 3,
            sign=lambda case, expected, actual: actual and len(case[0]) >= 4 and len(set(_kinds(*case))) == 2,
        ),
        Mistake(
            "three-is-enough",
            "accept three of a kind",
            "Your function is content with three of a kind. It takes four.",
            lambda insects, flowers: _most(_kinds(insects, flowers)) >= 3,
        ),
        Mistake(
            "all-alike",
            "ask only whether all flowers are alike",
            "Your function asks whether all the flowers are the same. One insect alone passes that test. "
            "Count them.",
            [
                lambda insects, flowers: len(set(_kinds(insects, flowers))) == 1,
                lambda insects, flowers: len(set(_kinds(insects, flowers))) <= 1,
            ],
        ),
        Mistake(
            "four-different",
            "count different flowers",
            "Your function counts how many different kinds there are. It should find four of the same kind.",
            [
                lambda insects, flowers: len(set(_kinds(insects, flowers))) == 4,
                lambda insects, flowers: len(set(_kinds(insects, flowers))) >= 4,
            ],
        ),
        Mistake(
            "kind-forgotten",
            "forget one kind of flower",
            f"Your function never finds four of this kind of flower. The kinds are {', '.join(FLOWERS)}.",
            [
                lambda insects, flowers, kind=kind: (
                    four_flowers(insects, flowers) and _kinds(insects, flowers).count(kind) < 4
                )
                for kind in FLOWERS
            ],
        ),
        Mistake(
            "always-true",
            "say True whatever the insects stand on",
            "Your function always says True. The board always has four of each kind: "
            "count only those under an insect.",
            lambda insects, flowers: True,
        ),
    ],
)


def _patterns(insects: set[Cell], flowers: Flowers) -> list[int]:
    holds = [full_column(insects), full_row(insects), four_flowers(insects, flowers)]
    return [points for points, held in enumerate(holds, 1) if held]


ROUND_POINTS = tiles.rule(
    "round_points",
    lesson=LESSON,
    cases=_points_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw,
    hints=[
        "You have a function for each of the three patterns. What is each worth?",
        "Two patterns can hold at once, and then only the higher one counts. "
        "So the order of your tests matters.",
        "Test for the 3 points first, then the 2, then the 1, and return as soon as one holds. "
        "Otherwise return 0.",
    ],
    mistakes=[
        Mistake(
            "points-added",
            "add the points of two patterns",
            "Your function adds the points of two patterns. Only the higher one counts.",
            [lambda *case: sum(_patterns(*case))],
        ),
        Mistake(
            "lower-pattern-wins",
            "let the lower pattern win",
            "Two patterns hold here, and your function picks the lower one. The higher one counts.",
            lambda *case: min(_patterns(*case), default=0),
            sign=lambda case, expected, actual: actual in _patterns(*case),
        ),
        Mistake(
            "points-mixed-up",
            "mix up what the patterns are worth",
            "Your function mixes up the points. A column is worth 1, a row 2, and four of a kind 3.",
            [
                lambda *case, worth=worth, pick=pick: pick([worth[p - 1] for p in _patterns(*case)] or [0])
                for worth in list(permutations((1, 2, 3)))[1:]
                for pick in (max, lambda points: points[-1])
            ],
        ),
        Mistake(
            "four-in-a-row",
            "give points for four in a row",
            "Your function gives points for four insects in a row. "
            "A row has 5 tiles, and all must be filled.",
            lambda insects, flowers: max(rules.round_points(insects, flowers), 2 * (_in_a_row(insects) == 4)),
            sign=lambda case, expected, actual: expected == 0 and _in_a_row(case[0]) == 4,
        ),
        Mistake(
            "fifth-spoils",
            "let a fifth insect spoil a pattern",
            "Your function misses a pattern of four when a fifth insect stands elsewhere. "
            "That spoils nothing.",
            lambda insects, flowers: (
                2 * full_row(insects) if len(insects) == 5 else rules.round_points(insects, flowers)
            ),
            sign=lambda case, expected, actual: len(case[0]) == 5 and expected != 2 and actual < expected,
        ),
        Mistake(
            "pattern-forgotten",
            "forget one of the patterns",
            "Your function never gives the points for this pattern. There are three: "
            "column, row and four of a kind.",
            [lambda *case, lost=lost: max(set(_patterns(*case)) - {lost}, default=0) for lost in (1, 2, 3)],
        ),
        Mistake(
            "always-scores",
            "give points with no pattern",
            "Your function gives the same points whatever the board. "
            "Does it call its tests, with their arguments?",
            [lambda *case, points=points: points for points in (1, 2, 3)],
        ),
    ],
)

EXERCISES = [FULL_COLUMN, FULL_ROW, FOUR_FLOWERS, ROUND_POINTS]
