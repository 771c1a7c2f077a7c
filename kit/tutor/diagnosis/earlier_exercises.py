"""A function that fails because of an earlier exercise, which it calls."""

from types import FunctionType
from typing import Any

from kit.language import _
from kit.learner_code import guard
from kit.learner_code.functions import is_stub
from kit.tutor import catalog
from kit.tutor.attempt import first_failure, hurried
from kit.tutor.diagnosis import parameters
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.exercise import Function, fresh


def _helpers(evidence: Evidence) -> list[FunctionType]:
    """The deepest first: the others may fail only because of it."""
    known = catalog.everything()
    return [
        helper
        for helper in reversed(evidence.program.functions)
        if helper.__name__ in known.keys() - {evidence.exercise.name}
        and helper is not evidence.function
        and parameters.fit(known[helper.__name__], helper)
    ]


def wrong_helper(evidence: Evidence) -> Finding | None:
    """The evidence: with the kit's versions of the helpers that fail their own checks, this case passes."""
    wrong, place = [], evidence.fault and evidence.fault.place
    for helper in _helpers(evidence):
        evidence.program.restore()
        earlier = catalog.find(helper.__name__)
        if is_stub(helper) and place and place.function == helper.__qualname__:
            message = _("Your function calls {name}, which you haven't written yet.", name=earlier.name)
            return evidence.found("earlier-exercise", message)
        if not evidence.is_late and first_failure(earlier, helper, budget=hurried(earlier)):
            wrong.append(helper)
    for suspects in [[helper] for helper in wrong] + [wrong] * (len(wrong) > 1):
        if _passes_without(suspects, evidence):
            message = _(
                "The trouble is in your {name}, which this function calls. "
                "Run kit.check({name}) and mend that first.",
                name=suspects[0].__name__,
            )
            return evidence.found("earlier-exercise", message)
    return None


def helper_gives_another_type(evidence: Evidence) -> Finding | None:
    """A check takes a list for a set and a tuple for a Card, but the line that uses the answer may not."""
    for helper in _helpers(evidence) if (crash := evidence.crash) else ():
        earlier = catalog.find(helper.__name__)
        case = earlier.examples[-1][0]
        if earlier.trial or not crash:
            continue
        theirs = type(guard.call(helper, *fresh(case)).value).__name__
        ours = type(earlier.solution(*fresh(case))).__name__
        if theirs != ours and f"'{theirs}'" in crash.text:
            with evidence.program.replacing(helper, earlier.solution):
                fault = evidence.alone(evidence.failure.arguments).outcome.fault
            if not fault:
                message = _(
                    "Your {name} gives its answer as the type {theirs}, but line {line} uses it as the type "
                    "{ours}. Either make {name} return {ours}(...), or change line {line}.",
                    name=earlier.name,
                    theirs=theirs,
                    ours=ours,
                    line=crash.line,
                )
                return evidence.found("earlier-exercise", message)
    return None


def wrong_arguments(evidence: Evidence) -> Finding | None:
    """The error came from inside a function that is right: the kit's, or one that passes its own check."""
    helpers = {helper.__code__: helper for helper in _helpers(evidence)}
    for place, code in evidence.crash.calls if evidence.crash else ():
        earlier = catalog.everything().get(code.co_name)
        if not earlier or earlier.trial or f"{earlier.name}(" not in place.source:
            continue
        evidence.program.restore()
        if code is earlier.solution.__code__ or (
            code in helpers and not first_failure(earlier, helpers[code], budget=hurried(earlier))
        ):
            message = _(
                "Line {line} calls {name} with values that it can't work with. Compare that call with "
                "{call}: is each value of the right kind, and in the right place?",
                line=place.number,
                name=earlier.name,
                call=f"{earlier.name}({', '.join(earlier.parameters)})",
            )
            return evidence.found("wrong-arguments", message, place)
    return None


def _passes_without(helpers: list[FunctionType], evidence: Evidence) -> bool:
    if not helpers:
        return evidence.alone(evidence.failure.arguments).passed
    solution = catalog.find(helpers[0].__name__).solution
    # The caller may rely on its helper giving a list where the kit's gives a set.
    for stand_in in (solution, _as_list(solution)):
        with evidence.program.replacing(helpers[0], stand_in):
            if _passes_without(helpers[1:], evidence):
                return True
    return False


def _as_list(solution: Function) -> Function:
    def listed(*arguments: Any) -> Any:
        answer = solution(*arguments)
        return sorted(answer) if isinstance(answer, set) else answer

    return listed
