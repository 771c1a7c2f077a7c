"""Write the lessons as a course for nbgrader."""

import ast
import re
from collections.abc import Collection, Mapping
from pathlib import Path

from kit import settings
from kit.authoring import handout, lesson_files
from kit.authoring.lesson_files import BEGIN, Cell
from kit.authoring.outline import task_in
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog
from kit.tutor.saved_work.files import create

CONFIG = f"""\
c = get_config()  # noqa: F821

c.CourseDirectory.course_id = "flower_banana"
c.ClearSolutions.code_stub = {{"python": {handout.UNWRITTEN!r}}}
c.ClearSolutions.text_stub = {_("*Double-click here and write your answer.*")!r}
"""  # not text
LESSON_LINK = re.compile(r"\]\((\d\d[a-z]?_\w+)\.ipynb")


def export(solutions: Mapping[Path, Collection[str]], course: Path) -> None:
    """Write an assignment of each lesson's chosen parts, or nothing if that would undo a teacher's work."""
    files = {
        course / "source" / path.stem / path.name: assignment(path, parts).encode()
        for path, parts in solutions.items()
    }
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise CommandError(
                _("{file} differs from the kit's lesson. Move it away, or choose a new folder.", file=path)
            )
    files[course / "nbgrader_config.py"] = CONFIG.encode()
    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        create(path, content)
        settings.remember_language(path.parent)  # It travels with each assignment.


def assignment(solution: Path, part_ids: Collection[str]) -> str:
    """The lesson with its answer cells marked, and a point for the first check of each exercise."""
    cells = handout.worked_cells(solution, part_ids)
    unchecked: set[str | None] = set()
    for cell in cells:
        is_code = cell["cell_type"] == "code"
        if not is_code:  # nbgrader gives each assignment a folder of its own.
            cell["source"] = LESSON_LINK.sub(r"](../\1/\1.ipynb", cell["source"])
        # nbgrader would clear the lines that learners are given, or put a `raise` where it stops Run All.
        if handout.begun_in(cell) or (is_code and re.search(f"(?m)^{BEGIN}", cell["source"])):
            cell["source"] = handout.without_solutions(cell)
        elif BEGIN in cell["source"]:
            unchecked.add(task_in(cell))
            mark(cell, f"answer-{cell['id']}", solution=True, points=None if is_code else 0)
        elif is_code and (call := lone_check(cell["source"])):
            name = ast.unparse(call.args[0])
            if name in unchecked and name in catalog.exercises():
                unchecked.remove(name)
                # nbgrader gives full marks to any cell that does not raise.
                cell["source"] = f"{ast.unparse(call)}.require()"
                mark(cell, f"check-{name}", solution=False, points=1)
    return lesson_files.as_text(cells)


def lone_check(source: str) -> ast.Call | None:
    """The call, if the source is one `kit.check(...)` and nothing else."""
    try:
        call = ast.parse(source, mode="eval").body
    except SyntaxError:
        return None
    if isinstance(call, ast.Call) and ast.unparse(call.func) == "kit.check" and call.args:
        return call
    return None


def mark(cell: Cell, grade_id: str, *, solution: bool, points: int | None) -> None:
    cell["metadata"]["nbgrader"] = {
        "schema_version": 3,
        "grade_id": grade_id,
        "solution": solution,
        "locked": not solution,
        "grade": points is not None,
        **({} if points is None else {"points": points}),
    }
