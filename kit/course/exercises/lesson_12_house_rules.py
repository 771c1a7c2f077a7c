"""Lesson 12: a new way to win, and a measure of fairness."""

from collections.abc import Iterator
from functools import partial
from itertools import combinations, product
from typing import Any

from kit import flower
from kit.course.cases.tiles import COLUMN_LINES, DIAGONAL_LINES, ROW_LINES
from kit.course.exercises.lesson_11_simulation import fraction
from kit.course.mistakes import lesson_12_house_rules as mistakes
from kit.course.solutions import diagonal_points, starter_share
from kit.flower.layouts import sample_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers
from kit.language import _, ngettext
from kit.learner_code.forms import NUMBER, Form, literal
from kit.tutor.exercise import Arguments, Exercise

_exercise = partial(Exercise, lesson="12_house_rules")
GARDEN = sample_flowers()


def garden_with(alike: set[Cell]) -> Flowers:
    """A deal in which these four tiles are the daisies."""
    others = iter(FLOWERS[1:] * 4)
    return {cell: FLOWERS[0] if cell in alike else next(others) for cell in CELLS}


def diagonal_cases() -> Iterator[Arguments]:
    alike = [{cell for cell in CELLS if GARDEN[cell] == name} for name in FLOWERS]
    # Diagonals that bend, or go round the edge of the board.
    bent = [
        {(row, (top + sum(slants[:row])) % COLS) for row in range(ROWS)}
        for top in range(COLS)
        for slants in product((1, -1), repeat=3)
    ]
    shapes = [set(), *DIAGONAL_LINES, *COLUMN_LINES, *ROW_LINES, *alike, *bent]
    for diagonal in DIAGONAL_LINES:
        threes = [set(three) for three in combinations(sorted(diagonal), 3)]
        spare = sorted(set(CELLS) - diagonal)
        shapes += threes + [cells | {cell} for cells in [diagonal, *threes] for cell in spare]
    yield from ((insects, GARDEN) for insects in sorted(shapes, key=len))
    yield from ((diagonal, garden_with(diagonal)) for diagonal in DIAGONAL_LINES)
    for diagonal in DIAGONAL_LINES:  # Three of the diagonal and a fifth insect are four of a kind.
        fifth = min(set(CELLS) - diagonal)
        yield diagonal | {fifth}, garden_with(diagonal - {max(diagonal)} | {fifth})


def draw_points(arguments: Arguments, expected: int, actual: Any) -> Any:
    insects, flowers = arguments
    marks = {cell: "pattern" for diagonal in DIAGONAL_LINES if diagonal <= insects for cell in diagonal}
    caption = ngettext("This is worth {n} point.", "This is worth {n} points.", expected)
    return flower.draw(
        insects, flowers={cell: flowers[cell] for cell in insects}, marks=marks, caption=caption
    )


def paste(arguments: Arguments) -> str:
    insects, flowers = arguments
    deal = "flower.sample_flowers()" if flowers == GARDEN else literal(flowers)
    return f"diagonal_points({literal(insects)}, {deal})"


EXERCISES = [
    _exercise(
        diagonal_points,
        cases=diagonal_cases,
        form=NUMBER,
        picture=draw_points,
        paste=paste,
        hints=[
            _(
                "three_points has the right shape: "
                "get the usual points first, and then look for your own pattern."
            ),
            _("There are only four diagonals, so you may simply write them out as four lists of cells."),
            _(
                "For each diagonal, ask whether all of its cells are in insects. If so, return the larger "
                "of 2 and the usual points. After the loop, return the usual points."
            ),
        ],
        gaps=["top + slant * row", "max(points, 2)"],
        mistakes=mistakes.DIAGONAL_POINTS,
    ),
    _exercise(
        starter_share,
        cases=lambda: [
            *((list(winners),) for n in range(1, 5) for winners in product((0, 1, None), repeat=n)),
            ([0, None, 1, 0, 0, None, 1] * 10,),
        ],
        form=Form(_("a number from 0 to 1"), fraction),
        hints=[
            _("Count two things: the rounds that player 0 won, and the draws."),
            _("winners.count(0) counts the starter's wins. It can count None too."),
            _(
                "Add the wins and half of the draws. "
                "Put that sum in parentheses, and divide by the number of rounds."
            ),
        ],
        gaps=["winners.count([[None]])", "wins + draws / 2"],
        mistakes=mistakes.STARTER_SHARE,
    ),
]
