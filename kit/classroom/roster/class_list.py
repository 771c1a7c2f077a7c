"""A plain class list: a name on each row, in one column or several, with or without headings."""

import re
from dataclasses import replace

from kit.classroom.collect import names
from kit.classroom.collect.register import Learner, Person
from kit.classroom.roster.roster import Graded, Roster, scaled, tidy, too_many_cells
from kit.classroom.roster.sheets import Rows, Sheet, heading
from kit.errors import CommandError
from kit.language import _


def _column(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"((student|pupil|learner|child)('?s)? ?)?(legal )?({pattern})( ucznia| zaka|\(s\))?")


_FIRST = r"(first|given|christian) ?names?|first|forenames?|imie|imiona|(krestni )?jmeno|vorname|prenom"
_LAST = r"(last|family) ?names?|last|surnames?|nazwisko|prijmeni|nachname"
_EITHER = rf"({_FIRST}|{_LAST}|name)"
FIRST, LAST = _column(_FIRST), _column(_LAST)
CALLED = _column(r"(preferred|chosen|nick) ?(first )?name|known as")  # not text
FULL = _column(
    rf"(full ?|display ?)?names?|cele jmeno|nom|{_EITHER}\W+((and|i|a) )?{_EITHER}"
    r"|students?|pupils?|learners?|uczen|uczniowie|zaci"
)  # not text
LOGIN = _column(r"(adres )?e.?mail( address)?|login|user ?(name|id)?|id( number)?|identifier")
HEADINGS = (FIRST, LAST, CALLED, FULL, LOGIN)
# Such as "3. Ana Li <ana@example.org>"
ENTRY = re.compile(
    r"(#?\d{1,4}([.):]\s*|\s+(- )?)(?=\D)|[-*\u2022] )?(?P<name>.*?)\s*([<(](?P<address>\S+@\S+?)[>)])?[,;]?"
)
TITLE = re.compile(r"\b(class|period|students|roster|klasa|uczniow\w*|trida)\b|^(list.of|lista|seznam)\b")
REMARK = re.compile(
    r"[#`].*|(total|sum|count|average|mean|razem|suma|srednia|celkem|prumer)\b(\W*|.*\d.*| students)"
)


class ClassList(Roster):
    title = _("a class list")

    def __init__(self, sheet: Sheet) -> None:
        filled = [row for row in sheet.rows if tidy(*row)]
        # A title may say "Students" too, so the row with the most headings wins, and then the later one.
        header = max(reversed(filled[:10]), key=_headings, default=[])
        header = header if _headings(header) else []
        start = sheet.rows.index(header) + 1 if header else 0
        if len(header) == 1 and sheet.separator == "," and not sheet.workbook:  # Then `Lee, Ann` is one name.
            sheet = replace(sheet, rows=[[",".join(row)] for row in sheet.rows])
        super().__init__(sheet, header, [list(row) for row in sheet.rows])
        self._width = max(map(len, self.rows), default=0)
        below = {
            place: row
            for place, row in enumerate(self.rows)
            if place >= start and tidy(*row) and row != header
        }
        for place, row in below.items():
            if header and tidy(*row[len(header) :]) and _has_a_split_name(row, self.columns(FULL.fullmatch)):
                raise too_many_cells(sheet, place + 1)
        for row in self.rows:
            if tidy(*row):
                row += [""] * (self._width - len(row))
        if header:
            self.rows[start - 1] += ["total", "possible"]
        self._read(below)

    def _read(self, rows: dict[int, list[str]]) -> None:
        titles = 0 if self.header else _titles(list(rows.values())) or _rows_set_apart(list(rows))
        columns = self._named_columns() or self._columns_of_names(list(rows.values())[titles:])
        logins = self.columns(LOGIN.fullmatch) if self.header else range(self._width)
        for count, (place, row) in enumerate(rows.items()):
            entry = ENTRY.fullmatch(tidy(*(row[column] for column in columns))[:300])
            name = entry["name"] if entry else ""
            if not entry or count < titles or not re.search(r"\w", name) or REMARK.fullmatch(heading(name)):
                self.notes.append(
                    _("Row {line} was not taken for a student: {text}", line=place + 1, text=tidy(*row)[:60])
                )
                continue
            surname = [row[column] for column in self.columns(LAST.fullmatch)[:1]]
            called = [
                tidy(row[column], *surname)
                for column in self.columns(CALLED.fullmatch)
                if tidy(row[column]) and surname
            ]
            its_logins = [row[n] for n in logins if self.header or n not in columns]
            person = Person(name, [f"name:{other}" for other in called])
            self.add(place, person, [entry["address"] or "", *its_logins])

    def _named_columns(self) -> list[int]:
        first, last, called, full, login = (self.columns(kind.fullmatch) for kind in HEADINGS)
        if len(first) > 1 or len(last) > 1 or (len(full) > 1 and not (first and last)):
            raise CommandError(
                _(
                    "More than one column of {file} could hold the students' names: {columns}. Keep one.",
                    file=self.name,
                    columns=", ".join(self.header[column] for column in sorted(first + last + full)),
                )
            )
        if last and (other := first or full or called):  # Beside a surname, "Name" may be the first name.
            return full if other is full and self._repeats(full[0], last[0]) else other[:1] + last
        if first and full:  # In German and French, "Name" is the surname.
            return full if self._repeats(full[0], first[0]) else first + full
        return (
            full
            or self._with_its_neighbor(first or last or called)
            or ([] if self._wordy(self.rows) else login[:1])
        )

    def _repeats(self, whole: int, part: int) -> bool:
        rows = [row for row in self.rows if tidy(*row)]
        return 2 * sum(names.words(row[part]) <= names.words(row[whole]) for row in rows) >= len(rows)

    def _with_its_neighbor(self, columns: list[int]) -> list[int]:
        """Half a name has its other half beside it, under a heading that the kit does not know."""
        pair = self._columns_of_names([row for row in self.rows if tidy(*row)][1:])
        return pair if columns and columns[0] in pair else columns[:1]

    def _wordy(self, rows: Rows) -> list[int]:
        rows = [row for row in rows if tidy(*row) and row[: len(self.header) or 1] != self.header]
        return [
            n for n in range(self._width) if _mostly(r"(#?\d+\W+|\W )?[^\W\d_][^@\d]+([<(]\S+@\S+)?", rows, n)
        ]

    def _columns_of_names(self, rows: Rows) -> list[int]:
        """The first column of words, and the next too if that gives a surname its first name."""
        wordy = self._wordy(rows) or [n for n in range(self._width) if _mostly(r".*[^\W\d_].*", rows, n)][:1]
        is_split = wordy[1:] and _mostly(r"(#?\d+\W+)?\S+", rows, wordy[0])
        return wordy[: 2 if is_split else 1]

    def fill(self, row: list[str], learner: Learner, graded: Graded) -> list[str]:
        if graded.total is not None:
            row[self._width :] = [scaled(graded.total, graded.possible, None), f"{graded.possible:g}"]
        return []

    def feedback(self, person: Person, learner: Learner, graded: Graded) -> tuple[str, bytes]:
        return re.sub(r"[^\w ()-]", "_", learner.name)[:100] + ".html", graded.page


def _mostly(pattern: str, rows: Rows, column: int) -> bool:
    return 2 * sum(bool(re.fullmatch(pattern, tidy(row[column][:300]))) for row in rows) > len(rows)


def _headings(row: list[str]) -> int:
    cells = [heading(cell).lstrip("# ") for cell in row]
    return sum(1 if kind is LOGIN else 2 for kind in HEADINGS for cell in cells if kind.fullmatch(cell))


def _has_a_split_name(row: list[str], columns: list[int]) -> bool:
    """`Lee, Ann,4` under `Name,Seat`. A remark beyond the last heading is harmless."""
    return any(row[column + 1].startswith(" ") or " " not in row[column].strip() for column in columns)


def _rows_set_apart(places: list[int]) -> int:
    """How many first rows stand above the only gap in a list, if they are a few."""
    gaps = [count for count in range(1, len(places)) if places[count] > places[count - 1] + 1]
    return gaps[0] if len(gaps) == 1 and gaps[0] <= 2 and len(places) > 2 * gaps[0] else 0


def _titles(rows: Rows) -> int:
    """How many first rows are narrower than the rest, or speak of a class or a date."""

    def width(row: list[str]) -> int:
        return sum(bool(cell.strip()) for cell in row)

    def is_title(row: list[str], rest: Rows) -> bool:
        text = tidy(*row)
        has_lone_digits = re.search(r"\d", text) and not any(
            re.search(r"\d", "".join(other)) for other in rest[-2:]
        )
        is_narrow = width(row) == 1 < min(map(width, rest[2:] or rest)) and not text.istitle()
        return bool(is_narrow or has_lone_digits or (width(row) == 1 and TITLE.search(names.plain(text))))

    count = 0
    while count < min(len(rows) - 1, 10) and is_title(rows[count], rows[count + 1 :]):
        count += 1
    return count
