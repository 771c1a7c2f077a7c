"""Lesson 08: the stretch task."""

from kit.course.exercises.lesson_08_bug_hunt import hunt
from kit.course.mistakes.lesson_08_bug_hunt import any_hunt
from kit.language import _
from kit.tutor.exercise import Function


def test_jump_targets(jump_targets: Function) -> None:
    """Pass if jump_targets is right, and fail an assert if it has a bug."""
    occupied = {(0, 0), (0, 1), (1, 2), (2, 3), (1, 0), (2, 0)}
    assert jump_targets((0, 0), occupied) == {(0, 2), (2, 2), (2, 4)}


EXERCISES = [
    hunt(test_jump_targets, extra=True,
        hints=[
            _("Sketch a board, work out every landing by hand, and claim the whole set."),
            _("A chain can turn, it can be long, and it can stop early. A landing tile can be taken."),
            _("Build a chain of three jumps with a turn. Add a jump whose landing tile has an insect on it."),
        ],
        gaps=["{(0, 2), (2, 2), (2, 4)}"],
        mistakes=any_hunt("jump_targets", ((0, 0), {(0, 0), (0, 1), (1, 2)}))),
]  # fmt: skip
