"""From one student's files to their result, by the choices that `kit.progress()` makes."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from kit.classroom.collect.files import File, FileIndex
from kit.classroom.collect.students import HandIn
from kit.classroom.collect.work import StudentWork
from kit.classroom.results import FileOutcome, Mark, Result
from kit.classroom.run import grader
from kit.classroom.run.jobs import Checked, Job
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog, lesson_names, loader
from kit.tutor.loader import Saved
from kit.tutor.saved_work.files import UnreadableNotebook

NOT_HANDED_IN = Mark("unsolved", _("No function of this name was handed in."))


@dataclass
class Grader:
    """Grades one student. It remembers their notebooks' marks, so that only what has changed is run again."""

    exercises: Sequence[str]  # Extras too.
    workers: grader.Grader
    _known: dict[bytes, Checked] = field(default_factory=dict)

    def grade(self, hand_in: HandIn, index: FileIndex, weeks: int = 0) -> Result:
        result = self._grade(hand_in, index)
        for week in range(weeks - 1):
            so_far = [claim for claim in hand_in.claims if claim.week <= week]
            result.earlier.append(self._grade(replace(hand_in, claims=so_far), index) if so_far else None)
        return result

    def _grade(self, hand_in: HandIn, index: FileIndex) -> Result:
        work, result = StudentWork(hand_in, index), Result(hand_in.student)
        counted = [name for name in self.exercises if not catalog.find(name).extra]
        notebooks = self._sort_out(work, result)
        marks: dict[str, Mark] = {}
        to_check: dict[Saved, list[str]] = defaultdict(list)
        chosen = loader.choose(notebooks)
        for name in self.exercises:
            written = name in chosen and chosen[name].defines[name]
            if (
                not written
                and name in counted
                and (lost := loader.report_on(name, None, notebooks)).status == "error"
            ):
                marks[name] = Mark("error", lost.message)
            elif written or (name in chosen and name in counted):
                to_check[chosen[name]].append(name)
            if written or name in marks:
                result.started.add(catalog.find(name).lesson)
        for notebook, names in to_check.items():
            marks |= self._check(work, notebook, names, result)
        self._say_which_version(work, to_check, marks, result)

        if all(notebook.problem for notebook in notebooks):
            result.is_readable, result.problems = False, result.problems or [_("No notebook was handed in.")]
            marks = dict.fromkeys(counted, Mark("error", " ".join(result.problems[:5])))
        elif not chosen:
            result.notes.append(_("The hand-in has none of the exercises' functions. Were they renamed?"))
        result.marks = {name: marks.get(name, NOT_HANDED_IN) for name in counted}
        result.extras = {name: mark for name, mark in marks.items() if name not in counted}
        result.files = [self._outcome(file, work, chosen) for file in hand_in.files]
        return result

    def _sort_out(self, work: StudentWork, result: Result) -> list[Saved]:
        """The notebooks that count, readable or not. What is wrong with any file is added to `result`."""
        lessons = {catalog.find(name).lesson for name in self.exercises}
        covered = {catalog.find(name).lesson for notebook in work.notebooks for name in notebook.defines}
        has_readable = any(not notebook.problem for notebook in work.notebooks)
        notebooks = []
        for notebook, file in work.notebooks.items():
            lesson = lesson_names.lesson_in(file.name)
            if notebook.problem and has_readable and lesson not in (None, *lessons):
                continue
            is_printout = not (file.problem or work.index.is_notebook(file)) and lesson in (None, *covered)
            if notebook.problem and has_readable and is_printout:
                result.notes.append(notebook.problem)
                continue
            result.problems += [notebook.problem] if notebook.problem else []
            notebooks.append(notebook)
        return notebooks

    def _check(self, work: StudentWork, notebook: Saved, names: list[str], result: Result) -> dict[str, Mark]:
        file = work.notebooks[notebook]
        try:
            cells, beside = work.index.cells(file), work.beside(notebook)
        except UnreadableNotebook:
            raise CommandError(
                _("{file} changed while it was being graded. Try again.", file=file.where)
            ) from None
        key = hashlib.sha256(ascii((cells, names, beside)).encode()).digest()
        if key not in self._known:
            self._known[key] = self.workers.submit(Job(cells, names, beside)).result()
        for cause in self._known[key].skipped:
            result.notes.append(
                _(
                    "Code outside the functions of {file} was skipped. {cause}",
                    file=notebook.name,
                    cause=cause,
                )
            )
        return {
            name: replace(mark, file=notebook.name, saved=file.modified)
            for name, mark in self._known[key].marks.items()
        }

    def _say_which_version(
        self, work: StudentWork, graded: dict[Saved, list[str]], marks: dict[str, Mark], result: Result
    ) -> None:
        """Last week's copy is expected to lose, and is named only in files.csv."""
        weeks = {file: claim.week for claim in work.hand_in.claims for file in claim.node.files()}
        for notebook, names in graded.items():
            beaten: dict[str, list[str]] = defaultdict(list)
            for name in names:
                rivals = [
                    other.name
                    for other, file in work.notebooks.items()
                    if other is not notebook
                    and name in other.defines
                    and weeks[file] >= weeks[work.notebooks[notebook]]
                    and lesson_names.lesson_in(file.name) in (None, catalog.find(name).lesson)
                ]
                if rivals:
                    beaten[", ".join(rivals[:5])].append(name)
                    message = _("{message} (Graded: {file})", message=marks[name].message, file=notebook.name)
                    marks[name] = replace(marks[name], message=message)
            for others, shared in beaten.items():
                result.notes.append(
                    _(
                        "Graded {file}, not {others}, for {names}.",
                        file=notebook.name,
                        others=others,
                        names=", ".join(shared),
                    )
                )

    def _outcome(self, file: File, work: StudentWork, chosen: dict[str, Saved]) -> FileOutcome:
        if file.superseded_by:
            return FileOutcome(file.where, "superseded", file.superseded_by.where)
        contents = work.index.contents(file)
        winners = [
            work.notebooks[chosen[name]]
            for name in self.exercises
            if name in contents.defines and name in chosen
        ]
        if file in winners:
            return FileOutcome(file.where, "graded")
        if work.is_imported(file):
            return FileOutcome(file.where, "helper")
        if winners:
            return FileOutcome(file.where, "superseded", winners[0].where)
        if not work.index.is_work(file):
            return FileOutcome(file.where, "ignored", _("It is not a notebook."))
        if contents.problem:
            return FileOutcome(file.where, "unreadable", contents.problem)
        return FileOutcome(file.where, "ignored", _("It holds none of the exercises that were graded."))
