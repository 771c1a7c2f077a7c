"""Moodle's grading worksheet, in English, Polish or Czech, and its zip of feedback files."""

import html
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from kit import language
from kit.classroom.collect.students import HandIn
from kit.classroom.results import Result
from kit.classroom.roster.roster import Person, Roster, Sheet, from_header, heading, number, scaled
from kit.errors import CommandError
from kit.language import _

IDENTIFIER = re.compile(r"identifier|identyfikator|identifikator")
PARTICIPANT = re.compile(r"(participant|uczestnik|ucastnik) ?\d+")
NAME = re.compile(r"full.name|imie.i.nazwisko|pelna.nazwa|cele.jmeno")
GRADE = re.compile(r"grade|ocena|znamka")
MAXIMUM = re.compile(r"(?=.*\b(max|maks|nejvyssi)).*(grade|ocena|znamka).*")
MODIFIED = re.compile(r".*\((grade|ocena|hodnoceni)\)")
COMMENT = re.compile(r"feedback.comments|komentarz.zwrotny|komentar.ucitele")
GROUP = re.compile(r"group|grupa|skupina")
SCALE = re.compile(r"scale|skala")


class MoodleWorksheet(Roster):
    title = _("Moodle's grading worksheet")
    system = "moodle"

    @staticmethod
    def header_in(sheet: Sheet) -> list[str] | None:
        """A class list may have a column called Identifier too, but not with these cells or headings."""
        has_participants = any(PARTICIPANT.fullmatch(heading(cell)) for row in sheet.rows for cell in row)
        for row in sheet.rows:
            headings = list(map(heading, row))
            if any(map(IDENTIFIER.fullmatch, headings)) and (
                has_participants or any(map(MODIFIED.fullmatch, headings))
            ):
                return row
        if has_participants or any(
            re.fullmatch(r"[^\W\d]+ ?\d+", row[0]) and len(row) > 8 for row in sheet.rows[1:2] if row
        ):
            raise CommandError(
                _(
                    "{file} looks like Moodle's worksheet, but has no column Identifier. "
                    "Download it again, with Moodle set to English, Polish or Czech.",
                    file=sheet.name,
                )
            )
        return None

    def __init__(self, sheet: Sheet, header: list[str]) -> None:  # noqa: C901
        super().__init__(sheet, header, from_header(sheet, header))
        self._own_comments = _own_comments()
        identifier = self.columns(IDENTIFIER.fullmatch)[0]
        if self.columns(SCALE.fullmatch):
            raise CommandError(
                _("{file} is graded on a scale. Set the assignment to points.", file=sheet.name)
            )
        if len(self.columns(GRADE.fullmatch)) != 1:
            raise CommandError(_("{file} must have one column Grade. Download it again.", file=sheet.name))
        if not self.columns(MODIFIED.fullmatch):
            self.notes.append(
                _("The worksheet lacks the column Last modified (grade), which Moodle asks for.")
            )
        self._grade = self.mark_column = self.columns(GRADE.fullmatch)[0]
        self._maximum = self.columns(MAXIMUM.fullmatch)[:1]
        if not self._maximum:
            self.notes.append(
                _("The worksheet gives no maximum grade, so a mark is the number of exercises passed.")
            )
        # Its heading varies with the language pack. In anonymous marking there is no such column.
        is_next = identifier + 1 < self._grade and not re.search(
            "stat|stav|stan", heading(header[identifier + 1])
        )
        self.name_columns = self.columns(NAME.fullmatch)[:1]
        if is_next and not self.name_columns:
            self.name_columns = [identifier + 1]
        for row in self.rows[1:]:
            if not (found := re.search(r"(\d+)\s*$", row[identifier])) or row == header:
                continue
            if self._maximum and not number(row[self._maximum[0]]):
                raise CommandError(
                    _(
                        "{file} has no number as the maximum grade for {who}.",
                        file=sheet.name,
                        who=row[identifier],
                    )
                )
            group = "".join(row[column] for column in self.columns(GROUP.fullmatch)[:1])
            logins = [cell for cell in row[: self._grade] if "@" in cell]
            self.people.append(Person(row, self.name_in(row) or row[identifier], found[1], logins, group))

    def fill(self, person: Person, result: Result) -> None:
        before = number(person.row[self._grade])
        if result.is_readable:
            person.row[self._grade] = scaled(
                result, number(person.row[self._maximum[0]]) if self._maximum else None
            )
        comment = _comment(result.total, len(result.marks), result.is_readable)
        for column in self.columns(COMMENT.fullmatch):
            if not person.row[column].strip() or _wording(person.row[column]) in self._own_comments:
                person.row[column] = html.escape(comment, quote=False)
            elif before != number(person.row[self._grade]):
                self.notes.append(
                    _("The comment for {name} is kept. Check that it fits the new mark.", name=person.label)
                )

    def feedback(
        self, person: Person, hand_in: HandIn, result: Result, page: Path
    ) -> Iterator[tuple[str, bytes]]:
        """Moodle goes by the number, and splits the name at each underscore. A group has its own number."""
        by_group = person.group == hand_in.first.name and hand_in.first.number
        name = re.sub(r"[^\w ]|_", " ", person.group if by_group else person.name).strip() or "x"
        yield f"{name}_{by_group or person.number}_assignsubmission_file_/feedback.html", page.read_bytes()


def _comment(total: int, possible: int, is_readable: bool) -> str:
    """Only its numbers vary, so that it can be told from one that a teacher has added to."""
    if is_readable:
        return _("Exercises passed: {total} of {possible}.", total=total, possible=possible)
    return _("Your hand-in could not be read. Please hand in your notebook again.")


def _wording(comment: str) -> str:
    """Without the numbers, and without the paragraph that Moodle's editor may put around it."""
    bare = re.sub(r"^<p\b[^>]*>|(<br ?/?>)?</p>$", "", comment.strip())  # not text
    return re.sub(r"\d+", "0", html.unescape(bare).strip())


@cache
def _own_comments() -> set[str]:
    """In every language, since an earlier run may have spoken another."""
    wordings = set()
    for code in language.known():
        with language.speaking(code):
            wordings |= {_wording(_comment(0, 0, is_readable)) for is_readable in (True, False)}
    return wordings
