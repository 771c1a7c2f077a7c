"""What one learner gets back: feedback on an assignment, and a report on the term."""

import os
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date
from textwrap import fill, indent

import pathvalidate

from kit.classroom.collect import names
from kit.classroom.markbook.assignments import Assignment
from kit.classroom.markbook.book import TERM, Markbook, Override
from kit.classroom.markbook.record import Record
from kit.classroom.markbook.standing import Progress, Result, day_passed, what_counts, what_was_set
from kit.classroom.reports import pages
from kit.language import _, translations
from kit.tutor.lessons import parts_of


def page(result: Result, work: Assignment) -> bytes:
    """Unless the teacher has chosen the lessons, the page shows only those that were started."""
    every = work.by_lesson(name for name in work.lessons if name in result.every_mark)
    shown = {lesson: its for lesson, its in every.items() if work.is_chosen or result.has_started(its)}
    untouched = [lesson for lesson in every if lesson not in shown]
    return pages.render("feedback.html", result=result, lessons=shown, untouched=untouched)


def as_markdown(result: Result, *, pictures: bool) -> list[str]:
    """The feedback as a text for each cell, where the school's system takes only a notebook.

    All that comes from the student is indented, and so shown as plain text.
    """
    figures = {"total": pages.number(result.total or 0), "possible": len(result.marks)}
    total = _("Exercises passed: {total} of {possible}.", **figures)
    if result.is_teachers:
        total = _("Your teacher's mark: {total} of {possible}.", **figures)
    again = _("Your hand-in could not be read. Please hand in your notebook again.")
    notes = [indent(fill(note, 90), "    ") for note in result.problems + result.notes]
    cells = [f"# {_('Feedback')}\n\n{again if result.total is None else total}\n"]
    if result.comment:
        cells.append(result.comment)
    if not result.is_readable:
        return cells + notes
    for name, mark in result.every_mark.items():
        aside = " " + _("(an extra, not in the total)") if name in result.extras else ""
        text = f"### {pages.SIGNS[mark.status]} `{name}`: {pages.WORDS[mark.status]}{aside}\n"
        if mark.is_failing or mark.stand_ins:
            text += "\n" + indent(f"{fill(mark.message, 90)}\n\n{mark.details}".strip(), "    ") + "\n"
        if mark.svg and pictures:
            text += f"\n![{_('The failing case')}]({pages.data_uri(mark.svg)})\n"
        cells.append(text)
    return cells + notes


def file_names(students: Iterable[str]) -> dict[str, str]:
    """A name for each page that every file system accepts, and tells from the others."""
    chosen: dict[str, str] = {}
    taken: set[str] = set()
    for student in students:
        stem = re.sub(r"[^\w ()-]", "_", student)[:50].strip(" -") or "_"
        try:
            os.fsencode(stem)
        except UnicodeEncodeError:
            stem = re.sub(r"[^ -~]", "_", names.plain(stem))
        stem = pathvalidate.sanitize_filename(stem)
        name, copy = stem, 1
        while (plain := names.plain(name)) in taken:
            copy += 1
            name = f"{stem} ({copy})"
        taken.add(plain)
        chosen[student] = f"{name}.html"
    return chosen


@dataclass
class Learned:
    """What a learner has shown in one lesson."""

    skills: list[tuple[str, date | None]] = field(default_factory=list)
    steps: list[str] = field(default_factory=list)
    stretch: list[str] = field(default_factory=list)


def term_page(book: Markbook, progress: Progress) -> bytes:
    """One printed page, for a parent."""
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
