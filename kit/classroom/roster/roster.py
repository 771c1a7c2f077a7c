"""What the three kinds of roster share: a sheet, the people in it, and the marks that go back into it."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from kit.classroom.collect import names
from kit.classroom.collect.register import Learner, Person
from kit.classroom.roster.sheets import Rows, Sheet, heading
from kit.errors import CommandError
from kit.language import _


@dataclass(frozen=True)
class Graded:
    """What goes back to one learner."""

    total: float | None  # None, if nothing could be read.
    possible: float
    comment: str = ""  # The teacher's.
    page: bytes = b""  # The feedback, as a web page,
    cells: Sequence[str] = ()  # as a notebook's text cells,
    text: Sequence[str] = ()  # and as the same without pictures.


@dataclass
class Upload:
    files: dict[str, bytes] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


class Roster:
    """`rows` are what is written back, and `header` is one of them or empty."""

    title: str
    system = ""  # The layout whose numbers it shares.

    def __init__(self, sheet: Sheet, header: list[str], rows: Rows) -> None:
        self.sheet, self.name, self.header, self.rows = sheet, sheet.name, header, rows
        self.places: dict[Person, int] = {}  # In `rows`.
        self.notes: list[str] = []
        self.mark_column: int | None = None
        self._uses: Counter[str] = Counter()

    @property
    def people(self) -> list[Person]:
        return list(self.places)

    @property
    def known_by(self) -> set[str]:
        """What tells a system's sheet from that of another assignment."""
        return set()

    def about_zeros(self, students: list[str]) -> list[str]:
        return []

    def columns(self, fits: Callable[[str], object]) -> list[int]:
        return [number for number, cell in enumerate(self.header) if fits(heading(cell))]

    def add(self, place: int, person: Person, logins: Sequence[str]) -> None:
        """Where no system numbers them, namesakes are known by their order."""
        self._uses[name := names.spelled(person.name)] += 1
        own = f"{self.system}:{person.number}" if self.system else f"row:{name}:{self._uses[name]}"
        person.ids.insert(0, own)
        person.ids += [f"login:{tidy(login).casefold()}" for login in logins if login.strip()]
        person.ids += [f"reading:{other}" for other in self.sheet.other_readings(person.name)]
        self.places[person] = place

    def points(self, cell: str) -> float | None:
        return number(cell)

    def fill(self, row: list[str], learner: Learner, graded: Graded) -> list[str]:
        """Puts the mark into a copy of this learner's row, and gives any notes for the teacher."""
        raise NotImplementedError

    def feedback(self, person: Person, learner: Learner, graded: Graded) -> tuple[str, bytes] | str:
        """This person's entry of feedback.zip, or why the system can't take one."""
        raise NotImplementedError


def tidy(*cells: str) -> str:
    return names.readable(" ".join(" ".join(cells).replace("\u200b", "").split()))


def number(cell: str) -> float | None:
    """Its last comma or point is the decimal mark, as it is for Canvas."""
    found = re.fullmatch(r"([\d.,]*?)(?:[.,](\d+))?", "".join(cell[:50].split()))
    whole = re.sub("[.,]", "", found[1]) if found else ""
    return float(f"{whole}.{found[2] or 0}") if found and whole else None


def scaled(total: float, possible: float, most: float | None) -> str:
    """With a point, which both systems read in every language."""
    return f"{total * most / possible if most and possible else total:.2f}".rstrip("0").rstrip(".")


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Its entries have no date, so the same files give the same zip."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def from_header(sheet: Sheet, header: list[str]) -> Rows:
    """Without the title and the empty rows that a spreadsheet's user may add, and that no system takes."""
    start, margin = sheet.rows.index(header), next(n for n, cell in enumerate(header) if cell.strip())
    width = max(n for n, cell in enumerate(header, 1) if cell.strip())
    rows = []
    for line, row in enumerate(sheet.rows[start:], start + 1):
        if any(cell.strip() for cell in row[width:]):
            raise too_many_cells(sheet, line)
        if any(cell.strip() for cell in row):
            rows.append((row + [""] * width)[margin:width])
    return rows


def too_many_cells(sheet: Sheet, line: int) -> CommandError:
    return CommandError(
        _(
            "In {file}, row {line} has more cells than the headings. "
            "Put a name with a comma in quotation marks.",
            file=sheet.name,
            line=line,
        )
    )
