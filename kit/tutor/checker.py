"""`kit.check`: compares a learner's function with the solution, and reports the first thing to mend."""

import sys
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, partial
from itertools import takewhile
from typing import Any, cast

from kit.language import _
from kit.learner_code import guard
from kit.learner_code.fault import CodeLine, Fault, shorten
from kit.learner_code.forms import brief, literal
from kit.learner_code.functions import Program, globals_of
from kit.tutor import catalog, reward
from kit.tutor.attempt import Attempt, first_failure
from kit.tutor.diagnosis.analyzers import diagnose
from kit.tutor.diagnosis.crash import Crash
from kit.tutor.diagnosis.evidence import LABELS, Detail, Evidence, Finding
from kit.tutor.exercise import Exercise, Function, fresh
from kit.tutor.report import Report, Status, latest
from kit.tutor.saved_work import kernel
from kit.tutor.saved_work.cells import Notebook

MAX_PRINTED_LINES = 8
Fact = tuple[str, str]  # A label, and the code or values that it heads.

_checking = ContextVar("checking", default=False)


def check(fn: Function, exercise: str | None = None) -> Report:
    """Check a function. The exercise is the function's name, unless it is given."""
    make = partial(_check, fn, exercise, sys._getframe(1).f_globals)
    return cast(Report, _PostponedReport(partial(make, "verdict"))) if guard.is_loading() else make("line")


class _PostponedReport:
    """A check in a saved notebook is made only if the notebook looks at the result. Nobody reads why."""

    def __init__(self, make: Callable[[], Report]) -> None:
        self._make = make

    @cached_property
    def _report(self) -> Report:
        return self._make()

    def __bool__(self) -> bool:
        return bool(self._report)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._report, name)


def _check(
    fn: Function, exercise: str | None, callers_variables: Mapping[str, Any], detail: Detail
) -> Report:
    notebook = kernel.running_notebook()
    if not notebook.variables:
        notebook = Notebook(variables=callers_variables)
    own_name = _name_of(fn, notebook.variables)
    name = str(getattr(exercise, "__name__", exercise) or own_name)
    if notebook.variables.get(own_name) is not fn:  # It is from elsewhere, so the cells say nothing of it.
        notebook = Notebook(variables=globals_of(fn))
    if not callable(fn) and not (notebook.cells and own_name in catalog.everything()):
        message = _(
            "kit.check got {value}. Give it the function's name alone, with no quotes and no (), "
            "as in kit.check(neighbors).",
            value=brief(fn),
        )
        return Report(name, "error", message, _hinted=False)
    try:
        found = catalog.find(name)
    except catalog.UnknownExercise as error:
        mistake = "misspelled-name" if catalog.nearest(name) and not exercise else None
        return Report(name, "error", str(error), mistake, _hinted=False)
    report = _judge(Evidence(found, own_name if own_name.isidentifier() else name, fn, notebook, detail))
    if report and notebook.cells and own_name == name and (warning := kernel.warning(name)):
        return replace(report, message=f"{report.message} {warning}")
    return replace(report, _reward=partial(reward.html, found, fn)) if report else report


def verdict(name: str, notebook: Notebook, detail: Detail = "line") -> Report:
    """The report on an exercise in a notebook, whatever became of its function."""
    return _judge(Evidence(catalog.find(name), name, notebook.variables.get(name), notebook, detail))


def mark(name: str, notebook: Notebook, detail: Detail = "line") -> Report:
    """The verdict that counts. One mistake costs one mark, so the kit stands in for earlier wrong ones."""
    report = verdict(name, notebook, detail)
    function = notebook.variables.get(name)
    if report.status in ("passed", "unsolved") or not callable(function):
        return report
    program = Program(function)
    earlier = takewhile(name.__ne__, catalog.everything())
    # A small step has no mark of its own to lose.
    counted = {one for one in earlier if catalog.find(name).extra or not catalog.find(one).extra}
    helpers = {helper.__name__: helper for helper in program.functions if helper.__name__ in counted}
    wrong = [one for one in helpers if _is_wrong_answer(one, helpers[one], notebook)]
    with ExitStack() as replaced:
        for one in wrong:
            replaced.enter_context(program.replacing(helpers[one], catalog.find(one).solution))
        if not (wrong and verdict(name, notebook, "verdict")):
            return report
    message = _(
        "It is right once the kit's {names} stands in for yours, so it earns its mark.",
        names=", ".join(wrong),
    )
    return Report(name, "passed", message, stand_ins=tuple(wrong))


def _is_wrong_answer(name: str, helper: Function, notebook: Notebook) -> bool:
    return notebook.variables.get(name) is helper and not verdict(name, notebook, "verdict")


def example_of(exercise: str, mistake: str) -> Report | None:
    """The report on the kit's own wrong solution for one of an exercise's named mistakes."""
    found = catalog.find(exercise)
    for known in found.mistakes:
        if known.id != mistake:
            continue
        cases = [case for case in found.examples if not known.shows or known.shows(fresh(case[0]))]
        if failure := first_failure(found, known.programs[0], cases):
            return _report(found, Finding(known.id, known.explanation, failure), exercise)
    return None


def summary_of(exercise: str, mistake: str) -> str | None:
    """A mistake's label in the class report."""
    own = {known.id: known.summary for known in catalog.find(exercise).mistakes}
    return own.get(mistake) or LABELS.get(mistake)


def _name_of(function: object, variables: Mapping[str, Any]) -> str:
    """A lambda, a partial or a decorated function goes by the variable that holds it."""
    name, exercises = str(getattr(function, "__name__", "check")), catalog.everything()
    if name in exercises:
        return name
    variables = {**globals_of(function), **variables}
    holders = [known for known, value in variables.items() if value is function and known[0] != "_"]
    return min(holders, key=lambda known: (known not in exercises, known != name), default=name)


def _judge(evidence: Evidence) -> Report:
    if _checking.get():  # Or each case would start a check of its own, without end.
        return Report(evidence.exercise.name, "error", _("A check can't run inside a check."), "check-inside")
    program = evidence.program  # Made now, it remembers the variables from before any case.
    token = _checking.set(True)
    try:
        with guard.stand_ins(), guard.seeded(0):
            finding = diagnose(evidence)
            crash = evidence.crash if finding.case and finding.case is evidence.failure else None
            report = _report(evidence.exercise, finding, evidence.name, crash)
    finally:
        _checking.reset(token)
        program.restore()
    if finding.case:
        report = replace(report, _function=evidence.function, _before=finding.before)
        latest[report.exercise] = report
    return report


def _report(exercise: Exercise, finding: Finding, called: str, crash: Crash | None = None) -> Report:
    case = finding.case
    facts = tuple(_facts(exercise, finding, called, crash))
    if case is None:
        return Report(
            exercise.name, finding.status or "error", finding.message, finding.mistake, _facts=facts
        )
    status: Status = "failed"
    if case.outcome.fault:
        status = "timeout" if case.timed_out else "error"
    return Report(
        exercise.name,
        status,
        finding.message,
        finding.mistake,
        fresh(case.arguments),
        fresh(case.expected),
        case.actual if isinstance(case.actual, set | list | tuple | dict) else case.returned,
        facts,
        exercise.picture and partial(exercise.picture, case.arguments, case.expected, case.actual),
    )


def _facts(exercise: Exercise, finding: Finding, called: str, crash: Crash | None) -> Iterator[Fact]:
    case = finding.case
    fault = case.outcome.fault if case else None
    stopped_at = fault.place if fault else None
    if crash and crash.place:  # If a right helper raised the error, this is the call to it.
        stopped_at = crash.place
    if finding.place and finding.place != stopped_at:
        yield _("Look at"), str(finding.place)
    if finding.error:
        yield _("Python says"), Fault("exception", error=finding.error).error_text
    if case is None:
        return
    if finding.before is not None:
        yield _("After this call"), exercise.call_text(finding.before, called)
    yield _("This call"), exercise.call_text(case.arguments, called)
    yield from _about_fault(fault, stopped_at, crash) if fault else _answers(exercise, case)
    if printed := _first_lines(case.outcome.printed):
        yield _("It printed"), printed


def _about_fault(fault: Fault, place: CodeLine | None, crash: Crash | None) -> Iterator[Fact]:
    if fault.kind == "exception":
        yield _("Python says"), fault.error_text
    if place:
        yield _("Where it stopped"), str(place)
    if crash and crash.values_text:
        yield _("The values there"), crash.values_text


def _answers(exercise: Exercise, case: Attempt) -> Iterator[Fact]:
    if exercise.tell and case.actual is not ... and not case.right:
        yield exercise.tell(case.arguments, case.expected, case.actual), ""
    elif not case.right:
        yield _("It returned"), _shown(case.returned)
        label = _("One right answer") if exercise.accept and case.expected else _("It should be")
        yield label, _shown(case.expected)
    for at in case.changes:
        if at < len(exercise.parameters):
            yield _("{name} after the call", name=exercise.parameters[at]), _shown(case.after[at])


def _shown(value: Any) -> str:
    return shorten(literal(value), 600)


def _first_lines(printed: str) -> str:
    lines = [shorten(line, 120) for line in printed.rstrip().splitlines()]
    if len(lines) > MAX_PRINTED_LINES:
        lines = [*lines[:MAX_PRINTED_LINES], "..."]
    return "\n".join(lines)
