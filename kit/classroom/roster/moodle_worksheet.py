"""Moodle's grading worksheet, in any language, and its zip of feedback files."""

import html
import re
from functools import cache

from kit import language
from kit.classroom.collect import times
from kit.classroom.collect.register import Learner, Person
from kit.classroom.roster.roster import Graded, Roster, from_header, number, scaled, tidy
from kit.classroom.roster.sheets import FORMULA_START, Sheet, as_csv, heading
from kit.errors import CommandError
from kit.language import _

IDENTIFIER = re.compile(r"identifier|identyfikator|identifikator")
PARTICIPANT = re.compile(r"(participant|uczestnik|ucastnik|teilnehmer/in) ?\d+")
NAME = re.compile(r"full.name|imie.i.nazwisko|pelna.nazwa|cele.jmeno")
GRADE = re.compile(r"grade|ocena|znamka")
MAXIMUM = re.compile(r"(?=.*\b(max|maks|nejvyssi)).*(grade|ocena|znamka).*")
MODIFIED = re.compile(r".*\((grade|ocena|hodnoceni|bewertung)\)")
DATED = re.compile(r"(\D+?) ?\((\D+)\)")  # Last modified (submission), and Last modified (grade)
COMMENT = re.compile(r"feedback.comments|komentarz.zwrotny|komentar.ucitele|feedback.als.kommentar")
GROUP = re.compile(r"group|grupa|skupina|gruppe|groupe|grupo")
SCALE = re.compile(r"scale|skala|bewertungsskala")


class MoodleWorksheet(Roster):
    title = _("Moodle's grading worksheet")
    system = "moodle"

    @staticmethod
    def header_in(sheet: Sheet) -> list[str] | None:
        """A class list may have a column called Identifier too, but not with these cells or headings."""
        rows = [row for row in sheet.rows if tidy(*row)][:20]
        has_participants = any(PARTICIPANT.fullmatch(heading(cell)) for row in rows for cell in row)
        for row, below in zip(rows, [*rows[1:], [""]], strict=False):
            headings = list(map(heading, row))
            is_dated = any(map(MODIFIED.fullmatch, headings))
            if any(map(IDENTIFIER.fullmatch, headings)) and (has_participants or is_dated):
                return row
            if _dates(headings) and re.fullmatch(r"\D{4,}\d+", below[0]):
                return row
        if has_participants:
            raise CommandError(
                _(
                    "{file} looks like Moodle's worksheet, but has no column Identifier. "
                    "Download it again, with Moodle set to English, Polish or Czech.",
                    file=sheet.name,
                )
            )
        return None

    def __init__(self, sheet: Sheet, header: list[str]) -> None:
        rows = from_header(sheet, header)
        super().__init__(as_csv(sheet), rows[0], rows)
        self._dates = _dates(list(map(heading, self.header)))
        self._grade, self._maximum = self._grade_columns()
        self.mark_column, self._comments = self._grade, self.columns(COMMENT.fullmatch)
        identifier = (self.columns(IDENTIFIER.fullmatch) or [0])[0]
        # Its heading varies with the language pack. In anonymous marking there is no such column.
        is_next = identifier + 1 < self._grade and not re.search(
            "stat|stav|stan|estado", heading(self.header[identifier + 1])
        )
        called = (self.columns(NAME.fullmatch) or [identifier + is_next])[0]
        groups = self.columns(GROUP.fullmatch)[:1]
        for place, row in enumerate(rows):
            for column in self._comments:
                row[column] = _as_html_text(row[column])
            if (found := re.search(r"(\d+)\s*$", row[identifier])) and row != self.header:
                self._refuse_without_a_maximum(row, row[identifier])
                group = tidy(*(row[n] for n in groups))
                person = Person(tidy(row[called]) or row[identifier], number=found[1], group=group)
                person.handed_in = times.written(row[self._dates[0]][:100]) if self._dates else 0
                self.add(place, person, [cell for cell in row[: self._grade] if "@" in cell])
        self._note_what_moodle_needs()

    def _grade_columns(self) -> tuple[int, int | None]:
        """In another language, the second date's heading names the grade's. The maximum follows it."""
        word = DATED.sub(r"\2", heading(self.header[self._dates[1]])) if self._dates else None
        known = self.columns(GRADE.fullmatch)
        grades = known or self.columns(lambda cell: cell == word)
        if self.columns(SCALE.fullmatch):
            raise CommandError(
                _("{file} is graded on a scale. Set the assignment to points.", file=self.name)
            )
        if len(grades) != 1:
            raise CommandError(_("{file} must have one column Grade. Download it again.", file=self.name))
        maximum = self.columns(MAXIMUM.fullmatch) if known else [min(grades[0] + 1, len(self.header) - 1)]
        return grades[0], next(iter(maximum), None)

    def _refuse_without_a_maximum(self, row: list[str], who: str) -> None:
        if self._maximum is not None and not number(row[self._maximum]):
            raise CommandError(
                _("{file} has no number as the maximum grade for {who}.", file=self.name, who=who)
            )

    def _note_what_moodle_needs(self) -> None:
        if not (self._dates or self.columns(MODIFIED.fullmatch)):
            self.notes.append(
                _("The worksheet lacks the column Last modified (grade), which Moodle asks for.")
            )
        if self._maximum is None:
            self.notes.append(
                _("The worksheet gives no maximum grade, so a mark is the number of exercises passed.")
            )
        if not (encoding := self.sheet.encoding).startswith("utf-8"):
            self.notes.append(
                _("The roster's encoding is {name}, and is kept. The upload must be told so.", name=encoding)
            )
        if (separator := self.sheet.separator) != ",":
            note = _("Its separator is {sign}, and is kept. Choose that when you upload it.")
            self.notes.append(note.format(sign=repr(separator)))

    @property
    def known_by(self) -> set[str]:
        return {person.ids[0] for person in self.people}

    def about_zeros(self, students: list[str]) -> list[str]:
        note = _(
            "Moodle skips a 0 where there are several markers, so check these there: {names}",
            names="; ".join(students),
        )
        return [note] if students else []

    def fill(self, row: list[str], learner: Learner, graded: Graded) -> list[str]:
        notes, before = [], number(row[self._grade])
        if graded.total is not None:
            most = None if self._maximum is None else number(row[self._maximum])
            row[self._grade] = scaled(graded.total, graded.possible, most)
        comment = _as_html_text(
            html.escape(graded.comment or _comment(graded.total, graded.possible), quote=False)
        )
        for column in self._comments:
            if graded.comment or not row[column].strip() or _wording(row[column]) in _own_comments():
                row[column] = comment
            elif before != number(row[self._grade]):
                notes.append(
                    _("The comment for {name} is kept. Check that it fits the new mark.", name=learner.name)
                )
        return notes

    def feedback(self, person: Person, learner: Learner, graded: Graded) -> tuple[str, bytes] | str:
        """Moodle goes by the number, and splits the name at each underscore. A group has its own number."""
        address = learner.return_to.get(self.system) if person.group else person.number
        if not address:
            return _(
                "Moodle takes no feedback file for {name}, who is in the default group.", name=learner.name
            )
        whose = person.name if address == person.number else person.group
        name = re.sub(r"[^\w ]|_", " ", whose).strip() or "x"
        return f"{name}_{address}_assignsubmission_file_/feedback.html", graded.page


def _dates(headings: list[str]) -> list[int]:
    """The columns of the submission's date and the grade's, which differ only in their last word."""
    dated = {column: found[1] for column, cell in enumerate(headings) if (found := DATED.fullmatch(cell))}
    twins = [column for column, start in dated.items() if list(dated.values()).count(start) == 2]
    twins.sort(key=lambda column: bool(MODIFIED.fullmatch(headings[column])))
    return twins if len(twins) == 2 else []


def _as_html_text(comment: str) -> str:
    """A comment is HTML, so an empty tag keeps it from being a formula, and Moodle shows nothing."""
    return FORMULA_START.sub(r"\1<span></span>", comment)  # not text


def _comment(total: float | None, possible: float) -> str:
    """Only its numbers vary, so that it can be told from one that a teacher has added to."""
    if total is not None:
        return _("Exercises passed: {total} of {possible}.", total=f"{total:g}", possible=f"{possible:g}")
    return _("Your hand-in could not be read. Please hand in your notebook again.")


def _wording(comment: str) -> str:
    """Without the numbers, and without the paragraph that Moodle's editor may put around it."""
    bare = re.sub(r"^<p\b[^>]*>|(<br ?/?>)?</p>$", "", comment.strip())  # not text
    return re.sub(r"\d+(\.\d+)?", "0", html.unescape(bare).strip())


@cache
def _own_comments() -> set[str]:
    """In every language, since an earlier run may have spoken another."""
    wordings = set()
    for code in language.known():
        with language.speaking(code):
            wordings |= {_wording(_comment(total, 0)) for total in (0, None)}
    return wordings
