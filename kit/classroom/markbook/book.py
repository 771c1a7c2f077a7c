"""The markbook: one file, which runs only add to."""

import json
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from datetime import datetime
from typing import Any

from kit.classroom.collect.register import Doubt, Learner, Register
from kit.classroom.markbook import assignments
from kit.classroom.markbook.assignments import WHOLE_COURSE, Assignment
from kit.classroom.markbook.record import Attempt, Delivery, Record
from kit.classroom.results import FileOutcome, Mark
from kit.classroom.run.jobs import Checked
from kit.errors import CommandError
from kit.language import _
from kit.tutor import catalog

FILE = "markbook.json"
FORMAT = 2  # Format 1 is the grade record that older releases kept in their folder.
TERM = ""  # In place of an assignment's name, for a comment on the whole term.


@dataclass(frozen=True)
class Override:
    """The teacher's own word on one learner's assignment."""

    mark: float | None = None
    comment: str = ""


@dataclass
class Markbook:
    """Whatever is about a learner is under their key in the register."""

    register: Register = field(default_factory=Register)
    assignments: list[Assignment] = field(default_factory=list)
    records: dict[str, Record] = field(default_factory=dict)
    overrides: dict[str, dict[str, Override]] = field(default_factory=dict)
    # What overrides.csv held when it was last read, so that only a change in it changes a mark.
    overrides_read: dict[str, dict[str, Override]] = field(default_factory=dict)
    doubts: list[Doubt] = field(default_factory=list)  # Their work is in nobody's record yet.
    removed: list[str] = field(default_factory=list)  # Learners who are left out of every page.
    latest: str = ""  # The name of the assignment that was last graded.
    checked: dict[str, Checked] = field(default_factory=dict)  # By job, so that nothing is run twice.

    @property
    def learners(self) -> list[Learner]:
        return [one for key, one in self.register.learners.items() if key not in self.removed]

    def find(self, name: str) -> Assignment | None:
        """The assignment that was set under this name, or under another for the same work."""
        found = [one for one in self.assignments if one.name == name.strip()]
        with suppress(CommandError):
            tasks = assignments.named_by([name]).lessons.keys()
            found += [one for one in self.assignments if one.is_chosen and one.lessons.keys() == tasks]
        return next(iter(found), None)

    def set_mark(self, learner: str, assignment: str, mark: float | None, comment: str = "") -> None:
        """A mark of None gives the kit's own back. `assignment` is a name, or TERM."""
        work = self.find(assignment)
        if work is None and (assignment != TERM or mark is not None):
            known = "; ".join(one.name for one in self.assignments)
            raise CommandError(
                _("{name!r} has not been set. The assignments are: {known}", name=assignment, known=known)
            )
        if work and mark is not None and not 0 <= mark <= len(work.exercises):
            raise CommandError(
                _("A mark for {name} is from 0 to {most}.", name=work.name, most=len(work.exercises))
            )
        self.overrides.setdefault(learner, {})[work.name if work else TERM] = Override(mark, comment.strip())

    def remove(self, name: str) -> None:
        """Leave out an assignment or a learner. Their marks are kept, and return if they are graded again."""
        if work := self.find(name):
            self.assignments.remove(work)
        elif learner := self.register.named(name):
            self.removed.append(learner.key)
        else:
            raise CommandError(_("The markbook has no assignment or student called {name!r}.", name=name))

    def to_bytes(self) -> bytes:
        pictures: dict[str, int] = {}

        def plain(value: Any) -> dict[str, Any]:
            data = {one.name: getattr(value, one.name) for one in fields(value)}
            if isinstance(value, Mark):  # A class shares a few large pictures.
                data["svg"] = pictures.setdefault(value.svg, len(pictures))
            return data

        jobs = {key for record in self.records.values() for one in record.deliveries for key in one.jobs}
        kept = {key: one for key, one in self.checked.items() if key in jobs and one.is_lasting}
        data = {"format": FORMAT, **vars(self), "register": self.register.as_json(), "checked": kept}
        return json.dumps(data | {"pictures": pictures}, default=plain).encode()

    @classmethod
    def from_bytes(cls, content: bytes) -> "Markbook":
        try:
            data = json.loads(content)
            if data["format"] > FORMAT:
                raise CommandError(_("This markbook was written by a newer kit. Update the kit to open it."))
            return _from_grade_record(data["history"]) if data["format"] == 1 else _from_json(data)
        except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
            raise CommandError(
                _(
                    "The markbook is damaged, or is another kind of file. "
                    "Put a good copy of {file} in its place.",
                    file=FILE,
                )
            ) from None


def _from_json(data: dict[str, Any]) -> Markbook:
    pictures = list(data["pictures"])

    def mark(one: dict[str, Any]) -> Mark:
        return Mark(**one | {"svg": pictures[one["svg"]]})

    def record(one: dict[str, Any]) -> Record:
        attempts = {
            name: [Attempt(**each | {"mark": mark(each["mark"])}) for each in its]
            for name, its in one["attempts"].items()
        }
        deliveries = [
            Delivery(**each | {"files": [FileOutcome(*file) for file in each["files"]]})
            for each in one["deliveries"]
        ]
        return Record(attempts, deliveries, one.get("unmended", {}))

    def overrides(table: dict[str, Any]) -> dict[str, dict[str, Override]]:
        return {key: {name: Override(**one) for name, one in its.items()} for key, its in table.items()}

    return Markbook(
        Register.from_json(data["register"]),
        [Assignment(**one) for one in data["assignments"]],
        {key: record(one) for key, one in data["records"].items()},
        overrides(data["overrides"]),
        overrides(data["overrides_read"]),
        [Doubt(**one) for one in data["doubts"]],
        data["removed"],
        data["latest"],
        {
            key: Checked({name: mark(each) for name, each in one["marks"].items()}, one["skipped"])
            for key, one in data["checked"].items()
        },
    )


def _from_grade_record(weeks: Sequence[Mapping[str, Any]]) -> Markbook:
    """Format 1 has each week's verdicts, but no code. A week is named after its download or its day."""
    book, keys = Markbook(), dict[str, str]()
    for week in weeks:
        work = _assignment_of(week["exercises"])
        if work.exercises and work not in book.assignments:
            book.assignments.append(work)
        book.latest, when = work.name, 0.0
        with suppress(ValueError, OverflowError, OSError):
            when = datetime.fromisoformat(week["name"]).timestamp()
        for name, standing in week["students"].items():
            keys[name] = keys.get(name) or book.register.add(name).key
            record = book.records.setdefault(keys[name], Record())
            statuses = dict.fromkeys(standing["failing"], "failed")
            statuses |= dict.fromkeys(standing["passed"], "passed")
            record.deliveries.append(Delivery(week["name"], when, work.exercises, list(statuses)))
            for exercise, status in statuses.items():
                mark = Mark(status, _("An older kit gave this mark, and kept no code."))
                record.attempts.setdefault(exercise, []).append(Attempt(mark, when=when))
    return book


def _assignment_of(exercises: list[str]) -> Assignment:
    """A teacher's own exercises may be unknown now."""
    known, words = catalog.everything(), assignments.words_for(exercises)
    is_whole = len(exercises) >= len(catalog.exercises())
    unknown = [name for name in exercises if name not in known]
    work = assignments.named_by([] if is_whole or not words else [words])
    lessons = (work.lessons if words else {}) | {name: name for name in unknown}
    name = WHOLE_COURSE if is_whole else ",".join(filter(None, [words, *unknown]))
    return replace(work, name=name, lessons=lessons, exercises=exercises)
