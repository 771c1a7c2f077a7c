"""Lesson 12: a new way to win, and a measure of fairness."""

from collections.abc import Iterator
from itertools import combinations, product
from typing import Any

from kit import flower
from kit.course.lesson_11_simulation import fraction
from kit.flower.layouts import sample_flowers
from kit.flower.rules import CELLS, COLS, FLOWERS, ROWS, Cell, Flowers, round_points
from kit.learner_code.forms import NUMBER, Form, literal
from kit.tutor.exercise import Arguments, Exercise, Function, Mistake

LESSON = "12_house_rules"
GARDEN = sample_flowers()
DIAGONALS = [
    {(row, top + slant * row) for row in range(ROWS)} for top, slant in [(0, 1), (1, 1), (3, -1), (4, -1)]
]


def diagonal_points(insects: set[Cell], flowers: Flowers) -> int:
    """The points as round_points gives them, but with 2 for four on a diagonal."""
    points = round_points(insects, flowers)
    for top, slant in [(0, 1), (1, 1), (3, -1), (4, -1)]:
        if all((row, top + slant * row) in insects for row in range(4)):
            return max(points, 2)
    return points


def starter_share(winners: list[int | None]) -> float:
    """The share of the rounds that player 0 won, with a draw counting half."""
    wins = winners.count(0)
    draws = winners.count(None)
    return (wins + draws / 2) / len(winners)


def garden_with(alike: set[Cell]) -> Flowers:
    """A deal in which these four tiles are the daisies."""
    others = iter(FLOWERS[1:] * 4)
    return {cell: FLOWERS[0] if cell in alike else next(others) for cell in CELLS}


def diagonal_cases() -> Iterator[Arguments]:
    columns = [{(row, col) for row in range(ROWS)} for col in range(COLS)]
    rows = [{(row, col) for col in range(COLS)} for row in range(ROWS)]
    alike = [{cell for cell in CELLS if GARDEN[cell] == name} for name in FLOWERS]
    # Diagonals that bend, or go round the edge of the board.
    bent = [
        {(row, (top + sum(slants[:row])) % COLS) for row in range(ROWS)}
        for top in range(COLS)
        for slants in product((1, -1), repeat=3)
    ]
    shapes = [set(), *DIAGONALS, *columns, *rows, *alike, *bent]
    for diagonal in DIAGONALS:
        threes = [set(three) for three in combinations(sorted(diagonal), 3)]
        spare = sorted(set(CELLS) - diagonal)
        shapes += threes + [cells | {cell} for cells in [diagonal, *threes] for cell in spare]
    yield from ((insects, GARDEN) for insects in sorted(shapes, key=len))
    yield from ((diagonal, garden_with(diagonal)) for diagonal in DIAGONALS)
    for diagonal in DIAGONALS:  # Three of the diagonal and a fifth insect are four of a kind.
        fifth = min(set(CELLS) - diagonal)
        yield diagonal | {fifth}, garden_with(diagonal - {max(diagonal)} | {fifth})


def draw_points(arguments: Arguments, expected: int, actual: Any) -> Any:
    insects, flowers = arguments
    marks = {cell: "pattern" for diagonal in DIAGONALS if diagonal <= insects for cell in diagonal}
    caption = f"This is worth {expected} point{'s' * (expected != 1)}."
    return flower.draw(
        insects, flowers={cell: flowers[cell] for cell in insects}, marks=marks, caption=caption
    )


def paste(arguments: Arguments) -> str:
    insects, flowers = arguments
    deal = "flower.sample_flowers()" if flowers == GARDEN else literal(flowers)
    return f"diagonal_points({literal(insects)}, {deal})"


def scoring(*numbers: int, combine: Function = max) -> Function:
    """A `diagonal_points` that knows these diagonals, and combines the usual points with theirs."""
    return lambda insects, flowers: combine(
        round_points(insects, flowers), 2 * any(DIAGONALS[number] <= insects for number in numbers)
    )


EXERCISES = [
    Exercise(
        diagonal_points,
        lesson=LESSON,
        cases=diagonal_cases,
        form=NUMBER,
        picture=draw_points,
        paste=paste,
        hints=[
            "three_points has the right shape: "
            "get the usual points first, and then look for your own pattern.",
            "There are only four diagonals, so you may simply write them out as four lists of cells.",
            "For each diagonal, ask whether all of its cells are in insects. If so, return the larger of 2 "
            "and the usual points. After the loop, return the usual points.",
        ],
        mistakes=[
            Mistake(
                "one-direction",
                "find diagonals in one direction only",
                "Your function knows diagonals that slope one way. Two more slope the other way.",
                [scoring(0, 1), scoring(2, 3)],
            ),
            Mistake(
                "misses-a-diagonal",
                "miss some of the four diagonals",
                "Your function misses a diagonal. "
                "The board is wider than it is high, so each direction has two.",
                [scoring(*known) for known in [(0,), (0, 2), (0, 3), (1, 2), *combinations(range(4), 3)]],
            ),
            Mistake(
                "diagonal-first",
                "let a diagonal beat four flowers",
                "Your function gives 2 for a diagonal even when the insects are worth more. "
                "The higher counts.",
                scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal or usual),
            ),
            Mistake(
                "points-added",
                "add the points of two patterns",
                "Your function adds two patterns together. Only the higher counts.",
                scoring(0, 1, 2, 3, combine=lambda usual, diagonal: usual + diagonal),
            ),
            Mistake(
                "diagonals-only",
                "drop the usual ways to win",
                "With your function, only diagonals win. Columns, rows and four flowers still count.",
                [
                    scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal),
                    scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal and max(usual, diagonal)),
                ],
            ),
            Mistake(
                "fifth-insect",
                "let a fifth insect spoil the diagonal",
                "Your function misses a diagonal when there is a fifth insect. That one spoils nothing.",
                lambda insects, flowers: max(round_points(insects, flowers), 2 * (insects in DIAGONALS)),
            ),
        ],
    ),
    Exercise(
        starter_share,
        lesson=LESSON,
        cases=lambda: [
            *((list(winners),) for n in range(1, 5) for winners in product((0, 1, None), repeat=n)),
            ([0, None, 1, 0, 0, None, 1] * 10,),
        ],
        form=Form("a number from 0 to 1", fraction),
        hints=[
            "Count two things: the rounds that player 0 won, and the draws.",
            "winners.count(0) counts the starter's wins. It can count None too.",
            "Add the wins and half of the draws. "
            "Put that sum in parentheses, and divide by the number of rounds.",
        ],
        mistakes=[
            Mistake(
                "draws-are-losses",
                "give nothing for a draw",
                "Your function gives the starter nothing for a draw. It counts as half a win.",
                lambda winners: winners.count(0) / len(winners),
            ),
            Mistake(
                "draws-are-wins",
                "count a draw as a win",
                "Your function counts a draw as a whole win. In an if, None and 0 both count as False.",
                lambda winners: 1 - winners.count(1) / len(winners),
            ),
            Mistake(
                "other-player",
                "measure the second player",
                "Your function gives the other player's share. The starter has won where the list says 0.",
                lambda winners: 1 - starter_share(winners),
            ),
            Mistake(
                "not-a-share",
                "don't divide the whole score by the rounds",
                "Your function doesn't divide the whole score by the number of rounds. / comes before +.",
                [
                    lambda winners: starter_share(winners) * len(winners),
                    lambda winners: winners.count(0) + winners.count(None) / 2 / len(winners),
                ],
            ),
            Mistake(
                "percent",
                "answer in percent",
                "Your answer is in percent. A share runs from 0 to 1.",
                lambda winners: 100 * starter_share(winners),
            ),
        ],
    ),
]
