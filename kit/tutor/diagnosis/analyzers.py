"""Finds the smallest failing case and the cause of the failure. A wrong diagnosis is worse than none."""

import builtins
from dataclasses import dataclass
from typing import Any

from kit.learner_code.program import Program
from kit.learner_code.unwritten import is_stub
from kit.tutor import catalog
from kit.tutor.attempt import Attempt, attempt, first_failure, hurried
from kit.tutor.diagnosis import errors, known_mistakes, returns, trial_edits, typos
from kit.tutor.diagnosis.returns import Cause
from kit.tutor.exercise import Arguments, Exercise, Function

SPREAD, MANY = 450, 40
UNRECOGNIZED = "Your function gives a wrong answer for this case. Follow it through your code, line by line."


@dataclass(frozen=True)
class Diagnosis:
    failure: Attempt
    mistake: str | None
    message: str
    before: Arguments | None = None  # A call that must come first for the failure to show.


def diagnose(exercise: Exercise, program: Program, failure: Attempt) -> Diagnosis:
    if not failure.timed_out and not failure.outcome.borrowed:
        if stateful := _kept_state(exercise, program, failure):
            return stateful
        failure = _smallest(exercise, program, failure)
    if cause := _evident_cause(exercise, program, failure):
        return Diagnosis(failure, *cause)
    tried = _evidence(exercise, program, failure)
    for other in tried:
        # A 0 that stands for False here may be a 2 elsewhere, and then the kind of answer is the trouble.
        if other.actual is ... and other.returned is not None:
            return Diagnosis(other, *(returns.no_answer(exercise, program, other) or (None, UNRECOGNIZED)))
    answered = [one for one in tried if one.actual is not ...]
    answers = answered if len(answered) > len(tried) / 2 else []
    cause = (
        known_mistakes.the_mistake(exercise, answers)
        or trial_edits.find_slip(exercise, program, failure, typos.SLIPS)
        or known_mistakes.one_of_several(exercise, answers, failure)
        or returns.unused_parameter(exercise, program)
    )
    return Diagnosis(failure, *(cause or (None, UNRECOGNIZED)))


def _alone(exercise: Exercise, program: Program, arguments: Arguments, expected: Any) -> Attempt:
    program.restore()
    return attempt(exercise, program.main, arguments, expected, hurried(exercise))


def _smallest(exercise: Exercise, program: Program, failure: Attempt) -> Attempt:
    for arguments in exercise.smaller(failure.arguments) if exercise.smaller else ():
        tried = _alone(exercise, program, arguments, exercise.answer(exercise.solution, arguments))
        if not tried.passed and tried.symptom == failure.symptom:
            return _smallest(exercise, program, tried)
    return failure


def _kept_state(exercise: Exercise, program: Program, failure: Attempt) -> Diagnosis | None:
    """The evidence is two different answers to the same arguments."""
    if program.uses("random") or program.uses("choice") or exercise.trial:
        return None
    case = (failure.arguments, failure.expected)
    alone = _alone(exercise, program, *case)
    if alone.timed_out:
        return None
    explanation = (
        "Your function remembers something from one call to the next, so the same call can give different "
        "answers. Look for a list, set or counter that is made only once: outside the function, or as a "
        "parameter's default value."
    )
    if alone.passed:
        for before in [case, *exercise.examples[:300]]:
            _alone(exercise, program, *before)
            second = attempt(exercise, program.main, *case, hurried(exercise))
            if not second.passed and not second.timed_out:
                return Diagnosis(second, "keeps-state", f"{explanation} This case passes alone.", before[0])
        return Diagnosis(
            failure, "keeps-state", f"{explanation} This case passes alone, but not after others."
        )
    # The learner's own earlier calls may have left the state behind, so that even a first call here is wrong.
    for earlier in [[case], exercise.examples[:: len(exercise.examples) // 8 + 1]]:
        if any(attempt(exercise, program.main, *other, hurried(exercise)).timed_out for other in earlier):
            return None
        again = attempt(exercise, program.main, *case, hurried(exercise))
        if again.actual is not ... and alone.actual is not ... and again.actual != alone.actual:
            return Diagnosis(alone, "keeps-state", explanation)
    return None


def _evident_cause(exercise: Exercise, program: Program, failure: Attempt) -> tuple[str | None, str] | None:
    """The causes that show in the one failing case."""
    if failure.outcome.borrowed:
        return "uses-the-kit", (
            f"This is the kit's own {exercise.name}, or it calls it. Write the rule yourself. "
            "You may call the kit's other functions."
        )
    if cause := _earlier_exercise(exercise, program, failure) or returns.parameter_order(exercise, program):
        return cause
    if fault := failure.outcome.fault:
        names = [name for f in program.functions for name in (*f.__code__.co_varnames, *f.__globals__)]
        return errors.explain(fault, {*names, *vars(builtins)})
    if failure.changed:
        pairs = zip(exercise.parameters, failure.arguments, failure.after, strict=False)
        name = next((name for name, before, after in pairs if before != after), "an argument")
        return "changes-argument", (
            f"Your function changes {name}, which belongs to the game and must stay as it was. "
            "Work on a copy: a second name made with = is not a copy."
        )
    cause = returns.no_answer(exercise, program, failure) or returns.return_in_loop(program, failure)
    return cause or trial_edits.find_slip(exercise, program, failure, typos.TRAPS)


def _earlier_exercise(exercise: Exercise, program: Program, failure: Attempt) -> Cause | None:
    """The evidence: with the kit's versions of the helpers that fail their own checks, this case passes."""
    known, fault = catalog.exercises(), failure.outcome.fault
    helpers = [f for f in program.functions if f.__name__ in known and f.__name__ != exercise.name]
    helpers = [
        f for f in helpers if f is not program.main and not returns.wrong_parameters(known[f.__name__], f)
    ]
    wrong = []
    for helper in reversed(helpers):  # The deepest first: the others may fail only because of it.
        program.restore()
        earlier = known[helper.__name__]
        if is_stub(helper):
            if fault and fault.place and fault.place.function == helper.__qualname__:
                return (
                    "earlier-exercise",
                    f"Your function calls {earlier.name}, which you haven't written yet.",
                )
            wrong.append(helper)
        elif first_failure(earlier, helper, budget=hurried(earlier)):
            wrong.append(helper)
    for suspects in [[helper] for helper in wrong] + [wrong] * (len(wrong) > 1):
        if _passes_without(suspects, exercise, program, failure):
            name = suspects[0].__name__
            return "earlier-exercise", (
                f"The trouble is in your {name}, which this function calls. "
                f"Run kit.check({name}) and mend that first."
            )
    return None


def _passes_without(helpers: list[Any], exercise: Exercise, program: Program, failure: Attempt) -> bool:
    if not helpers:
        return _alone(exercise, program, failure.arguments, failure.expected).passed
    solution = catalog.find(helpers[0].__name__).solution
    # The caller may rely on its helper giving a list where the kit's gives a set.
    for stand_in in (solution, _as_list(solution)):
        with program.replacing(helpers[0], stand_in):
            if _passes_without(helpers[1:], exercise, program, failure):
                return True
    return False


def _as_list(solution: Function) -> Function:
    def listed(*arguments: Any) -> Any:
        answer = solution(*arguments)
        return sorted(answer) if isinstance(answer, set) else answer

    return listed


def _evidence(exercise: Exercise, program: Program, failure: Attempt) -> list[Attempt]:
    """Attempts at every case, or at a spread of them if that already shows the mistake many times over.

    None at all if one hangs, since half the evidence could mislead.
    """
    tried, stride = [failure], len(exercise.examples) // SPREAD + 1
    program.restore()
    for first in range(stride):
        for case in exercise.examples[first::stride]:
            tried.append(attempt(exercise, program.main, *case))
            if tried[-1].timed_out:
                return []
        if sum(not one.right for one in tried) >= MANY:
            break
    return tried
