"""One student's feedback: a page, or Markdown where the school's system takes only a notebook."""

import os
import re
from collections.abc import Iterable
from textwrap import fill, indent

import pathvalidate

from kit.classroom.collect import names
from kit.classroom.markbook.assignments import Assignment
from kit.classroom.markbook.standing import Result
from kit.classroom.reports import pages
from kit.language import _


def page(result: Result, work: Assignment) -> bytes:
    """Unless the teacher has chosen the lessons, the page shows only those that were started."""
    every = work.by_lesson(name for name in work.lessons if name in result.every_mark)
    shown = {lesson: its for lesson, its in every.items() if work.is_chosen or result.has_started(its)}
    untouched = [lesson for lesson in every if lesson not in shown]
    return pages.render("feedback.html", result=result, lessons=shown, untouched=untouched)


def as_markdown(result: Result, *, pictures: bool) -> list[str]:
    """A text for each cell. All that comes from the student is indented, and so shown as plain text."""
    figures = {"total": pages.number(result.total or 0), "possible": len(result.marks)}
    total = _("Exercises passed: {total} of {possible}.", **figures)
    if result.is_teachers:
        total = _("Your teacher's mark: {total} of {possible}.", **figures)
    again = _("Your hand-in could not be read. Please hand in your notebook again.")
    notes = [indent(fill(note, 90), "    ") for note in result.problems + result.notes]
    cells = [f"# {_('Feedback')}\n\n{again if result.total is None else total}\n"]
    cells += [result.comment] if result.comment else []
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
