"""`kit grade` beside `nbgrader autograde` on one class of 30, and `kit grade` on ten times as many.

Every student hands in all of lesson 03, as nbgrader releases it. Their answers are the lesson's solutions
or come from tests/data/answers.txt, and one has an endless loop. Needs the `peers` extra.
"""

import argparse
import compileall
import csv
import json
import os
import random
import re
import sqlite3
import sys
import sysconfig
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parent.parent
LESSON = "03_jump_chains"
EXERCISES = ["single_jumps", "jump_targets", "jump_path"]
ENDLESS = "def jump_targets(start, occupied):\n    found = set()\n    while len(found) < 99:\n        pass\n"


@dataclass
class Cost:
    seconds: float
    cpu_seconds: float
    own_memory: int
    all_memory: int

    def __str__(self):
        return (
            f"{self.seconds:6.1f} s, {self.cpu_seconds:6.1f} s of processor time; peak memory "
            f"{self.own_memory >> 20} MB, {self.all_memory >> 20} MB with its child processes"
        )


def measure(course, *arguments):
    before, began, own, everything = os.times(), time.perf_counter(), 0, 0
    with tempfile.TemporaryFile() as log:
        process = psutil.Popen([sys.executable, "-m", *arguments], cwd=course, stdout=log, stderr=log)
        while process.poll() is None:
            with suppress(psutil.Error):
                sizes = [member.memory_info().rss for member in [process, *process.children(recursive=True)]]
                own, everything = max(own, sizes[0]), max(everything, sum(sizes))
            time.sleep(0.1)
        if process.returncode:
            log.seek(0)
            sys.exit(log.read().decode("utf-8", "replace"))
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(time.perf_counter() - began, cpu, own, everything)


def answers():
    """For each exercise, the lesson's solution and the beginners' answers that come to an end."""
    solved = json.loads((ROOT / f"notebooks/solutions/{LESSON}.ipynb").read_text(encoding="utf-8"))
    sources = ["".join(cell["source"]) for cell in solved["cells"]]
    solutions = {name: next(s for s in sources if f"def {name}(" in s) for name in EXERCISES}
    blocks = (ROOT / "tests/data/answers.txt").read_text(encoding="utf-8").split("\n# %% ")
    others = {
        name: [b.partition("\n")[2] for b in blocks if re.match(f"exercise={name} expect=(wrong|error)", b)]
        for name in EXERCISES
    }
    return solutions, others


def hand_in(course, folder, students):
    """Two answers in three are right. Each 30 students are the same class again, with its endless loop."""
    solutions, others = answers()
    released = (course / "release" / LESSON / f"{LESSON}.ipynb").read_text(encoding="utf-8")
    for number in range(students):
        chance, notebook = random.Random(number % 30), json.loads(released)
        for name in EXERCISES:
            cell = next(cell for cell in notebook["cells"] if f"def {name}(" in "".join(cell["source"]))
            cell["source"] = solutions[name] if chance.random() < 2 / 3 else chance.choice(others[name])
            if number % 30 == 7 and name == "jump_targets":
                cell["source"] = ENDLESS
            cell["source"] += f"\n# Student {number}"  # So that no cache can help.
        path = course / folder / f"student{number:03}" / LESSON / f"{LESSON}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(json.dumps(notebook), encoding="utf-8")


def kit_grade(course, folder, box):
    cost = measure(course, "kit", "grade", folder, "--out", f"{folder}-marks", "--lesson", LESSON, *box)
    with (course / f"{folder}-marks/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return cost, {row["student"]: int(row["total"]) for row in csv.DictReader(file)}


def marks_by_stand_ins(course, folder):
    """nbgrader gives no mark to a right function that calls a wrong one, and the kit does."""
    with (course / f"{folder}-marks/results.csv").open(encoding="utf-8-sig", newline="") as file:
        return Counter(row["student"] for row in csv.DictReader(file) if "stands in" in row["message"])


def nbgrader_totals(course):
    query = """SELECT student_id, SUM(auto_score) FROM grade
        JOIN submitted_notebook ON grade.notebook_id = submitted_notebook.id
        JOIN submitted_assignment ON submitted_notebook.assignment_id = submitted_assignment.id
        GROUP BY student_id"""
    with closing(sqlite3.connect(course / "gradebook.db")) as gradebook:
        return dict(gradebook.execute(query))


def collecting():
    """Finding the students in a Blackboard download, which is the hardest to read."""
    from kit.classroom.collect.hand_ins import collect
    from kit.classroom.collect.register import Register

    costs = []
    for count in (2000, 8000):
        with tempfile.TemporaryDirectory() as folder:
            for number in range(count):
                Path(folder, f"Jumps_s_{number}x_attempt_2026-03-02-10-15-00_x.ipynb").write_bytes(b"{}")
            began = time.process_time()
            found = collect([Path(folder)], ["in_bounds"], Register())
            costs.append(time.process_time() - began)
            print(f"Collecting {len(found.hand_ins)} students: {costs[-1]:.2f} s of processor time")
    print(f"Four times the files take {costs[1] / costs[0]:.1f} times as long.")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["nbgrader", "scale", "collect"], help="run one of the comparisons")
    parser.add_argument("--students", type=int, default=300, help="the size of the large class")
    parser.add_argument("--sandbox", default="bubblewrap")
    options = parser.parse_args()
    box = ["--sandbox", options.sandbox]
    if options.only in (None, "collect"):
        collecting()
    if options.only == "collect":
        return
    # nbgrader looks for its own tools on PATH. An installed kit is compiled, and a checkout may not be.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), os.environ["PATH"]])
    compileall.compile_dir(ROOT / "kit", quiet=1)
    with tempfile.TemporaryDirectory() as name:
        course = Path(name)
        measure(ROOT, "kit", "build", "--nbgrader", name, LESSON)
        measure(course, "nbgrader", "generate_assignment", LESSON)
        hand_in(course, "submitted", 30)
        ours, totals = kit_grade(course, "submitted", box)
        print(f"kit grade, 30 students           {ours}")
        if options.only != "scale":
            theirs = measure(course, "nbgrader", "autograde", LESSON)
            lent = marks_by_stand_ins(course, "submitted")
            same = sum(totals[name] - lent[name] == total for name, total in nbgrader_totals(course).items())
            print(f"nbgrader autograde, 30 students  {theirs}")
            print(f"kit grade is {theirs.seconds / ours.seconds:.1f} times as fast.")
            print(f"{same} of 30 totals agree, apart from {lent.total()} marks that a stand-in earned.")
        if options.only != "nbgrader":
            hand_in(course, "school", options.students)
            large, totals = kit_grade(course, "school", box)
            print(f"kit grade, {len(totals)} students          {large}")
            print(f"That is {large.seconds / ours.seconds:.1f} times as long as 30 students.")


if __name__ == "__main__":
    main()
