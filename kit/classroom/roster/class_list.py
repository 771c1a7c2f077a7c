"""A plain class list: a name on each row, in one column or two, with or without headings."""

import re

from kit.classroom.collect import names
from kit.classroom.results import Result
from kit.classroom.roster.roster import Person, Roster, Sheet, heading
from kit.language import _

_PART = (
    r"((student'?s?|pupil|learner|full|first|last|given|family|cele|krestni)[ ]?)?(names?|jmeno)"
    r"|surname|forename|imie|imiona|nazwisko|prijmeni"
)
NAME = re.compile(
    rf"({_PART})(\W+((and|i|a) )?({_PART}))?( ucznia| zaka)?|students?|pupils?|learners?|uczen|uczniowie|zaci"
)
LOGIN = re.compile(r"(adres )?e.?mail( address)?|login|user ?(name|id)?|(student )?id( number)?|identifier")
LIST_WORDS = {"list", "lista", "seznam", "roster"}


class ClassList(Roster):
    title = _("a class list")

    def __init__(self, sheet: Sheet) -> None:
        filled = [row for row in sheet.rows if any(cell.strip() for cell in row)]
        # A title may say "Students" too, so the row with the most headings wins, and then the later one.
        header = max(reversed(filled[:10]), key=_headings, default=[])
        header = header if _headings(header) else []
        below = filled[filled.index(header) + 1 :] if header else _without_titles(filled)
        super().__init__(sheet, header, sheet.rows)
        self._width = max(map(len, filled), default=0)
        logins = self.columns(LOGIN.fullmatch)
        self.name_columns = self.columns(NAME.fullmatch) or logins[:1] or self._columns_of_names(below)
        for row in below:
            if row != header and not row[0].startswith("#") and re.search(r"\w", name := self.name_in(row)):
                others = [row[column] for column in logins] if header else row
                self.people.append(Person(row, name, logins=[cell for cell in others if cell.strip()]))
        if header:
            header += ["total", "possible"]

    def _columns_of_names(self, rows: list[list[str]]) -> list[int]:
        """The first column of words, and the next too if that gives a surname its first name."""

        def mostly(pattern: str, column: int) -> bool:
            return 2 * sum(bool(re.fullmatch(pattern, row[column].strip())) for row in rows) > len(rows)

        wordy = [column for column in range(self._width) if mostly(r"[^\W\d_]{2}[^@]*", column)]
        is_split = wordy[1:] and mostly(r"\S+", wordy[0]) and mostly(r"[^\d@]+", wordy[1])
        return wordy[: 2 if is_split else 1]

    def fill(self, person: Person, result: Result) -> None:
        if result.is_readable:
            person.row[self._width :] = [str(result.total), str(len(result.marks))]


def _headings(row: list[str]) -> int:
    return sum(2 * bool(NAME.fullmatch(cell)) + bool(LOGIN.fullmatch(cell)) for cell in map(heading, row))


def _without_titles(rows: list[list[str]]) -> list[list[str]]:
    """A first row is a title if it is narrower than the rest, or speaks of a class or a date."""

    def width(row: list[str]) -> int:
        return sum(bool(cell.strip()) for cell in row)

    def is_title(row: list[str], rest: list[list[str]]) -> bool:
        text = " ".join(row)
        has_lone_digits = re.search(r"\d", text) and not any(
            re.search(r"\d", "".join(other)) for other in rest[-2:]
        )
        speaks_of_class = any(word in LIST_WORDS or names.names_a_class(word) for word in names.words(text))
        return bool(
            (width(row) == 1 < min(map(width, rest[2:] or rest)))
            or (has_lone_digits and " " in text)
            or speaks_of_class
        )

    while rows[1:] and is_title(rows[0], rows[1:]):
        rows = rows[1:]
    return rows
