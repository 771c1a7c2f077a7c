"""term/NAME.html: one printed page about one learner, for a parent."""

import textwrap
from dataclasses import dataclass, field
from datetime import date

from kit.classroom.markbook.book import TERM, Markbook, Override
from kit.classroom.markbook.record import Record
from kit.classroom.markbook.standing import Progress, day_passed, what_counts, what_was_set
from kit.classroom.reports import pages
from kit.language import translations
from kit.tutor.lessons import parts_of


@dataclass
class Learned:
    """What a learner has shown in one lesson."""

    skills: list[tuple[str, date | None]] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    stretch: list[str] = field(default_factory=list)


def page(book: Markbook, progress: Progress) -> bytes:
    record = book.records.get(progress.learner.key, Record())
    rows = list(zip(book.assignments, progress.results, strict=True))
    lessons = {name: lesson for work in book.assignments for name, lesson in work.lessons.items()}
    passed = {name: day_passed(record, name) for name in lessons if record.has_passed(name)}
    for work, result in rows:
        # A teacher who lowers a mark may doubt that the work is the learner's own.
        if result.is_teachers and (result.total or 0) < sum(map(record.has_passed, work.exercises)):
            passed = {name: day for name, day in passed.items() if name not in work.lessons}
    learned = {lesson: _learned(lesson, passed) for lesson in sorted(set(lessons.values()))}
    counted = [work for work in what_counts(book) if work.exercises]
    comment = book.overrides.get(progress.learner.key, {}).get(TERM, Override()).comment
    comments = [comment, *(result.comment for result in progress.results)]
    lines = len(rows) + sum(len(textwrap.wrap(text, 80)) for text in comments)
    lines += sum(2 + len(one.skills) + bool(one.steps) for one in learned.values())
    waiting = {name for work, result in rows if work in counted for name in result.waiting}
    waiting -= {name for work, result in rows if result.is_teachers for name in work.exercises}
    return pages.render(
        "term.html",
        student=progress.learner.own_name,
        total=progress.total,
        possible=len(what_was_set(book)) - len(waiting),
        is_all_marked=not waiting,
        rows=[(work, result) for work, result in rows if work in counted or result.comment],
        learned={lesson: one for lesson, one in learned.items() if one != Learned()},
        comment=comment,
        lines=lines,
    )


def _learned(lesson: str, passed: dict[str, date | None]) -> Learned:
    """A part's skills are shown once all its exercises pass, or its small steps if it has no exercises."""
    learned = Learned()
    for part in parts_of(lesson):
        needed = part.exercises or part.steps
        if needed and all(name in passed for name in needed):
            days = [day for name in needed if (day := passed[name])]
            # The catalog has them as the one list that they are in the notebook.
            listed = translations("lessons").gettext("\n".join(f"- {one}" for one in part.skills))
            skills = [line.removeprefix("- ") for line in listed.splitlines()]
            learned.skills.append(("; ".join(skills), max(days) if len(days) == len(needed) else None))
        learned.steps += [name for name in part.steps if name in passed]
        learned.stretch += [name for name in part.stretch if name in passed]
    return learned
