"""Names a slip only on evidence: undoing it in a copy of the learner's code makes every case pass."""

import ast
from collections.abc import Callable, Iterable, Iterator, Sized
from copy import copy
from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

from kit.learner_code import guard
from kit.learner_code.functions import Edit
from kit.learner_code.monitor import seconds_used
from kit.tutor.attempt import Attempt, attempt, first_failure, hurried
from kit.tutor.diagnosis.evidence import Evidence, Finding, Node, code_of
from kit.tutor.exercise import Arguments, Function

MAX_EXPERIMENTS = 500
SEARCH_SECONDS = 0.5  # of processor time. Only slow code needs it all.
FEW_CASES = 40  # With no more than these, an edit may pass them all by luck.
MIN_STEPS = 2000
# Not every edit makes sense everywhere.
NO_SENSE = SyntaxError, ValueError, TypeError, LookupError, RecursionError

# What could stand in the place of a node of the learner's code: each is a node, or several statements.
Replacements = Iterator[ast.AST | list[ast.stmt]]
Undo = Callable[[ast.AST], Replacements]
Case = tuple[Arguments, Any]


class Slip(NamedTuple):
    mistake: str | None
    explanation: str
    undo: Undo


class Slips(list[Slip]):
    def add(self, mistake: str | None, explanation: str) -> Callable[[Undo], Slip]:
        """A decorator, which makes a slip of the function that undoes it, and puts that last in the list."""

        def decorate(undo: Undo) -> Slip:
            self.append(Slip(mistake, explanation, undo))
            return self[-1]

        return decorate


def changed(node: Node, **fields: object) -> Node:
    """A copy of the node with other fields. An undo that moves a line names it in the field `moved`."""
    new = copy(node)
    vars(new).update(fields)
    return new


class Experiment(NamedTuple):
    mistake: str | None
    explanation: str
    function: Any  # The one that is edited.
    site: ast.AST  # The code that the explanation points at.
    edit: Edit
    other: int = 0  # A second line that it names.

    @property
    def line(self) -> int:
        return next(int(node.lineno) for node in ast.walk(self.site) if hasattr(node, "lineno"))

    def finding(self, evidence: Evidence) -> Finding:
        place, code = evidence.place(self.line, self.function), code_of(self.site)
        values: dict[str, Any] = {"line": self.line, "other": self.other, "name": code, "code": code}
        return evidence.found(self.mistake, self.explanation, place, **values)


def undoing(evidence: Evidence, slips: Iterable[Slip]) -> Iterator[Experiment]:
    """Each slip undone in one place, and then everywhere, unless undoing it moves lines."""
    nodes_of = {owner: _parts(tree) for owner, tree in evidence.suspects.items()}
    for mistake, explanation, undo in slips:
        for function, nodes in nodes_of.items():
            changes = [(node, new) for node in nodes for new in _replacements(undo, node)]
            for old, new in changes:
                site, other = getattr(new, "moved", old), getattr(new, "other", 0)
                yield Experiment(mistake, explanation, function, site, {old: new}, other)
            everywhere = dict(reversed(changes))
            if mistake and len(everywhere) > 1 and not hasattr(changes[0][1], "moved"):
                yield Experiment(mistake, explanation, function, changes[0][0], everywhere)


def _parts(tree: ast.AST) -> list[ast.AST]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.stmt | ast.expr | ast.comprehension)]


def _replacements(undo: Undo, node: ast.AST) -> list[Any]:
    try:
        return list(undo(node))
    except SyntaxError:  # A part such as *items can't stand everywhere.
        return []


class Bench:
    """Tries edits on a learner's code."""

    def __init__(self, evidence: Evidence) -> None:
        self.evidence, self.exercise = evidence, evidence.exercise
        failure, self._budget = evidence.failure, hurried(evidence.exercise)
        # A case that has failed one edit is the likeliest to fail the next.
        self._hard: list[Case] = [(failure.arguments, failure.expected)]
        # Many edits make a loop endless, so the first case gets only some times the steps that it took.
        steps = MIN_STEPS + (0 if failure.timed_out else 5 * failure.outcome.steps)
        self._first_budget = self._budget if self.exercise.trial else replace(self._budget, steps=steps)
        self._cases = self._cases_to_pass()
        self._deadline = seconds_used() + SEARCH_SECONDS

    def shown_case(self, edit: Edit) -> Attempt | None:
        """What comes of the failing case with this edit. None if Python can't read the result."""
        try:
            with self.evidence.editing(edit) as main:
                return attempt(self.exercise, main, *self._hard[0], self._budget)
        except NO_SENSE:
            return None

    def mends(self, edit: Edit) -> bool:
        try:
            with self.evidence.editing(edit) as main:
                return self._passes(main)
        except NO_SENSE:
            return False

    def first_mend(self, experiments: Iterable[Experiment]) -> Experiment | None:
        for one in islice(experiments, MAX_EXPERIMENTS):
            if seconds_used() > self._deadline:
                break
            if not self.mends(one.edit):
                continue
            # An edit may work only by switching off code that shouldn't be there, which proves no slip.
            controls = _switching_off(self.evidence.suspects[one.function], one) if one.mistake else ()
            if not any(self.mends(control) for control in controls):
                return one
        return None

    def _passes(self, main: Function) -> bool:
        if not attempt(self.exercise, main, *self._hard[0], self._first_budget).passed:
            return False
        if not all(self.evidence.try_briefly(main, *case).passed for case in self._hard[:0:-1]):
            return False
        failed = first_failure(self.exercise, main, self._cases, self._budget)
        if failed:
            self._hard.append((failed.arguments, failed.expected))
        return failed is None

    def _cases_to_pass(self) -> list[Case]:
        cases, failure = self.exercise.examples, self.evidence.failure
        if len(cases) > FEW_CASES or self.exercise.trial or failure.timed_out:
            return cases
        # A few cases that fail in another way may have a cause of their own, such as an empty list.
        failing = (one for one in self.evidence.attempts if not one.passed)
        spared = [one.arguments for one in failing if _kind_of(one) != _kind_of(failure)]
        if len(spared) <= len(cases) / 4 and not _is_empty(failure):
            cases = [case for case in cases if case[0] not in spared]
        return cases + list(self._more_cases())

    def _more_cases(self) -> Iterator[Case]:
        """Cases made from the teacher's, which the function gets right. A true mend spoils none of them."""
        for arguments in islice(_variations([case for case, _answer in self.exercise.examples]), 60):
            right = guard.call(self.exercise.answer, self.exercise.solution, arguments, budget=self._budget)
            if not right.fault:
                self.evidence.program.restore()
                if self.evidence.try_briefly(self.evidence.function, arguments, right.value).passed:
                    yield arguments, right.value


def _is_empty(case: Attempt) -> bool:
    return any(isinstance(value, Sized) and not len(value) for value in case.arguments)


def _kind_of(case: Attempt) -> object:
    return case.symptom, _is_empty(case)


def _variations(cases: list[Arguments]) -> Iterator[Arguments]:
    """Each case with a list that is shorter at one end, or with a value from the next case."""
    for case, following in zip(cases, cases[1:] + cases[:1], strict=True):
        for at, value in enumerate(case):
            others = [value[1:], value[:-1]] if type(value) in (list, tuple) and len(value) > 2 else []
            for other in [*others, *following[at : at + 1]]:
                yield (*case[:at], other, *case[at + 1 :])


def _switching_off(tree: ast.FunctionDef, experiment: Experiment) -> Iterator[Edit]:
    for node in ast.walk(tree):
        if isinstance(node, ast.If | ast.IfExp) and experiment.site in ast.walk(node.test):
            yield from ({node.test: ast.Constant(value)} for value in (False, True))
        if isinstance(node, ast.stmt) and node is not tree and experiment.site in ast.walk(node):
            yield {node: ast.Pass()}
