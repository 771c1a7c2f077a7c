"""Lesson 05: the step before match_winner, and the stretch task."""

from dataclasses import replace
from itertools import product

from kit.course.exercises.lesson_05_turns import MATCH_WINNER
from kit.language import _
from kit.learner_code.forms import Form, list_of, whole_number
from kit.tutor.exercise import Arguments, Mistake

Results = list[tuple[int, int]]


def match_scores(results: Results) -> list[int]:
    """The points of player 0 and of player 1."""
    scores = [0, 0]
    for winner, points in results:
        scores[winner] += points
    return scores


def first_to_five(results: Results) -> int | None:
    """The player who has 5 points or more, or None."""
    scores = [0, 0]
    for winner, points in results:
        scores[winner] += points
        if scores[winner] >= 5:
            return winner
    return None


def _races() -> list[Arguments]:
    """Matches that go on only while nobody has five."""
    rounds = [(winner, points) for points in (1, 2, 3) for winner in (0, 1)]
    played = [list(results) for count in (1, 0, 2, 3) for results in product(rounds, repeat=count)]
    played += [[(0, 1), (1, 1)] * 4 + [last] for last in rounds]
    return [(results,) for results in played if first_to_five(results[:-1]) is None]


def _first_with(scores: list[int], enough: range) -> int | None:
    return next((player for player in (0, 1) if scores[player] in enough), None)


EXERCISES = [
    replace(MATCH_WINNER, solution=match_scores, extra=True, picture=None,
        form=Form(_("a list of two numbers"), list_of(whole_number)),
        hints=[
            _("This is the piggy bank example again. Start with scores = [0, 0]."),
            _("for winner, points in results: gives you both parts of each round."),
            _("In the loop, add points to scores[winner]. Return the list after the loop."),
        ],
        gaps=["[0, 0]", "scores[winner]"],
        mistakes=[
            Mistake("counts-rounds", _("Counting rounds instead of points"),
                _("Your function counts the rounds. It should add up their points."),
                lambda results: match_scores([(winner, 1) for winner, points in results])),
            Mistake("last-only", _("Keeping only each player's last round"),
                _("Your function keeps only each player's last points. Add them to what is there already."),
                lambda results: match_scores(list(dict(results).items()))),
        ]),
    replace(MATCH_WINNER, solution=first_to_five, extra=True,
        cases=_races,
        hints=[
            _("Add up each player's points, as in match_scores."),
            _("The number of rounds no longer matters. A player can also go past 5 in one round."),
            _("If a player has 5 or more, return that player. If neither has, return None."),
        ],
        gaps=["scores[winner] >= 5", "None"],
        mistakes=[
            Mistake("exactly-five", _("Needing exactly five points"),
                _("Your function needs exactly 5 points. More than 5 wins too."),
                lambda results: _first_with(match_scores(results), range(5, 6))),
            Mistake("more-than-five", _("Needing more than five points"),
                _("Your function needs more than 5 points. Exactly 5 is enough."),
                lambda results: _first_with(match_scores(results), range(6, 99))),
        ]),
]  # fmt: skip
