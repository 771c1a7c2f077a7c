"""Lesson 06: the step before wanted, and the stretch task."""

from dataclasses import replace
from typing import Any

from kit import banana
from kit.banana.rules import Card, flip
from kit.course.exercises.lesson_06_matching import MATCHES, WANTED
from kit.language import _
from kit.learner_code.forms import Form, set_of, word
from kit.tutor.exercise import Arguments, Mistake
from kit.view.svg import Picture


def wanted_colors(tasks: list[Card]) -> set[str]:
    """The colors on the backs of the tasks."""
    colors = set()
    for task in tasks:
        back = flip(task)
        colors.add(back.color)
    return colors


def matches_once(card: Card, tasks: list[Card]) -> bool:
    """True if the card has a wanted color or a wanted thing, but not both."""
    colors, things = banana.wanted(tasks)
    return (card.color in colors) != (card.thing in things)


def _draw_backs(case: Arguments, expected: set[str], actual: Any) -> Picture:
    return banana.draw({_("Tasks"): case[0], _("Their backs"): [flip(task) for task in case[0]]})


EXERCISES = [
    replace(WANTED, solution=wanted_colors, extra=True,
        form=Form(_("a set of colors"), set_of(word)),
        picture=_draw_backs,
        hints=[
            _("Use the recipe: start with an empty set, loop over the tasks, add, and return at the end."),
            _("flip(task) gives you the back of a task."),
            _("The back is a Card, so .color gives its color. Add that to your set."),
        ],
        gaps=["flip(task)", "back.color"],
        mistakes=[
            Mistake("not-flipped", _("Taking the tasks' own colors"),
                _("Your function gives the colors on the fronts. The wanted colors are on the backs."),
                lambda tasks: {task.color for task in tasks}),
            Mistake("one-task", _("Looking at only one task"),
                _("Your function looks at only one of the two tasks. Each of them wants a color."),
                [lambda tasks: wanted_colors(tasks[:1]), lambda tasks: wanted_colors(tasks[1:])]),
        ]),
    replace(MATCHES, solution=matches_once, extra=True,
        hints=[
            _("Ask the same two questions as in matches: is the color wanted, and is the thing wanted?"),
            _("Exactly one answer must be True. So the two answers must be different."),
            _("!= compares True and False too. Put each question in parentheses."),
        ],
        gaps=["(card.color in colors) != (card.thing in things)"],
        mistakes=[
            Mistake("both-allowed", _("Accepting a card that matches twice"),
                _("This card has a wanted color and a wanted thing. By the new rule, it does not match."),
                lambda card, tasks: banana.matches(card, tasks)),
            Mistake("both-needed", _("Accepting only cards that match twice"),
                _("Your function needs a wanted color and a wanted thing. It should need exactly one."),
                lambda card, tasks: banana.matches(card, tasks) and not matches_once(card, tasks)),
        ]),
]  # fmt: skip
