"""Canvas's gradebook, and its zip for "Re-Upload Submissions"."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace

from kit.classroom.collect import names
from kit.classroom.collect.register import Learner, Person
from kit.classroom.roster.roster import Graded, Roster, from_header, number, scaled, tidy, zipped
from kit.classroom.roster.sheets import Sheet, as_csv, heading
from kit.errors import CommandError
from kit.language import _
from kit.tutor.lessons import lesson_in, meant_by

NAME = re.compile(r"student|lastname|firstname")
LOGIN = re.compile(r"sis.(user|login).id")
ASSIGNMENT = re.compile(r".*\(\d+\)")
POINTS = re.compile(r"points.possible")
PART_ID = re.compile(r"\b\d\w*\.\d+\b")
# Canvas writes two decimals, so three digits are a thousand that a spreadsheet has shortened.
THOUSANDS = re.compile(r"\s*[1-9]\d{0,2}(,\d{3}|\.000)\s*")
LEFT_ALONE = ("EX", "N/A")  # Excused, and not assigned.


class CanvasGradebook(Roster):
    title = _("Canvas's gradebook")
    system = "canvas"

    @staticmethod
    def header_in(sheet: Sheet, *, is_expected: bool) -> list[str] | None:
        """A teacher's own sheet may have Student, ID and `Test 1 (20)` too, but no further sign."""
        has_points = any(POINTS.fullmatch(heading(cell)) for row in sheet.rows[:20] for cell in row[:3])
        for row in sheet.rows[:20]:
            headings = set(map(heading, row))
            has_logins, has_assignments = (any(map(its.fullmatch, headings)) for its in (LOGIN, ASSIGNMENT))
            is_canvas = has_logins or (
                "section" in headings and has_assignments and (has_points or is_expected)
            )
            if is_canvas and "id" in headings and any(map(NAME.fullmatch, headings)):
                return row
            if has_logins and has_assignments:
                raise CommandError(
                    _("{file} looks like Canvas's gradebook, but lacks Student or ID.", file=sheet.name)
                )
        return None

    def __init__(
        self, sheet: Sheet, header: list[str], lessons: Sequence[str], assignment: str | None
    ) -> None:
        rows = from_header(sheet, header)
        super().__init__(_as_canvas_takes_it(as_csv(sheet)), rows[0], rows)
        self._column = self.mark_column = self._choose(lessons, assignment)
        called, logins, marks = (self.columns(its.fullmatch) for its in (NAME, LOGIN, ASSIGNMENT))
        user = self.columns("id".__eq__)[0]
        for place, row in enumerate(rows):
            for column in (column for column in marks if THOUSANDS.fullmatch(row[column])):
                row[column] = re.sub(r"\D", "", row[column])  # Canvas would read 1,000 as 1.
            if found := re.fullmatch(r"\s*(\d+)([.,]0+)?\s*", row[user]):
                name = tidy(*(row[column] for column in called)) or found[1]
                is_a_preview = name == "Student, Test"  # not text: Canvas's own, for the Student View
                is_expected = not is_a_preview and row[self._column].strip().upper() not in LEFT_ALONE
                person = Person(name, number=found[1], is_expected=is_expected, is_a_preview=is_a_preview)
                self.add(place, person, [row[n] for n in logins])
        points = (row for row in rows if any(POINTS.fullmatch(heading(cell)) for cell in row))
        self._most = next((number(row[self._column]) for row in points), None)
        self.notes.append(_("The marks go into the column {column}.", column=self.header[self._column]))
        if self._most == 0:
            self.notes.append(_("It has no Points Possible, so a mark is the number of exercises passed."))

    @property
    def known_by(self) -> set[str]:
        number = heading(self.header[self._column]).rpartition("(")[2].removesuffix(")")
        return {f"canvas:{number}"}

    def points(self, cell: str) -> float | None:
        share = number(cell.removesuffix("%")) if cell.endswith("%") else None
        return round(share * self._most / 100, 2) if share is not None and self._most else number(cell)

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

    def fill(self, row: list[str], learner: Learner, graded: Graded) -> list[str]:
        if (cell := row[self._column].strip().upper()) in LEFT_ALONE:
            return [_("{name} has {cell} in the gradebook, and keeps it.", name=learner.name, cell=cell)]
        if graded.total is not None:
            # On a scheme of grades such as 1 to 5, Canvas takes a bare 1 for the best grade.
            share = scaled(graded.total, graded.possible, 100) + "%"
            row[self._column] = scaled(graded.total, graded.possible, None) if self._most == 0 else share
        return []

    def feedback(self, person: Person, learner: Learner, graded: Graded) -> tuple[str, bytes] | str:
        """Canvas gives the file the name of the student's upload, so it must be of the same kind."""
        name = learner.return_to.get(self.system, "")
        if content := _like(name.rpartition(".")[2].lower(), graded):
            return name, content
        return _("{name} has no upload in Canvas that feedback could be returned as.", name=learner.name)


def _as_canvas_takes_it(sheet: Sheet) -> Sheet:
    encoding = sheet.encoding if sheet.encoding.startswith("utf-8") else "utf-8"
    return replace(sheet, encoding=encoding, separator=";" if sheet.separator == ";" else ",")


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
        or lesson_in(title) == lesson
    )


def _like(kind: str, graded: Graded) -> bytes | None:
    if kind == "zip":
        return zipped({"feedback.html": graded.page})
    if kind in ("ipynb", "json"):
        cells = [{"cell_type": "markdown", "metadata": {}, "source": text} for text in graded.cells]
        notebook = {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}
        return json.dumps(notebook, indent=1).encode()
    if kind in ("py", "txt", "md"):
        lines = "\n".join(graded.text).splitlines()
        return "".join(f"# {line}\n" for line in lines).encode()
    return graded.page if kind in ("html", "htm") else None
