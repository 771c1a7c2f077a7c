"""The mistakes that learners make in lesson 04."""

from collections import Counter
from collections.abc import Iterable
from itertools import permutations
from typing import Any

from kit.course.cases.tiles import COLUMN_LINES, DIAGONAL_LINES, ROW_LINES
from kit.flower import rules
from kit.flower.rules import FLOWERS, ROWS, Cell, Flowers, four_flowers, full_column, full_row
from kit.language import _
from kit.tutor.exercise import Mistake


def _most(values: Iterable[object]) -> int:
    return max(Counter(values).values(), default=0)


def _in_a_row(insects: set[Cell]) -> int:
    return _most(row for row, col in insects)


def _in_a_column(insects: set[Cell]) -> int:
    return _most(col for row, col in insects)


def _kinds(insects: set[Cell], flowers: Flowers) -> list[str]:
    return [flowers[cell] for cell in sorted(insects)]


_COLUMN_WORDS = [
    ("column-skipped", _("Skipping a column"),
        _("Your function never finds this column. The columns are numbered 0 to 4: look at each.")),
    ("one-column-only", _("Looking at only one column"),
        _("Your function finds only one of the columns. Any of them can be the full one.")),
    ("scattered", _("Accepting insects in different columns"),
        _("Your function accepts insects that are spread over different columns. They must all share one.")),
    ("only-counts", _("Only counting the insects"),
        _("Your function only counts the insects. They must also stand in one column.")),
    ("too-few", _("Accepting a column that is not full"),
        _("Your function accepts a column that is not full. Each of its 4 tiles needs an insect.")),
]  # fmt: skip
_ROW_WORDS = [
    ("row-skipped", _("Skipping a row"),
        _("Your function never finds this row. The rows are numbered 0 to 3: look at each.")),
    ("one-row-only", _("Looking at only one row"),
        _("Your function finds only one of the rows. Any of them can be the full one.")),
    ("scattered", _("Accepting insects in different rows"),
        _("Your function accepts insects that are spread over different rows. They must all share one.")),
    ("only-counts", _("Only counting the insects"),
        _("Your function only counts the insects. They must also stand in one row.")),
    ("too-few", _("Accepting a row that is not full"),
        _("Your function accepts a row that is not full. Each of its 5 tiles needs an insect.")),
]  # fmt: skip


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
        Mistake("diagonal", _("Counting diagonals"),
            _("Your function counts a diagonal. Diagonals score nothing."),
            among(lines + DIAGONAL_LINES)),
    ]  # fmt: skip


FULL_COLUMN = [
    Mistake("rows-and-columns-swapped", _("Looking at rows instead of columns"),
        _("Your function looks along rows. A column goes down: its cells share their second number."),
        [
            lambda insects: _in_a_row(insects) >= 4,
            lambda insects: _in_a_row(insects) == 4,
            full_row,
            lambda insects: any({(row, col) for col in range(4)} <= insects for row in range(ROWS)),
            lambda insects: len(insects) == 4 and _in_a_row(insects) == 4,
        ]),
    Mistake("fifth-spoils", _("Letting a fifth insect spoil the column"),
        _("Your function misses a full column when a fifth insect stands elsewhere. That spoils nothing."),
        lambda insects: len(insects) == 4 and full_column(insects),
        sign=lambda case, expected, actual: expected and len(case[0]) == 5),
    Mistake("three-is-enough", _("Accepting three in a column"),
        _("Your function is content with three insects in a column. A column has 4 tiles."),
        lambda insects: _in_a_column(insects) >= 3,
        sign=lambda case, expected, actual: actual and _in_a_column(case[0]) == 3),
    *_line_mistakes(_COLUMN_WORDS, COLUMN_LINES, 1),
]  # fmt: skip


FULL_ROW = [
    Mistake("four-in-a-row", _("Accepting four in a row"),
        _("Your function is content with four insects in a row. A row has 5 tiles, and all must be filled."),
        [lambda insects: _in_a_row(insects) >= 4, lambda insects: _in_a_row(insects) == 4],
        sign=lambda case, expected, actual: actual and _in_a_row(case[0]) == 4),
    Mistake("looks-at-columns", _("Looking at columns instead of rows"),
        _("Your function looks down columns. A row goes across: its cells share their first number."),
        full_column),
    Mistake("never-true", _("Never finding a full row"),
        _("Your function never says True, not even for a full row. Print what it counts or looks for. "
          "A row has five cells, which share their first number."),
        lambda insects: False),
    *_line_mistakes(_ROW_WORDS, ROW_LINES, 0),
]  # fmt: skip


FOUR_FLOWERS = [
    Mistake("fifth-spoils", _("Letting a fifth insect spoil four of a kind"),
        _("Your function misses four of a kind when a fifth insect stands on another flower. "
          "That spoils nothing."),
        lambda insects, flowers: len(insects) == 4 and four_flowers(insects, flowers)),
    Mistake("one-kind-counted", _("Missing some fours of a kind among five insects"),
        _("Your function misses four of a kind here, where there is a fifth insect. "
          "Any of the five may be the odd one out."),
        [
            lambda *case, at=at: (kinds := _kinds(*case)) != [] and kinds.count(kinds[at % len(kinds)]) == 4
            for at in range(5)
        ],
        sign=lambda case, expected, actual: expected and len(case[0]) == 5),
    Mistake("three-and-two", _("Accepting two kinds of flower when neither makes four"),
        _("Your function accepts two kinds of flower, though neither is there four times. "
          "Two kinds need not mean four and one."),
        lambda insects, flowers: len(insects) - len(set(_kinds(insects, flowers))) == 3,
        sign=lambda case, expected, actual: actual and len(case[0]) >= 4 and len(set(_kinds(*case))) == 2),
    Mistake("three-is-enough", _("Accepting three of a kind"),
        _("Your function is content with three of a kind. It takes four."),
        lambda insects, flowers: _most(_kinds(insects, flowers)) >= 3),
    Mistake("all-alike", _("Asking only whether all flowers are alike"),
        _("Your function asks whether all the flowers are the same. One insect alone passes that test. "
          "Count them."),
        [
            lambda insects, flowers: len(set(_kinds(insects, flowers))) == 1,
            lambda insects, flowers: len(set(_kinds(insects, flowers))) <= 1,
        ],
        shows=lambda case: bool(case[0])),
    Mistake("four-different", _("Counting different flowers"),
        _("Your function counts how many different kinds there are. It should find four of the same kind."),
        [
            lambda insects, flowers: len(set(_kinds(insects, flowers))) == 4,
            lambda insects, flowers: len(set(_kinds(insects, flowers))) >= 4,
        ]),
    Mistake("kind-forgotten", _("Forgetting one kind of flower"),
        _("Your function never finds four of this kind of flower. The kinds are {names}.",
          names=", ".join(FLOWERS)),
        [
            lambda insects, flowers, kind=kind: (
                four_flowers(insects, flowers) and _kinds(insects, flowers).count(kind) < 4
            )
            for kind in FLOWERS
        ]),
    Mistake("one-kind-only", _("Looking for only one kind of flower"),
        _("Your function finds four of only one kind of flower, and here they are of another kind. "
          "Any of these counts: {names}.", names=", ".join(FLOWERS)),
        [lambda *case, kind=kind: _kinds(*case).count(kind) == 4 for kind in FLOWERS]),
    Mistake("always-true", _("Saying True whatever the insects stand on"),
        _("Your function always says True. The board always has four of each kind: "
          "count only those under an insect."),
        lambda insects, flowers: True),
]  # fmt: skip


def _patterns(insects: set[Cell], flowers: Flowers) -> list[int]:
    holds = [full_column(insects), full_row(insects), four_flowers(insects, flowers)]
    return [points for points, held in enumerate(holds, 1) if held]


ROUND_POINTS = [
    Mistake("points-added", _("Adding the points of two patterns"),
        _("Your function adds the points of two patterns. Only the higher one counts."),
        lambda *case: sum(_patterns(*case))),
    Mistake("lower-pattern-wins", _("Letting the lower pattern win"),
        _("Two patterns hold here, and your function picks the lower one. The higher one counts."),
        lambda *case: min(_patterns(*case), default=0),
        sign=lambda case, expected, actual: actual in _patterns(*case)),
    Mistake("points-mixed-up", _("Mixing up what the patterns are worth"),
        _("Your function mixes up the points. A column is worth 1, a row 2, and four of a kind 3."),
        [
            lambda *case, worth=worth, pick=pick: pick([worth[p - 1] for p in _patterns(*case)] or [0])
            for worth in list(permutations((1, 2, 3)))[1:]
            for pick in (max, lambda points: points[-1])
        ]),
    Mistake("four-in-a-row", _("Giving points for four in a row"),
        _("Your function gives points for four insects in a row. "
          "A row has 5 tiles, and all must be filled."),
        lambda insects, flowers: max(rules.round_points(insects, flowers), 2 * (_in_a_row(insects) == 4)),
        sign=lambda case, expected, actual: expected == 0 and _in_a_row(case[0]) == 4),
    Mistake("fifth-spoils", _("Letting a fifth insect spoil a pattern"),
        _("Your function misses a pattern of four when a fifth insect stands elsewhere. "
          "That spoils nothing."),
        lambda insects, flowers: (
            2 * full_row(insects) if len(insects) == 5 else rules.round_points(insects, flowers)
        ),
        sign=lambda case, expected, actual: len(case[0]) == 5 and expected != 2 and actual < expected),
    Mistake("pattern-forgotten", _("Forgetting one of the patterns"),
        _("Your function never gives the points for this pattern. There are three: "
          "column, row and four of a kind."),
        [lambda *case, lost=lost: max(set(_patterns(*case)) - {lost}, default=0) for lost in (1, 2, 3)]),
    Mistake("always-scores", _("Giving points with no pattern"),
        _("Your function gives the same points whatever the board. "
          "Does it call its tests, with their arguments?"),
        [lambda *case, points=points: points for points in (1, 2, 3)]),
]  # fmt: skip
