"""Random terms, graded in any order and cut short at random, must give the markbook of a simple model."""

import os
import random
import shutil
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import pytest
from classroom.builders import grade, notebook, write, zipped

from kit.classroom import grade as command
from kit.classroom.results import Mark
from kit.classroom.run.jobs import Checked

SEEDS = range(int(os.environ.get("KIT_TERM_SEEDS", "4")))
SET = {
    "1.1": ["in_bounds"],
    "1.2,1.3": ["neighbors", "visible_flowers"],
    "2.1": ["place_targets", "step_targets"],
    "3": ["single_jumps", "jump_targets", "jump_path"],
}
NAMES = ["Ana Li", "Jiří Dvořák", "Zofia Żak", "Max O'Neil", "Wei Nowak", "Eva Kos"]
DUE = 10  # A day in March.
LAYOUTS = {
    "moodle": lambda name, number, day: f"{name}_{100 + number}_assignsubmission_file/x.ipynb",
    "canvas": lambda name, number, day: (
        f"{'abcdef'[number]}li_{'LATE_' * (day > DUE)}{number + 1}_{900 + day}_x.ipynb"
    ),
    "brightspace": lambda name, number, day: f"{number + 1}-55 - {name} - Mar {day}, 2026 1015 AM - x.ipynb",
    "folders": lambda name, number, day: f"{name}.ipynb",
}


@contextmanager
def reading_grader(*_):
    """Takes each verdict from the answer's text, so that a term takes a moment."""

    def checked(job):
        code = "".join(job.cells)
        right = [name for name in job.exercises if f"def {name}():\n    return 'right'" in code]
        return Checked({name: Mark("passed" if name in right else "failed", "") for name in job.exercises})

    with ThreadPoolExecutor(1) as pool:
        yield SimpleNamespace(protection="", submit=lambda job: pool.submit(checked, job))


@dataclass
class Download:
    """`work` has each student's answers by whether they are right, or None for a damaged file."""

    assignment: str
    day: int
    work: dict

    def number(self, place):
        """Moodle numbers its participants anew for each assignment."""
        return 10 * list(SET).index(self.assignment) + place


@dataclass
class Model:
    downloads: list = field(default_factory=list)
    overrides: dict = field(default_factory=dict)

    def mark(self, name, assignment):
        theirs = [one for one in self.downloads if one.assignment == assignment and one.work.get(name)]
        answers = {}
        for one in sorted(theirs, key=lambda one: one.day):
            answers |= one.work[name]
        if (name, assignment) in self.overrides:
            return self.overrides[name, assignment]
        return sum(answers.values()) if theirs else None

    def is_late(self, name, assignment):
        theirs = [one for one in self.downloads if one.assignment == assignment and one.work.get(name)]
        for exercise in SET[assignment]:
            tries = sorted(
                (one.day, one.work[name][exercise]) for one in theirs if exercise in one.work[name]
            )
            if tries and all(day > DUE for day, is_right in tries if is_right or not tries[-1][1]):
                return True
        return False

    def table(self, names):
        columns = list(dict.fromkeys(one.assignment for one in self.downloads))
        possible = sum(len(SET[column]) for column in columns)
        rows = {}
        for name in names:
            marks = {column: self.mark(name, column) for column in columns}
            marks |= {"total": sum(filter(None, marks.values())), "possible": possible}
            rows[name] = {"student": name} | {k: "" if v is None else f"{v:g}" for k, v in marks.items()}
        return rows


def term_of(chance, names):
    downloads = []
    for assignment, exercises in SET.items():
        for day in chance.sample(range(2, 20), chance.randint(1, 3)):
            work = {}
            for name in chance.sample(names, chance.randint(2, len(names))):
                written = chance.sample(exercises, chance.randint(1, len(exercises)))
                is_damaged = work and chance.random() < 0.15
                work[name] = None if is_damaged else {one: chance.random() < 0.6 for one in written}
            downloads.append(Download(assignment, day, work))
    downloads += chance.choices(downloads, k=3)
    chance.shuffle(downloads)
    return downloads


def zip_of(download, system, names):
    files = {}
    for name, answers in download.work.items():
        cells = [
            f"def {one}():\n    return '{'right' if is_right else 'wrong'}'  # day {download.day}\n"
            for one, is_right in (answers or {}).items()
        ]
        place = names.index(name)
        path = LAYOUTS[system](name, download.number(place) if system == "moodle" else place, download.day)
        files[zipfile.ZipInfo(path, (2026, 3, download.day, 10, 15, 0))] = (
            notebook(*cells) if answers else b"{"
        )
    return zipped(files)


def roster_of(system, names, download):
    if system == "canvas":
        rows = [f"{name},{number + 1},,7b," for number, name in enumerate(names)]
        return "\n".join(["Student,ID,SIS Login ID,Section,Work (7)", "    Points Possible,,,,10", *rows])
    if system == "moodle":
        when = time.strftime('"%A, %d %B %Y, 10:15 AM"', time.strptime(f"2026-03-{download.day}", "%Y-%m-%d"))
        rows = [
            f"Participant {100 + download.number(n)},{name},,,10,{when},-," for n, name in enumerate(names)
        ]
        header = (
            "Identifier,Full name,Status,Grade,Maximum Grade,Last modified (submission),Last modified (grade)"
        )
        return "\n".join([f"{header},Feedback comments", *rows])
    return "\n".join(names)


@contextmanager
def killed(monkeypatch, out, at):
    """Afterward `out` is as it was just before one of the renames, with nothing tidied away."""
    rename, calls, cut = Path.replace, iter(range(999)), out.with_name("cut")

    def replace(source, target):
        if next(calls) == at:
            shutil.copytree(out, cut)
        return rename(source, target)

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", replace)
        yield
    shutil.rmtree(out)
    cut.rename(out)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_term_in_any_order_equals_the_model(tmp_path, monkeypatch, seed):
    monkeypatch.setattr(command, "open_grader", reading_grader)
    chance, model, out = random.Random(seed), Model(), tmp_path / "out"
    system, names = list(LAYOUTS)[seed % len(LAYOUTS)], chance.sample(NAMES, chance.randint(3, 6))
    for download in term_of(chance, names):
        write(
            tmp_path,
            {"d.zip": zip_of(download, system, names), "r.csv": roster_of(system, names, download).encode()},
        )
        options = "--lesson", download.assignment, "--due", f"2026-03-{DUE}", "--roster", tmp_path / "r.csv"
        if chance.random() < 0.3:
            with killed(monkeypatch, out, at=(at := chance.randrange(12))):
                grade(tmp_path / "d.zip", out, *options)
            model.downloads += [download] * (at > 0)  # The markbook is the first to be renamed.
            continue
        model.downloads.append(download)
        if chance.random() < 0.4:
            model.overrides[chance.choice(names), download.assignment] = chance.choice([0, 0.5, 1])
        elif model.overrides and chance.random() < 0.2:
            del model.overrides[chance.choice(sorted(model.overrides))]
        rows = "".join(f'{name},"{work}",{mark},\n' for (name, work), mark in model.overrides.items())
        write(out, {"overrides.csv": f"student,assignment,mark,comment\n{rows}".encode()})
        run = grade(tmp_path / "d.zip", out, *options)
        assert run.code == 0, run.said
        assert {row["student"]: row for row in run.rows("markbook.csv")} == model.table(names)
        late = {row["student"] for row in run.rows("grades.csv") if row["late"] == "1"}
        assert late == {name for name in names if model.is_late(name, download.assignment)}
        assert [path.name for path in out.glob(".*")] == [".kit-grade.json"]
