"""Lesson 04: Scoring."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import combinations, permutations
from typing import Any

from kit import flower
from kit.course.shared import tiles
from kit.course.shared.tiles import BOARD, COLUMN_LINES, DIAGONAL_LINES, ROW_LINES
from kit.flower import rules
from kit.flower.display.picture import draw
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers, four_flowers, full_column, full_row
from kit.language import _
from kit.learner_code.forms import NUMBER, Form, members, word
from kit.tutor.exercise import Arguments, Exercise, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---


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


def _draw(case: Arguments, expected: Any, actual: Any) -> Picture:
    insects = case[0]
    visible = rules.visible_flowers(*case) if len(case) == 2 else {}
    alike = [{cell for cell in visible if visible[cell] == kind} for kind in FLOWERS]
    patterns = [
        cells for cells in [*alike, *ROW_LINES, *COLUMN_LINES] if len(cells) >= 4 and cells <= insects
    ]
    marks = dict.fromkeys(patterns[0], "pattern") if expected else {}
    return draw(insects, flowers=visible, marks=marks, caption=tiles.verdict(expected, actual))


def _draw_flowers(case: Arguments, expected: Any, actual: Any) -> Picture:
    caption = tiles.verdict(expected, actual) if isinstance(expected, int) else ""
    return flower.draw(case[0], flowers=flower.visible_flowers(*case), caption=caption)


def _most(values: Iterable[object]) -> int:
    return max(Counter(values).values(), default=0)


def _in_a_row(insects: set[Cell]) -> int:
    return _most(row for row, col in insects)


def _kinds(insects: set[Cell], flowers: Flowers) -> list[str]:
    return [flowers[cell] for cell in sorted(insects)]


def _line_mistakes(words: list[tuple[str, str, str]], lines: list[set[Cell]], axis: int) -> list[Mistake]:
    """What goes wrong with columns and with rows alike. A line's cells all have the same `cell[axis]`."""
    skipped, one_only, scattered, only_counts, too_few = words
    size = len(lines[0])

    def among(some: list[set[Cell]]) -> Any:
        return lambda insects: any(line <= insects for line in some)

    return [
        Mistake(*skipped, [among(lines[:-1]), among(lines[1:]), among(lines[:-2])]),
        Mistake(*one_only, [among(lines[:1]), among(lines[-1:])]),
        Mistake(*scattered, lambda insects: len({cell[1 - axis] for cell in insects}) == size),
        Mistake(
            *only_counts,
            [lambda insects: len(insects) >= size, *[lambda insects: len(insects) == size] * (size == 4)],
        ),
        Mistake(
            *too_few,
            [lambda insects: len({cell[axis] for cell in insects}) == 1, lambda insects: bool(insects)],
            sign=lambda case, expected, actual: actual and len({cell[axis] for cell in case[0]}) == 1,
        ),
        Mistake(
            "diagonal",
            _("Counting diagonals"),
            _("Your function counts a diagonal. Diagonals score nothing."),
            among(lines + DIAGONAL_LINES),
        ),
    ]


# --- count_in_column ---


def count_in_column(insects: set[Cell], column: int) -> int:
    """How many of the insects stand in this column."""
    columns = [col for row, col in insects]
    return columns.count(column)


def _draw_column(case: Arguments, expected: int, actual: Any) -> Picture:
    marks = dict.fromkeys(tiles.COLUMN_LINES[case[1]], "pattern")
    return flower.draw(case[0], marks=marks, caption=tiles.verdict(expected, actual))


COUNT_IN_COLUMN = Exercise(
    count_in_column,
    extra=True,
    cases=lambda: tiles.by_size(
        (cells, column)
        for cells in [{(1, 2)}, set(), *tiles.COLUMN_LINES, *(c for start, c in tiles.crowds(20, most=5))]
        for column in range(COLS)
    ),
    smaller=tiles.one_insect_fewer,
    picture=_draw_column,
    hints=[
        _("A cell is (row, col). Only its second number matters here."),
        _("[col for row, col in insects] is a list of every insect's column."),
        _("Use .count on that list, to see how often column is in it."),
    ],
    gaps=["col", "columns.count([[column]])"],
    mistakes=[
        Mistake(
            "counts-a-row",
            _("Counting a row instead of a column"),
            _("Your function counts the insects in a row. The column is a cell's second number."),
            lambda insects, column: sum(cell[0] == column for cell in insects),
        ),
        Mistake(
            "at-most-one",
            _("Never counting more than one"),
            _("Your function never counts more than 1. It should count every insect in the column."),
            lambda insects, column: min(count_in_column(insects, column), 1),
        ),
    ],
)

# --- full_column ---


def _in_a_column(insects: set[Cell]) -> int:
    return _most(col for row, col in insects)


_COLUMN_WORDS = [
    (
        "column-skipped",
        _("Skipping a column"),
        _("Your function never finds this column. The columns are numbered 0 to 4: look at each."),
    ),
    (
        "one-column-only",
        _("Looking at only one column"),
        _("Your function finds only one of the columns. Any of them can be the full one."),
    ),
    (
        "scattered",
        _("Accepting insects in different columns"),
        _("Your function accepts insects that are spread over different columns. They must all share one."),
    ),
    (
        "only-counts",
        _("Only counting the insects"),
        _("Your function only counts the insects. They must also stand in one column."),
    ),
    (
        "too-few",
        _("Accepting a column that is not full"),
        _("Your function accepts a column that is not full. Each of its 4 tiles needs an insect."),
    ),
]

FULL_COLUMN = rule_exercise(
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
    mistakes=[
        Mistake(
            "rows-and-columns-swapped",
            _("Looking at rows instead of columns"),
            _("Your function looks along rows. A column goes down: its cells share their second number."),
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
            _("Letting a fifth insect spoil the column"),
            _(
                "Your function misses a full column when a fifth insect stands elsewhere. "
                "That spoils nothing."
            ),
            lambda insects: len(insects) == 4 and full_column(insects),
            sign=lambda case, expected, actual: expected and len(case[0]) == 5,
        ),
        Mistake(
            "three-is-enough",
            _("Accepting three in a column"),
            _("Your function is content with three insects in a column. A column has 4 tiles."),
            lambda insects: _in_a_column(insects) >= 3,
            sign=lambda case, expected, actual: actual and _in_a_column(case[0]) == 3,
        ),
        *_line_mistakes(_COLUMN_WORDS, COLUMN_LINES, 1),
    ],
)

# --- full_row ---

_ROW_WORDS = [
    (
        "row-skipped",
        _("Skipping a row"),
        _("Your function never finds this row. The rows are numbered 0 to 3: look at each."),
    ),
    (
        "one-row-only",
        _("Looking at only one row"),
        _("Your function finds only one of the rows. Any of them can be the full one."),
    ),
    (
        "scattered",
        _("Accepting insects in different rows"),
        _("Your function accepts insects that are spread over different rows. They must all share one."),
    ),
    (
        "only-counts",
        _("Only counting the insects"),
        _("Your function only counts the insects. They must also stand in one row."),
    ),
    (
        "too-few",
        _("Accepting a row that is not full"),
        _("Your function accepts a row that is not full. Each of its 5 tiles needs an insect."),
    ),
]

FULL_ROW = rule_exercise(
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
    mistakes=[
        Mistake(
            "four-in-a-row",
            _("Accepting four in a row"),
            _(
                "Your function is content with four insects in a row. "
                "A row has 5 tiles, and all must be filled."
            ),
            [lambda insects: _in_a_row(insects) >= 4, lambda insects: _in_a_row(insects) == 4],
            sign=lambda case, expected, actual: actual and _in_a_row(case[0]) == 4,
        ),
        Mistake(
            "looks-at-columns",
            _("Looking at columns instead of rows"),
            _("Your function looks down columns. A row goes across: its cells share their first number."),
            full_column,
        ),
        Mistake(
            "never-true",
            _("Never finding a full row"),
            _(
                "Your function never says True, not even for a full row. Print what it counts or looks for. "
                "A row has five cells, which share their first number."
            ),
            lambda insects: False,
        ),
        *_line_mistakes(_ROW_WORDS, ROW_LINES, 0),
    ],
)

# --- flowers_under ---


def flowers_under(insects: set[Cell], flowers: Flowers) -> list[str]:
    """A list with the flower under each insect."""
    return [flowers[cell] for cell in insects]


FLOWERS_UNDER = Exercise(
    flowers_under,
    extra=True,
    cases=lambda: tiles.by_size(_flower_cases())[1::7],
    form=Form(_("a list of flower names"), lambda answer: sorted(map(word, members(answer)))),
    smaller=tiles.one_insect_fewer,
    picture=_draw_flowers,
    hints=[
        _("flowers[cell] is the name of the flower on one cell."),
        _("The birthday example turns guests into months. You turn cells into flowers."),
        _("In square brackets, write flowers[cell] and then a loop over insects. Return that list."),
    ],
    gaps=["flowers[cell]", "insects"],
    mistakes=[
        Mistake(
            "repeats-dropped",
            _("Listing each kind only once"),
            _("Your answer has each kind only once. A set drops the repeats, so use a list."),
            lambda *case: set(flowers_under(*case)),
        ),
        Mistake(
            "whole-garden",
            _("Listing all 20 flowers"),
            _("Your list has all 20 flowers. Loop over the insects, not over the whole board."),
            lambda insects, flowers: list(flowers.values()),
        ),
    ],
)

# --- four_flowers ---

FOUR_FLOWERS = rule_exercise(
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
    mistakes=[
        Mistake(
            "fifth-spoils",
            _("Letting a fifth insect spoil four of a kind"),
            _(
                "Your function misses four of a kind when a fifth insect stands on another flower. "
                "That spoils nothing."
            ),
            lambda insects, flowers: len(insects) == 4 and four_flowers(insects, flowers),
        ),
        Mistake(
            "one-kind-counted",
            _("Missing some fours of a kind among five insects"),
            _(
                "Your function misses four of a kind here, where there is a fifth insect. "
                "Any of the five may be the odd one out."
            ),
            [
                lambda *case, at=at: (
                    (kinds := _kinds(*case)) != [] and kinds.count(kinds[at % len(kinds)]) == 4
                )
                for at in range(5)
            ],
            sign=lambda case, expected, actual: expected and len(case[0]) == 5,
        ),
        Mistake(
            "three-and-two",
            _("Accepting two kinds of flower when neither makes four"),
            _(
                "Your function accepts two kinds of flower, though neither is there four times. "
                "Two kinds need not mean four and one."
            ),
            lambda insects, flowers: len(insects) - len(set(_kinds(insects, flowers))) == 3,
            sign=lambda case, expected, actual: actual and len(case[0]) >= 4 and len(set(_kinds(*case))) == 2,
        ),
        Mistake(
            "three-is-enough",
            _("Accepting three of a kind"),
            _("Your function is content with three of a kind. It takes four."),
            lambda insects, flowers: _most(_kinds(insects, flowers)) >= 3,
        ),
        Mistake(
            "all-alike",
            _("Asking only whether all flowers are alike"),
            _(
                "Your function asks whether all the flowers are the same. One insect alone passes that test. "
                "Count them."
            ),
            [
                lambda insects, flowers: len(set(_kinds(insects, flowers))) == 1,
                lambda insects, flowers: len(set(_kinds(insects, flowers))) <= 1,
            ],
            shows=lambda case: bool(case[0]),
        ),
        Mistake(
            "four-different",
            _("Counting different flowers"),
            _(
                "Your function counts how many different kinds there are. "
                "It should find four of the same kind."
            ),
            [
                lambda insects, flowers: len(set(_kinds(insects, flowers))) == 4,
                lambda insects, flowers: len(set(_kinds(insects, flowers))) >= 4,
            ],
        ),
        Mistake(
            "kind-forgotten",
            _("Forgetting one kind of flower"),
            _(
                "Your function never finds four of this kind of flower. The kinds are {names}.",
                names=", ".join(FLOWERS),
            ),
            [
                lambda insects, flowers, kind=kind: (
                    four_flowers(insects, flowers) and _kinds(insects, flowers).count(kind) < 4
                )
                for kind in FLOWERS
            ],
        ),
        Mistake(
            "one-kind-only",
            _("Looking for only one kind of flower"),
            _(
                "Your function finds four of only one kind of flower, and here they are of another kind. "
                "Any of these counts: {names}.",
                names=", ".join(FLOWERS),
            ),
            [lambda *case, kind=kind: _kinds(*case).count(kind) == 4 for kind in FLOWERS],
        ),
        Mistake(
            "always-true",
            _("Saying True whatever the insects stand on"),
            _(
                "Your function always says True. The board always has four of each kind: "
                "count only those under an insect."
            ),
            lambda insects, flowers: True,
        ),
    ],
)

# --- round_points ---


@cache
def _points_cases() -> list[Arguments]:
    flowers = shuffled_flowers(0)
    return tiles.by_size([*((cells, flowers) for cells in _shapes()), *_flower_cases()])


def _patterns(insects: set[Cell], flowers: Flowers) -> list[int]:
    holds = [full_column(insects), full_row(insects), four_flowers(insects, flowers)]
    return [points for points, held in enumerate(holds, 1) if held]


ROUND_POINTS = rule_exercise(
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
    mistakes=[
        Mistake(
            "points-added",
            _("Adding the points of two patterns"),
            _("Your function adds the points of two patterns. Only the higher one counts."),
            lambda *case: sum(_patterns(*case)),
        ),
        Mistake(
            "lower-pattern-wins",
            _("Letting the lower pattern win"),
            _("Two patterns hold here, and your function picks the lower one. The higher one counts."),
            lambda *case: min(_patterns(*case), default=0),
            sign=lambda case, expected, actual: actual in _patterns(*case),
        ),
        Mistake(
            "points-mixed-up",
            _("Mixing up what the patterns are worth"),
            _("Your function mixes up the points. A column is worth 1, a row 2, and four of a kind 3."),
            [
                lambda *case, worth=worth, pick=pick: pick([worth[p - 1] for p in _patterns(*case)] or [0])
                for worth in list(permutations((1, 2, 3)))[1:]
                for pick in (max, lambda points: points[-1])
            ],
        ),
        Mistake(
            "four-in-a-row",
            _("Giving points for four in a row"),
            _(
                "Your function gives points for four insects in a row. "
                "A row has 5 tiles, and all must be filled."
            ),
            lambda insects, flowers: max(rules.round_points(insects, flowers), 2 * (_in_a_row(insects) == 4)),
            sign=lambda case, expected, actual: expected == 0 and _in_a_row(case[0]) == 4,
        ),
        Mistake(
            "fifth-spoils",
            _("Letting a fifth insect spoil a pattern"),
            _(
                "Your function misses a pattern of four when a fifth insect stands elsewhere. "
                "That spoils nothing."
            ),
            lambda insects, flowers: (
                2 * full_row(insects) if len(insects) == 5 else rules.round_points(insects, flowers)
            ),
            sign=lambda case, expected, actual: len(case[0]) == 5 and expected != 2 and actual < expected,
        ),
        Mistake(
            "pattern-forgotten",
            _("Forgetting one of the patterns"),
            _(
                "Your function never gives the points for this pattern. There are three: "
                "column, row and four of a kind."
            ),
            [lambda *case, lost=lost: max(set(_patterns(*case)) - {lost}, default=0) for lost in (1, 2, 3)],
        ),
        Mistake(
            "always-scores",
            _("Giving points with no pattern"),
            _(
                "Your function gives the same points whatever the board. "
                "Does it call its tests, with their arguments?"
            ),
            [lambda *case, points=points: points for points in (1, 2, 3)],
        ),
    ],
)

# --- rainbow_points ---


def rainbow_points(insects: set[Cell], flowers: Flowers) -> int:
    """The points as round_points gives them, but with 2 for five different flowers."""
    kinds = {flowers[cell] for cell in insects}
    if len(kinds) == 5:
        return 2
    return flower.round_points(insects, flowers)


def _rainbow_cases() -> list[Arguments]:
    """Besides the usual patterns: each column with each fifth insect, some of which make a rainbow."""
    garden = flower.sample_flowers()
    columns = [(line | {cell}, garden) for line in tiles.COLUMN_LINES for cell in garden]
    return tiles.by_size([*_points_cases()[::3], *columns])


def _is_rainbow(insects: set[Cell], flowers: Flowers) -> bool:
    return len(set(flowers_under(insects, flowers))) == 5


RAINBOW_POINTS = Exercise(
    rainbow_points,
    extra=True,
    cases=_rainbow_cases,
    form=NUMBER,
    smaller=tiles.one_insect_fewer,
    picture=_draw_flowers,
    hints=[
        _("A set holds each kind only once. How big is the set of flowers under a rainbow?"),
        _("A rainbow beats a column. It can never have four of a kind."),
        _("Return 2 for a rainbow. For everything else, return what flower.round_points says."),
    ],
    gaps=["flowers[cell]", "len(kinds) == 5"],
    mistakes=[
        Mistake(
            "usual-wins-dropped",
            _("Dropping the usual ways to win"),
            _("Your function scores only rainbows. The usual patterns still count."),
            lambda *case: 2 * _is_rainbow(*case),
        ),
        Mistake(
            "column-first",
            _("Letting a column beat a rainbow"),
            _("These insects make a column and a rainbow. Only the higher one counts."),
            lambda *case: flower.round_points(*case) or 2 * _is_rainbow(*case),
        ),
        Mistake(
            "small-rainbow",
            _("Scoring a rainbow of fewer than five"),
            _("Your function scores a rainbow with fewer than five insects. It takes all five."),
            [
                lambda insects, flowers, least=least: (
                    2
                    if least <= len(insects) == len(set(flowers_under(insects, flowers)))
                    else flower.round_points(insects, flowers)
                )
                for least in (0, 4)
            ],
        ),
    ],
)
