"""`kit build`: keeps all that is made from the solved notebooks in step with them."""

import dataclasses
import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kit import templating
from kit.authoring import handout, lesson_files
from kit.authoring.lesson_files import BEGIN, END, Cell
from kit.authoring.outline import answer_in, choose, outline, task_in
from kit.language import _, translations
from kit.tutor import catalog
from kit.tutor.help import worked
from kit.tutor.lessons import TABLE

GUIDE = "lessons.md"


def renew(folder: Path, names: Sequence[str], *, execute: bool, say: Callable[[str], None]) -> None:
    """Renew what is made from the named lessons of a checkout's `notebooks` folder, or from all."""
    solutions = list(choose(lesson_files.lessons_in(folder / "solutions"), names))
    for solution in solutions:
        if _fill_in_answers(solution):
            say(_("Wrote {file}", file=solution))
        if execute:
            from kit.authoring.execute import executed

            lesson_files.write(solution, executed(solution))
            say(_("Ran {file}", file=solution.name))
    for path, text in _stale_files(folder, solutions).items():
        lesson_files.write(path, text)
        say(_("Wrote {file}", file=path))


def faults(folder: Path, names: Sequence[str]) -> Iterator[str]:
    """A sentence for each thing that is out of step."""
    solutions = list(choose(lesson_files.lessons_in(folder / "solutions"), names))
    for solution in solutions:
        yield from _faults_in_answers(solution)
    for path in _stale_files(folder, solutions):
        yield _("{file} is out of date: run `kit build`.", file=path.name)
    for copy in lesson_files.lessons_in(folder):
        if not names and not (folder / "solutions" / copy.name).exists():
            yield _("{file} has no solution: delete it, or add one.", file=copy)


def guide(folder: Path) -> str:
    """The page of the manual that lists the parts."""
    say = translations("lessons").gettext
    lessons = [outline(path, say) for path in lesson_files.lessons_in(folder / "solutions")]
    return templating.render(f"authoring/templates/{GUIDE}", lessons=lessons)


def _stale_files(folder: Path, solutions: list[Path]) -> dict[Path, str]:
    """The files that differ from what the solved notebooks say, each with the text that it should have."""
    wanted = {folder / solution.name: handout.learner_copy(solution) for solution in solutions}
    course = folder.parent / "kit" / "course"
    if course.is_dir():
        lessons = [outline(path) for path in lesson_files.lessons_in(folder / "solutions")]
        table = json.dumps(list(map(dataclasses.asdict, lessons)), indent=1, ensure_ascii=False)
        wanted[course / TABLE] = table + "\n"
        wanted[folder.parent / "docs" / GUIDE] = guide(folder)
    return {
        path: text
        for path, text in wanted.items()
        if not path.is_file() or path.read_text(encoding="utf-8", errors="replace") != text
    }


def _fill_in_answers(solution: Path) -> bool:
    """Write the exercise's solution wherever nothing stands between the markers. Was there such a place?"""
    cells = lesson_files.read(solution)["cells"]
    empty = [cell for cell in cells if task_in(cell) in catalog.everything() and not answer_in(cell).strip()]
    for cell in empty:
        _head, *body = worked.lines(catalog.find(str(task_in(cell))), docstring=False)
        before, after = cell["source"].partition(BEGIN)[0], cell["source"].partition(END)[2]
        cell["source"] = "\n".join([before + BEGIN, *body, f"    {END}{after}"])
    if empty:
        lesson_files.write(solution, lesson_files.as_text(cells))
    return bool(empty)


def _faults_in_answers(solution: Path) -> Iterator[str]:
    """The course has each solution. A notebook's copy of one must be there, and be the same."""
    cells = {name: cell for cell in lesson_files.read(solution)["cells"] if (name := task_in(cell))}
    exercises = {name: one for name, one in catalog.everything().items() if one.lesson == solution.stem}
    if not exercises:
        return
    for name in sorted(cells.keys() | exercises.keys()):
        if name not in exercises:
            message = _("{file} asks for {name}, but its file in kit/course/ has no such exercise.")
        elif name not in cells:
            message = _("{file} has no cell in which learners write {name}.")
        elif not _is_copy_of(worked.lines(exercises[name], docstring=False), cells[name]):
            message = _(
                "In {file}, {name} differs from its solution in kit/, which is the one to change. To have it "
                "copied, give the cell the same def line, delete the lines between its markers, and run "
                "`kit build`."
            )
        else:
            continue
        yield message.format(file=solution.name, name=name)


def _is_copy_of(solution_lines: list[str], cell: Cell) -> bool:
    head, *body = solution_lines
    return head in cell["source"].split("\n") and answer_in(cell) == "\n".join(body)
