"""CSV files for Excel, and the three that `kit grade` writes."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from kit.classroom.results import FileOutcome, Result
from kit.classroom.roster.sheets import as_text


def write_grades(path: Path, results: Sequence[Result], exercises: Sequence[str]) -> None:
    rows = (
        [result.student, result.total, len(exercises)]
        + [int(result.marks[name].status == "passed") for name in exercises]
        for result in results
    )
    write_csv(path, ["student", "total", "possible", *exercises], rows)


def write_results(path: Path, results: Sequence[Result]) -> None:
    write_csv(path, ["student", "exercise", "status", "mistake", "message"], _result_rows(results))


def write_files(path: Path, results: Sequence[Result], nobodys: Sequence[FileOutcome]) -> None:
    rows = [[one.file, result.student, one.fate, one.reason] for result in results for one in result.files]
    rows += [[one.file, "", one.fate, one.reason] for one in nobodys]
    write_csv(path, ["file", "student", "fate", "reason"], rows)


def _result_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    for result in results:
        for name, mark in result.every_mark.items():
            yield [result.student, name, mark.status, mark.mistake, mark.message]
        for cause in result.problems:
            if not any(cause in mark.message for mark in result.marks.values()):
                yield [result.student, "", "error", "", cause]


def write_csv(path: Path, header: list[str], rows: Iterable[Sequence[object]]) -> None:
    # Without the byte order mark, Excel takes the file for the local code page and garbles accents.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows([as_text(str(cell)) for cell in row] for row in rows)
