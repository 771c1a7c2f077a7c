"""Make the learners' copy of a lesson from its worked solution."""

from pathlib import Path

from kit import prose
from kit.authoring import lessons
from kit.authoring.errors import LessonError
from kit.authoring.lessons import Cell
from kit.language import _, translations

FORMAT = 1
BEGIN, END = "### BEGIN SOLUTION", "### END SOLUTION"
UNWRITTEN = "raise NotImplementedError  # " + _("Replace this line with your code.")
KEPT_METADATA = ("deletable", "editable", "jupyter", "tags")


def handout(solution: Path) -> list[Cell]:
    """The lesson's cells, unrun and translated. Every lesson passes through here on its way to a class."""
    say = translations("lessons").gettext
    cells = map(cleared, lessons.read(solution)["cells"])
    return [{**cell, "source": prose.in_cell(cell["cell_type"], cell["source"], say)} for cell in cells]


def learner_copy(solution: Path) -> str:
    """The text of the lesson with its marked solutions taken out and nothing run."""
    cells = []
    for number, cell in enumerate(handout(solution), 1):
        try:
            cells.append({**cell, "source": without_solutions(cell)})
        except LessonError as error:
            raise LessonError(
                _("{file}, cell {n}: {error}", file=solution.name, n=number, error=error)
            ) from None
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
        if line.strip() == (due := END if inside else BEGIN):
            if not inside:
                kept.append(stub(cell, indent=line[: line.index(BEGIN)]))
            inside = not inside
        elif line.upper().replace("#", "").split() in (["BEGIN", "SOLUTION"], ["END", "SOLUTION"]):
            # A marker that is misspelled or out of turn would hand out the answer.
            raise LessonError(_("Found {line!r} where only {due!r} can stand.", line=line.strip(), due=due))
        elif not inside:
            kept.append(line)
    if inside:
        raise LessonError(_("{begin!r} has no {end!r} after it.", begin=BEGIN, end=END))
    return "\n".join(kept)


def stub(cell: Cell, indent: str) -> str:
    if cell["cell_type"] != "code":
        return _("*Double-click here and write your answer.*")
    if not indent:  # Outside a function, a `raise` would stop Run All.
        return "# " + _("Write your code here.")
    return indent + UNWRITTEN


def copy_of(solution: Path) -> Path:
    return solution.parent.parent / solution.name


def is_current(solution: Path) -> bool:
    copy = copy_of(solution)
    text = learner_copy(solution)
    return copy.is_file() and copy.read_text(encoding="utf-8", errors="replace") == text


def orphans(folder: Path) -> list[Path]:
    """Learners' copies whose solution is gone."""
    return [copy for copy in lessons.lessons_in(folder) if not (folder / "solutions" / copy.name).exists()]
