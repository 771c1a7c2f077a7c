"""What every analyzer is given, and what it gives back."""

import ast
import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from types import FunctionType
from typing import Any

from kit.learner_code.fault import CodeLine, Fault
from kit.learner_code.functions import Program, own_nodes, text_of
from kit.learner_code.monitor import seconds_used
from kit.tutor.attempt import Attempt, attempt, first_failure, hurried
from kit.tutor.diagnosis.crash import Crash, replay
from kit.tutor.exercise import Arguments, Exercise
from kit.tutor.report import Status
from kit.tutor.saved_work.cells import Notebook

SPREAD, MANY = 450, 40
PATIENCE = 10.0  # Seconds of processor time for all experiments. Only slow code gets that far.


@dataclass(frozen=True)
class Finding:
    """A verdict in words. It brings the case that the words are about, and no other is shown beside them."""

    mistake: str | None
    message: str
    case: Attempt | None = None
    place: CodeLine | None = None
    status: Status | None = None  # By default, it follows from the case.
    before: Arguments | None = None  # A call that must come first for the failure to show.
    error: BaseException | None = None  # From a cell, as opposed to the case.


@dataclass
class Evidence:
    """A learner's answer to an exercise. Each experiment is made when an analyzer first asks for it."""

    exercise: Exercise
    name: str  # What the notebook calls the function.
    function: Any  # Whatever has that name, which may be None or no function.
    notebook: Notebook

    @cached_property
    def program(self) -> Program:
        return Program(self.function)

    @cached_property
    def first_failure(self) -> Attempt | None:
        self.program.restore()
        return first_failure(self.exercise, self.function)

    @cached_property
    def failure(self) -> Attempt:
        """The first failing case, shrunk. A timeout is not, since each try would cost another wait."""
        failure = self.first_failure
        assert failure is not None
        while self.exercise.smaller and not (failure.timed_out or failure.outcome.borrowed or self.is_late):
            smaller = map(self.alone, self.exercise.smaller(failure.arguments))
            alike = next((one for one in smaller if not one.passed and one.symptom == failure.symptom), None)
            if alike is None:
                break
            failure = alike
        return failure

    @property
    def fault(self) -> Fault | None:
        return self.failure.outcome.fault

    @cached_property
    def crash(self) -> Crash | None:
        """The moment at which the failing case raised an error, if it did."""
        if not self.fault or self.fault.kind != "exception":
            return None
        self.program.restore()
        return replay(self.exercise, self.function, self.failure.arguments, self.fault)

    @cached_property
    def attempts(self) -> list[Attempt]:
        """At every case, or at a spread of them if that already shows the mistake many times over.

        None at all if one hangs, since half the evidence could mislead.
        """
        tried, stride = [self.failure], len(self.exercise.examples) // SPREAD + 1
        self.program.restore()
        for first in range(stride):
            for case in self.exercise.examples[first::stride]:
                if tried[-1].timed_out or self.is_late:
                    return []
                if case[0] is not self.failure.arguments:
                    tried.append(attempt(self.exercise, self.function, *case))
            if sum(not one.right for one in tried) >= MANY:
                break
        return [] if tried[-1].timed_out else tried

    @cached_property
    def answers(self) -> list[Attempt]:
        """The attempts that gave an answer, provided that the failing case did, and most others."""
        answered = [one for one in self.attempts if one.actual is not ...] if not self.fault else []
        return answered if len(answered) > len(self.attempts) / 2 else []

    @cached_property
    def _deadline(self) -> float:
        return seconds_used() + PATIENCE

    @property
    def is_late(self) -> bool:
        return seconds_used() > self._deadline

    def alone(self, arguments: Arguments) -> Attempt:
        """A case tried as if it were the first call."""
        self.program.restore()
        expected = self.exercise.answer(self.exercise.solution, arguments)
        return attempt(self.exercise, self.function, arguments, expected, hurried(self.exercise))

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every part of the main function's source."""
        return list(own_nodes(self.program.tree)) if self.program.tree else []

    def all_nodes(self) -> Iterator[tuple[FunctionType, ast.AST]]:
        """Every part of its helpers too."""
        return ((owner, node) for owner, tree in self.program.trees.items() for node in ast.walk(tree))

    @property
    def parameters(self) -> list[str]:
        """The learner's own names for the values of a case."""
        tree = self.program.tree
        return [one.arg for one in tree.args.args][: len(self.exercise.parameters)] if tree else []

    def place(self, line: int, function: Any = None) -> CodeLine:
        function = function or inspect.unwrap(self.function)
        return CodeLine.within(text_of(function), line, function.__name__)

    def found(self, mistake: str | None, message: str, place: CodeLine | None = None) -> Finding:
        """A finding about the failing case."""
        return Finding(mistake, message, self.failure, place)


Analyzer = Callable[[Evidence], Finding | None]
