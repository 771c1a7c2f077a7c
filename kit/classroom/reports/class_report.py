"""report.html: what to teach again, how each exercise went, and how each student stands."""

import hashlib
import re
import statistics
from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import accumulate
from pathlib import Path

from kit.classroom.markbook.assignments import Assignment
from kit.classroom.markbook.standing import Progress, Result
from kit.classroom.reports import alike, pages
from kit.classroom.results import Mark
from kit.language import _
from kit.tutor import catalog, checker

SCRIPT = Path(__file__).with_name("templates") / "report.js"


HELP = {
    "hint": _("Hints"),
    "steps": _("Step through it"),
    "gaps": _("Fill the gaps"),
    "lines": _("Shuffled lines"),
    "solution": _("Solution"),
}


@dataclass(frozen=True)
class Stuck:
    """`since` is when this exercise first failed, with nothing new passed after that. 0 is before today."""

    student: str
    exercise: str
    mark: Mark
    since: float


@dataclass
class Remarks:
    """What the teacher is told, in the report and by the command."""

    warnings: list[str] = field(default_factory=list)  # About the whole run.
    notes: list[tuple[str, str]] = field(default_factory=list)  # Each about a learner or a file.
    old_notes: list[tuple[str, str]] = field(default_factory=list, kw_only=True)  # Those from earlier runs.
    absent: list[str] = field(default_factory=list)
    unplaced: dict[str, str] = field(default_factory=dict)  # Why their mark is not in the upload.
    for_any_reader: list[str] = field(default_factory=list)  # The warnings that name no option.


@dataclass
class ClassReport:
    work: Assignment
    results: Sequence[Result]  # Of those who have handed something in, or have the teacher's mark.
    assignments: Sequence[Assignment]
    term: Sequence[Progress]
    pages_of: Mapping[str, str]  # The file name of each student's feedback and term report.
    remarks: Remarks
    protection: str = ""
    hide_names: bool = False
    stuck: Sequence[Stuck] | None = None  # Only in the live view.

    def page(self) -> bytes:
        work, results = self.work, self.results
        every = work.by_lesson(work.exercises)
        lessons = {
            lesson: its
            for lesson, its in every.items()
            if work.is_chosen or any(result.has_started(its) for result in results)
        } or every
        shown = [name for its_exercises in lessons.values() for name in its_exercises]
        extras = [name for name in work.lessons if any(name in result.extras for result in results)]
        common = commonest_mistakes(results)
        pictures = dict.fromkeys(
            mark.svg for result in results for mark in result.every_mark.values() if mark.svg
        )
        script = SCRIPT.read_text(encoding="utf-8")
        return pages.render(
            "report.html",
            **vars(self),
            live=self.stuck is not None,
            lessons=lessons,
            untouched=[lesson for lesson in every if lesson not in lessons],
            shown=shown,
            extras=extras,
            extra_lessons=work.by_lesson(extras),
            # Without names the rows change places too, or the alphabet would give the students away.
            by_score=sorted(
                results, key=lambda r: (-(r.total or 0), [r.marks[name].status for name in shown])
            ),
            numbers={result.student: number for number, result in enumerate(results)},
            median=statistics.median([one.total for one in results if one.total is not None] or [0]),
            counts={name: Counter(_status(result, name) for result in results) for name in shown + extras},
            mistakes=common,
            unfolded=sum(filled <= 6 for filled in accumulate(1 + one.is_wide for one in common)),
            HELP=HELP,
            help=_help_opened(work, results),
            alike=list(alike.groups(results, shown)),
            pictures={svg: number for number, svg in enumerate(pictures)},
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _help_opened(work: Assignment, results: Sequence[Result]) -> dict[str, dict[str, list[str]]]:
    """For each exercise and kind of help, who opened it."""
    opened: dict[str, dict[str, list[str]]] = {name: {kind: [] for kind in HELP} for name in work.lessons}
    for result in results:
        for name, kinds in (result.help or {}).items():
            for kind in HELP.keys() & {kind.partition(" ")[0] for kind in kinds}:
                opened[name][kind].append(result.student)
    return {name: its for name, its in opened.items() if any(its.values())}


def _status(result: Result, name: str) -> str:
    mark = result.marks.get(name) or result.extras.get(name)
    return mark.status if mark else "unsolved"


@dataclass
class SharedMistake:
    """A named mistake, who made it and where, and a case that shows it."""

    summary: str
    example: Mark
    is_own: bool  # It belongs to one exercise.
    is_kits_example: bool  # A student's own case may quote their code, and so their name.
    exercises: dict[str, None] = field(default_factory=dict)
    students: dict[str, None] = field(default_factory=dict)

    @property
    def is_wide(self) -> bool:
        """Whether its picture needs two of the report's three columns."""
        found = re.search(r" width='(\d{1,4})'", self.example.svg)
        return found is not None and int(found[1]) > 500


def commonest_mistakes(results: Sequence[Result]) -> list[SharedMistake]:
    found: dict[tuple[str, str], SharedMistake] = {}
    for result in results:
        for exercise, mark in result.every_mark.items():
            if summary := pages.summary_of(exercise, mark.mistake):
                # Mistakes such as printing for returning are one lesson to teach, wherever they were made.
                is_own = any(known.id == mark.mistake for known in catalog.find(exercise).mistakes)
                if (key := (exercise if is_own else "", mark.mistake)) not in found:
                    example = _kits_example(*key) if is_own else None
                    found[key] = SharedMistake(summary, example or mark, is_own, bool(example))
                found[key].exercises[exercise] = found[key].students[result.student] = None
    return sorted(found.values(), key=_urgency, reverse=True)


@cache
def _kits_example(exercise: str, mistake: str) -> Mark | None:
    if (report := checker.example_of(exercise, mistake)) is None:
        return None
    # The line is from the kit's stand-in for a learner's test, and would mean nothing to a class.
    details = re.sub(re.escape(_("The line that failed: {code}", code="")) + ".*", "", report.details)
    return Mark(report.status, report.message, mistake, details, getattr(report.picture, "svg", ""))


def _urgency(common: SharedMistake) -> tuple[bool, int]:
    """Building on a wrong answer is nothing to teach again: that answer's own mistake is."""
    return common.example.mistake != "earlier-exercise", len(common.students)
