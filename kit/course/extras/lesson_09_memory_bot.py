"""Lesson 09: the stretch task."""

from kit.course.exercises.lesson_09_memory_bot import draw_memory, snapshot_cases
from kit.course.solutions import remember
from kit.flower.contracts import TILES
from kit.flower.rules import Flowers
from kit.language import _
from kit.tutor.exercise import Exercise, Mistake


def remember_last(snapshots: list[Flowers], count: int) -> Flowers:
    """Every tile that is in any of the last count snapshots."""
    if count == 0:
        return {}
    return remember(snapshots[-count:])


EXERCISES = [
    Exercise(remember_last, lesson="09_memory_bot", extra=True,
        cases=lambda: [(snapshots, count) for (snapshots,) in snapshot_cases() for count in (1, 2, 6, 0)],
        form=TILES,
        picture=draw_memory,
        hints=[
            _("Cut the list down first. Then remember can do the rest."),
            _("snapshots[-count:] is the last count snapshots. What does it give when count is 0?"),
            _("-0 is just 0, so that would be the whole list. Deal with a count of 0 first."),
        ],
        gaps=["count == 0", "snapshots[-count:]"],
        mistakes=[
            Mistake("zero-is-everything", _("Remembering everything when the count is 0"),
                _("With a count of 0, your function remembers everything. It should remember nothing."),
                lambda snapshots, count: remember(snapshots[-count:])),
            Mistake("oldest-kept", _("Keeping the oldest snapshots"),
                _("Your function keeps the oldest snapshots. The newest are at the end of the list."),
                lambda snapshots, count: remember(snapshots[:count])),
        ]),
]  # fmt: skip
