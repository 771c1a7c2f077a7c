"""Gets a learner's answers out of saved notebooks, for `my_rules`, `progress` and `kit grade` alike."""

import ast
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path

from kit.language import _
from kit.tutor import catalog, checker
from kit.tutor.diagnosis.evidence import Detail
from kit.tutor.exercise import Function
from kit.tutor.lessons import answers_among, is_set_aside, lesson_in
from kit.tutor.report import Report
from kit.tutor.saved_work.answers import as_code, meant_by, written_in
from kit.tutor.saved_work.cells import defs_in, magic_in, parse
from kit.tutor.saved_work.files import UnreadableNotebook, read_cells
from kit.tutor.saved_work.replay import Allow, Replay


@dataclass
class Work:
    """What a fresh kernel holds after the cells, and the answers that it never got to."""

    fresh: Replay
    rescued: dict[str, Replay] = field(default_factory=dict)

    @property
    def functions(self) -> dict[str, Function]:
        held = {name: self.replay_of(name).notebook.variables.get(name) for name in catalog.everything()}
        return {name: value for name, value in held.items() if callable(value)}

    def report(self, name: str, detail: Detail = "line") -> Report:
        with self.replay_of(name).entered():
            report = checker.mark(name, self.replay_of(name).notebook, detail)
        if report and name in self.rescued:
            note = _("But running the notebook from the top never defines it. Mend the cell that it is in.")
            return replace(report, message=f"{report.message} {note}")
        return report

    def is_unreadable(self, name: str) -> bool:
        """Does its newest version have a syntax error?"""
        versions = [cell for cell in self.replay_of(name).notebook.cells if name in defs_in(cell.source)]
        return bool(versions) and isinstance(versions[-1].error, SyntaxError)

    def replay_of(self, name: str) -> Replay:
        """The replay that holds this exercise's function."""
        return self.rescued.get(name, self.fresh)


def load(cells: Sequence[str], names: Collection[str] | None = None, *, allow: Allow | None = None) -> Work:
    """Replay what the named exercises need, changing nothing. `allow(n)` may refuse the n-th statement."""
    wanted = set(written_in(cells) if names is None else names)
    lookalikes = {name for cell in cells for name in defs_in(cell) if meant_by(name) in wanted}
    work = Work(Replay(cells, wanted | lookalikes, allow))
    # Where a fresh kernel holds nothing to check, a stray key or a line above should not cost the answer.
    missing = wanted - work.fresh.notebook.variables.keys()
    if missing:
        work.rescued = _second_try(cells, missing, allow, work.fresh)
    return work


def _second_try(
    cells: Sequence[str], names: set[str], allow: Allow | None, first: Replay
) -> dict[str, Replay]:
    mended = _mended(cells)
    bound = {name for cell in mended for statement in parse(cell).statements for name in statement.binds}
    names = (names & bound) - _deleted(cells)
    if not names:
        return {}
    # The statements of a second try have negative numbers, so that each number means one statement.
    second = Replay(mended, names, lambda number: allow is None or allow(-1 - number), after=first)
    return {name: second for name in names if callable(second.notebook.variables.get(name))}


def definitions(cells: Sequence[str], file_name: str = "") -> dict[str, bool]:
    """The exercises that the cells answer, each with whether it is written or still a stub. Nothing runs."""
    defined = written_in(cells, lesson_in(file_name))
    answers = answers_among(defined, file_name)
    return {name: written for name, written in defined.items() if name in answers}


def _deleted(cells: Sequence[str]) -> set[str]:
    """The names that the notebook takes away on purpose."""
    statements = [statement for cell in cells for statement in parse(cell).statements]
    if any(magic_in(statement.node)[:1] == ["reset"] for statement in statements):
        return set(catalog.everything())
    return {name for one in statements if isinstance(one.node, ast.Delete) for name in one.binds}


def _mended(cells: Sequence[str]) -> list[str]:
    """Cells that were turned to text made code again, and a function split between two cells made whole."""
    mended: list[str] = []
    for cell in as_code(cells):
        if mended and re.match(r"\s*?^[ \t]+\S", cell, re.MULTILINE) and parse(mended[-1]).error:
            mended[-1] = f"{mended[-1].rstrip()}\n{cell}"
        else:
            mended.append(cell)
    return mended


@dataclass(frozen=True, eq=False)
class Saved:
    """One file. `defines` maps each exercise in it to whether it has been written."""

    name: str
    modified: float
    defines: Mapping[str, bool]
    cells: list[str] = field(default_factory=list, repr=False)
    problem: str | None = None
    attempt: float = 0  # When it was handed in, where a school's system keeps every attempt.

    @classmethod
    def read(cls, path: Path) -> "Saved":
        try:
            cells = read_cells(path)
        except UnreadableNotebook as error:
            return cls(path.name, 0, {}, problem=error.about(path.name))
        return cls(path.name, path.stat().st_mtime, definitions(cells, path.name), cells)

    @cached_property
    def work(self) -> Work:
        return load(self.cells, self.defines)

    def is_lesson(self, lesson: str) -> bool:
        """Is it named after this lesson?"""
        return lesson_in(self.name) == lesson

    def is_copy_of(self, lesson: str) -> bool:
        """A renamed lesson is known by having all its exercises. Any scratch page may have a single one."""
        if named := lesson_in(self.name):
            return named == lesson
        its = {name for name, exercise in catalog.exercises().items() if exercise.lesson == lesson}
        return len(its) > 1 and its <= self.defines.keys()

    @property
    def copy_number(self) -> int:
        """2 for "x (2)", "x-2", "x-Copy2" and "x v2", as programs and people name later copies."""
        found = re.search(r"(?:\((\d{1,6})\)|(?:-|-Copy|[ _-][vV])(\d{1,6}))(?:\.[A-Za-z]+)*$", self.name)
        return int(found[1] or found[2]) if found else 0


def choose(notebooks: Iterable[Saved]) -> dict[str, Saved]:
    """For each exercise: written beats unwritten, its own lesson beats another, and newer beats older."""
    answers = {one: answers_among(one.defines, one.name) for one in notebooks}
    chosen = {}
    for name, exercise in catalog.everything().items():
        if having := [one for one in answers if name in answers[one]]:
            chosen[name] = max(having, key=partial(_rank, name, exercise.lesson))
    return chosen


def _rank(name: str, lesson: str, one: Saved) -> tuple[float | str, ...]:
    # A download may give all its files one date.
    among_equals = one.copy_number, sum(one.defines.values()), one.is_lesson(lesson), one.name
    is_the_lesson = one.is_copy_of(lesson), not is_set_aside(one.name)
    return one.defines[name], one.attempt, *is_the_lesson, one.modified, *among_equals


def report_on(name: str, chosen: Saved | None, notebooks: Iterable[Saved]) -> Report:
    """The verdict on one exercise. If its lesson can't be read and it is written nowhere else, an error."""
    if not (chosen and chosen.defines[name]):
        for notebook in notebooks:
            if notebook.problem and notebook.is_lesson(catalog.find(name).lesson):
                return Report(name, "error", notebook.problem, _hinted=False)
    if chosen is None:
        return Report(name, "unsolved", _("The notebook has no function of this name."))
    return chosen.work.report(name)
