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

from kit.classroom.collect import names
from kit.classroom.reports import alike, pages
from kit.classroom.reports.weeks import Week, progress
from kit.classroom.results import Mark, Result
from kit.tutor import catalog, checker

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
        common = commonest_mistakes(results, [result.student for result in results])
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


@dataclass
class SharedMistake:
    """A named mistake, who made it and where, and a case that shows it."""

    summary: str
    example: Mark
    is_kits_example: bool  # A student's own case may quote their code, and so their name.
    explanation: str = ""  # Fit to show with names hidden.
    exercises: dict[str, None] = field(default_factory=dict)
    students: dict[str, None] = field(default_factory=dict)

    @property
    def is_wide(self) -> bool:
        """Whether its picture needs two of the report's three columns."""
        found = re.search(r" width='(\d{1,4})'", self.example.svg)
        return found is not None and int(found[1]) > 500


def commonest_mistakes(results: Sequence[Result], known_names: Sequence[str]) -> list[SharedMistake]:
    found: dict[tuple[str, str], SharedMistake] = {}
    for result in results:
        for exercise, mark in result.every_mark.items():
            if summary := mark.mistake and checker.summary_of(exercise, mark.mistake):
                # Mistakes such as printing for returning are one lesson to teach, wherever they were made.
                is_own = any(known.id == mark.mistake for known in catalog.find(exercise).mistakes)
                if (key := (exercise if is_own else "", mark.mistake)) not in found:
                    example = _kits_example(*key) if is_own else None
                    explanation = example.message if example else _without_names(mark.message, known_names)
                    found[key] = SharedMistake(summary, example or mark, bool(example), explanation)
                found[key].exercises[exercise] = found[key].students[result.student] = None
    return sorted(found.values(), key=_urgency, reverse=True)


@cache
def _kits_example(exercise: str, mistake: str) -> Mark | None:
    if (report := checker.example_of(exercise, mistake)) is None:
        return None
    return Mark(report.status, report.message, mistake, report.details, getattr(report.picture, "svg", ""))


def _without_names(message: str, known_names: Sequence[str]) -> str:
    """The kit's explanation may quote a variable, and a learner may call one after themselves."""
    words = {word for name in known_names for word in names.words(name) if len(word) > 1}

    def is_a_name(word: str) -> bool:
        run_together = len(word) > 3 and any(one.startswith(word) or one.endswith(word) for one in words)
        return word in words or run_together or any(len(one) > 3 and one in word for one in words)

    return names.WORD.sub(lambda word: "…" if is_a_name(names.plain(word[0])) else word[0], message)


def _urgency(common: SharedMistake) -> tuple[bool, int]:
    """Building on a wrong answer is nothing to teach again: that answer's own mistake is."""
    return common.example.mistake != "earlier-exercise", len(common.students)
