"""report.html: what to teach again, how each exercise went, and how each student stands."""

import hashlib
import statistics
from base64 import b64encode
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path

from kit.classroom.reports import alike, mistakes, pages
from kit.classroom.reports.weeks import Week, progress
from kit.classroom.results import Mark, Result
from kit.tutor import catalog

SCRIPT = Path(__file__).with_name("templates") / "report.js"


@dataclass(frozen=True)
class Stuck:
    """`since` is when this exercise first failed, with nothing new passed after that."""

    student: str
    exercise: str
    mark: Mark
    since: float


@dataclass
class Live:
    """What `--watch` adds. The page reloads when `version` changes."""

    version: str
    stuck: list[Stuck]


@dataclass
class ClassReport:
    results: Sequence[Result]
    exercises: Sequence[str]  # Those that count.
    feedback: Mapping[str, str]  # Each student's page.
    protection: str
    chosen: bool  # Unless the teacher has chosen the lessons, only those that somebody started are shown.
    hide_names: bool
    weeks: list[Week] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # Doubts about the whole run.
    absent: list[str] = field(default_factory=list)
    unplaced: Mapping[str, str] = field(default_factory=dict)
    live: Live | None = None

    def write(self, path: Path) -> None:
        results, every = self.results, pages.by_lesson(self.exercises)
        started = {lesson for result in results for lesson in result.started}
        lessons = {lesson: its for lesson, its in every.items() if self.chosen or lesson in started} or every
        shown = [name for its_exercises in lessons.values() for name in its_exercises]
        tried = {name for result in results for name in result.extras}
        extras = [name for name in catalog.everything() if name in tried]
        common = mistakes.commonest(results, [result.student for result in results])
        pictures = dict.fromkeys(
            mark.svg for result in results for mark in result.every_mark.values() if mark.svg
        )
        script = SCRIPT.read_text(encoding="utf-8")
        pages.write(
            "report.html",
            path,
            **vars(self),
            lessons=lessons,
            untouched=[lesson for lesson in every if lesson not in lessons],
            shown=shown,
            extras=extras,
            extra_lessons=pages.by_lesson(extras),
            # Without names the rows change places too, or the alphabet would give the students away.
            by_score=sorted(results, key=lambda r: (-r.total, [r.marks[name].status for name in shown])),
            numbers={result.student: number for number, result in enumerate(results)},
            median=statistics.median([result.total for result in results if result.is_readable] or [0]),
            unreadable=[result for result in results if not result.is_readable],
            counts={name: Counter(_status(result, name) for result in results) for name in shown + extras},
            mistakes=common,
            unfolded=sum(filled <= 6 for filled in accumulate(1 + one.is_wide for one in common)),
            progress=progress(self.weeks),
            alike=list(alike.groups(results, shown)),
            pictures={svg: number for number, svg in enumerate(pictures)},
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )


def _status(result: Result, name: str) -> str:
    mark = result.marks.get(name) or result.extras.get(name)
    return mark.status if mark else "unsolved"
