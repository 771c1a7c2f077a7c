"""The mistakes that learners make in lesson 12."""

from itertools import combinations

from kit.course.cases.tiles import DIAGONAL_LINES
from kit.course.solutions import starter_share
from kit.flower.rules import round_points
from kit.language import _
from kit.tutor.exercise import Function, Mistake


def scoring(*numbers: int, combine: Function = max) -> Function:
    """A `diagonal_points` that knows these diagonals, and combines the usual points with theirs."""
    return lambda insects, flowers: combine(
        round_points(insects, flowers), 2 * any(DIAGONAL_LINES[number] <= insects for number in numbers)
    )


DIAGONAL_POINTS = [
    Mistake("one-direction", _("Finding diagonals in one direction only"),
        _("Your function knows diagonals that slope one way. Two more slope the other way."),
        [scoring(0, 1), scoring(2, 3)]),
    Mistake("misses-a-diagonal", _("Missing some of the four diagonals"),
        _("Your function misses a diagonal. The board is wider than it is high, so each direction has two."),
        [scoring(*known) for known in [(0,), (0, 2), (0, 3), (1, 2), *combinations(range(4), 3)]]),
    Mistake("diagonal-first", _("Letting a diagonal beat four flowers"),
        _("Your function gives 2 for a diagonal even when the insects are worth more. The higher counts."),
        scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal or usual)),
    Mistake("points-added", _("Adding the points of two patterns"),
        _("Your function adds two patterns together. Only the higher counts."),
        scoring(0, 1, 2, 3, combine=lambda usual, diagonal: usual + diagonal)),
    Mistake("diagonals-only", _("Dropping the usual ways to win"),
        _("With your function, only diagonals win. Columns, rows and four flowers still count."),
        [
            scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal),
            scoring(0, 1, 2, 3, combine=lambda usual, diagonal: diagonal and max(usual, diagonal)),
        ]),
    Mistake("fifth-insect", _("Letting a fifth insect spoil the diagonal"),
        _("Your function misses a diagonal when there is a fifth insect. That one spoils nothing."),
        lambda insects, flowers: max(round_points(insects, flowers), 2 * (insects in DIAGONAL_LINES))),
]  # fmt: skip


STARTER_SHARE = [
    Mistake("draws-are-losses", _("Giving nothing for a draw"),
        _("Your function gives the starter nothing for a draw. It counts as half a win."),
        lambda winners: winners.count(0) / len(winners)),
    Mistake("draws-are-wins", _("Counting a draw as a win"),
        _("Your function counts a draw as a whole win. In an if, None and 0 both count as False."),
        lambda winners: 1 - winners.count(1) / len(winners)),
    Mistake("other-player", _("Measuring the second player"),
        _("Your function gives the other player's share. The starter has won where the list says 0."),
        lambda winners: 1 - starter_share(winners)),
    Mistake("not-a-share", _("Not dividing the whole score by the rounds"),
        _("Your function doesn't divide the whole score by the number of rounds. / comes before +."),
        [
            lambda winners: starter_share(winners) * len(winners),
            lambda winners: winners.count(0) + winners.count(None) / 2 / len(winners),
        ]),
    Mistake("percent", _("Answering in percent"),
        _("Your answer is in percent. A share runs from 0 to 1."),
        lambda winners: 100 * starter_share(winners)),
]  # fmt: skip
