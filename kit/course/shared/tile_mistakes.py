"""The mistakes with edges and directions that come back in lessons 01 to 03."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations

from kit.course.shared.tiles import BOARD, DIAGONALS, FAR, anywhere, around, box
from kit.flower.rules import DIRECTIONS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments, Function, Judge, Mistake


def only_extra(test: Callable[..., bool]) -> Judge:
    """A sign: nothing is missing, and `test(cell, *arguments)` holds for each cell too many."""
    return lambda case, expected, actual: expected < actual and all(test(c, *case) for c in actual - expected)


def only_missing(test: Callable[..., bool]) -> Judge:
    """A sign: nothing is extra, and `test(cell, *arguments)` holds for each missing cell."""
    return lambda case, expected, actual: actual < expected and all(test(c, *case) for c in expected - actual)


def edge_mistakes(
    solve: Function, *, sets: bool = True, leave_out: Sequence[str] = (), no_test: Sequence[Function] = ()
) -> list[Mistake]:
    """The ways to misjudge the board's edges. `solve(inside, *arguments)` is right if `inside` is.

    `sets` says whether the answers are sets of cells. `leave_out` has the ids that don't fit the exercise.
    `no_test` are more wrong solutions that never ask whether a cell is on the board.
    """

    def on(*boxes: tuple[int, int, int, int]) -> list[Function]:
        """The solution on other boards, each given as (first row, last row, first column, last column)."""
        return [partial(solve, box(*limits)) for limits in boxes]

    mistakes = [
        Mistake(
            "rows-and-columns-swapped",
            _("Swapping rows and columns"),
            _(
                "Your function has rows and columns the wrong way round. "
                "A tile is (row, col), and the board has 4 rows and 5 columns."
            ),
            on((0, 4, 0, 3)),
        ),
        Mistake(
            "counts-from-one",
            _("Counting rows and columns from 1"),
            _("Your function counts from 1. The rows are numbered 0 to 3, and the columns 0 to 4."),
            on((1, 4, 1, 5)),
        ),
        Mistake(
            "zero-left-out",
            _("Leaving out row 0 or column 0"),
            _(
                "Your function leaves out row 0 or column 0. "
                "Counting starts at 0, so they are on the board too."
            ),
            on((1, 3, 1, 4), (1, 3, 0, 4), (0, 3, 1, 4)),
        ),
        Mistake(
            "last-left-out",
            _("Leaving out the last row or column"),
            _(
                "Your function leaves out the last row or the last column. "
                "The rows are numbered 0 to 3, and the columns 0 to 4."
            ),
            on((0, 2, 0, 3), (0, 2, 0, 4), (0, 3, 0, 3)),
        ),
        Mistake(
            "off-board",
            _("Allowing tiles that are off the board"),
            _(
                "Your function allows tiles that are off the board. "
                "Is the right tile tested, and against all four edges?"
            ),
            [*on((-FAR, FAR, -FAR, FAR), (-FAR, 4, -FAR, 5)), *no_test],
            sign=only_extra(lambda cell, *case: cell not in BOARD) if sets else None,
        ),
        Mistake(
            "past-the-edge",
            _("Going past the bottom or right edge"),
            _(
                "Your function goes past the bottom or the right edge. "
                "There are 4 rows and 5 columns, so the last row is number 3 and the last column number 4."
            ),
            on((0, 4, 0, 5), (0, 4, 0, 4), (0, 3, 0, 5), (0, FAR, 0, FAR)),
        ),
        Mistake(
            "negative-cells",
            _("Allowing negative rows or columns"),
            _("Your function goes past the top or the left edge: it allows a row or a column below 0."),
            on((-FAR, 3, -FAR, 4), (-FAR, 3, 0, 4), (0, 3, -FAR, 4)),
        ),
    ]
    return [mistake for mistake in mistakes if mistake.id not in leave_out]


def wraps_round(wrong: Function | list[Function], sign: Judge | None = None) -> Mistake:
    return Mistake(
        "wraps-round",
        _("Wrapping round the edge"),
        _(
            "Your function wraps round the edge: it leaves on one side and comes back on the other. "
            "The board simply ends there."
        ),
        wrong,
        sign=sign,
    )


def direction_missing(solve: Function) -> Mistake:
    """`solve(directions, *arguments)` is right if it is given all four."""
    return Mistake(
        "direction-missing",
        _("Leaving out a direction"),
        _("Your function finds nothing in some direction. It must work up, down, left and right."),
        [partial(solve, ways) for count in (3, 2) for ways in combinations(DIRECTIONS, count)],
    )


def has_diagonal(case: Arguments, expected: set[Cell], actual: set[Cell]) -> bool:
    """A sign: some diagonal cell is there, and nothing from further away."""
    block = {case[0], *around(case[0], DIRECTIONS + DIAGONALS, anywhere)}
    return bool(around(case[0], DIAGONALS) & actual) and actual <= block


def answer_swapped(solution: Function) -> Mistake:
    return Mistake(
        "answers-col-row",
        _("Answering with (col, row)"),
        _("Your function gives its tiles as (col, row). A tile is (row, col): first down, then across."),
        lambda *case: {(col, row) for row, col in solution(*case)},
    )
