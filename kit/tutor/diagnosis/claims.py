"""A sentence is a claim. Here each finding is tested against the learner's code before it is said."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice
from types import FunctionType

from kit.language import _
from kit.learner_code.fault import CodeLine, Fault
from kit.tutor.diagnosis import patterns, the_run
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.diagnosis.slips.experiments import Bench, Experiment
from kit.tutor.diagnosis.slips.search import STEP_MISSING, find_mend
from kit.tutor.diagnosis.slips.small import leave_out
from kit.tutor.diagnosis.slips.traps import TRAPS

MAX_FINDINGS = 20  # of one analyzer


class Claims:
    """Weighs findings against the edit that mends the function, if there is one."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence = evidence

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.evidence)

    def as_seen(self, findings: Iterable[Finding]) -> Finding | None:
        return next(iter(findings), None)

    def about_the_code(self, findings: Iterable[Finding]) -> Finding | None:
        """A cause stands unless the mend lies on another line."""
        finding, mend = self._choose(findings)
        if not finding or not mend:
            return finding and self._with_the_run(finding)
        found = mend.finding(self.evidence)
        if not self._place_of(finding):
            return replace(finding, place=found.place)
        if self._is_at(finding, mend):
            return _followed_by(finding, found) if finding.about else finding
        if mend.explanation == STEP_MISSING and self.evidence.fault:
            return _followed_by(finding, found)
        return self._in_place_of(finding, mend)

    def about_the_answers(self, findings: Iterable[Finding]) -> Finding | None:
        """A misread rule is said with the line that mends it. A trap of Python explains it better."""
        finding = next(iter(findings), None)
        if not finding:
            return None
        # Any slip can make a function do nothing, so then the rule may be well understood.
        does_nothing = not self.evidence.exercise.trial and patterns.does_nothing(self.evidence)
        if not (mend := self.mend):
            failure = self.evidence.failure
            is_told = does_nothing and finding.case is failure and isinstance(failure.actual, bool)
            is_told = is_told and bool(self.evidence.steps)
            return _followed_by(finding, next(the_run.wrong_answer(self.evidence))) if is_told else finding
        found = mend.finding(self.evidence)
        if any(mend.explanation == trap.explanation for trap in TRAPS):
            return found
        return (
            replace(found, mistake=finding.mistake) if does_nothing else replace(finding, place=found.place)
        )

    def about_several(self, findings: Iterable[Finding]) -> Finding | None:
        """Where one edit mends everything, there are not several mistakes."""
        return None if self.mend else next(iter(findings), None)

    def about_a_symptom(self, findings: Iterable[Finding]) -> Finding | None:
        """A symptom gives way to any mend that says more."""
        finding, mend = self._choose(findings)
        if not finding or not mend:
            return finding and self._with_the_run(finding)
        found = mend.finding(self.evidence)
        if finding.mistake and not found.mistake and self._is_at(finding, mend):
            return _followed_by(finding, found) if finding.about else finding
        if finding.mistake and not found.mistake and not self._place_of(finding):
            return _followed_by(finding, found)
        return self._in_place_of(finding, mend)

    @cached_property
    def mend(self) -> Experiment | None:
        evidence, has_a_line = self.evidence, self.evidence.exercise.has_a_line
        # An edit can't be judged by answers that come by chance.
        if evidence.program.uses("random") or evidence.program.uses("choice") or evidence.is_late:
            return None
        if has_a_line and not has_a_line(evidence.failure.actual):
            return None
        return find_mend(evidence, self.bench)

    def _choose(self, findings: Iterable[Finding]) -> tuple[Finding | None, Experiment | None]:
        """The first finding that may be said, and the mend, unless that finding's own edit is one."""
        findings = list(islice(findings, MAX_FINDINGS))
        proven = next(filter(self._is_proven, findings), None)
        if proven or not findings:
            return proven, None
        # Where one edit mends everything, another that only gets past the error leads astray.
        said = (one for one in findings if one.edit is None or (not self.mend and self._helps(one)))
        return next(said, None), self.mend

    def _is_proven(self, finding: Finding) -> bool:
        return any(self.bench.mends(owner, finding.edit or {}) for owner in self._edited_by(finding))

    def _helps(self, finding: Finding) -> bool:
        """Does its edit mend the case, or get it past the line with the error? There may be more mistakes."""
        crash = self.evidence.crash
        for owner in self._edited_by(finding):
            if (tried := self.bench.shown_case(owner, finding.edit or {})) and not tried.timed_out:
                fault = tried.outcome.fault
                if not fault or not crash.error:
                    return tried.passed or bool(crash.error)
                is_past = fault.place is not None and fault.place.number != crash.line
                return is_past or (type(fault.error) is NameError and fault.error_text != crash.text)
        return False

    def _edited_by(self, finding: Finding) -> list[FunctionType]:
        trees = self.evidence.suspects.items() if finding.edit else ()
        return [
            owner for owner, tree in trees if any(node in (finding.edit or ()) for node in ast.walk(tree))
        ][:1]

    def _place_of(self, finding: Finding) -> CodeLine | None:
        fault = self.evidence.fault
        return finding.place or self.evidence.crash.place or (fault.place if fault else None)

    def _is_at(self, finding: Finding, mend: Experiment) -> bool:
        """Is the finding's line the mend's, or one of those that the mend takes out?"""
        place, last = self._place_of(finding), mend.line
        if mend.explanation == leave_out.explanation:
            last = vars(mend.site)["end_lineno"]
        return bool(
            place and place.function.endswith(mend.function.__name__) and mend.line <= place.number <= last
        )

    def _in_place_of(self, finding: Finding, mend: Experiment) -> Finding:
        found, crash = mend.finding(self.evidence), self.evidence.crash
        message, fault = found.message, self.evidence.fault
        if fault and not crash.error:  # It was stopped, and nothing else in the report says why.
            message = f"{Fault(fault.kind).describe(self.evidence.name)} {message}"
        if crash.place and crash.line not in (mend.line, mend.other):
            opening = _("The error shows on line {line}, but the line to change is another.", line=crash.line)
            message = f"{opening} {message}"
        return replace(found, mistake=found.mistake or finding.mistake, message=message)

    def _with_the_run(self, finding: Finding) -> Finding:
        if finding.about and (origin := the_run.origin(self.evidence, finding.about, self.evidence.steps)):
            return replace(finding, message=f"{finding.message} {origin}")
        return finding


def _followed_by(finding: Finding, mend: Finding) -> Finding:
    return replace(finding, message=f"{finding.message} {mend.message}", place=mend.place)
