"""What the three kinds of roster share: a CSV file, written back as it was saved, and the people in it."""

import codecs
import csv
import io
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kit.classroom import GradingError
from kit.classroom.collect import code_pages, names
from kit.classroom.collect.students import HandIn
from kit.classroom.results import Result
from kit.language import _

SEPARATORS = "\t;,|:"
MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@dataclass
class Sheet:
    name: str
    rows: list[list[str]]
    separator: str
    encoding: str
    mark: bytes
    line_end: str

    def written(self, rows: list[list[str]]) -> bytes:
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return self.mark + text.getvalue().encode(self.encoding, "xmlcharrefreplace")


def read_sheet(path: Path, is_heading: Callable[[str], bool]) -> Sheet:
    raw, name = path.read_bytes(), path.name
    if raw.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF")):
        raise GradingError(_("{file} is not a CSV file. Open it, and save it as CSV UTF-8.", file=name))
    mark = next((mark for mark in MARKS if raw.startswith(mark)), b"")
    encoding = MARKS.get(mark) or _encoding(raw)
    try:
        text = raw.removeprefix(mark).decode(encoding).lstrip("\ufeff").rstrip("\x1a\0")
    except UnicodeError:
        text = "\0"
    if "\0" in text:
        raise GradingError(_("{file} can't be read as text. Open it, and save it as CSV UTF-8.", file=name))
    told = re.match(r'"?sep=(.)"?\r?\n', text)  # Excel's way to name the separator.
    text = text[told.end() :] if told else text

    def fit(separator: str) -> tuple[bool, int]:
        split = [row for row in csv.reader(io.StringIO(text, ""), delimiter=separator) if len(row) > 1]
        return any(is_heading(heading(cell)) for row in split[:20] for cell in row), len(split)

    reader = csv.reader([])
    try:
        separator = told[1] if told else max(SEPARATORS, key=fit)
        if not told and not fit(separator)[0] and 2 * fit(separator)[1] < len(text.strip().splitlines()):
            separator = ","
        reader = csv.reader(io.StringIO(text, ""), delimiter=separator, strict=True)
        rows = list(reader)
    except csv.Error:
        raise GradingError(
            _(
                "{file} has a quotation mark out of place, at or before line {line}.",
                file=name,
                line=reader.line_num,
            )
        ) from None
    return Sheet(name, rows, separator, encoding, mark, "\r\n" if "\r" in text else "\n")


def heading(cell: str) -> str:
    """In lower case, without accents, and with single spaces."""
    return " ".join(names.plain(cell).replace("_", " ").split()).strip('":')


def number(cell: str) -> float | None:
    """Its last comma or point is the decimal mark, as it is for Canvas."""
    found = re.fullmatch(r"([\d.,]*?)(?:[.,](\d+))?", "".join(cell.split()))
    return (
        float(f"{re.sub('[.,]', '', found[1])}.{found[2] or 0}") if found and found[1].strip(".,") else None
    )


def _encoding(raw: bytes) -> str:
    if b"\0" in raw[:4]:
        return "utf-16-le" if raw[0] else "utf-16-be"
    try:
        raw.decode("utf-8")
    except UnicodeError:
        return code_pages.likeliest([raw], code_pages.IN_SHEETS)
    return "utf-8"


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
