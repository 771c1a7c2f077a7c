"""The mistakes that a class shares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from kit.classroom.collect import names
from kit.classroom.results import Mark, Result
from kit.tutor import catalog, checker


@dataclass
class Common:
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


def commonest(results: Sequence[Result], known_names: Sequence[str]) -> list[Common]:
    found: dict[tuple[str, str], Common] = {}
    for result in results:
        for exercise, mark in result.every_mark.items():
            if summary := mark.mistake and checker.summary_of(exercise, mark.mistake):
                # Mistakes such as printing for returning are one lesson to teach, wherever they were made.
                is_own = any(known.id == mark.mistake for known in catalog.find(exercise).mistakes)
                if (key := (exercise if is_own else "", mark.mistake)) not in found:
                    example = _kits_example(*key) if is_own else None
                    explanation = example.message if example else _without_names(mark.message, known_names)
                    found[key] = Common(summary, example or mark, bool(example), explanation)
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


def _urgency(common: Common) -> tuple[bool, int]:
    """Building on a wrong answer is nothing to teach again: that answer's own mistake is."""
    return common.example.mistake != "earlier-exercise", len(common.students)
