"""The work that `--lesson` names."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog
from kit.tutor.lessons import choose, number_of, parts_of

WHOLE_COURSE = "all"


@dataclass
class Assignment:
    """Work that was set. It lists its own tasks, so no change to the course or a teacher's file alters it."""

    name: str
    lessons: dict[str, str]  # Each task's lesson. Small steps and stretch tasks are here too.
    exercises: list[str]  # The tasks that earn a mark.
    due: str = ""  # As the teacher's clock shows it: a day, or a day and a time.
    # What a school's system knows it by: Moodle's numbers of its participants, or Canvas's of its column.
    known_by: list[str] = field(default_factory=list, compare=False)

    @property
    def is_chosen(self) -> bool:
        return self.name != WHOLE_COURSE

    @property
    def deadline(self) -> float | None:
        if not self.due:
            return None
        return datetime.fromisoformat(self.due if " " in self.due else f"{self.due} 23:59").timestamp() + 60

    def by_lesson(self, tasks: Iterable[str]) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name in tasks:
            found.setdefault(self.lessons[name], []).append(name)
        return found


def named_by(words: Sequence[str]) -> Assignment:
    """Options such as ["3.1", "4"] as an assignment. With none, it is the whole course."""
    everything = catalog.everything()
    choice = choose(words, dict.fromkeys(exercise.lesson for exercise in everything.values()))
    in_parts = {
        name
        for lesson, ids in choice.items()
        for part in parts_of(lesson)
        if part.id in ids
        for name in part.tasks
    }
    tasks = [
        one
        for name, one in everything.items()
        if one.lesson in choice and (name in in_parts or not choice[one.lesson])
    ]
    return Assignment(
        ",".join(word.strip() for word in ",".join(words).split(",")) or WHOLE_COURSE,
        {one.name: one.lesson for one in tasks},
        [one.name for one in tasks if not one.extra or (words and one.own_marks)],
    )


def words_for(exercises: Collection[str]) -> str:
    """What to give `--lesson` for these exercises: a lesson's number, or its parts if some are untouched."""
    words, lessons = [], [one.lesson for name, one in catalog.everything().items() if name in exercises]
    for lesson in dict.fromkeys(lessons):
        parts = [part for part in parts_of(lesson) if part.exercises]
        touched = [part.id for part in parts if any(name in exercises for name in part.exercises)]
        words += touched if 0 < len(touched) < len(parts) else [number_of(lesson) if parts else lesson]
    return ",".join(words)


def due_date(text: str) -> str:
    """A date in any other form could be read in two ways."""
    text = text.strip().replace("T", " ")
    try:
        if found := re.fullmatch(r"2\d\d\d-\d\d-\d\d( \d\d:\d\d)?(?(1)(?::\d\d)?)", text):
            return datetime.fromisoformat(text).isoformat(" ")[: 16 if found[1] else 10]
    except ValueError:
        pass
    raise CommandError(_("{text!r} is not a date. Write it as 2027-03-01 or as 2027-03-01 14:30.", text=text))
