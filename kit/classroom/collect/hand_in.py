"""One learner's work in one download, ready to be run and marked."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from kit.classroom.results import FileOutcome, Mark
from kit.classroom.run.jobs import Checked, Job
from kit.language import _

# What a hand-in's time is: when it was handed in, when it was last saved, or only when it was downloaded.
Clock = Literal["system", "file", "download"]


@dataclass(frozen=True)
class Answer:
    """The version of one exercise that counts."""

    job: Job
    file: str
    saved: float
    is_written: bool  # A stub is not.
    has_rivals: bool = False  # Another file has this exercise too.
    withheld: str = ""  # Why a file that its notebook names is not in the job.


@dataclass(eq=False)
class HandIn:
    learner: str  # The key in the register.
    name: str
    download: str
    when: float = 0
    clock: Clock = "file"
    is_late: bool | None = None  # Only Canvas says.
    source: str = ""  # Such as "moodle:202". Moodle numbers its students anew for each assignment.
    answers: dict[str, Answer] = field(default_factory=dict)
    mended: dict[str, Answer] = field(default_factory=dict)  # To exercises that were set before.
    lost: dict[str, str] = field(default_factory=dict)  # Exercises whose file can't be read, with the cause.
    answered: set[str] = field(default_factory=set)  # All that is written, whether it was asked for or not.
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict, repr=False)  # By `Answer.file`.
    is_readable: bool = True  # If nothing is, it says nothing about what they can do.
    problems: list[str] = field(default_factory=list)  # Why a file could not be read.
    notes: list[str] = field(default_factory=list)  # Such as which of two versions counts.
    files: list[FileOutcome] = field(default_factory=list)

    @property
    def jobs(self) -> list[Job]:
        return list(dict.fromkeys(answer.job for answer in (self.answers | self.mended).values()))

    def marks(self, checked: Mapping[str, Checked]) -> dict[str, Mark]:
        """A mark for each answer. `checked` is by the jobs' keys."""
        answers = self.answers | self.mended
        return {name: _mark(one, checked[one.job.key].marks[name]) for name, one in answers.items()}

    def skipped(self, checked: Mapping[str, Checked]) -> list[str]:
        """Notes on code that had to be left out when it was run."""
        files = {answer.job.key: answer.file for answer in self.answers.values()}
        return [
            _("Code outside the functions of {file} was skipped. {cause}", file=file, cause=cause)
            for key, file in files.items()
            for cause in dict.fromkeys(checked[key].skipped)
        ]


def _mark(answer: Answer, mark: Mark) -> Mark:
    if answer.withheld and mark.status == "error":
        mark = Mark("unmarked", answer.withheld, code=mark.code)
    if answer.has_rivals:
        mark = replace(mark, message=_("{message} (Graded: {file})", message=mark.message, file=answer.file))
    return replace(mark, file=answer.file, saved=answer.saved)
