"""What must hold of the shipped notebooks. Running them is nbval's job: see pyproject.toml."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from kit.authoring import build, lesson_files
from kit.tutor import catalog, loader

ROOT = Path(__file__).parent.parent
FOLDER = ROOT / "notebooks"
SOLUTIONS = lesson_files.lessons_in(FOLDER / "solutions")
each_lesson = pytest.mark.parametrize("solution", SOLUTIONS, ids=lambda path: path.stem)


def code_cells(path):
    notebook = nbformat.read(path, as_version=4)
    nbformat.validate(notebook)
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_there_are_thirteen_lessons_and_the_unit_each_solved_and_unsolved():
    assert [path.name.partition("_")[0] for path in SOLUTIONS] == [
        "00",
        "00a",
        *(f"{n:02}" for n in range(1, 13)),
    ]
    assert lesson_files.lessons_in(FOLDER) == [FOLDER / solution.name for solution in SOLUTIONS]


def test_all_that_is_made_from_the_solved_notebooks_is_current():
    assert list(build.faults(FOLDER, [])) == []


@each_lesson
def test_the_learners_copy_is_cleared_and_has_no_notes_for_teachers(solution):
    assert "For the teacher" in solution.read_text(encoding="utf-8")
    assert "At the board" not in (FOLDER / solution.name).read_text(encoding="utf-8")
    for cell in code_cells(FOLDER / solution.name):
        assert (cell.execution_count, cell.outputs) == (None, [])
        assert "SOLUTION" not in cell.source


@each_lesson
def test_each_exercise_is_unsolved_in_the_learners_copy(solution):
    copy, worked = loader.Saved.read(FOLDER / solution.name), loader.Saved.read(solution)
    for name, exercise in catalog.exercises().items():
        if exercise.lesson == solution.stem:
            assert worked.defines[name]
            assert copy.work.report(name).status == "unsolved"
        assert not copy.defines.get(name), f"{name} is given away"
    for name, exercise in catalog.everything().items():
        if exercise.begun and exercise.lesson == solution.stem:
            assert (copy.defines[name], copy.work.report(name).status) == (False, "unsolved")


@each_lesson
def test_the_solution_ran_from_top_to_bottom_so_nbval_compares_every_cell(solution):
    cells = [cell for cell in code_cells(solution) if cell.source.strip()]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    for cell in cells:
        if "kit.check(" in cell.source:
            assert "nbval" not in f"{cell.source} {cell.metadata}".lower()


@each_lesson
def test_the_solution_shows_pictures_with_no_kernel(solution):
    assert "application/vnd.jupyter.widget" not in solution.read_text(encoding="utf-8")
    for cell in code_cells(solution):
        assert all(
            output.output_type != "error" and output.get("name") != "stderr" for output in cell.outputs
        )
        if re.match(r"(flower|banana)\.play\(", cell.source.rpartition("\n")[2]):
            assert "<img" in cell.outputs[-1].data["text/html"]


@each_lesson
def test_a_stray_key_cannot_delete_a_board(solution):
    boards = [cell for cell in code_cells(FOLDER / solution.name) if ".play(" in cell.source]
    assert {cell.metadata.get("deletable") for cell in boards} == (
        set() if "00a" in solution.name else {False}
    )


@each_lesson
def test_links_to_other_lessons_lead_somewhere(solution):
    for name in re.findall(r"\]\(([^)#]+\.ipynb)", solution.read_text(encoding="utf-8")):
        assert (FOLDER / name).is_file()


@pytest.mark.slow
def test_breaking_jump_targets_in_a_solution_makes_nbval_fail(tmp_path):
    path = Path(shutil.copy(FOLDER / "solutions" / "03_jump_chains.ipynb", tmp_path))
    notebook = nbformat.read(path, as_version=4)
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    [answer] = [cell for cell in cells if "def jump_targets(" in cell.source]
    answer.source = answer.source.replace(lesson_files.BEGIN, "return single_jumps(start, occupied)")
    nbformat.write(notebook, path)
    (tmp_path / "tests" / "data").mkdir(parents=True)
    for name in ("pyproject.toml", "conftest.py", "tests/data/nbval_sanitize.cfg"):
        shutil.copy(ROOT / name, tmp_path / name)
    command = [sys.executable, "-m", "pytest", path.name]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", errors="replace")
    failed = [int(number) for number in re.findall(r"^FAILED .*::Cell (\d+)", result.stdout, re.MULTILINE)]
    assert [cell.source for cell in cells].index("kit.check(jump_targets)") in failed, result.stdout
    assert min(failed) > cells.index(answer)
