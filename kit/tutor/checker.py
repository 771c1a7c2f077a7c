"""`kit.check`: compares a learner's function with the solution, and reports the first thing to mend."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from kit.learner_code import stand_ins
from kit.learner_code.fault import shorten
from kit.learner_code.forms import literal
from kit.learner_code.program import Program
from kit.learner_code.unwritten import is_stub
from kit.tutor import catalog
from kit.tutor.attempt import Attempt, first_failure
from kit.tutor.diagnosis import returns
from kit.tutor.diagnosis.analyzers import Diagnosis, diagnose
from kit.tutor.diagnosis.summaries import SUMMARIES
from kit.tutor.exercise import Exercise, Function, fresh
from kit.tutor.report import Report, Status

MAX_PRINTED_LINES = 8
UNSOLVED = "Write your code in the function's cell, run that cell, then check again."


def check(fn: Function, exercise: str | None = None) -> Report:
    """Check a function. The exercise is the function's name, unless it is given."""
    name = str(getattr(exercise, "__name__", exercise) or _name_of(fn))
    if not callable(fn):
        advice = "Give it the function's name alone, with no quotes and no (), as in kit.check(neighbors)."
        return Report(name, "error", f"kit.check got {shorten(literal(fn), 60)}. {advice}", _hinted=False)
    try:
        found = catalog.find(name)
    except catalog.UnknownExercise as error:
        return Report(name, "error", str(error), _hinted=False)
    if is_stub(fn):
        return Report(name, "unsolved", UNSOLVED)
    if cause := returns.wrong_parameters(found, fn):
        return Report(name, "error", cause[1], cause[0])
    program = Program(fn)
    try:
        with stand_ins.kept():
            failure = first_failure(found, fn)
            if failure is None:
                return Report(name, "passed", f"It is right in all {len(found.examples)} cases.")
            diagnosis = diagnose(found, program, failure)
    finally:
        program.restore()
    report = _report(found, diagnosis, _callable_name(fn, name))
    return replace(report, _function=fn, _before=diagnosis.before)


def example_of(exercise: str, mistake: str) -> Report | None:
    """The report on the kit's own wrong solution for one of an exercise's named mistakes."""
    found = catalog.find(exercise)
    for known in found.mistakes:
        if known.id == mistake and (failure := first_failure(found, known.programs[0])):
            return _report(found, Diagnosis(failure, known.id, known.explanation), exercise)
    return None


def summary_of(exercise: str, mistake: str) -> str | None:
    """The words that complete "9 of 30 ..." for a mistake's id."""
    own = {known.id: known.summary for known in catalog.find(exercise).mistakes}
    return own.get(mistake) or SUMMARIES.get(mistake)


def _name_of(function: Function) -> str:
    """A lambda has no name of its own, so it goes by the variable that holds it."""
    name = str(getattr(function, "__name__", "check"))
    variables = getattr(function, "__globals__", {}) if name == "<lambda>" else {}
    return next((known for known, value in variables.items() if value is function and known[0] != "_"), name)


def _callable_name(function: Function, otherwise: str) -> str:
    name = str(getattr(function, "__name__", ""))
    return name if name.isidentifier() else otherwise


def _report(exercise: Exercise, diagnosis: Diagnosis, called: str) -> Report:
    failure = diagnosis.failure
    fault = failure.outcome.fault
    if fault and fault.kind == "unsolved" and diagnosis.mistake != "earlier-exercise":
        advice = (
            "Your function still reaches the line raise NotImplementedError. Replace it with your answer."
        )
        return Report(exercise.name, "unsolved", advice)
    if failure.outcome.borrowed:
        return Report(exercise.name, "failed", diagnosis.message, diagnosis.mistake)
    status: Status = "timeout" if failure.timed_out else "error" if fault else "failed"
    draw = exercise.picture and partial(exercise.picture, failure.arguments, failure.expected, failure.actual)
    return Report(
        exercise.name,
        status,
        diagnosis.message,
        diagnosis.mistake,
        fresh(failure.arguments),
        fresh(failure.expected),
        failure.returned,
        tuple(_facts(exercise, diagnosis, called)),
        draw,
    )


def _facts(exercise: Exercise, diagnosis: Diagnosis, called: str) -> Iterator[tuple[str, str]]:
    failure = diagnosis.failure
    if diagnosis.before is not None:
        yield "After this call", exercise.call_text(diagnosis.before, called)
    yield (
        "This call" if diagnosis.before is None else "this call",
        exercise.call_text(failure.arguments, called),
    )
    if fault := failure.outcome.fault:
        if fault.kind == "exception":
            yield "raised", fault.error_text
        if fault.place:
            yield "at" if fault.kind == "exception" else "was stopped at", str(fault.place)
    else:
        yield from _answers(exercise, failure)
    if printed := _first_lines(failure.outcome.printed):
        yield "It printed", printed


def _answers(exercise: Exercise, failure: Attempt) -> Iterator[tuple[str, str]]:
    if exercise.tell and failure.actual is not ... and not failure.right:
        yield exercise.tell(failure.arguments, failure.expected, failure.actual), ""
    elif not failure.right:
        yield "returned", _shown(failure.returned)
        yield (
            "One right answer is" if exercise.accept and failure.expected else "It should be",
            _shown(failure.expected),
        )
    for name, before, after in zip(exercise.parameters, failure.arguments, failure.after, strict=False):
        if before != after:
            yield (
                f"left {name} changed to" if failure.right else f"It also left {name} changed to",
                _shown(after),
            )


def _shown(value: Any) -> str:
    return shorten(literal(value), 600)


def _first_lines(printed: str) -> str:
    lines = [shorten(line, 120) for line in printed.rstrip().splitlines()]
    return "\n".join(lines[:MAX_PRINTED_LINES] + ["..."] * (len(lines) > MAX_PRINTED_LINES))
