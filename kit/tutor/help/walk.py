"""One call of a learner's function, recorded, and how it ended beside what was wanted."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from kit.language import _
from kit.learner_code import guard
from kit.learner_code.fault import Fault, shorten
from kit.learner_code.forms import Misshapen, literal, members
from kit.learner_code.functions import Program
from kit.learner_code.guard import Budget
from kit.tutor.exercise import Arguments, Exercise, Function, fresh
from kit.tutor.help.recorder import Copier, Recording, record, value_text

BRIEF = Budget(steps=20_000, seconds=0.5)  # Far more than anybody steps through, and soon over.


@dataclass(frozen=True)
class Ending:
    text: str
    facts: Sequence[tuple[str, str]] = ()
    is_right: bool | None = None  # None if nobody knows the right answer.
    answers: dict[str, Any] = field(default_factory=dict)  # To draw, by their labels.


@dataclass(frozen=True)
class Walk:
    """All that is needed to step through one call."""

    call: str
    given: dict[str, Any]  # The arguments, by the exercise's names for them.
    recording: Recording
    ending: Ending


def walk(
    function: Function,
    arguments: Arguments,
    exercise: Exercise | None,
    *,
    expected: Any = ...,
    before: Arguments | None = None,
    is_brief: bool = False,
) -> Walk:
    """`before` is a call to make first. Whatever the function keeps between calls is put back afterwards."""

    def run(copies: Arguments) -> Any:
        if exercise:
            return exercise.answer_form.read(exercise.as_called(function)(*copies))
        answer = function(*copies)
        return members(answer) if hasattr(answer, "__next__") else answer

    budget = exercise.budget if exercise else BRIEF
    name = str(getattr(function, "__name__", ""))
    if exercise:
        call = exercise.call_text(arguments, name if name.isidentifier() else exercise.name)
    else:
        call = f"{name}({', '.join(map(literal, arguments))})"
    program, copies = Program(function), fresh(arguments)
    if hasattr(function, "cache_clear"):  # With @cache, it would answer without running a line.
        function.cache_clear()
    try:
        if before is not None:
            guard.call(run, fresh(before), budget=budget)
        recording = record(function, lambda: run(copies), BRIEF if is_brief else budget)
        if fault := recording.outcome.fault:
            ending = _stopped(fault)
        else:
            ending = _answered(recording.outcome.value, exercise, arguments, copies, expected)
    finally:
        program.restore()
    given = dict(zip(exercise.parameters, arguments, strict=False)) if exercise else {}
    return Walk(shorten(call, 600), given, recording, ending)


def _stopped(fault: Fault) -> Ending:
    # For an endless loop, the viewer names the whole loop.
    where = [(_("Where"), str(fault.place))] if fault.place and fault.kind != "endless" else []
    if fault.kind == "exception":
        return Ending(_("It stops with an error."), [(_("The error"), fault.error_text), *where], False)
    texts = {
        "endless": _("It is still running after a long while, so it was stopped."),
        "memory": _("It uses more and more memory, so it was stopped."),
        "recursion": _("It calls itself again and again, so it was stopped."),
        "unsolved": _("It reaches a part that is not written yet."),
        "input": _("It calls input(), but nobody is there to type."),
        "sleep": _("It waits with sleep(), so it was stopped."),
        "exit": _("It tries to exit Python."),
    }
    return Ending(texts.get(fault.kind) or _("It was stopped."), where, False)


def _answered(
    answer: Any, exercise: Exercise | None, case: Arguments, after: Arguments, expected: Any
) -> Ending:
    is_tidy = not isinstance(answer, Misshapen)
    returned = Copier().copy(answer if is_tidy else answer.answer)
    facts, answers = [(_("It returned"), value_text(returned))], {_("returned"): returned}
    if not exercise or expected is ...:
        return Ending(_("It has finished."), facts, None, answers)
    is_right = is_tidy and bool(guard.call(exercise.is_right, case, expected, answer).value)
    if exercise.trial:  # The value is the trial's finding, not the function's answer.
        told = exercise.tell(case, expected, answer) if exercise.tell and is_tidy and not is_right else ""
        facts, answers = [(told, "")] if told else [], {}
    elif not is_right:
        label = _("One right answer is") if exercise.accept else _("It should be")
        facts.append((label, value_text(expected)))
        answers[_("wanted")] = expected
    if not is_right:
        return Ending(_("That is not the answer that was wanted."), facts, False, answers)
    if after != case and not exercise.may_change_arguments:
        return Ending(_("The answer is right, but it changed what it was given."), facts, False, answers)
    return Ending(_("That is right for this call."), facts, True, answers)
