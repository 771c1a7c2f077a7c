"""One late hand-in into a term of 20 assignments, for a class of 30 and for ten times as many.

Two answers in three are the course's solutions. The others are its known mistakes, so they have pictures.
"""

import argparse
import compileall
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import datetime, timedelta
from pathlib import Path

from kit.classroom.grading import Grading
from kit.classroom.markbook.book import Markbook
from kit.classroom.results import Mark
from kit.classroom.run.jobs import Checked
from kit.tutor import catalog, checker, lessons

ROOT = Path(__file__).resolve().parent.parent
START = datetime(2026, 9, 1, 10)
PARTS = [
    part
    for name, one in lessons.of_the_course().items()
    for part in one.parts
    if part.exercises and name >= "01"
]


def hand_in(folder, student, part, week):
    """The solved lesson, with a line of the student's own."""
    lesson = catalog.find(part.exercises[0]).lesson
    notebook = json.loads((ROOT / f"notebooks/solutions/{lesson}.ipynb").read_bytes())
    notebook["cells"] = [cell | {"outputs": []} for cell in notebook["cells"] if cell["cell_type"] == "code"]
    notebook["cells"].append({"cell_type": "code", "metadata": {}, "source": f"# {student}, week {week}"})
    path = folder / student / f"{lesson}.ipynb"
    path.parent.mkdir(parents=True)
    path.write_text(json.dumps(notebook), encoding="utf-8")
    os.utime(path, ((START + timedelta(weeks=week)).timestamp(),) * 2)


def possible_marks(name):
    """The earlier weeks are not timed, so their marks are drawn from these and no code is run."""
    code = f"def {name}():\n" + "    a_line_of_the_usual_length = in_an_answer(of, a, learner)\n" * 8
    reports = [checker.example_of(name, one.id) for one in catalog.find(name).mistakes[:3]]
    wrong = [
        Mark(one.status, one.message, one.mistake, one.details, getattr(one.picture, "svg", ""), code)
        for one in reports
        if one is not None
    ]
    return wrong + [Mark("passed", "", code=code)] * max(1, 2 * len(wrong))


def a_term(folder, students, parts):
    grading, chance, marks = Grading(Markbook()), random.Random(0), {}
    for week, part in enumerate(parts):
        for student in students:
            hand_in(folder / part.id, student, part, week)
        grading.choose([part.id], due=f"{START + timedelta(weeks=week):%Y-%m-%d}")
        marks |= {name: possible_marks(name) for name in part.tasks}
        for job in grading.collect([folder / part.id], "folders"):
            grading.book.checked[job.key] = Checked(
                {name: chance.choice(marks[name]) for name in job.exercises}
            )
        grading.add()
    return grading


def late_hand_in(count, assignments):
    with tempfile.TemporaryDirectory() as name:
        folder, part, seconds = Path(name), PARTS[min(assignments - 1, 2)], []
        grading = a_term(folder, [f"student{number:03}" for number in range(count)], PARTS[:assignments])
        (folder / "out").mkdir()
        (folder / "out/markbook.json").write_bytes(saved := grading.saved())
        for run in range(4):  # The first writes the folder, as the term's earlier runs would have.
            hand_in(folder / f"late{run}", f"student{run:03}", part, 30)
            command = [
                "kit",
                "grade",
                f"late{run}",
                "--out",
                "out",
                "--lesson",
                part.id,
                "--layout",
                "folders",
            ]
            before, began = os.times(), time.perf_counter()
            subprocess.run([sys.executable, "-m", *command], cwd=folder, check=True, capture_output=True)
            seconds.append((time.perf_counter() - began, sum(os.times()[2:4]) - sum(before[2:4])))
    wall, cpu = map(statistics.median, zip(*seconds[1:], strict=True))
    print(f"{count:4} students: {wall:.2f} s, {cpu:.2f} s of processor time, {len(saved) >> 10} kB")
    return wall


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[30, 300])
    parser.add_argument("--assignments", type=int, default=20)
    options = parser.parse_args()
    compileall.compile_dir(ROOT / "kit", quiet=1)  # An installed kit is compiled, and a checkout may not be.
    times = [late_hand_in(count, options.assignments) for count in options.students]
    if times[1:]:
        print(f"The last class takes {times[-1] / times[0]:.1f} times as long as the first.")


if __name__ == "__main__":
    main()
