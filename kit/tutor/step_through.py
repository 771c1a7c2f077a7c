"""`kit.step_through`: the learner's function, a line at a time."""

import inspect
from collections.abc import Sequence
from dataclasses import dataclass
from textwrap import indent
from typing import Any

from kit.language import _, ngettext
from kit.learner_code import guard
from kit.learner_code.fault import KIT_FOLDER
from kit.learner_code.functions import file_of
from kit.settings import solutions_allowed
from kit.templating import render
from kit.tutor import catalog
from kit.tutor.checker import check
from kit.tutor.diagnosis import parameters
from kit.tutor.exercise import Arguments, Exercise, Function
from kit.tutor.help import viewer
from kit.tutor.help.hints import notice
from kit.tutor.help.recorder import Step
from kit.tutor.help.walk import Walk, walk
from kit.tutor.report import latest

STEPS_IN_TEXT = 40


@dataclass(frozen=True, repr=False)
class StepThrough:
    """Shows itself in a notebook. Each of its `steps` has a `line` and the `variables` of that moment."""

    _why: str
    _walk: Walk | None = None

    @property
    def steps(self) -> Sequence[Step]:
        return self._walk.recording.steps if self._walk else ()

    def __repr__(self) -> str:
        if not self._walk:
            return self._why
        story, ending = viewer.Story(self._walk.recording), self._walk.ending
        lines = [self._why, self._walk.call]
        for step in self.steps[:STEPS_IN_TEXT]:
            for name, text, changed in story.variables(step):
                if changed or not step.previous:
                    lines.append(f"        {name} = {text}")
            source = dict(story.listing(step.filename, step.line)).get(step.line, "").strip()
            lines.append(f"{step.line:>4}  {source if step.event == 'line' else story.now(step)}")
        if (more := len(self.steps) - STEPS_IN_TEXT) > 0:
            lines.append(ngettext("(and {n} more step)", "(and {n} more steps)", more))
        lines += [ending.text, loop.text if (loop := story.endless_loop()) else ""]
        lines += [f"{label}:\n{indent(text, '    ')}" if text else label for label, text in ending.facts]
        return "\n".join(filter(None, lines))

    def _repr_html_(self) -> str:
        if not self._walk or not self.steps:
            return notice(repr(self)).html
        parts = {"why": self._why, "call": self._walk.call, "steps": viewer.html(self._walk)}
        return render("tutor/help/templates/step_through.html", **parts)


@guard.idle_while_loading
def step_through(fn: Function, *arguments: Any, exercise: str | None = None) -> StepThrough:
    """Watch a function run on these arguments, or else on the case that its check shows."""
    if not callable(fn):
        message = _(
            "Give kit.step_through the function's name alone, with no quotes and no (), "
            "as in kit.step_through(neighbors)."
        )
        return StepThrough(message)
    if guard.is_active():
        return StepThrough(_("Steps can't be shown while a function is being checked or loaded."))
    if file_of(inspect.unwrap(fn)).startswith(KIT_FOLDER) and not solutions_allowed():
        return StepThrough(_("That is the kit's own function, and your teacher has turned solutions off."))
    name = str(getattr(exercise, "__name__", exercise) or getattr(fn, "__name__", ""))
    found = catalog.everything().get(name)
    if arguments or (not found and not exercise and parameters.fit(fn, (), follow_wrapped=True)):
        return _on_arguments(fn, arguments, found)
    if found and inspect.unwrap(fn) is found.solution:
        return StepThrough("", _example(fn, found))
    return _on_the_checked_case(fn, name, exercise)


def _on_the_checked_case(fn: Function, name: str, exercise: str | None) -> StepThrough:
    """A function that has just failed its check, and still fails that case, isn't checked again."""
    why, earlier = _("This is the call on which the check failed:"), latest.get(name)
    again = earlier._walk() if earlier is not None and earlier._function is fn else None
    if again and not again.ending.is_right:
        return StepThrough(why, again)
    report = check(fn, exercise)
    if not (found := catalog.everything().get(report.exercise)):
        advice = _("Give it something to work on, as in kit.step_through(neighbors, (0, 0)).")
        return StepThrough(f"{report.message} {advice}")
    if report.passed:
        return StepThrough(_("The check passes. This is one of its calls:"), _example(fn, found))
    return StepThrough(why, failing) if (failing := report._walk()) else StepThrough(report.summary)


def _example(fn: Function, exercise: Exercise) -> Walk:
    """A case of middling size, in which there is something to find."""
    cases = [pair for pair in exercise.examples if pair[1]] or exercise.examples
    case, expected = cases[len(cases) // 2]
    return walk(fn, case, exercise, expected=expected)


def _on_arguments(fn: Function, arguments: Arguments, exercise: Exercise | None) -> StepThrough:
    if not parameters.fit(fn, arguments, follow_wrapped=True):
        wanted = f"{getattr(fn, '__name__', '')}({', '.join(inspect.signature(fn).parameters)})"
        message = _("After the function's name, give one value for each parameter of {call}.", call=wanted)
        return StepThrough(message)
    is_brief = not exercise or exercise.budget == guard.RULE_BUDGET  # A bot may well need more.
    if exercise and not exercise.trial:
        right = guard.call(exercise.answer, exercise.solution, arguments, budget=exercise.budget)
        if not right.fault:
            return StepThrough("", walk(fn, arguments, exercise, expected=right.value, is_brief=is_brief))
    return StepThrough("", walk(fn, arguments, None, is_brief=is_brief))
