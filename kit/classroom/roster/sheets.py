"""A table in a CSV file or an Excel workbook, which is written back as it was saved."""

import csv
import io
import re
import zipfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import PurePath
from typing import Any

import chardet

from kit.classroom.collect import names
from kit.classroom.collect.files import MB
from kit.errors import CommandError
from kit.language import _

MAX_BYTES, MAX_ROWS, MAX_COLUMNS = 20 * MB, 5000, 1000
SEPARATORS = "\t;,|:"
UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"]
# What spreadsheets save in Europe: on Windows, as "CSV (MS-DOS)", and on a Mac.
CODE_PAGES = ["cp1250", "cp1252", "cp1251", "cp1254", "cp852", "mac_latin2"]
# Such as the ³ of Micha³, which is what a letter becomes in the wrong code page.
SIGN_IN_A_WORD = re.compile(
    r"(?i)[a-z]{0}|{0}[a-z]".format(r"[\xa1-\xaa\xac\xaf\xb1-\xba\xbc-\xbf\u2500-\u25ff\ufffd]")
)
# A spreadsheet starts a cell after ";" too, in the many countries where that is the separator.
FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")

Rows = list[list[str]]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Rows
    separator: str = ","
    encoding: str = "utf-8"
    line_end: str = "\r\n"
    workbook: bytes = b""  # The file, if it is Excel's.
    title: str = ""
    is_one_of_several: bool = False

    def written(self, rows: Rows) -> bytes:
        if self.workbook:
            return _filled_workbook(self, rows)
        text = io.StringIO()
        csv.writer(text, delimiter=self.separator, lineterminator=self.line_end).writerows(rows)
        return text.getvalue().encode(self.encoding, "xmlcharrefreplace")

    def other_readings(self, text: str) -> list[str]:
        """What the same bytes say in the other code pages. A few names can't show which one is meant."""
        if text.isascii() or self.encoding.startswith("utf"):
            return []
        readings = {text.encode(self.encoding, "replace").decode(page, "replace") for page in CODE_PAGES}
        return sorted(one for one in readings - {text} if all(c.isascii() or c.isalpha() for c in one))


def as_text(cell: str) -> str:
    """So that no spreadsheet takes it for a formula."""
    return FORMULA_START.sub(r"\1'", cell)


def heading(cell: str) -> str:
    """In lower case, without accents, and with single spaces."""
    return " ".join(names.plain(cell[:200]).replace("_", " ").split()).strip('":* ')


def read_sheet(name: str, content: bytes, is_heading: Callable[[str], bool]) -> Sheet:
    if len(content) > MAX_BYTES:
        raise _too_large(name)
    read = _workbook if content.startswith(b"PK\x03\x04") else _text
    sheet = read(name, content, is_heading)
    if sum(map(any, sheet.rows)) > MAX_ROWS or max(map(len, sheet.rows), default=0) > MAX_COLUMNS:
        raise _too_large(name)
    return sheet


def _too_large(name: str) -> CommandError:
    return CommandError(
        _("{file} is past the limit for a roster: 20 MB, 5,000 rows and 1,000 columns.", file=name)
    )


def _not_a_table(name: str) -> CommandError:
    return CommandError(
        _("{file} can't be read as a table. Open it, and save it as .xlsx or as CSV UTF-8.", file=name)
    )


def _text(name: str, content: bytes, is_heading: Callable[[str], bool]) -> Sheet:
    raw = content.removesuffix(b"\x1a")  # DOS ends a text file with this sign.
    if raw.count(b"\n") > 100 * MAX_ROWS:
        raise _too_large(name)
    # The first accent may come at the very end, so all of the file is looked at.
    guess = chardet.detect(
        raw, include_encodings=UNICODE + _likely_code_pages(raw), max_bytes=len(raw) + 1, compat_names=False
    )
    # A plain file is written back as UTF-8, since the comments that the kit adds may have accents.
    encoding = (guess["encoding"] or "").replace("ascii", "utf-8")
    text = raw.decode(encoding, "replace").lstrip("\ufeff") if encoding else "\0"
    if "\0" in text or re.match(r"\s*(<[!?a-zA-Z]|\{\\rtf|%PDF)", text):
        raise _not_a_table(name)
    csv.field_size_limit(MAX_BYTES)  # A student's online text is one cell.
    if told := re.match(r'"?sep=(.)"?\r?\n', text):  # Excel may name the separator in a first line.
        text = text[told.end() :]
    separator = told[1] if told else _separator(text[:MB], is_heading)
    reader = csv.reader(io.StringIO(text, ""), delimiter=separator, strict=True)
    try:
        return Sheet(name, list(reader), separator, encoding, "\r\n" if "\r" in text else "\n")
    except csv.Error:
        complaint = _("{file} has a quotation mark out of place, at or before line {line}.")
        raise CommandError(complaint.format(file=name, line=reader.line_num)) from None


def _likely_code_pages(raw: bytes) -> list[str]:
    """A list has too few accents for chardet, which would accept a sign in the middle of a name."""
    signs = {page: len(SIGN_IN_A_WORD.findall(raw[:MB].decode(page, "replace"))) for page in CODE_PAGES}
    return [page for page in CODE_PAGES if signs[page] == min(signs.values())]


def _separator(text: str, is_heading: Callable[[str], bool]) -> str:
    """The one that sets a known heading apart, or splits at least half of the lines. Otherwise a comma."""

    def fit(separator: str) -> tuple[bool, int]:
        split = [row for row in csv.reader(io.StringIO(text, ""), delimiter=separator) if len(row) > 1]
        return any(is_heading(heading(cell)) for row in split[:20] for cell in row), len(split)

    best = max(SEPARATORS, key=fit)
    shows_heading, lines_split = fit(best)
    return best if shows_heading or 2 * lines_split >= len(text.strip().splitlines()) else ","


def _workbook(name: str, content: bytes, is_heading: Callable[[str], bool]) -> Sheet:
    """Of several sheets, one with a heading for names is taken, and of those the one that was last open."""
    import openpyxl  # It is slow to import, and most rosters are CSV files.

    with suppress(zipfile.BadZipFile), zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > 5 * MAX_BYTES:
            raise _too_large(name)
    try:
        workbook = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        pages = {page.title: _rows_of(page) for page in workbook.worksheets}
        last_open = workbook.active.title if workbook.active else ""
    except Exception:  # openpyxl passes on whatever its parsers raise.
        raise _not_a_table(name) from None

    def fit(title: str) -> tuple[bool, ...]:
        has_heading = any(is_heading(heading(cell)) for row in pages[title][:20] for cell in row)
        return has_heading, sum(map(any, pages[title])) > 2, title == last_open

    title = max(pages, key=fit, default="")
    return Sheet(name, pages.get(title, []), workbook=content, title=title, is_one_of_several=len(pages) > 1)


def _rows_of(page: Any) -> Rows:
    page.reset_dimensions()  # Some programs state a wrong size.
    return [_texts(row) for row in islice(page.iter_rows(values_only=True), 20 * MAX_ROWS)]


def _texts(values: tuple[object, ...]) -> list[str]:
    cells = ["" if value is None else str(value) for value in values]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _filled_workbook(sheet: Sheet, rows: Rows) -> bytes:
    """Only the cells that were added are written, so the teacher's formulas and looks stay."""
    import openpyxl

    workbook = openpyxl.load_workbook(io.BytesIO(sheet.workbook))
    for line, (old, new) in enumerate(zip(sheet.rows, rows, strict=True), 1):
        for column, cell in enumerate(new):
            if cell and column >= len(old):
                workbook[sheet.title].cell(line, column + 1, float(cell) if cell[0].isdigit() else cell)
    workbook.save(saved := io.BytesIO())
    return saved.getvalue()


def as_csv(sheet: Sheet) -> Sheet:
    """No school system takes a workbook."""
    return Sheet(f"{PurePath(sheet.name).stem}.csv", sheet.rows) if sheet.workbook else sheet
