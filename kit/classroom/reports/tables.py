"""CSV files for Excel, and the four that `kit grade` writes."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from kit.classroom.markbook.assignments import Assignment
from kit.classroom.markbook.standing import Progress, Result
from kit.classroom.results import FileOutcome
from kit.classroom.roster.sheets import as_text


def grades(results: Sequence[Result], exercises: Sequence[str]) -> bytes:
    rows = []
    for one in results:
        marked = [name for name in exercises if not one.is_absent and name not in one.waiting]
        points = [int(one.marks[name].status == "passed") if name in marked else None for name in exercises]
        rows.append([one.student, one.total, len(exercises), *points, int(one.is_late)])
    return as_csv(["student", "total", "possible", *exercises, "late"], rows)


def verdicts(results: Sequence[Result]) -> bytes:
    return as_csv(["student", "exercise", "status", "mistake", "message"], _verdict_rows(results))


def files(results: Sequence[Result], nobodys: Sequence[FileOutcome]) -> bytes:
    rows = [[one.file, result.student, one.fate, one.reason] for result in results for one in result.files]
    rows += [[one.file, "", one.fate, one.reason] for one in nobodys]
    return as_csv(["file", "student", "fate", "reason"], rows)


def markbook(term: Sequence[Progress], assignments: Sequence[Assignment], possible: int) -> bytes:
    rows = (
        [one.learner.name, *(result.total for result in one.results), one.total, possible] for one in term
    )
    return as_csv(["student", *(work.name for work in assignments), "total", "possible"], rows)


def _verdict_rows(results: Sequence[Result]) -> Iterator[list[str]]:
    for result in results:
        for name, mark in result.every_mark.items():
            yield [result.student, name, mark.status, mark.mistake, mark.message]
        for cause in result.problems:
            if not any(cause in mark.message for mark in result.marks.values()):
                yield [result.student, "", "error", "", cause]


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    """None is an empty cell."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in [header, *rows])
    # Without the byte order mark, Excel takes the file for the local code page and garbles accents.
    return text.getvalue().encode("utf-8-sig", "replace")


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else as_text(str(value))
