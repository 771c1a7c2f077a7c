"""Tries a learner's function on one case, or on many."""

import inspect
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from operator import ne
from typing import Any

from kit.learner_code import guard
from kit.learner_code.fault import Fault
from kit.learner_code.forms import Misshapen, literal
from kit.learner_code.guard import Budget, Outcome, sampling
from kit.learner_code.monitor import seconds_used
from kit.tutor.exercise import Arguments, Exercise, Function, fresh

TIMEOUTS = ("endless", "memory", "sleep", "slow")
QUICK_SHARE = 4  # An untraced call gets this part of its seconds, then a traced one decides.
CHECK_SECONDS = 20.0  # of processor time, for all the cases together


@dataclass(slots=True)
class Attempt:
    """What came of one case. `after` holds the arguments as the function left them."""

    arguments: Arguments
    expected: Any
    outcome: Outcome
    after: Arguments
    right: bool
    untidied: Any = None  # Of a wrong answer, such as a list that was taken for a set.

    @property
    def actual(self) -> Any:
        """The tidied answer, or `...` if there is none."""
        return ... if self.outcome.fault or isinstance(self.outcome.value, Misshapen) else self.outcome.value

    @property
    def returned(self) -> Any:
        """The answer as the function gave it. A generator is used up by then, so its items stand for it."""
        value = self.outcome.value if self.untidied is None else self.untidied
        return value.answer if isinstance(value, Misshapen) else value

    @property
    def changed(self) -> bool:
        return _holds(lambda: self.after != self.arguments, otherwise=True)

    @property
    def changes(self) -> list[int]:
        """The positions of the arguments that were changed."""
        pairs = enumerate(zip(self.arguments, self.after, strict=True))
        return [at for at, pair in pairs if _holds(partial(ne, *pair), otherwise=True)]

    def differs_from(self, other: "Attempt") -> bool:
        return literal(self.actual) != literal(other.actual)

    @property
    def timed_out(self) -> bool:
        return self.outcome.fault is not None and self.outcome.fault.kind in TIMEOUTS

    @property
    def passed(self) -> bool:
        return self.right and not self.outcome.borrowed and not self.changed

    @property
    def symptom(self) -> object:
        """The way in which it failed. A smaller case must fail in the same way to stand in for it."""
        fault = self.outcome.fault
        return (fault.kind, type(fault.error)) if fault else (self.right, self.actual is ...)


def attempt(
    exercise: Exercise,
    function: Function,
    arguments: Arguments,
    expected: Any,
    budget: Budget | None = None,
    *,
    traced: bool = True,
) -> Attempt:
    copies = fresh(arguments)
    untidied = None

    def read(answer: Any) -> Any:
        nonlocal untidied
        untidied = None if hasattr(answer, "__next__") else answer
        tidied = exercise.answer_form.read(answer)
        # A learner's own __eq__ may never end, so it gets its first run here, under the guard.
        _holds(lambda: (tidied == expected, copies == arguments), otherwise=False)
        return tidied

    outcome = guard.call(
        exercise.as_called(function),
        *copies,
        budget=budget or exercise.budget,
        then=read,
        forbidden=exercise.solution.__code__,
        traced=traced,
    )
    # A trial makes the call itself, so the guard does not see the learner borrow.
    if exercise.trial and _code_behind(function) is exercise.solution.__code__:
        outcome.borrowed = True
    was_stopped = outcome.fault is not None and outcome.fault.kind in TIMEOUTS
    after = arguments if exercise.may_change_arguments or was_stopped else copies
    tried = Attempt(arguments, expected, outcome, after, right=False)
    if tried.actual is not ...:
        tried.right = _holds(partial(exercise.is_right, arguments, expected, tried.actual), otherwise=False)
    if tried.actual is not ... and not tried.right:
        with suppress(RecursionError):  # A list may hold itself.
            tried.untidied = fresh(untidied)  # The next call may change it.
    return tried


def _code_behind(function: Function) -> object:
    while isinstance(function := inspect.unwrap(function), partial):
        function = function.func
    return getattr(function, "__code__", None)


def _holds(comparison: Callable[[], Any], *, otherwise: bool) -> bool:
    try:
        return bool(comparison())
    except Exception:  # Not all that a learner makes can be compared: an array can't.
        return otherwise


def first_failure(
    exercise: Exercise,
    function: Function,
    examples: Iterable[tuple[Arguments, Any]] | None = None,
    budget: Budget | None = None,
) -> Attempt | None:
    # The first cases come again at the end, for a function that goes wrong only once it has been used.
    cases = exercise.examples + exercise.examples[:5] if examples is None else examples
    budget = budget or exercise.budget
    quick = replace(budget, seconds=budget.seconds / QUICK_SHARE)
    deadline = seconds_used() + CHECK_SECONDS
    with sampling(exercise.solution) as can_sample:
        sampled = can_sample and not budget.counts_calls  # Such a budget is a rule of the task: count it all.
        for number, case in enumerate(cases):
            tried = attempt(exercise, function, *case, quick if sampled else budget, traced=not sampled)
            if sampled and not tried.passed:
                # Only tracing finds the line, and counts steps so that every run tells the same story.
                again = attempt(exercise, function, *case, budget)
                tried = again if _tells_more(again, tried) else tried
            if not tried.passed:
                return tried
            if number % 8 == 7 and seconds_used() > deadline:
                arguments, expected = exercise.examples[-1]  # The same on every run, wherever time ran out.
                return Attempt(arguments, expected, Outcome(fault=Fault("slow")), arguments, right=False)
    return None


def _tells_more(traced: Attempt, untraced: Attempt) -> bool:
    """A function that keeps state may act otherwise the second time, and then its first failure stands."""
    if untraced.timed_out:
        return True
    if traced.passed or traced.timed_out:
        return False
    return traced.symptom == untraced.symptom or untraced.outcome.fault is not None


def hurried(exercise: Exercise) -> Budget:
    """The budget for experiments, so that one that loops does not keep the learner waiting."""
    return replace(exercise.budget, steps=exercise.budget.steps // 20, seconds=exercise.budget.seconds / 8)
