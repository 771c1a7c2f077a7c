"""What grading finds out about one student."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

# "unmarked" is for a fault of the teacher's computer, such as a missing library.
STATUSES = ("passed", "failed", "error", "timeout", "unsolved", "unmarked")


@dataclass(frozen=True, slots=True)
class Mark:
    """One exercise's report: plain text that may quote the student's code, and a vetted picture."""

    status: str
    message: str
    mistake: str = ""
    details: str = ""
    svg: str = ""
    code: str = ""  # The cell that the answer is in.
    file: str = ""
    saved: float = 0
    stand_ins: Sequence[str] = ()  # The wrong earlier exercises for which the kit's own stood in.

    @property
    def is_failing(self) -> bool:
        return self.status not in ("passed", "unsolved", "unmarked")


class FileOutcome(NamedTuple):
    """What became of one file. For one that is superseded, `reason` is the file that was graded instead."""

    file: str
    fate: Literal["graded", "superseded", "helper", "unreadable", "ignored"]
    reason: str = ""


@dataclass
class Result:
    student: str
    marks: dict[str, Mark] = field(default_factory=dict)
    extras: dict[str, Mark] = field(default_factory=dict)  # Those that they tried. They are in no total.
    started: set[str] = field(default_factory=set)  # The lessons that they worked on.
    problems: list[str] = field(default_factory=list)  # Why a file could not be read.
    notes: list[str] = field(default_factory=list)  # Such as which of two versions was graded.
    files: list[FileOutcome] = field(default_factory=list)
    is_readable: bool = True  # If nothing was, the total says nothing about what they can do.
    earlier: list["Result | None"] = field(default_factory=list)  # As it stood after each earlier week.

    @property
    def total(self) -> int:
        return sum(mark.status == "passed" for mark in self.marks.values())

    @property
    def every_mark(self) -> dict[str, Mark]:
        return self.marks | self.extras
