"""A function that fails because of an earlier exercise, which it calls."""

import ast
from types import FunctionType
from typing import Any

from kit.language import _
from kit.learner_code import guard
from kit.learner_code.functions import is_stub
from kit.tutor import catalog
from kit.tutor.diagnosis import parameters
from kit.tutor.diagnosis.errors.values import NONE_USED
from kit.tutor.diagnosis.evidence import Evidence, Findings, code_of, labelled
from kit.tutor.exercise import fresh

EARLIER_EXERCISE = labelled("earlier-exercise", _("Building on an earlier exercise that is not right yet"))
WRONG_ARGUMENTS = labelled("wrong-arguments", _("Calling another function with the wrong values"))


def _helpers(evidence: Evidence) -> list[FunctionType]:
    """The answers to other exercises that take those exercises' parameters."""
    return [one for one in evidence.helpers if parameters.fit(one, catalog.find(one.__name__).parameters)]


def wrong_helper(evidence: Evidence) -> Findings:
    """The case passes with the kit's versions of the helpers that fail their own checks."""
    stopped_at = evidence.fault.place if evidence.fault else None
    wrong = []
    for helper in _helpers(evidence):
        if is_stub(helper) and stopped_at and stopped_at.function == helper.__qualname__:
            message = _("Your function calls {name}, which you haven't written yet.")
            yield evidence.found(EARLIER_EXERCISE, message, name=helper.__name__)
        if not evidence.helpers[helper]:
            wrong.append(helper)
    groups = [[helper] for helper in wrong]
    if len(wrong) > 1:
        groups.append(wrong)
    for suspects in groups:
        if _passes_without(suspects, evidence):
            message = _(
                "The trouble is in your {name}, which this function calls. "
                "Run kit.check({name}) and mend that first."
            )
            yield evidence.found(EARLIER_EXERCISE, message, name=suspects[0].__name__)


def _passes_without(helpers: list[FunctionType], evidence: Evidence) -> bool:
    """Does the failing case pass with the kit's functions in place of these helpers?"""
    if not helpers:
        return evidence.try_afresh(evidence.failure.arguments).passed
    solution = catalog.find(helpers[0].__name__).solution

    def giving_a_list(*arguments: Any) -> Any:
        answer = solution(*arguments)
        return sorted(answer) if isinstance(answer, set) else answer

    # The caller may rely on its helper giving a list where the kit's gives a set.
    for stand_in in (solution, giving_a_list):
        with evidence.program.replacing(helpers[0], stand_in):
            if _passes_without(helpers[1:], evidence):
                return True
    return False


def helper_gives_another_type(evidence: Evidence) -> Findings:
    """A check takes a list for a set and a tuple for a Card, but the line that uses the answer may not."""
    crash = evidence.crash
    for helper in _helpers(evidence) if crash.text else ():
        earlier = catalog.find(helper.__name__)
        if earlier.trial:
            continue
        case = earlier.examples[-1][0]
        theirs = type(guard.call(helper, *fresh(case)).value).__name__
        ours = type(earlier.solution(*fresh(case))).__name__
        if theirs != ours and f"'{theirs}'" in crash.text:
            with evidence.program.replacing(helper, earlier.solution):
                fault = evidence.try_afresh(evidence.failure.arguments).outcome.fault
            if not fault:
                message = _(
                    "Your {name} gives its answer as the type {theirs}, but line {line} uses it as the type "
                    "{ours}. Either make {name} return {ours}(...), or change line {line}."
                )
                message = message.format(name=earlier.name, theirs=theirs, ours=ours, line=crash.line)
                yield evidence.found(EARLIER_EXERCISE, message)


def wrong_arguments(evidence: Evidence) -> Findings:
    """The error came from inside a function that is right: the kit's, or one that passes its own check."""
    crash = evidence.crash
    earlier = next(filter(None, map(catalog.everything().get, crash.called)), None)
    if not earlier or earlier.trial or not isinstance(crash.node, ast.Call):
        return
    if not code_of(crash.node.func).endswith(earlier.name):
        return
    for given in crash.node.args:
        if crash.value(given) is None:
            message = _(
                "Line {line} calls {name} while {code} is None, and {name} can't work with None. "
                "What should happen in place of that call?"
            )
            yield evidence.found(NONE_USED, message, line=crash.line, name=earlier.name, code=code_of(given))
    message = _(
        "Line {line} calls {name} with values that it can't work with. Compare that call with "
        "{call}: is each value of the right kind, and in the right place?"
    )
    call = f"{earlier.name}({', '.join(earlier.parameters)})"
    yield evidence.found(WRONG_ARGUMENTS, message, line=crash.line, name=earlier.name, call=call)
