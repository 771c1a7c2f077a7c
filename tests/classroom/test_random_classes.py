"""Random classes, laid out in each system's form, must come back as the same people with the same marks."""

import json
import os
import random

import pytest
from classroom.builders import IN_BOUNDS, NEIGHBORS, SWAPPED, grade, notebook, write, zipped

from kit.classroom.collect.hand_ins import collect
from kit.classroom.collect.layouts import LAYOUTS
from kit.classroom.collect.register import Register

SEEDS = range(int(os.environ.get("KIT_CLASS_SEEDS", "6")))
FIRST = ["Ana", "Wei", "Jiří", "Łukasz", "Zofia", "Anna Maria", "Jan", "Max"]
LAST = ["Li", "Żak", "Dvořák", "O'Neil", "Nowak-Kos", "Novák"]
CALLED = ["01_board", "01_board (1)", "zadanie", "Untitled", "my_work_2", "ukol 1", "x"]
ANSWERS = {0: [SWAPPED], 1: [IN_BOUNDS], 2: [IN_BOUNDS, NEIGHBORS]}
OLD = notebook(SWAPPED + "# an earlier attempt")


# Each gives one student's name in the results, and their files. `n` is their number.
def moodle(name, n, file, work, chance):
    joint = chance.choice(["file/", "file_/", "file_"])
    return name, {f"{name}_{n}_assignsubmission_{joint}{file}": work}


def canvas(name, n, file, work, chance):
    user = "".join(filter(str.isalpha, "".join(name.lower().split()[::-1])))
    late = chance.choice(["", "LATE_"])
    return user, {f"{user}_{late}{n}_{9000 + n}_{file}": work, f"{user}_{n}_text.html": b"<p>Done</p>"}


def blackboard(name, n, file, work, chance):
    user = f"{name.lower().replace(' ', '_')}{n}"
    first, last = (f"Big_Jumps_{user}_attempt_2026-03-0{day}-10-15-00" for day in (2, 9))
    files = {f"{last}_{file}": work, f"{first}_01_board.ipynb": OLD}
    return user, files | {f"{last}.txt": f"Name: {name} ({user})\r\nAssignment: Big_Jumps".encode()}


def brightspace(name, n, file, work, chance):
    joint = chance.choice([" - ", "/"])
    first, last = (f"{n}-5521 - {name} - {time}" for time in ("Mar 9, 2026 1115 AM", "Mar 9, 2026 105 PM"))
    return name, {f"{last}{joint}{file}": work, f"{first}{joint}01_board.ipynb": OLD}


def teams(name, n, file, work, chance):
    return name, {
        f"Submitted files/{name}/Jumps/Version 10/{file}": work,
        f"Submitted files/{name}/Jumps/Version 9/01_board.ipynb": OLD,
        f"Working files/{name}/Jumps/01_board.ipynb": OLD,
    }


def classroom(name, n, file, work, chance):
    return name, {f"{name} - Skoki.ipynb": work}


def nbgrader(name, n, file, work, chance):
    return f"s{n}", {f"submitted/s{n}/01_board/{file}": work, f"autograded/s{n}/01_board/{file}": OLD}


def packs(name, n, file, work, chance):
    saved = {"01_board.ipynb": 1_800_000_001, "01_board (2).ipynb": 1_800_000_000}
    manifest = json.dumps({"format": 1, "name": name, "saved": saved}).encode()
    inside = {"01_board.ipynb": work, "01_board (2).ipynb": OLD, "kit-pack.json": manifest}
    return name, {f"my-lessons ({n}).zip": zipped(inside)}


def folders(name, n, file, work, chance):
    own = {f"{name}/{file}": work, f"{name}/helper.py": b"X = 1", f"{name}/pyvenv.cfg": b""}
    return name, chance.choice([own, {f"{name}.ipynb": work}, {f"{name}.zip": zipped({file: work})}])


SYSTEMS = [moodle, canvas, blackboard, brightspace, teams, classroom, nbgrader, packs, folders]
WITH_NUMBERS = [moodle, canvas, blackboard, brightspace, nbgrader]


def random_class(system, seed, root):
    """The path of the download, and for each student's name their notebook and mark."""
    chance = random.Random(f"{system.__name__} {seed}")
    people = chance.sample([f"{first} {last}" for first in FIRST for last in LAST], chance.randint(2, 7))
    people += people[: chance.randint(0, 2)] if system in WITH_NUMBERS else []
    files, students = {"__MACOSX/._x": b"\0", "class list.csv": b"Ana"}, []
    for number, name in enumerate(people, 101):
        mark = chance.randrange(3)
        work = notebook(*ANSWERS[mark], f"# number {number}")
        shown, its_files = system(name, number, f"{chance.choice(CALLED)}.ipynb", work, chance)
        files |= its_files
        students.append((shown, number, work, mark))
    twice = {shown for shown, *_ in students if sum(shown == other for other, *_ in students) > 1}
    expected = {
        f"{shown} ({n})" if shown in twice else shown: (work, mark) for shown, n, work, mark in students
    }
    outer = chance.choice(["", "Maths/"])
    files = {outer + name: files[name] for name in chance.sample(sorted(files), len(files))}
    if chance.random() < 0.5:
        return write(root / "download", files), expected, files
    return write(root, {"download.zip": zipped(files)}) / "download.zip", expected, files


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_same_people_and_work_come_back_and_no_file_is_lost(tmp_path, system):
    for seed in SEEDS:
        path, expected, files = random_class(system, seed, tmp_path / str(seed))
        layout = system.__name__ if seed % 3 == 2 else None
        found = collect([path], ["in_bounds"], Register(), layout=layout)
        graded = {one.name: notebook(*one.answers["in_bounds"].job.cells) for one in found.hand_ins}
        assert graded == {student: work for student, (work, _) in expected.items()}, seed
        assert found.systems == {path.name: [LAYOUTS[system.__name__]]} and not found.doubts, seed

        told = [file for one in found.hand_ins for file in one.files] + found.ignored + found.left_out
        places = [file.file + "/" for file in told]
        assert len(set(places)) == len(places)
        assert all(file.reason for file in found.ignored + found.left_out)
        for where in (f"{path.name}/{name}/" for name in files):
            assert any(where.startswith(place) or place.startswith(where) for place in places), (seed, where)


@pytest.mark.parametrize("system", [brightspace, teams, packs])
def test_the_same_marks_come_back_with_a_fate_for_each_file(tmp_path, system):
    path, expected, _ = random_class(system, 0, tmp_path)
    graded = grade(path, tmp_path / "out", "--lesson", "1")
    totals = {row["student"]: int(row["total"]) for row in graded.rows("grades.csv")}
    assert totals == {student: mark for student, (_, mark) in expected.items()}
    fates = graded.rows("files.csv")
    winners = {row["file"]: row["student"] for row in fates if row["fate"] == "graded"}
    assert sorted(winners.values()) == sorted(expected)
    assert sorted(winners[row["reason"]] for row in fates if row["fate"] == "superseded") == sorted(expected)
    assert all(row["reason"] for row in fates if row["fate"] == "ignored")
