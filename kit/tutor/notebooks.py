"""A learner's saved notebooks, and which of them counts for each exercise."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path

from kit.language import _
from kit.tutor import catalog, lesson_names, loader
from kit.tutor.report import Report
from kit.tutor.saved_work.notebook_file import UnreadableNotebook, notebooks_in, read_cells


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
        return cls(path.name, path.stat().st_mtime, loader.definitions(cells, path.name), cells)

    @cached_property
    def work(self) -> loader.Work:
        return loader.load(self.cells, self.defines)

    def is_lesson(self, lesson: str) -> bool:
        """Is it named after this lesson?"""
        return lesson_names.lesson_in(self.name) == lesson

    def is_copy_of(self, lesson: str) -> bool:
        """A renamed lesson is known by having all its exercises. Any scratch page may have a single one."""
        if named := lesson_names.lesson_in(self.name):
            return named == lesson
        its = {name for name, exercise in catalog.exercises().items() if exercise.lesson == lesson}
        return len(its) > 1 and its <= self.defines.keys()

    @property
    def copy_number(self) -> int:
        """2 for "x (2)", "x-2", "x-Copy2" and "x v2", as programs and people name later copies."""
        found = re.search(r"(?:\((\d{1,6})\)|(?:-|-Copy|[ _-][vV])(\d{1,6}))(?:\.[A-Za-z]+)*$", self.name)
        return int(found[1] or found[2]) if found else 0


def in_folder(folder: Path) -> list[Saved]:
    return [Saved.read(path) for path in notebooks_in(folder)]


def choose(notebooks: Iterable[Saved]) -> dict[str, Saved]:
    """For each exercise: written beats unwritten, its own lesson beats another, and newer beats older."""
    answers, chosen = {one: lesson_names.answers_among(one.defines, one.name) for one in notebooks}, {}
    for name, exercise in catalog.everything().items():
        if having := [one for one in answers if name in answers[one]]:
            chosen[name] = max(having, key=partial(_rank, name, exercise.lesson))
    return chosen


def _rank(name: str, lesson: str, one: Saved) -> tuple[bool, float, bool, float, int, int, bool, str]:
    # A download may give all its files one date.
    among_equals = one.copy_number, sum(one.defines.values()), one.is_lesson(lesson), one.name
    return one.defines[name], one.attempt, one.is_copy_of(lesson), one.modified, *among_equals


def report_on(name: str, chosen: Saved | None, notebooks: Iterable[Saved]) -> Report:
    """The verdict on one exercise. If its lesson can't be read and it is written nowhere else, an error."""
    if not (chosen and chosen.defines[name]):
        for notebook in notebooks:
            if notebook.problem and notebook.is_lesson(catalog.find(name).lesson):
                return Report(name, "error", notebook.problem, _hinted=False)
    if chosen is None:
        return Report(name, "unsolved", _("The notebook has no function of this name."))
    return chosen.work.report(name)
