"""What must hold for the files of the lessons, in which the catalog finds the exercises."""

import ast
from pathlib import Path

import pytest

from kit import course
from kit.tutor import catalog, lessons

FOLDER = Path(course.__file__).parent
LESSON_FILES = sorted(FOLDER.glob("lesson_*.py"))


def nodes_in(path):
    return ast.walk(ast.parse(path.read_text(encoding="utf-8")))


def test_each_lesson_has_a_file():
    assert [path.stem.removeprefix("lesson_") for path in LESSON_FILES] == list(lessons.of_the_course())


@pytest.mark.parametrize("path", LESSON_FILES, ids=lambda path: path.stem)
def test_the_catalog_has_each_block_in_its_lesson_and_in_order(path):
    """A copied block that keeps the name of its constant would hide the block that it was copied from."""
    calls = [node for node in nodes_in(path) if isinstance(node, ast.Call)]
    blocks = [call for call in calls if any(keyword.arg == "hints" for keyword in call.keywords)]
    written = [ast.unparse(call.args[0]).strip("'") for call in blocks]
    lesson = path.stem.removeprefix("lesson_")
    found = [name for name, exercise in catalog.everything().items() if exercise.lesson == lesson]
    assert found == written, "Give each exercise a constant and a function with names of their own."


def test_nothing_in_the_course_imports_a_lesson():
    nodes = [node for path in FOLDER.rglob("*.py") for node in nodes_in(path)]
    imports = [ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom)]
    assert [line for line in imports if "lesson_" in line] == []
