"""Lesson 00: one tiny exercise, to practice check and hint."""

from typing import Any

from kit.course.cases.tiles import verdict
from kit.drawing.svg import Picture
from kit.flower.display.picture import draw
from kit.flower.rules import CELLS
from kit.learner_code.forms import NUMBER
from kit.tutor.exercise import Arguments, Exercise, Mistake


def insects_in_hand(on_board: int) -> int:
    """How many of a player's 5 insects are not on the board."""
    in_hand = 5 - on_board
    return in_hand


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
            "With 2 insects on the board, 3 are in the hand. How did you work that out?",
            "The number on the board is in the variable on_board. Take it away from 5.",
            "The answer must be handed back with return. One line is enough.",
        ],
        mistakes=[
            Mistake(
                "adds",
                "add instead of taking away",
                "Your function adds. Each insect on the board is one fewer in the hand.",
                lambda on_board: 5 + on_board,
            ),
            Mistake(
                "backwards",
                "subtract the wrong way round",
                "Your function subtracts the wrong way round, so its answers are below zero.",
                lambda on_board: on_board - 5,
            ),
            Mistake(
                "only-the-example",
                "always return the example's answer",
                "Your function always returns 3. It must work for any number on the board.",
                lambda on_board: 3,
            ),
        ],
    )
]
