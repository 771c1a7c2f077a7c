"""The mistakes that learners make in lesson 00."""

from kit.language import _
from kit.tutor.exercise import Mistake

INSECTS_IN_HAND = [
    Mistake("adds", _("Adding instead of taking away"),
        _("Your function adds. Each insect on the board is one fewer in the hand."),
        lambda on_board: 5 + on_board),
    Mistake("backwards", _("Subtracting the wrong way round"),
        _("Your function subtracts the wrong way round, so this answer is below zero."),
        lambda on_board: on_board - 5),
    Mistake("only-the-example", _("Always returning the example's answer"),
        _("Your function always returns 3. It must work for any number on the board."),
        lambda on_board: 3),
]  # fmt: skip
