"""Makes hand-ins, runs `kit grade` on them and reads what it wrote."""

import csv
import io
import json
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner

from kit.cli import main

BOXES = ["bubblewrap", pytest.param("browser", marks=pytest.mark.slow)]

IN_BOUNDS = "def in_bounds(cell):\n    return 0 <= cell[0] < 4 and 0 <= cell[1] < 5\n"
SWAPPED = "def in_bounds(cell):\n    return 0 <= cell[0] < 5 and 0 <= cell[1] < 4\n"
NEIGHBORS = """\
def neighbors(cell):
    r, c = cell
    return {(y, x) for y in range(4) for x in range(5) if abs(y - r) + abs(x - c) == 1}
"""
VISIBLE = "def visible_flowers(occupied, flowers):\n    return {cell: flowers[cell] for cell in occupied}\n"
PLACE = """\
def place_targets(occupied):
    return {(r, c) for r in range(4) for c in range(5)} - occupied
"""


def notebook(*cells):
    """A notebook's bytes. A cell is its source, or a whole cell as a dict."""
    code = {"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": None}
    cells = [code | ({"source": cell} if isinstance(cell, str) else cell) for cell in cells]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def in_bounds_that(*lines):
    """A right `in_bounds` that first runs these lines."""
    return IN_BOUNDS.replace("\n", "\n" + "".join(f"    {line}\n" for line in lines), 1)


def zipped(files):
    """A zip's bytes, from a mapping of names (or ZipInfo) to bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name, (2026, 3, 2, 10, 0, 0)) if isinstance(name, str) else name
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return found


@dataclass
class Graded:
    out: Path
    code: int
    said: str

    def rows(self, name="results.csv"):
        with (self.out / name).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))

    def of(self, student, column="status"):
        return {row["exercise"]: row[column] for row in self.rows() if row["student"] == student}

    def totals(self):
        return {row["student"]: row["total"] for row in self.rows("grades.csv")}

    def page(self, name="report.html"):
        return (self.out / name).read_text(encoding="utf-8")


def grade(path, out, *options):
    run = CliRunner().invoke(main, ["grade", str(path), "--out", str(out), *options], catch_exceptions=False)
    return Graded(out, run.exit_code, run.output)


HEADINGS = "Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed"
HEADINGS += ",Last modified (submission),Last modified (grade),Feedback comments"


def moodle_week(folder, week, lesson, answers):
    """`answers` has each learner's cells, or None. Gives the download and its worksheet."""
    files, rows = {}, [HEADINGS]
    for number, (name, cells) in enumerate(answers.items(), 100 * week):
        when = f'"Monday, {7 * week} September 2026, 10:00 AM"' if cells else "-"
        status = "Submitted for grading" if cells else "No submission"
        address = name.split()[0].lower() + "@school.example"
        rows.append(f"Participant {number},{name},{address},{status},,10.00,Yes,{when},-,")
        if cells:
            files[f"{name}_{number}_assignsubmission_file/{lesson}.ipynb"] = notebook("import kit", *cells)
    download, sheet = folder / f"CS-Week {week}-{week}.zip", folder / f"Grades-CS-Week {week}-{week}.csv"
    download.write_bytes(zipped(files))
    sheet.write_text("\n".join(rows), encoding="utf-8-sig")
    return download, sheet


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))
