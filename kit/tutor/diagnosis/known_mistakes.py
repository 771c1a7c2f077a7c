"""Compares a learner's answers with those of an exercise's known mistakes.

A mistake's words are shown only beside a case in which that mistake gives a wrong answer.
"""

import ast
import re
from collections.abc import Iterable
from itertools import chain
from typing import Any

from kit.learner_code.forms import literal
from kit.learner_code.functions import working_lines
from kit.tutor.attempt import Attempt
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings
from kit.tutor.exercise import Exercise, Function, Mistake, fresh

SOMETIMES = 0.2
MOSTLY = 0.8
NEARLY_ALWAYS = 0.95
ENOUGH_CASES = 10


def _possible(evidence: Evidence) -> list[Mistake]:
    """The exercise's mistakes, but for those that speak of code which the learner doesn't have."""
    lines = (line for tree in evidence.suspects.values() for line in working_lines(tree))
    source = "\n".join(map(ast.unparse, lines))
    return [
        mistake for mistake in evidence.exercise.mistakes if not source or re.search(mistake.code, source)
    ]


def same_answers(evidence: Evidence) -> Findings:
    """The function answers every case as a known wrong solution does."""
    exercise, wrong = evidence.exercise, evidence.wrong_answers
    # The wrong answers come first, since they rule a mistake out soonest.
    tried = sorted(evidence.answers, key=lambda one: one.right)
    for mistake in _possible(evidence):
        if any(all(_agrees(exercise, program, one) for one in tried) for program in mistake.programs):
            # The words were written for the first wrong solution, so they fit its answers best.
            typical = (one for one in wrong if _agrees(exercise, mistake.programs[0], one))
            yield from _on_fitting_cases(mistake, chain(typical, wrong))


def same_sign(evidence: Evidence) -> Findings:
    """Every wrong answer shows a mistake's sign, and the mistake itself would get most of them wrong."""
    exercise, wrong = evidence.exercise, evidence.wrong_answers
    for mistake in _possible(evidence):
        if mistake.sign and all(mistake.sign(fresh(w.arguments), w.expected, w.actual) for w in wrong):
            shared = [w for w in wrong if any(_fails(exercise, program, w) for program in mistake.programs)]
            if len(shared) >= len(wrong) / 2:
                yield from _on_fitting_cases(mistake, shared)
            if exercise.trial:  # It has seen for itself what went wrong.
                yield from _on_fitting_cases(mistake, wrong)


def one_of_several(evidence: Evidence) -> Findings:
    """A mistake whose faults the function nearly always shares, beside a case that it alone accounts for."""
    exercise, wrong = evidence.exercise, list(filter(_is_distinctive, evidence.wrong_answers))
    if not wrong:
        return
    suspects = [
        (mistake, program)
        for mistake in _possible(evidence)
        for program in mistake.programs
        if not evidence.is_late and _shares_the_faults(exercise, program, evidence.answers)
    ]
    for case in wrong:
        fitting = {mistake.id: mistake for mistake, program in suspects if _agrees(exercise, program, case)}
        if len(fitting) == 1:
            yield from _on_fitting_cases(fitting.popitem()[1], [case])


def _is_distinctive(case: Attempt) -> bool:
    """True, False, None and nothing at all are answers that too many mistakes share."""
    return not isinstance(case.actual, bool) and case.actual not in (None, set(), [])


def _on_fitting_cases(mistake: Mistake, cases: Iterable[Attempt]) -> Findings:
    for case in cases:
        if mistake.fits(case.arguments):
            yield Finding(mistake.id, mistake.explanation, case)


def _shares_the_faults(exercise: Exercise, program: Function, tried: list[Attempt]) -> bool:
    """Where this wrong solution fails, does the learner's function fail in the same way, or in more ways?"""
    answers = [(one, exercise.answer_if_any(program, one.arguments)) for one in tried]
    failed = [(one, answer) for one, answer in answers if not _is_right(exercise, one, answer)]
    # One right answer where the mistake gives a wrong one, and its "never" or "always" would be untrue.
    if len(failed) < ENOUGH_CASES or any(one.right for one, _wrong in failed):
        return False
    alike = sum(answer == one.actual for one, answer in failed) / len(failed)
    shared = sum(_faults(one, answer) <= _faults(one, one.actual) for one, answer in failed) / len(failed)
    overall = sum(one.right if _is_right(exercise, one, a) else a == one.actual for one, a in answers)
    if alike >= MOSTLY and overall >= MOSTLY * len(tried):
        return True
    return shared >= NEARLY_ALWAYS and alike >= SOMETIMES and overall >= SOMETIMES * len(tried)


def _faults(case: Attempt, answer: Any) -> set[Any]:
    """The parts in which an answer differs from the right one."""
    if isinstance(answer, set) and isinstance(case.expected, set):
        return answer ^ case.expected
    if isinstance(answer, list | tuple) and len(answer) == len(case.expected or ()):
        return {(at, literal(item)) for at, item in enumerate(answer) if item != case.expected[at]}
    return {literal(answer)}


def _fails(exercise: Exercise, program: Function, one: Attempt) -> bool:
    return not _is_right(exercise, one, exercise.answer_if_any(program, one.arguments))


def _agrees(exercise: Exercise, program: Function, one: Attempt) -> bool:
    answer = exercise.answer_if_any(program, one.arguments)
    return _is_right(exercise, one, answer) if one.right else bool(answer == one.actual)


def _is_right(exercise: Exercise, one: Attempt, answer: Any) -> bool:
    return answer is not ... and exercise.is_right(one.arguments, one.expected, answer)
