"""grades.csv, results.csv and files.csv, written for Excel."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kit.classroom.results import FileOutcome, Result

# A spreadsheet starts a cell after ";" too, in the many countries where that is the separator.
FORMULA_START = re.compile(r"""(^|[;\t\r\n])(?=[\s"]*[-=+@\uff0d\uff1d\uff0b\uff20])""")


def write_grades(path: Path, results: Sequence[Result], exercises: Sequence[str]) -> None:
    rows = (
        [result.student, result.total, len(exercises)]
        + [int(result.marks[name].status == "passed") for name in exercises]
        for result in results
    )
    _write(path, ["student", "total", "possible", *exercises], rows)


def write_results(path: Path, results: Sequence[Result]) -> None:
    _write(path, ["student", "exercise", "status", "mistake", "message"], _result_rows(results))


def write_files(path: Path, results: Sequence[Result], nobodys: Sequence[FileOutcome]) -> None:
    fates = [(fate, result.student) for result in results for fate in result.files] + [
        (fate, "") for fate in nobodys
    ]
    _write(
        path,
        ["file", "student", "fate", "reason"],
        ([one.file, who, one.fate, one.reason] for one, who in fates),
    )


def as_text(cell: str) -> str:
    """So that no spreadsheet takes it for a formula."""
    return FORMULA_START.sub(r"\1'", cell)


def _result_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    for result in results:
        for name, mark in result.every_mark.items():
            yield [result.student, name, mark.status, mark.mistake, mark.message]
        for cause in result.problems:
            if not any(cause in mark.message for mark in result.marks.values()):
                yield [result.student, "", "error", "", cause]


def _write(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> None:
    # Without the byte order mark, Excel takes the file for the local code page and garbles accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([as_text(str(cell)) for cell in row] for row in rows)
