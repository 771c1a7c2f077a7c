"""Lesson 11: the stretch task."""

from kit.course.exercises.lesson_11_simulation import fraction, game_cases
from kit.course.solutions import Games
from kit.language import _
from kit.learner_code.forms import Form
from kit.tutor.exercise import Exercise, Mistake


def average_gap(games: Games) -> float:
    """The average of (most cards - fewest cards) at the end of the games."""
    gaps = [max(end) - min(end) for half_time, end in games]
    return sum(gaps) / len(gaps)


EXERCISES = [
    Exercise(average_gap, lesson="11_simulation", extra=True,
        cases=lambda: [case for case in game_cases() if case[0]],
        form=Form(_("a number"), fraction),
        hints=[
            _("Each game is a pair: the cards at half-time, and the cards at the end. You need the second."),
            _("One game's gap is the max of its cards minus the min."),
            _("Make a list of the gaps. Their average is their sum divided by how many there are."),
        ],
        gaps=["max(end) - min(end)", "sum(gaps) / len(gaps)"],
        mistakes=[
            Mistake("half-time", _("Measuring the gap at half-time"),
                _("Your function measures the gap at half-time. The end is the second list of each game."),
                lambda games: average_gap([(end, half) for half, end in games])),
            Mistake("not-divided", _("Adding up without dividing"),
                _("Your function adds up the gaps. For an average, divide by the number of games."),
                lambda games: average_gap(games) * len(games)),
        ]),
]  # fmt: skip
