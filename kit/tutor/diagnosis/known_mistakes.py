"""Compares a learner's answers with those of an exercise's known mistakes."""

from typing import Any

from kit.learner_code.forms import WrongShape
from kit.tutor.attempt import Attempt
from kit.tutor.diagnosis.returns import Cause
from kit.tutor.exercise import Exercise, Function, Mistake, fresh

MOSTLY = 0.7


def the_mistake(exercise: Exercise, tried: list[Attempt]) -> Cause | None:
    """The mistake that accounts for every answer, or else the one whose sign every wrong answer shows."""
    wrong = [one for one in tried if not one.right]
    wrong_first = wrong + [one for one in tried if one.right]
    for mistake in exercise.mistakes if wrong else ():
        if any(all(_agree(exercise, program, one) for one in wrong_first) for program in mistake.programs):
            return mistake.id, mistake.explanation
    for mistake in exercise.mistakes if wrong else ():
        if (sign := mistake.sign) and all(sign(fresh(w.arguments), w.expected, w.actual) for w in wrong):
            return mistake.id, mistake.explanation
    return None


def one_of_several(exercise: Exercise, tried: list[Attempt], shown: Attempt) -> Cause | None:
    """For a function with several mistakes: the only one that gives the answer shown, and most others."""
    # True, False, None and nothing at all are answers that too many mistakes share.
    if isinstance(shown.actual, bool) or shown.actual in (None, set(), ...):
        return None
    fitting = [mistake for mistake in exercise.mistakes if _mostly_fits(exercise, mistake, tried, shown)]
    return (fitting[0].id, fitting[0].explanation) if len(fitting) == 1 else None


def _mostly_fits(exercise: Exercise, mistake: Mistake, tried: list[Attempt], shown: Attempt) -> bool:
    for program in mistake.programs:
        if _agree(exercise, program, shown):
            telling = [one for one in tried if not _is_right(exercise, one, _answer(exercise, program, one))]
            shares = (
                sum(_agree(exercise, program, one) for one in some) / len(some) for some in (telling, tried)
            )
            if len(telling) >= 10 and all(share >= MOSTLY for share in shares):
                return True
    return False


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
