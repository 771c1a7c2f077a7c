"""Lesson 00: Play first."""

from itertools import product
from typing import Any

from kit import flower
from kit.course.shared.tiles import COLUMN_LINES, differences, verdict
from kit.flower.contracts import CELL_SET
from kit.flower.rules import CELLS, COLS, Cell
from kit.language import _
from kit.learner_code.forms import NUMBER, Form, or_none, whole_number
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake
from kit.view.svg import Picture

# --- first_win ---


def first_win() -> list[Cell]:
    """Four tiles that fill a column."""
    return [(0, 2), (1, 2), (2, 2), (3, 2)]


def _draw_four(case: Arguments, expected: set[Cell], actual: Any) -> Picture:
    insects = expected - {(3, 2)} if actual is ... else actual
    marks = dict.fromkeys(insects, "pattern") if insects in COLUMN_LINES else {}
    return flower.draw(insects, marks=marks, size=280)


def _with_fourth(cell: Cell) -> Function:
    return lambda: [(0, 2), (1, 2), (2, 2), cell]


FIRST_WIN = Exercise(
    first_win,
    extra=True,
    begun=True,
    cases=[()],
    form=Form(_("a list of four pairs, each in parentheses"), CELL_SET.tidy),
    accept=lambda case, expected, actual: actual in COLUMN_LINES,
    picture=_draw_four,
    hints=[
        _("A column goes from top to bottom. Which of its tiles has no butterfly yet?"),
        _("Read its row at the left of the picture, and its column at the top."),
        _("Write the row and then the column, in parentheses, with a comma between them."),
    ],
    gaps=["(3, 2)"],
    mistakes=[
        Mistake(
            "rows-and-columns-swapped",
            _("Swapping rows and columns"),
            _("Your two numbers are the wrong way round. The row comes first."),
            _with_fourth((2, 3)),
        ),
        Mistake(
            "counts-from-one",
            _("Counting rows and columns from 1"),
            _("Your butterfly is off the board. The rows are numbered 0 to 3, and the columns 0 to 4."),
            [_with_fourth((4, 3)), _with_fourth((4, 2))],
        ),
    ],
)

# --- insects_in_hand ---


def insects_in_hand(on_board: int) -> int:
    """How many of a player's 5 insects are not on the board."""
    in_hand = 5 - on_board
    return in_hand


def _draw_on_board(case: Arguments, expected: int, actual: Any) -> Picture:
    insects = set(CELLS[6::3][: case[0]])
    return flower.draw(insects, coordinates=False, caption=verdict(expected, actual), size=280)


INSECTS_IN_HAND = Exercise(
    insects_in_hand,
    extra=True,
    cases=[(1,), (2,), (3,), (4,), (5,), (0,)],
    form=NUMBER,
    picture=_draw_on_board,
    showcase=(2,),
    hints=[
        _("With 2 insects on the board, 3 are in the hand. How did you work that out?"),
        _("The number on the board is in the variable on_board. Take it away from 5."),
        _("The answer must be handed back with return. One line is enough."),
    ],
    gaps=["5 - on_board"],
    mistakes=[
        Mistake(
            "adds",
            _("Adding instead of taking away"),
            _("Your function adds. Each insect on the board is one fewer in the hand."),
            lambda on_board: 5 + on_board,
        ),
        Mistake(
            "backwards",
            _("Subtracting the wrong way round"),
            _("Your function subtracts the wrong way round, so this answer is below zero."),
            lambda on_board: on_board - 5,
        ),
        Mistake(
            "only-the-example",
            _("Always returning the example's answer"),
            _("Your function always returns 3. It must work for any number on the board."),
            lambda on_board: 3,
        ),
    ],
)

# --- higher_score ---


def higher_score(mine: int, theirs: int) -> int:
    """The higher of two scores."""
    if mine > theirs:
        return mine
    return theirs


HIGHER_SCORE = Exercise(
    higher_score,
    extra=True,
    cases=[(3, 1), (1, 3), (2, 2), *product((0, 4, 9), repeat=2)],
    hints=[
        _("There are two cases: my score is higher, or it is not."),
        _("Begin with if mine > theirs: and indent the next line further."),
        _("Under the if, return mine. After the if, return theirs."),
    ],
    gaps=["mine > theirs"],
    mistakes=[
        Mistake(
            "lower",
            _("Returning the lower score"),
            _("Your function returns the lower score. It should return the higher one."),
            lambda mine, theirs: min(mine, theirs),
        ),
        Mistake(
            "always-one-side",
            _("Always returning the same player's score"),
            _("Your function always returns the same player's score. Either of the two can be higher."),
            [lambda mine, theirs: mine, lambda mine, theirs: theirs],
        ),
    ],
)

# --- total_points ---


def total_points(rounds: list[int]) -> int:
    """The points of all the rounds, added up."""
    total = 0
    for points in rounds:
        total = total + points
    return total


TOTAL_POINTS = Exercise(
    total_points,
    extra=True,
    cases=[(list(rounds),) for count in (2, 3, 1, 0) for rounds in product((1, 3, 2), repeat=count)],
    hints=[
        _("Keep the sum in a variable. What is it before the first round?"),
        _("Loop with for points in rounds: and add points to your variable each time."),
        _("Start with total = 0. In the loop, write total = total + points. Return after the loop."),
    ],
    gaps=["0", "total + points"],
    mistakes=[
        Mistake(
            "first-only",
            _("Counting only the first round"),
            _("Your function counts only the first round. If your return is in the loop, move it out."),
            [lambda rounds: sum(rounds[:1]), lambda rounds: rounds[0] if rounds else None],
        ),
        Mistake(
            "last-only",
            _("Counting only the last round"),
            _("Your function counts only the last round. Each round must be added to the total so far."),
            lambda rounds: sum(rounds[-1:]),
        ),
        Mistake(
            "counts-rounds",
            _("Counting rounds instead of points"),
            _("Your function counts the rounds. It should add up their points."),
            lambda rounds: len(rounds),
        ),
    ],
)

# --- landing_column ---


def landing_column(start: int, over: int) -> int | None:
    """The column where a jump lands, or None if that is off the board."""
    step = over - start
    landing = over + step
    if landing < 0 or landing > 4:
        return None
    return landing


def _draw_landing(case: Arguments, expected: int | None, actual: Any) -> Picture:
    def in_top_row(col: int | None) -> set[Cell]:
        return set() if col is None else {(0, col)}

    start, over = case
    marks = differences(in_top_row(expected), ... if actual is ... else in_top_row(actual))
    return flower.draw((in_top_row(start), in_top_row(over)), start=(0, start), marks=marks)


def _landing_within(columns: range) -> Function:
    """A landing_column that takes these columns for the board."""
    return lambda start, over: 2 * over - start if 2 * over - start in columns else None


LANDING_COLUMN = Exercise(
    landing_column,
    extra=True,
    cases=[(col, col + step) for step in (1, -1) for col in range(COLS) if 0 <= col + step < COLS],
    form=Form(_("a column's number, or None"), or_none(whole_number)),
    picture=_draw_landing,
    hints=[
        _("A jump can go left or right. What is over - start in each case?"),
        _("The insect lands one more step in the same direction."),
        _("Work out the landing first. If it is below 0 or above 4, return None. If not, return it."),
    ],
    gaps=["over + step", "landing < 0 or landing > 4"],
    mistakes=[
        Mistake(
            "off-board",
            _("Landing off the board"),
            _("Your function lets the insect land off the board. The columns are 0 to 4."),
            [_landing_within(range(-1, 6)), _landing_within(range(6)), _landing_within(range(-1, 5))],
        ),
        Mistake(
            "right-only",
            _("Jumping only to the right"),
            _("Your function always jumps to the right. The other insect may be on the left."),
            [
                lambda start, over: start + 2 if start < 3 else None,
                lambda start, over: over + 1 if over < 4 else None,
            ],
        ),
    ],
)
