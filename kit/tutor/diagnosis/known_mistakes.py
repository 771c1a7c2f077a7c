"""Compares a learner's answers with those of an exercise's known mistakes.

A mistake's words are shown only beside a case in which that mistake gives a wrong answer.
"""

from collections.abc import Iterable
from itertools import chain
from typing import Any

from kit.learner_code.forms import WrongShape, literal
from kit.tutor.attempt import Attempt
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.exercise import Exercise, Function, Mistake, fresh

MOSTLY = 0.7
NEARLY_ALWAYS = 0.95
ENOUGH_CASES = 10


def _beside(mistake: Mistake, cases: Iterable[Attempt]) -> Finding | None:
    fitting = (case for case in cases if not mistake.shows or mistake.shows(fresh(case.arguments)))
    case = next(fitting, None)
    return Finding(mistake.id, mistake.explanation, case) if case else None


def same_answers(evidence: Evidence) -> Finding | None:
    """The function answers every case as a known wrong solution does."""
    exercise, tried = evidence.exercise, sorted(evidence.answers, key=lambda one: one.right)
    for mistake in exercise.mistakes:
        if any(all(_agree(exercise, program, one) for one in tried) for program in mistake.programs):
            # The words were written for the first wrong solution, so they fit its answers best.
            wrong = [one for one in tried if not one.right]
            typical = (one for one in wrong if _agree(exercise, mistake.programs[0], one))
            if finding := _beside(mistake, chain(typical, wrong)):
                return finding
    return None


def same_sign(evidence: Evidence) -> Finding | None:
    """Every wrong answer shows a mistake's sign, and the mistake itself would get most of them wrong."""
    exercise, wrong = evidence.exercise, [one for one in evidence.answers if not one.right]
    for mistake in exercise.mistakes if wrong else ():
        if (sign := mistake.sign) and all(sign(fresh(w.arguments), w.expected, w.actual) for w in wrong):
            in_play = [w for w in wrong if any(_trips(exercise, program, w) for program in mistake.programs)]
            if len(in_play) >= len(wrong) / 2 and (finding := _beside(mistake, in_play)):
                return finding
    return None


def one_of_several(evidence: Evidence) -> Finding | None:
    """A mistake whose faults the function nearly always shares, beside a case that it alone accounts for."""
    exercise, tried = evidence.exercise, evidence.answers
    # True, False, None and nothing at all are answers that too many mistakes share.
    wrong = [one for one in tried if not one.right and not isinstance(one.actual, bool)]
    wrong = [one for one in wrong if one.actual not in (None, set(), [])]
    parts = [
        (mistake, program)
        for mistake in (exercise.mistakes if wrong else ())
        for program in mistake.programs
        if not evidence.is_late and _is_part(exercise, program, tried)
    ]
    for case in wrong:
        fitting = {mistake.id: mistake for mistake, program in parts if _agree(exercise, program, case)}
        if len(fitting) == 1 and (finding := _beside(fitting.popitem()[1], [case])):
            return finding
    return None


def _is_part(exercise: Exercise, program: Function, tried: list[Attempt]) -> bool:
    answers = [(one, _answer(exercise, program, one)) for one in tried]
    telling = [(one, answer) for one, answer in answers if not _is_right(exercise, one, answer)]
    if len(telling) < ENOUGH_CASES:
        return False
    alike = sum(answer == one.actual for one, answer in telling) / len(telling)
    shared = sum(_faults(one, answer) <= _faults(one, one.actual) for one, answer in telling) / len(telling)
    overall = sum(one.right if _is_right(exercise, one, a) else a == one.actual for one, a in answers)
    if alike >= MOSTLY and overall >= MOSTLY * len(tried):
        return True
    return shared >= NEARLY_ALWAYS and alike >= 0.2 and overall >= 0.2 * len(tried)


def _faults(case: Attempt, answer: Any) -> set[Any]:
    """The parts in which an answer differs from the right one."""
    if isinstance(answer, set) and isinstance(case.expected, set):
        return answer ^ case.expected
    if isinstance(answer, list | tuple) and len(answer) == len(case.expected or ()):
        return {(at, literal(item)) for at, item in enumerate(answer) if item != case.expected[at]}
    return {literal(answer)}


def _trips(exercise: Exercise, program: Function, one: Attempt) -> bool:
    return not _is_right(exercise, one, _answer(exercise, program, one))


def _agree(exercise: Exercise, program: Function, one: Attempt) -> bool:
    answer = _answer(exercise, program, one)
    return _is_right(exercise, one, answer) if one.right else bool(answer == one.actual)


def _is_right(exercise: Exercise, one: Attempt, answer: Any) -> bool:
    return answer is not ... and exercise.is_right(one.arguments, one.expected, answer)


def _answer(exercise: Exercise, program: Function, one: Attempt) -> Any:
    try:
        return exercise.answer(program, one.arguments)
    except (WrongShape, ArithmeticError, LookupError, TypeError, ValueError):
        return ...
