"""What the markbook says of a learner: their result in an assignment, and whether they are moving."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date

from kit.classroom.collect import names
from kit.classroom.collect.register import Learner
from kit.classroom.markbook.assignments import Assignment
from kit.classroom.markbook.book import Markbook, Override
from kit.classroom.markbook.record import Attempt, Record
from kit.classroom.results import FileOutcome, Mark
from kit.language import _

CHECKS_WHEN_STUCK = 5


@dataclass
class Result:
    """One learner in one assignment."""

    student: str
    marks: dict[str, Mark] = field(default_factory=dict)
    extras: dict[str, Mark] = field(default_factory=dict)  # Those that they tried. They are in no total.
    key: str = ""
    total: float | None = None  # None is no zero: nothing came in, or nothing could be marked.
    is_teachers: bool = False  # The teacher's own mark is in the total.
    comment: str = ""
    is_absent: bool = False
    is_late: bool = False
    is_readable: bool = True
    waiting: list[str] = field(default_factory=list)  # Exercises that could not be read or marked.
    help: dict[str, list[str]] | None = None  # By exercise. None if their notebooks have no history.
    problems: list[str] = field(default_factory=list)  # Why a file could not be read.
    notes: list[str] = field(default_factory=list)  # Such as which of two versions was graded.
    files: list[FileOutcome] = field(default_factory=list)

    @property
    def every_mark(self) -> dict[str, Mark]:
        return self.marks | self.extras

    def has_started(self, tasks: Iterable[str]) -> bool:
        marks = self.every_mark
        return any(marks[name].status != "unsolved" for name in tasks if name in marks)

    @property
    def is_blank(self) -> bool:
        """They handed something in, and it answers nothing."""
        return not (self.is_absent or self.is_teachers or self.has_started(self.marks or self.extras))


@dataclass
class Progress:
    """One learner over the term. `gained` is what they first passed in their latest hand-in."""

    learner: Learner
    results: list[Result]  # One for each assignment.
    total: float
    gained: list[str]
    failing: list[str]
    stuck_on: list[str]


def in_order(book: Markbook) -> list[Learner]:
    return sorted(book.learners, key=lambda learner: names.alphabetical(learner.name))


def result_of(book: Markbook, learner: Learner, work: Assignment) -> Result:
    record, tasks = book.records.get(learner.key, Record()), work.lessons.keys()
    counted = {name: attempt for name in tasks if (attempt := record.counted(name))}
    whole = whole_of(book, work).lessons.keys()
    deliveries = [
        one
        for one in record.deliveries
        if tasks >= set(one.asked)
        or whole >= set(one.asked) >= tasks
        or not tasks.isdisjoint([*one.written, *one.lost])
    ]
    own = book.overrides.get(learner.key, {}).get(work.name, Override())
    result = Result(learner.name, key=learner.key, comment=own.comment, is_absent=not (counted or deliveries))
    lost: dict[str, str] = {}
    if deliveries:
        last = deliveries[-1]
        result.problems, result.notes = last.problems, last.notes
        result.files = list(dict.fromkeys(file for one in deliveries for file in one.files))
        readable = [one for one in deliveries if one.is_readable]
        result.is_readable = bool(counted or readable)
        # A file that can't be read changes nothing that another hand-in has shown.
        lost = last.lost if last.is_readable else dict.fromkeys(tasks, " ".join(last.problems[:5]))
        seen = {name for one in readable for name in one.asked if name not in one.lost}
        lost = {name: cause for name, cause in lost.items() if name not in seen}
    missing = (
        _("Nothing was handed in.") if result.is_absent else _("No function of this name was handed in.")
    )
    for name in work.exercises:
        absent = Mark("error", lost[name]) if name in lost else Mark("unsolved", missing)
        result.marks[name] = mark = counted[name].mark if name in counted else absent
        if mark.status == "unmarked" or (name in lost and name not in counted):
            result.waiting.append(name)
    result.extras = {name: one.mark for name, one in counted.items() if name not in result.marks}
    result.is_late = any(_is_late(record, name, work.deadline) for name in counted if name in result.marks)
    result.help = _help_opened(record, counted)
    total, result.is_teachers = _total(book, learner.key, work.exercises)
    if result.is_teachers or total or not (result.is_absent or result.waiting):
        result.total = total
    return result


def whole_of(book: Markbook, work: Assignment) -> Assignment:
    """Work that was never set by itself was handed in with the assignment that it is a part of."""
    if work in book.assignments:
        return work
    around = (one for one in book.assignments if one.is_chosen and one.lessons.keys() >= work.lessons.keys())
    return next(around, work)


def _is_late(record: Record, exercise: str, deadline: float | None) -> bool:
    """An answer that was right in time stays so, however often it comes in again."""
    passed = record.has_passed(exercise)
    return all(one.missed(deadline) for one in record.attempts[exercise] if one.passed or not passed)


def _help_opened(record: Record, exercises: Iterable[str]) -> dict[str, list[str]] | None:
    known = {name: [one.help for one in record.attempts[name] if one.help is not None] for name in exercises}
    opened = {name: sorted({kind for kinds in its for kind in kinds}) for name, its in known.items() if its}
    return opened or None


def _total(book: Markbook, key: str, exercises: Sequence[str]) -> tuple[float, bool]:
    """Each exercise counts once. The teacher's mark for a lesson outweighs theirs for a part of it."""
    record, overrides = book.records.get(key, Record()), book.overrides.get(key, {})
    theirs: dict[str, float] = {}
    for work in sorted(book.assignments, key=lambda one: len(one.exercises)):
        mark = overrides.get(work.name, Override()).mark
        if mark is not None and set(work.exercises) <= set(exercises):
            theirs |= {name: mark / len(work.exercises) for name in work.exercises}
    return round(sum(theirs.get(name, record.has_passed(name)) for name in exercises), 2), bool(theirs)


def what_counts(book: Markbook) -> list[Assignment]:
    """The whole course counts only until the teacher names some work."""
    return [one for one in book.assignments if one.is_chosen] or book.assignments


def what_was_set(book: Markbook) -> list[str]:
    return list(dict.fromkeys(name for one in what_counts(book) for name in one.exercises))


def progress_of(book: Markbook, learner: Learner) -> Progress:
    record, exercises = book.records.get(learner.key, Record()), what_was_set(book)
    attempts = {name: record.attempts[name] for name in exercises if name in record.attempts}
    days = sorted({day for its in attempts.values() for one in its for day in _days(one)})
    passed = list(filter(record.has_passed, attempts))
    failing = {
        name: its[-1] for name, its in attempts.items() if name not in passed and its[-1].mark.is_failing
    }
    gained = [name for name in passed if days and days[-1] == min(_first_days(attempts[name]), default=None)]
    last_success = max((attempts[name][-1].first_passed for name in passed), default=0)
    stuck_on = [
        name
        for name, attempt in failing.items()
        if days[-1:] == _days(attempt)[-1:]
        and ((len(days) > 1 and not gained) or _has_tried_hard(attempt, last_success))
    ]
    results = [result_of(book, learner, work) for work in book.assignments]
    return Progress(
        learner, results, _total(book, learner.key, exercises)[0], gained, list(failing), stuck_on
    )


def day_passed(record: Record, exercise: str) -> date | None:
    """The first day on which it is known to have been right."""
    times = [time for one in record.attempts[exercise] if one.passed for time in (one.when, one.first_passed)]
    return min((date.fromtimestamp(time) for time in times if time), default=None)


def _days(attempt: Attempt) -> list[date]:
    return [date.fromtimestamp(time) for time in (attempt.when, attempt.again) if time]


def _first_days(attempts: Sequence[Attempt]) -> list[date]:
    return [date.fromtimestamp(one.when) for one in attempts if one.passed and one.when]


def _has_tried_hard(attempt: Attempt, since: float) -> bool:
    checks = [time for time in attempt.failed_checks if time > since]
    return len(checks) >= CHECKS_WHEN_STUCK or len(set(map(date.fromtimestamp, checks))) > 1
