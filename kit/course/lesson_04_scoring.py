"""Lesson 04: Scoring."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, partial
from itertools import permutations, product
from typing import Any

from kit import flower
from kit.course.shared import patterns, tiles
from kit.course.shared.tiles import COLUMN_LINES, DIAGONAL_LINES, ROW_LINES
from kit.flower import rules
from kit.flower.layouts import shuffled_flowers
from kit.flower.rules import COLS, FLOWERS, ROWS, Cell, Flowers, four_flowers, full_column, full_row
from kit.language import _
from kit.learner_code.forms import NUMBER, Form, members, word
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake, rule_exercise
from kit.view.svg import Picture

# --- What several exercises use ---


def _line_cases() -> list[Arguments]:
    return tiles.by_size((cells,) for cells in patterns.shapes())


def _draw_pattern(case: Arguments, expected: Any, actual: Any) -> Picture:
    """The insects, with their best pattern marked if they should score. The case may have no flowers."""
    insects = case[0]
    visible = rules.visible_flowers(*case) if len(case) == 2 else {}
    alike = [{cell for cell in visible if visible[cell] == kind} for kind in FLOWERS]
    filled = [cells for cells in [*alike, *ROW_LINES, *COLUMN_LINES] if len(cells) >= 4 and cells <= insects]
    marks = dict.fromkeys(filled[0], "pattern") if expected else {}
    return flower.draw(insects, flowers=visible, marks=marks, caption=tiles.verdict(expected, actual))


def _draw_flowers(case: Arguments, expected: Any, actual: Any) -> Picture:
    caption = tiles.verdict(expected, actual) if isinstance(expected, int) else ""
    return flower.draw(case[0], flowers=flower.visible_flowers(*case), caption=caption)


def _largest_count(values: Iterable[object]) -> int:
    """How often the most common value is there."""
    return max(Counter(values).values(), default=0)


def _in_a_row(insects: set[Cell]) -> int:
    """The most insects that stand in any one row."""
    return _largest_count(row for row, col in insects)


def _fills_one_of(lines: list[set[Cell]]) -> Function:
    """A full_column or a full_row that looks at just these lines."""
    return lambda insects: any(line <= insects for line in lines)


def _counts_diagonals(lines: list[set[Cell]]) -> Mistake:
    return Mistake(
        "diagonal",
        _("Counting diagonals"),
        _("Your function counts a diagonal. Diagonals score nothing."),
        _fills_one_of(lines + DIAGONAL_LINES),
    )


# --- count_in_column ---


def count_in_column(insects: set[Cell], column: int) -> int:
    """How many of the insects stand in this column."""
    columns = [col for row, col in insects]
    return columns.count(column)


def _column_cases() -> list[Arguments]:
    boards = [{(1, 2)}, set(), *COLUMN_LINES, *tiles.random_boards(20, most=5)]
    return tiles.by_size(product(boards, range(COLS)))


def _draw_column(case: Arguments, expected: int, actual: Any) -> Picture:
    marks = dict.fromkeys(COLUMN_LINES[case[1]], "pattern")
    return flower.draw(case[0], marks=marks, caption=tiles.verdict(expected, actual))


COUNT_IN_COLUMN = Exercise(
    count_in_column,
    extra=True,
    cases=_column_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_column,
    showcase=({(0, 2), (1, 4), (2, 2), (3, 2)}, 2),
    hints=[
        _("A tile is (row, col). Only its second number matters here."),
        _("[col for row, col in insects] is a list of every insect's column."),
        _("Use .count on that list, to see how often column is in it."),
    ],
    gaps=["col", "columns.count([[column]])"],
    mistakes=[
        Mistake(
            "counts-a-row",
            _("Counting a row instead of a column"),
            _("Your function counts the insects in a row. The column is a tile's second number."),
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
    """The most insects that stand in any one column."""
    return _largest_count(col for row, col in insects)


FULL_COLUMN = rule_exercise(
    "full_column",
    cases=_line_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_pattern,
    hints=[
        _("The four tiles of a column have one number in common. Which of the two is it?"),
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
            _("Your function looks along rows. A column goes down: its tiles share their second number."),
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
        Mistake(
            "column-skipped",
            _("Skipping a column"),
            _("Your function never finds this column. The columns are numbered 0 to 4: look at each."),
            [_fills_one_of(lines) for lines in (COLUMN_LINES[:-1], COLUMN_LINES[1:], COLUMN_LINES[:-2])],
        ),
        Mistake(
            "one-column-only",
            _("Looking at only one column"),
            _("Your function finds only one of the columns. Any of them can be the full one."),
            [_fills_one_of(COLUMN_LINES[:1]), _fills_one_of(COLUMN_LINES[-1:])],
        ),
        Mistake(
            "scattered",
            _("Accepting insects in different columns"),
            _(
                "Your function accepts insects that are spread over different columns. "
                "They must all share one."
            ),
            lambda insects: len({row for row, col in insects}) == 4,
        ),
        Mistake(
            "only-counts",
            _("Only counting the insects"),
            _("Your function only counts the insects. They must also stand in one column."),
            [lambda insects: len(insects) >= 4, lambda insects: len(insects) == 4],
        ),
        Mistake(
            "too-few",
            _("Accepting a column that is not full"),
            _("Your function accepts a column that is not full. Each of its 4 tiles needs an insect."),
            [lambda insects: len({col for row, col in insects}) == 1, lambda insects: bool(insects)],
            sign=lambda case, expected, actual: actual and len({col for row, col in case[0]}) == 1,
        ),
        _counts_diagonals(COLUMN_LINES),
    ],
)

# --- full_row ---


FULL_ROW = rule_exercise(
    "full_row",
    cases=_line_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_pattern,
    hints=[
        _("This is full_column, turned on its side. How many tiles does a row have?"),
        _("The tiles of a row share their first number. Make a list of every insect's row number."),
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
            _("Your function looks down columns. A row goes across: its tiles share their first number."),
            full_column,
        ),
        Mistake(
            "never-true",
            _("Never finding a full row"),
            _(
                "Your function never says True, not even for a full row. Print what it counts or looks for. "
                "A row has five tiles, which share their first number."
            ),
            lambda insects: False,
        ),
        Mistake(
            "row-skipped",
            _("Skipping a row"),
            _("Your function never finds this row. The rows are numbered 0 to 3: look at each."),
            [_fills_one_of(lines) for lines in (ROW_LINES[:-1], ROW_LINES[1:], ROW_LINES[:-2])],
        ),
        Mistake(
            "one-row-only",
            _("Looking at only one row"),
            _("Your function finds only one of the rows. Any of them can be the full one."),
            [_fills_one_of(ROW_LINES[:1]), _fills_one_of(ROW_LINES[-1:])],
        ),
        Mistake(
            "scattered",
            _("Accepting insects in different rows"),
            _("Your function accepts insects that are spread over different rows. They must all share one."),
            lambda insects: len({col for row, col in insects}) == 5,
        ),
        Mistake(
            "only-counts",
            _("Only counting the insects"),
            _("Your function only counts the insects. They must also stand in one row."),
            lambda insects: len(insects) >= 5,
        ),
        Mistake(
            "too-few",
            _("Accepting a row that is not full"),
            _("Your function accepts a row that is not full. Each of its 5 tiles needs an insect."),
            [lambda insects: len({row for row, col in insects}) == 1, lambda insects: bool(insects)],
            sign=lambda case, expected, actual: actual and len({row for row, col in case[0]}) == 1,
        ),
        _counts_diagonals(ROW_LINES),
    ],
)

# --- flowers_under ---


def flowers_under(insects: set[Cell], flowers: Flowers) -> list[str]:
    """A list with the flower under each insect."""
    return [flowers[cell] for cell in insects]


FLOWERS_UNDER = Exercise(
    flowers_under,
    extra=True,
    cases=lambda: tiles.by_size(patterns.flower_cases())[1::7],
    form=Form(_("a list of flower names"), lambda answer: sorted(map(word, members(answer)))),
    smaller=tiles.one_insect_fewer,
    picture=_draw_flowers,
    hints=[
        _("flowers[cell] is the name of the flower on one tile."),
        _("The birthday example turns guests into months. You turn tiles into flowers."),
        _("In square brackets, write flowers[cell] and then a loop over insects. Return that list."),
    ],
    gaps=["flowers[cell]", "insects"],
    mistakes=[
        Mistake(
            "repeats-dropped",
            _("Listing each kind only once"),
            _("Your answer has each kind only once. A set drops the repeats, so use a list."),
            lambda *case: set(flowers_under(*case)),
            code=r"set\(|\{",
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


def _kinds(insects: set[Cell], flowers: Flowers) -> list[str]:
    return [flowers[cell] for cell in sorted(insects)]


def _four_like_insect(number: int, insects: set[Cell], flowers: Flowers) -> bool:
    """Count only the kind of flower that one of the insects stands on."""
    kinds = _kinds(insects, flowers)
    return bool(kinds) and kinds.count(kinds[number % len(kinds)]) == 4


def _four_of(known: set[str], insects: set[Cell], flowers: Flowers) -> bool:
    return any(_kinds(insects, flowers).count(kind) == 4 for kind in known)


FOUR_FLOWERS = rule_exercise(
    "four_flowers",
    cases=lambda: tiles.by_size(patterns.flower_cases()),
    smaller=tiles.one_insect_fewer,
    picture=_draw_pattern,
    hints=[
        _("Where the insects stand doesn't matter here, only what they stand on. There may be five of them."),
        _("Make a list of the flowers under the insects: flowers[cell] for each tile."),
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
            [partial(_four_like_insect, number) for number in range(5)],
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
            lambda insects, flowers: _largest_count(_kinds(insects, flowers)) >= 3,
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
            code=r"set\(|\{|all\(|==|!=",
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
            code=r"set\(|\{",
        ),
        Mistake(
            "kind-forgotten",
            _("Forgetting one kind of flower"),
            _(
                "Your function never finds four of this kind of flower. The kinds are {names}.",
                names=", ".join(FLOWERS),
            ),
            [partial(_four_of, set(FLOWERS) - {kind}) for kind in FLOWERS],
        ),
        Mistake(
            "one-kind-only",
            _("Looking for only one kind of flower"),
            _(
                "Your function finds four of only one kind of flower, and here they are of another kind. "
                "Any of these counts: {names}.",
                names=", ".join(FLOWERS),
            ),
            [partial(_four_of, {kind}) for kind in FLOWERS],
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
    return tiles.by_size([*((cells, flowers) for cells in patterns.shapes()), *patterns.flower_cases()])


def _pattern_points(insects: set[Cell], flowers: Flowers) -> list[int]:
    """The points of each pattern that holds, the lowest first."""
    holds = [full_column(insects), full_row(insects), four_flowers(insects, flowers)]
    return [points for points, held in enumerate(holds, 1) if held]


def _points_by(worth: tuple[int, ...], pick: Function, insects: set[Cell], flowers: Flowers) -> Any:
    """Score with another worth for (column, row, four of a kind). `pick` chooses if several hold."""
    held = [worth[points - 1] for points in _pattern_points(insects, flowers)]
    return pick(held) if held else 0


ROUND_POINTS = rule_exercise(
    "round_points",
    cases=_points_cases,
    smaller=tiles.one_insect_fewer,
    picture=_draw_pattern,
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
            lambda *case: sum(_pattern_points(*case)),
        ),
        Mistake(
            "lower-pattern-wins",
            _("Letting the lower pattern win"),
            _("Two patterns hold here, and your function picks the lower one. The higher one counts."),
            lambda *case: min(_pattern_points(*case), default=0),
            sign=lambda case, expected, actual: actual in _pattern_points(*case),
        ),
        Mistake(
            "points-mixed-up",
            _("Mixing up what the patterns are worth"),
            _("Your function mixes up the points. A column is worth 1, a row 2, and four of a kind 3."),
            [
                partial(_points_by, worth, pick)
                for worth in permutations((1, 2, 3))
                if worth != (1, 2, 3)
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
            [
                lambda *case, lost=lost: max(set(_pattern_points(*case)) - {lost}, default=0)
                for lost in (1, 2, 3)
            ],
        ),
        Mistake(
            "always-scores",
            _("Giving the same points for every board"),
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
    columns = [(line | {cell}, garden) for line in COLUMN_LINES for cell in garden]
    return tiles.by_size([*_points_cases()[::3], *columns])


def _is_rainbow(insects: set[Cell], flowers: Flowers) -> bool:
    return len(set(flowers_under(insects, flowers))) == 5


def _small_rainbow_points(least: int, insects: set[Cell], flowers: Flowers) -> int:
    if least <= len(insects) == len(set(flowers_under(insects, flowers))):
        return 2
    return flower.round_points(insects, flowers)


RAINBOW_POINTS = Exercise(
    rainbow_points,
    extra=True,
    cases=_rainbow_cases,
    form=NUMBER,
    smaller=tiles.one_insect_fewer,
    picture=_draw_flowers,
    showcase=({(0, 0), (0, 1), (0, 2), (0, 3), (1, 4)}, flower.sample_flowers()),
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
            lambda *case: 2 if _is_rainbow(*case) else 0,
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
            [partial(_small_rainbow_points, least) for least in (0, 4)],
        ),
    ],
)
