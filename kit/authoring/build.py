"""Make the learners' copy of a lesson from its worked solution."""

from pathlib import Path

from kit.authoring import lessons
from kit.authoring.lessons import Cell, LessonError

FORMAT = 1
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
KEPT_METADATA = ("deletable", "editable", "jupyter", "tags")


def learner_copy(solution: Path) -> str:
    """The text of the lesson with its marked solutions taken out and nothing run."""
    cells = []
    for number, cell in enumerate(lessons.read(solution)["cells"], 1):
        try:
            cells.append({**cleared(cell), "source": without_solutions(cell)})
        except LessonError as error:
            raise LessonError(f"{solution.name}, cell {number}: {error}") from None
    return lessons.as_text(cells, kit={"format": FORMAT, "lesson": solution.stem})


def cleared(cell: Cell) -> Cell:
    """The cell as it was before it ran."""
    metadata = {key: value for key, value in cell["metadata"].items() if key in KEPT_METADATA}
    unrun: Cell = {"execution_count": None, "outputs": []} if cell["cell_type"] == "code" else {}
    return {**cell, "metadata": metadata, **unrun}


def without_solutions(cell: Cell) -> str:
    """The cell's source with a stub in place of each marked part."""
    kept, inside = [], False
    for line in cell["source"].split("\n"):
        if line.strip() == (END if inside else BEGIN):
            if not inside:
                kept.append(stub(cell, indent=line[: line.index(BEGIN)]))
            inside = not inside
        elif line.upper().replace("#", "").split() in (["BEGIN", "SOLUTION"], ["END", "SOLUTION"]):
            # A marker that is misspelled or out of turn would hand out the answer.
            raise LessonError(f"found {line.strip()!r} where only {END if inside else BEGIN!r} can stand.")
        elif not inside:
            kept.append(line)
    if inside:
        raise LessonError(f"{BEGIN!r} has no {END!r} after it.")
    return "\n".join(kept)


def stub(cell: Cell, indent: str) -> str:
    if cell["cell_type"] != "code":
        return "*Double-click here and write your answer.*"
    if not indent:  # Outside a function, a `raise` would stop Run All.
        return "# Write your code here."
    return f"{indent}raise NotImplementedError  # Replace this line with your code."


def copy_of(solution: Path) -> Path:
    return solution.parent.parent / solution.name


def is_current(solution: Path) -> bool:
    copy = copy_of(solution)
    text = learner_copy(solution)
    return copy.is_file() and copy.read_text(encoding="utf-8", errors="replace") == text


def orphans(folder: Path) -> list[Path]:
    """Learners' copies whose solution is gone."""
    return [copy for copy in lessons.lessons_in(folder) if not (folder / "solutions" / copy.name).exists()]
