"""Lesson 00: one tiny exercise, to practice check and hint."""

from typing import Any

from kit.course.cases.tiles import verdict
from kit.course.mistakes import lesson_00_play as mistakes
from kit.course.solutions import insects_in_hand
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS
from kit.language import _
from kit.learner_code.forms import NUMBER
from kit.tutor.exercise import Arguments, Exercise
from kit.view.svg import Picture


def _draw(case: Arguments, expected: int, actual: Any) -> Picture:
    return draw(set(CELLS[6::3][: case[0]]), coordinates=False, caption=verdict(expected, actual), size=280)


EXERCISES = [
    Exercise(
        insects_in_hand,
        lesson="00_play",
        extra=True,
        form=NUMBER,
        cases=[(1,), (2,), (3,), (4,), (5,), (0,)],
        picture=_draw,
        hints=[
            _("With 2 insects on the board, 3 are in the hand. How did you work that out?"),
            _("The number on the board is in the variable on_board. Take it away from 5."),
            _("The answer must be handed back with return. One line is enough."),
        ],
        gaps=["5 - on_board"],
        mistakes=mistakes.INSECTS_IN_HAND,
    )
]
