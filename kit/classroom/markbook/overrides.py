"""overrides.csv: the teacher's own marks and comments, which the kit only reads."""

import re

from kit.classroom.markbook.book import TERM, Markbook, Override
from kit.classroom.roster.sheets import Sheet, heading, read_sheet
from kit.errors import CommandError
from kit.language import _

FILE = "overrides.csv"
COLUMNS = ["student", "assignment", "mark", "comment"]
MARK = re.compile(r"\s*(-?\d+([.,]\d+)?)?\s*")


def read(book: Markbook, content: bytes) -> None:
    """Follow each row that is new, changed or gone. So a mark that was changed elsewhere since stays."""
    rows = Markbook(book.register, book.assignments)
    sheet = read_sheet(FILE, content, COLUMNS.__contains__) if content.strip() else Sheet(FILE, [])
    lines = [(number, row) for number, row in enumerate(sheet.rows, 1) if "".join(row).strip()]
    header = [heading(cell) for cell in lines[0][1] if cell] if lines else COLUMNS
    if header not in (COLUMNS, COLUMNS[:3]):
        raise CommandError(
            _("The first row of {file} must be: {columns}", file=FILE, columns=",".join(COLUMNS))
        )
    for number, row in lines[1:]:
        try:
            _follow(rows, row, sheet.separator)
        except CommandError as error:
            raise CommandError(
                _("{file}, row {number}: {fault}", file=FILE, number=number, fault=error)
            ) from None
    for key in {*rows.overrides, *book.overrides_read}:
        now, before = rows.overrides.get(key, {}), book.overrides_read.get(key, {})
        for name in {*now, *before}:
            if now.get(name) != before.get(name):
                book.overrides.setdefault(key, {})[name] = now.get(name, Override())
    book.overrides_read = rows.overrides


def _follow(book: Markbook, row: list[str], separator: str) -> None:
    row = row + [""] * len(COLUMNS)
    student, assignment, mark, *comment = _rejoined(book, row) if separator == "," else row
    learner = book.register.named(student) or book.register.named(student.removeprefix("'"))
    if learner is None:
        raise CommandError(
            _("The markbook has no one student called {name!r}. See markbook.csv.", name=student)
        )
    if not MARK.fullmatch(mark):
        raise CommandError(_("The mark {mark!r} is not a number.", mark=mark))
    if separator == "," and mark.strip().isdecimal() and comment[0].isdecimal():
        raise CommandError(
            _("Is the mark {whole},{part}? Write it as {whole}.{part}.", whole=mark.strip(), part=comment[0])
        )
    work = book.find(assignment)
    if (work.name if work else assignment.strip()) in book.overrides.get(learner.key, {}):
        raise CommandError(_("An earlier row is for the same student and assignment."))
    # A comment that was typed without quotation marks is split at its commas.
    text = separator.join(comment).rstrip(separator)
    book.set_mark(learner.key, assignment.strip() or TERM, _number(mark), text)


def _number(mark: str) -> float | None:
    return float(mark.replace(",", ".")) if mark.strip() else None


def _rejoined(book: Markbook, row: list[str]) -> list[str]:
    """An assignment such as 2.2,3.1 is split at its commas too, if it has no quotation marks."""
    longest = max((work.name.count(",") + 1 for work in book.assignments), default=1)
    readings, possible = [], []
    for end in range(2, min(longest + 2, len(row) - 1)):
        if row[end - 1].strip() and (work := book.find(name := ",".join(row[1:end]))):
            readings.append([row[0], name, *row[end:]])
            if MARK.fullmatch(row[end]) and (_number(row[end]) or 0) <= len(work.exercises):
                possible.append(readings[-1])
    if len(possible) > 1:
        message = _(
            "The assignment may be {one} or {other}. Put its name and the comment in quotation marks."
        )
        raise CommandError(message.format(one=possible[0][1], other=possible[1][1]))
    return (possible or readings or [row])[-1]
