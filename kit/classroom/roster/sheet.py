"""A CSV file as people and spreadsheets save it, and written back the same way."""

import codecs
import csv
import io
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from kit.classroom.collect import code_pages, names
from kit.classroom.errors import GradingError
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


def read(path: Path, is_heading: Callable[[str], bool]) -> Sheet:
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
