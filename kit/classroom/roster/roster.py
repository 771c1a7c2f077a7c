"""What the three kinds of roster share: a CSV file, written back as it was saved, and the people in it."""

import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import chardet

from kit.classroom.collect import names
from kit.classroom.collect.students import HandIn
from kit.classroom.results import Result
from kit.errors import CommandError
from kit.language import _

SEPARATORS = "\t;,|:"
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# What spreadsheets save in Central and Western Europe: on Windows, as "CSV (MS-DOS)", and on a Mac.
CODE_PAGES = ["cp1250", "cp1252", "cp852", "mac_latin2"]


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    separator: str
    encoding: str
    line_end: str

    def written(self, rows: list[list[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return text.getvalue().encode(self.encoding, "xmlcharrefreplace")


def read_sheet(path: Path, is_heading: Callable[[str], bool]) -> Sheet:
    # DOS ends a text file with this sign.
    raw = path.read_bytes().removesuffix(b"\x1a")
    # The first accent may come at the very end, so all of the file is looked at.
    encoding = chardet.detect(
        raw, include_encodings=UNICODE + CODE_PAGES, max_bytes=len(raw) + 1, compat_names=False
    )["encoding"]
    if encoding is None:
        raise CommandError(_("{file} is not a CSV file. Open it, and save it as CSV UTF-8.", file=path.name))
    # A plain file is written back as UTF-8, since the comments that the kit adds may have accents.
    encoding = encoding.replace("ascii", "utf-8")
    text = raw.decode(encoding, "replace").lstrip("\ufeff")
    if "\0" in text:
        raise CommandError(
            _("{file} can't be read as text. Open it, and save it as CSV UTF-8.", file=path.name)
        )
    # Excel may name the separator in a first line.
    if told := re.match(r'"?sep=(.)"?\r?\n', text):
        text = text[told.end() :]
    reader = csv.reader([])
    try:
        separator = told[1] if told else _separator(text, is_heading)
        reader = csv.reader(io.StringIO(text, ""), delimiter=separator, strict=True)
        rows = list(reader)
    except csv.Error:
        complaint = _(
            "{file} has a quotation mark out of place, at or before line {line}.",
            file=path.name,
            line=reader.line_num,
        )
        raise CommandError(complaint) from None
    return Sheet(path.name, rows, separator, encoding, "\r\n" if "\r" in text else "\n")


def _separator(text: str, is_heading: Callable[[str], bool]) -> str:
    """The one that sets a known heading apart, or splits at least half of the lines. Otherwise a comma."""

    def fit(separator: str) -> tuple[bool, int]:
        split = [row for row in csv.reader(io.StringIO(text, ""), delimiter=separator) if len(row) > 1]
        return any(is_heading(heading(cell)) for row in split[:20] for cell in row), len(split)

    best = max(SEPARATORS, key=fit)
    shows_heading, lines_split = fit(best)
    return best if shows_heading or 2 * lines_split >= len(text.strip().splitlines()) else ","


def heading(cell: str) -> str:
    """In lower case, without accents, and with single spaces."""
    return " ".join(names.plain(cell).replace("_", " ").split()).strip('":')


def number(cell: str) -> float | None:
    """Its last comma or point is the decimal mark, as it is for Canvas."""
    found = re.fullmatch(r"([\d.,]*?)(?:[.,](\d+))?", "".join(cell.split()))
    return (
        float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found and found[1].strip(".,") else None
    )


@dataclass(eq=False)
class Person:
    row: list[str]
    name: str
    number: str = ""  # In the system that made the roster.
    logins: list[str] = field(default_factory=list)
    group: str = ""
    is_expected: bool = True  # To hand something in. Somebody who is excused is not.
    label: str = ""  # The name, and what tells it from a namesake's.


class Roster:
    """`rows` are what is written back, and `header` is one of them or empty."""

    title: str
    system = ""  # The layout whose numbers it shares.

    def __init__(self, sheet: Sheet, header: list[str], rows: list[list[str]]) -> None:
        self.sheet, self.header, self.rows = sheet, header, rows
        self.people: list[Person] = []
        self.notes: list[str] = []
        self.name_columns: list[int] = []
        self.mark_column: int | None = None
        width = max(map(len, [header] if self.system else rows), default=0)
        for row in rows:
            if any(row) or self.system:
                row += [""] * (width - len(row))

    def columns(self, fits: Callable[[str], object]) -> list[int]:
        return [number for number, cell in enumerate(self.header) if fits(heading(cell))]

    def name_in(self, row: list[str]) -> str:
        return names.readable(" ".join(" ".join(row[column] for column in self.name_columns).split()))

    def fill(self, person: Person, result: Result) -> None:
        raise NotImplementedError

    def feedback(
        self, person: Person, hand_in: HandIn, result: Result, page: Path
    ) -> Iterator[tuple[str, bytes]]:
        """The entries of feedback.zip for this person."""
        yield page.name, page.read_bytes()


def scaled(result: Result, most: float | None) -> str:
    """With a point, which both systems read in every language."""
    mark = result.total if most is None else result.total * most / len(result.marks)
    return f"{mark:.2f}".rstrip("0").rstrip(".")


def from_header(sheet: Sheet, header: list[str]) -> list[list[str]]:
    """Without the title and the empty rows that a spreadsheet's user may add, and that no system takes."""
    start = next(number for number, row in enumerate(sheet.rows) if row is header)
    rows = [row for row in sheet.rows[start:] if any(cell.strip() for cell in row)]
    while all(len(row) > 1 and not row[0] for row in rows):
        for row in rows:
            del row[0]
    return rows
