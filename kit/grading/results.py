"""What grading finds out about one student."""

from dataclasses import dataclass, field, replace

STATUSES = ("passed", "failed", "error", "timeout", "unsolved")


@dataclass(frozen=True, slots=True)
class Verdict:
    """One exercise's report: plain text that may quote the student's code, and a vetted picture."""

    status: str
    message: str
    mistake: str = ""
    details: str = ""
    svg: str = ""


@dataclass
class Result:
    student: str
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    started: set[str] = field(default_factory=set)  # The lessons that they worked on.
    problems: list[str] = field(default_factory=list)  # Why a file could not be read.
    notes: list[str] = field(default_factory=list)  # Such as which of two versions was graded.

    @property
    def total(self) -> int:
        return sum(verdict.status == "passed" for verdict in self.verdicts.values())

    def brief(self) -> "Result":
        """Without what only the feedback page needs, so that a large class takes little memory."""
        verdicts = {
            name: replace(v, details="", svg="") if v.details else v for name, v in self.verdicts.items()
        }
        return replace(self, verdicts=verdicts)
