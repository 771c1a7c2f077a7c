"""What grading finds out about one exercise, and about one file."""

from collections.abc import Sequence
from dataclasses import dataclass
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
