import os
import subprocess
import sys
import sysconfig

import nbformat
import pytest
from click.testing import CliRunner
from nbgrader.api import Gradebook

from kit.cli import main
from kit.tutor import catalog

LESSON = "06_matching"


def export(course, *names):
    return CliRunner().invoke(main, ["build", "--nbgrader", str(course), *names], catch_exceptions=False)


def nbgrader(course, *arguments):
    # nbgrader looks for alembic on PATH.
    environment = os.environ | {"PATH": os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])}
    command = [sys.executable, "-m", "nbgrader", *arguments]
    result = subprocess.run(command, cwd=course, env=environment, capture_output=True)
    assert result.returncode == 0, result.stderr.decode(errors="replace")


def read(course, step):
    return nbformat.read(course / step / LESSON / f"{LESSON}.ipynb", as_version=4)


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("course")
    assert export(folder).exit_code == 0
    nbgrader(folder, "generate_assignment", "*")
    return folder


@pytest.mark.slow
def test_every_exercise_is_worth_one_point(course):
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "flower_banana") as gradebook:
        points = {assignment.name: assignment.max_score for assignment in gradebook.assignments}
    lessons = [exercise.lesson for exercise in catalog.exercises().values()]
    assert len(points) == 14
    assert points == {name: lessons.count(name) for name in points}


@pytest.mark.slow
def test_solved_gets_full_marks_unsolved_none_and_half_solved_half(course):
    solved = {"all": ("flip", "wanted", "matches", "matching_piles"), "half": ("flip", "wanted"), "none": ()}
    for student, names in solved.items():
        notebook = read(course, "release")
        for cell, source in zip(notebook.cells, read(course, "source").cells, strict=True):
            if any(f"def {name}(" in cell.source for name in names):
                cell.source = source.source
        (course / "submitted" / student / LESSON).mkdir(parents=True)
        nbformat.write(notebook, course / "submitted" / student / LESSON / f"{LESSON}.ipynb")
    nbgrader(course, "autograde", LESSON, "--Execute.timeout=300")
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "flower_banana") as gradebook:
        scores = {student: gradebook.find_submission(LESSON, student).score for student in solved}
    assert scores == {"all": 4, "half": 2, "none": 0}


def test_a_teachers_changes_are_never_written_over(tmp_path):
    config, source = tmp_path / "nbgrader_config.py", tmp_path / "source" / LESSON / f"{LESSON}.ipynb"
    config.write_bytes(b"mine")
    assert export(tmp_path, LESSON).exit_code == export(tmp_path, LESSON).exit_code == 0
    source.write_bytes(b"mine too")
    assert "differs from the kit's lesson" in export(tmp_path).output
    assert (config.read_bytes(), source.read_bytes()) == (b"mine", b"mine too")
    assert len(list((tmp_path / "source").iterdir())) == 1
