"""Make the learners' copy of a lesson from its worked solution."""

import dataclasses
import re
from collections.abc import Collection
from pathlib import Path

from kit import prose
from kit.authoring import lesson_files
from kit.authoring.lesson_files import BEGIN, END, Cell
from kit.authoring.outline import ANSWER, PREDICT, is_for_teachers, outline, task_in
from kit.errors import CommandError
from kit.language import _, translations
from kit.tutor import catalog
from kit.tutor.exercise import Exercise
from kit.tutor.help import worked
from kit.tutor.lessons import Part
from kit.tutor.saved_work.merge import stamp

UNWRITTEN = "raise NotImplementedError  # " + _("Replace this line with your code.")
PICTURE = re.compile(r"^([\w.]+\.draw\(.*|\w+)\Z", re.MULTILINE)  # A code cell's last line.
KEPT_METADATA = ("deletable", "editable", "jupyter", "tags")


def worked_cells(solution: Path, part_ids: Collection[str] = ()) -> list[Cell]:
    """The cells that a class gets, unrun and translated, but still with their answers.

    Given the ids of some parts, the others are left out, except for the cells that the chosen ones build on.
    """
    cells = lesson_files.read(solution)["cells"]
    _refuse_broken_markers(solution.name, cells)
    _tag_predictions(cells)
    left_out = _cells_of_other_parts(outline(solution).parts, part_ids) if part_ids else set()
    say = translations("lessons").gettext
    return [
        {**cleared(cell), "source": prose.in_cell(cell["cell_type"], cell["source"], say)}
        for cell in cells
        if not is_for_teachers(cell) and cell["id"] not in left_out
    ]


def _tag_predictions(cells: list[Cell]) -> None:
    """The page asks for a guess in each tagged cell: under the question, or under its picture.

    Where the picture is the answer, the author tags the question, and the guess stays there.
    """
    for at, cell in enumerate(cells):
        _before, asks, question = cell["source"].partition(PREDICT)
        if not asks or cell["cell_type"] != "markdown" or "prediction" in cell["metadata"].get("tags", ()):
            continue
        below = [one["source"] for one in cells[at + 1 : at + 3]]
        is_about_picture = ANSWER not in question and len(below) == 2 and PICTURE.search(below[0])
        metadata = cells[at + 2 if is_about_picture and ANSWER in below[1] else at]["metadata"]
        metadata["tags"] = [*metadata.get("tags", ()), "prediction"]


def _refuse_broken_markers(file: str, cells: list[Cell]) -> None:
    for number, cell in enumerate(cells, 1):
        try:
            without_solutions(cell)
        except CommandError as error:
            raise CommandError(_("{file}, cell {n}: {error}", file=file, n=number, error=error)) from None


def _cells_of_other_parts(parts: list[Part], chosen: Collection[str]) -> set[str]:
    others = {cell for part in parts if part.id not in chosen for cell in part.cells}
    return others - {cell for part in parts if part.id in chosen for cell in part.builds_on}


def learner_copy(solution: Path, part_ids: Collection[str] = ()) -> str:
    """The text of the lesson, or of some of its parts, with its marked solutions taken out."""
    cells = [_handed_out(cell) for cell in worked_cells(solution, part_ids)]
    about: dict[str, object] = {"lesson": solution.stem, **stamp(cells)}
    if parts := outline(solution, translations("lessons").gettext).parts:
        about["parts"] = [_for_learners(part) for part in parts if not part_ids or part.id in part_ids]
        if part_ids:
            about["partial"] = True
    return lesson_files.as_text(cells, kit=about)


def _handed_out(cell: Cell) -> Cell:
    """The lesson view lets a learner type into a cell with the tag "answer", and locks other text."""
    if BEGIN not in cell["source"]:
        return cell
    tags = [*cell["metadata"].get("tags", ()), "answer"]
    return {**cell, "source": without_solutions(cell), "metadata": {**cell["metadata"], "tags": tags}}


def _for_learners(part: Part) -> dict[str, object]:
    for_the_plan = ("notes", "minutes", "headings", "prediction", "examples")
    return {name: value for name, value in dataclasses.asdict(part).items() if name not in for_the_plan}


def cleared(cell: Cell) -> Cell:
    """The cell as it was before it ran."""
    metadata = {key: value for key, value in cell["metadata"].items() if key in KEPT_METADATA}
    unrun: Cell = {"execution_count": None, "outputs": []} if cell["cell_type"] == "code" else {}
    return {**cell, "metadata": metadata, **unrun}


def without_solutions(cell: Cell) -> str:
    """The cell's source with a stub in place of each marked part."""
    kept, inside = [], False
    for line in cell["source"].split("\n"):
        if line.strip() == (due := END if inside else BEGIN):
            if not inside:
                kept.append(stub(cell, indent=line[: line.index(BEGIN)]))
            inside = not inside
        elif line.upper().replace("#", "").split() in (["BEGIN", "SOLUTION"], ["END", "SOLUTION"]):
            # A marker that is misspelled or out of turn would hand out the answer.
            raise CommandError(_("Found {line!r} where only {due!r} can stand.", line=line.strip(), due=due))
        elif not inside:
            kept.append(line)
    if inside:
        raise CommandError(_("{begin!r} has no {end!r} after it.", begin=BEGIN, end=END))
    return "\n".join(kept)


def begun_in(cell: Cell) -> Exercise | None:
    """The cell's exercise, if learners get it with gaps to fill."""
    exercise = catalog.everything().get(task_in(cell) or "")
    return exercise if exercise and exercise.begun else None


def stub(cell: Cell, indent: str) -> str:
    if exercise := begun_in(cell):
        return worked.body_with_gaps(exercise)
    if cell["cell_type"] != "code":
        return _("*Double-click here and write your answer.*")
    if not indent:  # Outside a function, a `raise` would stop Run All.
        return "# " + _("Write your code here.")
    return indent + UNWRITTEN
