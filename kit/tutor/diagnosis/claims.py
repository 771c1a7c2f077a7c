"""A sentence is a claim. Here each finding is tested against the learner's code before it is said."""

import ast
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import islice

from kit.language import _
from kit.learner_code.fault import CodeLine, Fault
from kit.learner_code.functions import Edit
from kit.tutor.diagnosis import patterns, the_run
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.diagnosis.slips.experiments import Bench, Experiment
from kit.tutor.diagnosis.slips.search import STEP_MISSING, find_mend, find_trap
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
            return _sent_to(finding, found, mend)
        if self._is_at(finding, mend) and not (mend.mistake and self.evidence.crash.error):
            return _followed_by(finding, found) if finding.about else finding
        if mend.explanation == STEP_MISSING and self.evidence.fault:
            return _followed_by(finding, found)
        return self._in_place_of(finding, mend)

    def about_the_answers(self, findings: Iterable[Finding]) -> Finding | None:
        """A misread rule is said with the line that mends it. A trap of Python explains it better."""
        finding = next(iter(findings), None)
        if not finding:
            return None
        evidence = self.evidence
        name_is_enough = evidence.detail == "name"
        mend = find_trap(evidence, self.bench) if name_is_enough and self._can_mend else self.mend
        # Any slip can make a function do nothing, so then the rule may be well understood.
        does_nothing = not evidence.exercise.trial and patterns.does_nothing(evidence)
        if not mend:
            says_little = does_nothing and finding.case is evidence.failure and evidence.steps
            if says_little and isinstance(evidence.failure.actual, bool):
                return _followed_by(finding, next(the_run.wrong_answer(evidence)))
            lost = "" if name_is_enough else the_run.lost_answer(evidence.about(finding.case))
            return replace(finding, message=f"{finding.message} {lost}".strip())
        found = mend.finding(evidence)
        if any(mend.explanation == trap.explanation for trap in TRAPS):
            return found
        if does_nothing:
            return replace(found, mistake=finding.mistake)
        return _sent_to(finding, found, mend)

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
            return self._with_the_run(finding)
        if finding.mistake and not found.mistake and not self._place_of(finding):
            return _followed_by(finding, found)
        return self._in_place_of(finding, mend)

    @cached_property
    def mend(self) -> Experiment | None:
        return find_mend(self.evidence, self.bench) if self._can_mend else None

    @property
    def _can_mend(self) -> bool:
        evidence, has_a_line = self.evidence, self.evidence.exercise.has_a_line
        # An edit can't be judged by answers that come by chance.
        if evidence.program.uses("random") or evidence.program.uses("choice") or evidence.is_late:
            return False
        return not has_a_line or has_a_line(evidence.failure.actual)

    def _choose(self, findings: Iterable[Finding]) -> tuple[Finding | None, Experiment | None]:
        """The first finding that may be said, and the mend, unless that finding's own edit is one."""
        findings = list(islice(findings, MAX_FINDINGS))
        proven = next(filter(self._is_proven, findings), None)
        if proven or not findings:
            return proven, None
        # Where one edit mends everything, another that only gets past the error leads astray.
        said = (one for one in findings if one.edit is None or (not self.mend and self._helps(one.edit)))
        return next(said, None), self.mend

    def _is_proven(self, finding: Finding) -> bool:
        return self.bench.mends(finding.edit) if finding.edit else False

    def _helps(self, edit: Edit) -> bool:
        """Does it mend the case, or get it past the line with the error? There may be more mistakes."""
        tried, crash = self.bench.shown_case(edit), self.evidence.crash
        if not tried or tried.timed_out:
            return False
        fault = tried.outcome.fault
        if not fault or not crash.error:
            return tried.passed or bool(crash.error)
        is_past = fault.place is not None and fault.place.number != crash.line
        return is_past or (type(fault.error) is NameError and fault.error_text != crash.text)

    def _place_of(self, finding: Finding) -> CodeLine | None:
        fault = self.evidence.fault
        return finding.place or self.evidence.crash.place or (fault.place if fault else None)

    def _is_at(self, finding: Finding, mend: Experiment) -> bool:
        """Is the finding's line the mend's, or one of those that the mend takes out?"""
        place, last = self._place_of(finding), mend.line
        if mend.explanation == leave_out.explanation:
            last = vars(mend.site)["end_lineno"]
        is_in_its_function = place is not None and place.function.endswith(mend.function.__name__)
        return bool(place and is_in_its_function and mend.line <= place.number <= last)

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


def _sent_to(finding: Finding, found: Finding, mend: Experiment) -> Finding:
    """A line that is only misplaced, or next to a missing one, looks right. It needs the mend's words."""
    is_misplaced = isinstance(mend.site, ast.stmt) and mend.site not in mend.edit
    if is_misplaced or mend.explanation == STEP_MISSING:
        return _followed_by(finding, found)
    return replace(finding, place=found.place)


def _followed_by(finding: Finding, mend: Finding) -> Finding:
    return replace(finding, message=f"{finding.message} {mend.message}", place=mend.place)
