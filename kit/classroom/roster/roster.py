"""What the three kinds of roster have in common."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from kit.classroom.collect import names
from kit.classroom.collect.students import HandIn
from kit.classroom.results import Result
from kit.classroom.roster.sheet import Sheet, heading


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
