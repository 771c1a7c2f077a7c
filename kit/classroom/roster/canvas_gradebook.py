"""Canvas's gradebook, and its zip for "Re-Upload Submissions"."""

import io
import json
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from kit.classroom.collect import names
from kit.classroom.collect.students import HandIn
from kit.classroom.reports.feedback import as_markdown
from kit.classroom.results import Result
from kit.classroom.roster.roster import Person, Roster, Sheet, from_header, heading, number, scaled
from kit.errors import CommandError
from kit.language import _
from kit.tutor import lesson_names
from kit.tutor.lessons import meant_by

NAME = re.compile(r"student|lastname|firstname")
LOGIN = re.compile(r"sis.(user|login).id")
ASSIGNMENT = re.compile(r".*\(\d+\)")
PART_ID = re.compile(r"\b\d\w*\.\d+\b")


class CanvasGradebook(Roster):
    title = _("Canvas's gradebook")
    system = "canvas"

    @staticmethod
    def header_in(sheet: Sheet) -> list[str] | None:
        for row in sheet.rows:
            headings = set(map(heading, row))
            has_its_columns = any(map(LOGIN.fullmatch, headings)) or any(map(ASSIGNMENT.fullmatch, headings))
            if "id" in headings and any(map(NAME.fullmatch, headings)) and has_its_columns:
                return row
            if any(map(LOGIN.fullmatch, headings)) and any(map(ASSIGNMENT.fullmatch, headings)):
                raise CommandError(
                    _("{file} looks like Canvas's gradebook, but lacks Student or ID.", file=sheet.name)
                )
        return None

    def __init__(
        self, sheet: Sheet, header: list[str], lessons: Sequence[str], assignment: str | None
    ) -> None:
        super().__init__(sheet, header, from_header(sheet, header))
        self.name_columns, user = self.columns(NAME.fullmatch), self.columns("id".__eq__)[0]
        for row in self.rows[1:]:
            if (found := re.fullmatch(r"\s*(\d+)([.,]0+)?\s*", row[user])) is not None:
                logins = [row[column] for column in self.columns(LOGIN.fullmatch)]
                self.people.append(Person(row, self.name_in(row), found[1], logins))
        self._column = self.mark_column = self._choose(lessons, assignment)
        for person in self.people:
            is_a_preview = person.name == "Student, Test"  # not text: Canvas's own, for the Student View
            person.is_expected = not (is_a_preview or self._is_excused(person))
        points = (row for row in self.rows if re.search(r"points.possible", heading(" ".join(row))))
        self._most = next((number(row[self._column]) for row in points), None) or None
        self.notes.append(_("The marks go into the column {column}.", column=header[self._column]))
        if self._most is None:
            self.notes.append(_("It has no Points Possible, so a mark is the number of exercises passed."))

    def _choose(self, lessons: Sequence[str], asked: str | None) -> int:
        """The one asked for, or the only one, or the only one that is named after a graded lesson."""
        every = self.columns(ASSIGNMENT.fullmatch)
        titles = {column: heading(self.header[column]) for column in every}
        if asked:
            exact = [c for c in every if heading(asked) in (titles[c], *re.split(r" ?\((\d+)\)$", titles[c]))]
            fitting = exact or [column for column in every if heading(asked) in titles[column]]
        else:
            named = [c for c in every if any(_is_about(titles[c], lesson) for lesson in lessons)]
            fitting = every if len(every) == 1 else named
        if len(fitting) == 1:
            return fitting[0]
        if not every:
            raise CommandError(
                _("{file} has no column for an assignment. Export the gradebook again.", file=self.sheet.name)
            )
        raise CommandError(
            _(
                "Which column of {file} gets the marks? Add --assignment with one of: {titles}",
                file=self.sheet.name,
                titles="; ".join(self.header[column] for column in every),
            )
        )

    def _is_excused(self, person: Person) -> bool:
        return person.row[self._column].strip().upper() == "EX"

    def fill(self, person: Person, result: Result) -> None:
        if self._is_excused(person):
            self.notes.append(_("{name} is excused, and stays so.", name=person.label))
        elif result.is_readable:
            person.row[self._column] = scaled(result, self._most)

    def feedback(
        self, person: Person, hand_in: HandIn, result: Result, page: Path
    ) -> Iterator[tuple[str, bytes]]:
        """Canvas gives the file the name of the student's upload, so it must be of the same kind."""
        uploads = [claim for claim in hand_in.claims if claim.system == self.system and claim.handed_in]
        for claim in sorted(
            uploads, key=lambda claim: (".py" not in claim.own_name, claim.week, claim.handed_in)
        )[::-1]:
            name = claim.node.where.rpartition("/")[2]
            if content := _like(name.rpartition(".")[2].lower(), result, page.read_bytes()):
                yield name, content
                return
        self.notes.append(
            _("{name} has no upload in Canvas that feedback could be returned as.", name=person.label)
        )


def _is_about(title: str, lesson: str) -> bool:
    """The titles "Jumps", "Jump chains" and "Lesson 3" are all about 03_jump_chains.

    A part, such as 3.1, fits only a title with its id, and such a title fits no whole lesson.
    """
    title = re.sub(r"\(\d+\)$", "", title)
    parts_in_title = PART_ID.findall(title)
    if parts_in_title or PART_ID.fullmatch(lesson):
        return lesson in parts_in_title
    numbers = re.findall(r"(?:lesson|lekcja|lekce) ?(\d+)", title)
    stems = [{word.removesuffix("s") for word in names.words(text)} for text in (title, lesson)]
    return (
        any(meant_by(word, [lesson]) for word in numbers)
        or (bool(stems[0]) and stems[0] <= stems[1])
        or lesson_names.lesson_in(title) == lesson
    )


def _like(kind: str, result: Result, page: bytes) -> bytes | None:
    if kind == "zip":
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", page)
        return buffer.getvalue()
    if kind in ("ipynb", "json"):
        cells = [
            {"cell_type": "markdown", "metadata": {}, "source": text}
            for text in as_markdown(result, pictures=True)
        ]
        return json.dumps(
            {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1
        ).encode()
    if kind in ("py", "txt", "md"):
        lines = "\n".join(as_markdown(result, pictures=False)).splitlines()
        return "".join(f"# {line}\n" for line in lines).encode()
    return page if kind in ("html", "htm") else None
