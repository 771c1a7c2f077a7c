"""Lesson 11: from simulated games to a share with its margin of error."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from numbers import Real
from random import Random
from typing import Any

from kit.course.mistakes import lesson_11_simulation as mistakes
from kit.course.solutions import estimate, leads_kept, sole_leader
from kit.language import _
from kit.learner_code.forms import Form, WrongShape, list_of, or_none, pair_of, truth, whole_number
from kit.tutor.exercise import Arguments, Exercise

_exercise = partial(Exercise, lesson="11_simulation")


def fraction(answer: Any) -> float:
    """Rounded, because two right formulas may differ in their last digits."""
    if not isinstance(answer, Real):
        raise WrongShape
    return round(float(answer), 9)


def card_cases() -> Iterator[Arguments]:
    yield ([9, 4],)  # A plain case before the ties.
    for players, counts in (2, (4, 9, 0)), (3, (4, 9, 6, 0)), (4, (4, 10, 9)), (5, (0, 104)):
        yield from ((list(cards),) for cards in product(counts, repeat=players))


def game_cases() -> Iterator[Arguments]:
    two, three = [[9, 5], [5, 9], [7, 7]], [[9, 5, 5], [6, 9, 5], [5, 6, 9], [7, 7, 6], [5, 7, 7]]
    games = [(half, [2 * n for n in end]) for table in (two, three) for half in table for end in table]
    games += [([9, 5], [8, 4]), ([9, 5], [9, 12]), ([1, 0], [0, 0]), ([0, 0, 1, 2, 3], [4, 4, 1, 2, 5])]
    yield from (([game],) for game in games)
    yield ([],)
    yield from ((list(pair),) for pair in product([games[0], games[1], games[6]], repeat=2))
    dice = Random(11)
    yield from ((dice.choices(games[9:34], k=3 + n),) for n in range(12))


def outcome_cases() -> Iterator[Arguments]:
    for n in range(2, 6):
        yield from (([True] * kept + [False] * (n - kept),) for kept in [*range(1, n), 0, n])
    yield from [([True],), ([False],), ([False, True, True],), ([False, True, False] * 50,)]


EXERCISES = [
    _exercise(
        sole_leader,
        cases=card_cases,
        form=Form(_("a player's number, or None"), or_none(whole_number)),
        hints=[
            _("First find the best value, as you did for the tokens: max(cards)."),
            _("How many players have that many cards? .count tells you."),
            _("If more than one has, return None. If not, .index tells you which player it is."),
        ],
        gaps=["cards.count(most) > 1", "cards.index([[most]])"],
        mistakes=mistakes.SOLE_LEADER,
    ),
    _exercise(
        leads_kept,
        cases=game_cases,
        form=Form(_("a list of True and False"), list_of(truth)),
        hints=[
            _("Each game is a pair, so unpack it in the loop: for half_time, end in games."),
            _("sole_leader tells you who led at half-time, and also who won. If nobody led, append nothing."),
            _(
                "Start with an empty list. When the half-time leader is not None, append whether the "
                "leader at the end is the same player."
            ),
        ],
        gaps=["leader is not None", "sole_leader(end) == leader"],
        mistakes=mistakes.LEADS_KEPT,
    ),
    _exercise(
        estimate,
        cases=outcome_cases,
        form=Form(_("a pair of numbers, (share, margin)"), pair_of(fraction)),
        hints=[
            _("Work out one thing on each line: first n, then the share, then the margin."),
            _("n is the length of the list, and sum(outcomes) counts the Trues."),
            _(
                "Take the coin's formula, and put share and (1 - share) in place of its two halves. "
                "The last 0.5 stays: that is the square root."
            ),
        ],
        gaps=["sum(outcomes) / n", "share * (1 - share) / n"],
        mistakes=mistakes.ESTIMATE,
    ),
]
