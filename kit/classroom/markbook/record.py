"""All that one learner has handed in. A new answer takes the old one's place, and the old one is kept."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from kit.classroom.collect.hand_in import Answer, Clock, HandIn
from kit.classroom.results import FileOutcome, Mark
from kit.classroom.run.jobs import Checked, Job
from kit.tutor import catalog
from kit.tutor.saved_work.versions import history_of


@dataclass
class Attempt:
    """One exercise in one version of a notebook."""

    mark: Mark
    digest: str = ""  # Of the notebook's code.
    when: float = 0  # When it first came in, or 0 if nothing tells.
    again: float = 0  # When it last came in.
    clock: Clock = "download"
    is_late: bool = False  # The school's system says so.
    source: str = ""  # That of the hand-in that first brought it.
    # The rest is from the notebook's own history, which a learner can edit. So it never decides a mark.
    help: list[str] | None = None  # None if there is no history.
    failed_checks: list[float] = field(default_factory=list)
    first_passed: float = 0

    @property
    def passed(self) -> bool:
        return self.mark.status == "passed"

    def missed(self, deadline: float | None) -> bool:
        """A download's own date proves nothing: the work may have come in long before."""
        return self.is_late or (deadline is not None and self.clock != "download" and self.when >= deadline)

    def is_older_than(self, other: "Attempt") -> bool:
        is_comparable = other.clock != "download" or self.clock == "download"
        return is_comparable and 0 < self.again < other.again


@dataclass
class Delivery:
    """What there is to say about one hand-in, apart from its marks."""

    download: str
    when: float
    asked: list[str]
    written: list[str] = field(default_factory=list)
    lost: dict[str, str] = field(default_factory=dict)  # Exercises whose file can't be read, with the cause.
    is_readable: bool = True
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    files: list[FileOutcome] = field(default_factory=list)
    jobs: list[str] = field(default_factory=list)

    def replaces(self, other: "Delivery") -> bool:
        """The same download, given again. What could be read the time before is not forgotten."""
        is_no_worse = self.is_readable >= other.is_readable and self.lost.keys() <= other.lost.keys()
        is_no_worse &= bool(self.written) >= bool(other.written)  # Moodle's weeks all have one name.
        return (self.download, self.asked) == (other.download, other.asked) and is_no_worse


@dataclass
class Record:
    attempts: dict[str, list[Attempt]] = field(default_factory=dict)  # By exercise, oldest first.
    deliveries: list[Delivery] = field(default_factory=list)  # Oldest first.
    # By exercise, the digests of answers that came with other work and raised no mark.
    unmended: dict[str, list[str]] = field(default_factory=dict)

    def counted(self, exercise: str) -> Attempt | None:
        """The newest attempt. One that could not be marked takes no mark away."""
        attempts = self.attempts.get(exercise, [])
        marked = [one for one in attempts if one.mark.status != "unmarked"]
        if marked and marked[-1].passed:
            return marked[-1]
        return attempts[-1] if attempts else None

    def has_passed(self, exercise: str) -> bool:
        attempt = self.counted(exercise)
        return attempt is not None and attempt.passed

    def add(self, hand_in: HandIn, asked: Sequence[str], checked: Mapping[str, Checked]) -> list[str]:
        """Adding a hand-in twice changes nothing. Gives its right answers that lost to newer ones."""
        marks = {name: mark for name, mark in hand_in.marks(checked).items() if name in hand_in.answers}
        new = {
            name: _attempt(hand_in, name, mark)
            for name, mark in marks.items()
            if hand_in.answers[name].is_written
            or mark.status == "passed"
            or (mark.status != "unsolved" and name not in self.attempts)
        }
        # Copying a folder can give old files new dates, and that must lower no mark.
        is_no_worse = sum(one.passed for one in new.values()) >= sum(map(self.has_passed, new))
        may_return = hand_in.clock == "system" or (hand_in.clock == "file" and is_no_worse)
        for name, attempt in new.items():
            self._file(name, attempt, may_return)
        delivery = Delivery(
            hand_in.download,
            hand_in.when,
            list(asked),
            list(new),
            hand_in.lost,
            hand_in.is_readable,
            hand_in.problems,
            hand_in.notes + hand_in.skipped(checked),
            hand_in.files,
            [job.key for job in hand_in.jobs],
        )
        others = [one for one in self.deliveries if not delivery.replaces(one)]
        self.deliveries = sorted([*others, delivery], key=lambda one: one.when)
        return [name for name, one in new.items() if one.passed and not self.has_passed(name)]

    def worth_checking(self, answers: Mapping[str, Answer]) -> dict[str, Answer]:
        """Those that are new and could raise a mark, with jobs that check nothing else."""
        fresh: dict[Job, list[str]] = {}
        for name, answer in answers.items():
            seen = [one.digest for one in self.attempts.get(name, [])] + self.unmended.get(name, [])
            if not self.has_passed(name) and _digest(answer) not in seen:
                fresh.setdefault(answer.job, []).append(name)
        jobs = [replace(job, exercises=names) for job, names in fresh.items()]
        return {name: replace(answers[name], job=job) for job in jobs for name in job.exercises}

    def mend(self, hand_in: HandIn, exercises: Sequence[str], checked: Mapping[str, Checked]) -> None:
        """Takes its answers to an earlier assignment's exercises, but only if they raise that mark."""
        new = {
            # What the system calls late is the work that they came with.
            name: replace(_attempt(hand_in, name, mark), is_late=False)
            for name, mark in hand_in.marks(checked).items()
            if name in hand_in.mended and name in exercises and not self.has_passed(name)
        }
        is_better = any(one.passed for one in new.values())
        for name, attempt in new.items():
            if is_better:
                self._file(name, attempt, may_return=False)
            elif attempt.mark.status != "unmarked":
                self.unmended[name] = sorted({*self.unmended.get(name, []), attempt.digest})

    def date(self, source: str, when: float) -> bool:
        """Takes a worksheet's time for work that came without one. False if it is that of later work."""
        theirs = [[one for one in its if one.source == source] for its in self.attempts.values()]
        latest = [its[-1] for its in theirs if its]
        for one in latest:
            if one.clock == "file" or (one.clock == "download" and when <= one.when):
                one.again = when if one.again == one.when else one.again
                one.when, one.clock = when, "system"
        return not latest or any(when <= one.again for one in latest)

    def _file(self, exercise: str, new: Attempt, may_return: bool) -> None:
        attempts = self.attempts.setdefault(exercise, [])
        if known := next((one for one in attempts if one.digest == new.digest), None):
            _renew(known, new, exercise)
            if not may_return or new.again <= attempts[-1].again:
                return
            attempts.remove(known)
            known.again, new = new.again, known
        place = len(attempts)
        while place and new.is_older_than(attempts[place - 1]):
            place -= 1
        attempts.insert(place, new)


def _renew(known: Attempt, new: Attempt, exercise: str) -> None:
    """The same work, seen again. Only a change to the teacher's own exercise can take its mark away."""
    is_teachers = any(one.name == exercise for one in catalog.added())
    may_change = new.passed or not known.passed or (is_teachers and new.mark.status != "timeout")
    if may_change and new.mark.status != "unmarked":
        known.mark = new.mark
    if new.when and not 0 < known.when < new.when:
        if known.clock == "download":
            known.again = new.when
        if new.when < known.when:
            known.is_late, known.source = new.is_late, new.source
        known.when, known.clock = new.when, new.clock
    if new.help is not None:
        known.help = sorted({*new.help, *(known.help or ())})
        known.failed_checks, known.first_passed = new.failed_checks, new.first_passed


def _attempt(hand_in: HandIn, exercise: str, mark: Mark) -> Attempt:
    answer = hand_in.answers.get(exercise) or hand_in.mended[exercise]
    attempt = Attempt(mark, _digest(answer), hand_in.when, hand_in.when, hand_in.clock, bool(hand_in.is_late))
    attempt.source = hand_in.source
    if versions := history_of(hand_in.notebooks.get(answer.file), exercise):
        attempt.help = sorted({kind[:20] for one in versions for kind in one.help})
        attempt.failed_checks = [
            one.checked for one in versions if one.verdict in ("failed", "error", "timeout")
        ]
        attempt.first_passed = min((one.checked for one in versions if one.verdict == "passed"), default=0)
    return attempt


def _digest(answer: Answer) -> str:
    """Unlike the job's key, it stays the same with another kit, language or choice of exercises."""
    files = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in answer.job.files.items())
    return hashlib.sha256(ascii((list(answer.job.cells), files)).encode()).hexdigest()[:16]
