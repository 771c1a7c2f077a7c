"""The mistakes that learners make in lesson 01."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import combinations
from typing import Any

from kit.course.cases.tiles import BOARD, DIAGONALS, FAR, around, box, shifted, wrapped
from kit.flower import rules
from kit.flower.rules import CELLS, COLS, DIRECTIONS, FLOWERS, ROWS, Cell
from kit.language import _
from kit.tutor.exercise import Arguments, Function, Judge, Mistake


def swapped(cells: Iterable[Cell]) -> set[Cell]:
    return {(col, row) for row, col in cells}


def only_extra(test: Callable[..., bool]) -> Callable[[Arguments, Any, Any], bool]:
    """A sign: nothing is missing, and `test(cell, *arguments)` holds for each cell too many."""
    return lambda case, expected, actual: expected < actual and all(test(c, *case) for c in actual - expected)


def only_missing(test: Callable[..., bool]) -> Callable[[Arguments, Any, Any], bool]:
    """A sign: nothing is extra, and `test(cell, *arguments)` holds for each missing cell."""
    return lambda case, expected, actual: actual < expected and all(test(c, *case) for c in expected - actual)


def edge_mistakes(
    solve: Function, *, sets: bool = True, leave_out: Sequence[str] = (), no_test: Sequence[Function] = ()
) -> list[Mistake]:
    """The ways to misjudge the board's edges. `solve(inside, *arguments)` is right if `inside` is.

    `no_test` are more wrong solutions that never ask whether a cell is on the board.
    """

    def on(*boxes: tuple[int, int, int, int]) -> list[Function]:
        return [partial(solve, box(*limits)) for limits in boxes]

    mistakes = [
        Mistake("rows-and-columns-swapped", _("Swapping rows and columns"),
            _("Your function has rows and columns the wrong way round. "
              "A cell is (row, col), and the board has 4 rows and 5 columns."),
            on((0, 4, 0, 3))),
        Mistake("counts-from-one", _("Counting rows and columns from 1"),
            _("Your function counts from 1. The rows are numbered 0 to 3, and the columns 0 to 4."),
            on((1, 4, 1, 5))),
        Mistake("zero-left-out", _("Leaving out row 0 or column 0"),
            _("Your function leaves out row 0 or column 0. "
              "Counting starts at 0, so they are on the board too."),
            on((1, 3, 1, 4), (1, 3, 0, 4), (0, 3, 1, 4))),
        Mistake("last-left-out", _("Leaving out the last row or column"),
            _("Your function leaves out the last row or the last column. "
              "The rows are numbered 0 to 3, and the columns 0 to 4."),
            on((0, 2, 0, 3), (0, 2, 0, 4), (0, 3, 0, 3))),
        Mistake("off-board", _("Allowing cells that are off the board"),
            _("Your function allows cells that are off the board. "
              "Is the right cell tested, and against all four edges?"),
            [*on((-FAR, FAR, -FAR, FAR), (-FAR, 4, -FAR, 5)), *no_test],
            sign=only_extra(lambda cell, *case: cell not in BOARD) if sets else None),
        Mistake("past-the-edge", _("Going past the bottom or right edge"),
            _("Your function goes past the bottom or the right edge. "
              "There are 4 rows and 5 columns, so the last row is number 3 and the last column number 4."),
            on((0, 4, 0, 5), (0, 4, 0, 4), (0, 3, 0, 5), (0, FAR, 0, FAR))),
        Mistake("negative-cells", _("Allowing negative rows or columns"),
            _("Your function goes past the top or the left edge: it allows a row or a column below 0."),
            on((-FAR, 3, -FAR, 4), (-FAR, 3, 0, 4), (0, 3, -FAR, 4))),
    ]  # fmt: skip
    return [mistake for mistake in mistakes if mistake.id not in leave_out]


def wraps_round(wrong: Function | list[Function], sign: Judge | None = None) -> Mistake:
    return Mistake("wraps-round", _("Wrapping round the edge"),
        _("Your function wraps round the edge: it leaves on one side and comes back on the other. "
          "The board simply ends there."),
        wrong,
        sign=sign)  # fmt: skip


def direction_missing(solve: Function) -> Mistake:
    """`solve(directions, *arguments)` is right if it is given all four."""
    return Mistake("direction-missing", _("Leaving out a direction"),
        _("Your function leaves out a direction. There are four: up, down, left and right."),
        [partial(solve, ways) for count in (3, 2) for ways in combinations(DIRECTIONS, count)])  # fmt: skip


def has_diagonal(case: Arguments, expected: set[Cell], actual: set[Cell]) -> bool:
    """Some diagonal cell is there, and nothing from further away."""
    block = {case[0], *around(case[0], DIRECTIONS + DIAGONALS, lambda cell: True)}
    return bool(around(case[0], DIAGONALS) & actual) and actual <= block


def answer_swapped(solution: Function) -> Mistake:
    return Mistake("answers-col-row", _("Answering with (col, row)"),
        _("Your function gives its cells as (col, row). A cell is (row, col): first down, then across."),
        lambda *case: swapped(solution(*case)))  # fmt: skip


IN_BOUNDS = [
    *edge_mistakes(lambda inside, cell: inside(cell), sets=False),
    Mistake("or-for-and", _("Accepting a cell when only one of its numbers fits"),
        _("Your function is content when the row fits or the column fits. On the board, both must."),
        [
            lambda cell: 0 <= cell[0] < ROWS or 0 <= cell[1] < COLS,
            lambda cell: (cell[0] >= 0 or cell[1] >= 0) and (cell[0] < ROWS or cell[1] < COLS),
        ]),
    Mistake("one-number-only", _("Testing only the row or only the column"),
        _("Your function's answer depends on only one of the cell's two numbers. Both must fit."),
        [lambda cell: 0 <= cell[0] < ROWS, lambda cell: 0 <= cell[1] < COLS]),
    Mistake("negative-index", _("Being fooled by negative indexes"),
        _("Your function allows rows and columns below 0. In Python, index -1 is no error: "
          "it means the last item."),
        lambda cell: -ROWS <= cell[0] < ROWS and -COLS <= cell[1] < COLS),
    Mistake("whole-cells-compared", _("Comparing whole cells with <"),
        _("Your function treats the cell as one value on a line. "
          "Test the row and the column each on its own."),
        [
            lambda cell: (0, 0) <= cell <= (3, 4),
            lambda cell: (0, 0) <= cell < (4, 5),
            lambda cell: 0 <= cell[0] * 5 + cell[1] < 20,
        ]),
    Mistake("upside-down", _("Answering the opposite"),
        _("Your function answers the opposite: it should be True for a cell that is on the board."),
        lambda cell: cell not in BOARD),
]  # fmt: skip


def _numbered_neighbors(cell: Cell) -> set[Cell]:
    number = cell[0] * COLS + cell[1]
    return {divmod(near, COLS) for near in (number - 5, number - 1, number + 1, number + 5) if 0 <= near < 20}


NEIGHBORS = [
    Mistake("diagonal", _("Counting diagonal cells too"),
        _("Your function counts diagonal cells. Neighbors share a side: up, down, left and right."),
        [lambda cell: around(cell, DIRECTIONS + DIAGONALS), lambda cell: around(cell, DIAGONALS)],
        sign=has_diagonal),
    Mistake("includes-itself", _("Counting the cell as its own neighbor"),
        _("Your function includes the cell itself. A cell is not its own neighbor."),
        lambda cell: rules.neighbors(cell) | {cell},
        sign=only_extra(lambda extra, cell: extra == cell)),
    *edge_mistakes(lambda inside, cell: around(cell, inside=inside)),
    wraps_round(
        [lambda cell: {wrapped(shifted(cell, way)) for way in DIRECTIONS}, _numbered_neighbors],
        sign=only_extra(lambda extra, cell: extra in {wrapped(shifted(cell, way)) for way in DIRECTIONS}),
    ),
    answer_swapped(rules.neighbors),
    direction_missing(lambda ways, cell: around(cell, ways)),
    Mistake("whole-line", _("Taking cells further along the row or column"),
        _("Your function takes cells further along the row or the column. "
          "A neighbor is exactly one step away."),
        lambda cell: {other for other in CELLS if (other[0] == cell[0]) != (other[1] == cell[1])},
        sign=only_extra(
            lambda extra, cell: extra in BOARD and (extra[0] == cell[0]) != (extra[1] == cell[1])
        )),
    Mistake("edge-left-out", _("Losing neighbors on the board's edge"),
        _("Your function loses neighbors that lie on the edge of the board. Look at your limits."),
        lambda cell: around(cell, inside=lambda near: 0 < near[0] < 3 and 0 < near[1] < 4),
        sign=only_missing(lambda missing, cell: len(around(missing)) < 4)),
]  # fmt: skip


VISIBLE_FLOWERS = [
    Mistake("shows-everything", _("Showing every tile"),
        _("Your function shows every tile. Only those with an insect on them are face up."),
        lambda occupied, flowers: flowers),
    Mistake("shows-the-hidden", _("Showing the free tiles instead"),
        _("Your function shows the tiles with no insect. It is the other way round."),
        lambda occupied, flowers: {cell: flowers[cell] for cell in flowers if cell not in occupied}),
    Mistake("hidden-tiles-listed", _("Listing the hidden tiles too"),
        _("Your dict has an entry for the face-down tiles as well. Leave them out altogether."),
        lambda occupied, flowers: {cell: flowers[cell] if cell in occupied else None for cell in flowers},
        sign=lambda case, expected, actual: all(
            actual.get(cell) == expected[cell]
            if cell in expected
            else actual.get(cell, "daisy") not in FLOWERS
            for cell in CELLS
        )),
    Mistake("shows-same-kind", _("Turning up every flower of the same kind"),
        _("Your function also turns up other tiles with the same flower. "
          "Only the insect's own tile is face up."),
        lambda occupied, flowers: {c: f for c, f in flowers.items() if f in map(flowers.get, occupied)}),
    Mistake("one-tile-only", _("Showing only one tile"),
        _("Your dict holds only one of the tiles. Every insect turns up the tile that it stands on."),
        lambda occupied, flowers: {cell: flowers[cell] for cell in sorted(occupied)[:1]},
        sign=lambda case, expected, actual: len(actual) == 1 and actual.items() < expected.items()),
]  # fmt: skip
