"""What every analyzer is given, and what it gives back."""

import ast
import inspect
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from types import FunctionType
from typing import Any, Literal, TypeVar

from kit.learner_code.fault import CodeLine, Fault, shorten
from kit.learner_code.functions import Edit, Program, edited, helpers_of, own_nodes, rebuilt, text_of
from kit.learner_code.guard import sampling
from kit.learner_code.monitor import seconds_used
from kit.tutor import catalog
from kit.tutor.attempt import QUICK_SHARE, Attempt, attempt, first_failure, hurried
from kit.tutor.diagnosis.crash import Crash, replay
from kit.tutor.exercise import Arguments, Exercise, Function, fresh
from kit.tutor.help.recorder import Step, record
from kit.tutor.report import Status
from kit.tutor.saved_work.cells import Notebook

Node = TypeVar("Node", bound=ast.AST)

SAMPLE_SIZE = 450
ENOUGH_WRONG_ANSWERS = 40
EXPERIMENT_SECONDS = 10.0  # of processor time, for all experiments together

# The class report's label for each mistake that belongs to no one exercise, by its id.
LABELS: dict[str, str] = {}


def labelled(mistake: str, label: str) -> str:
    """Declare a mistake, and give back its id. Teachers' results hold the ids, so never change one."""
    LABELS[mistake] = label
    return mistake


def variables_in(tree: ast.AST | None, use: type[ast.expr_context] = ast.expr_context) -> set[str]:
    """The names in some code: all, or those that it reads (ast.Load), or that it sets (ast.Store)."""
    nodes = ast.walk(tree) if tree else ()
    return {node.id for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, use)}


def expression(template: str, *parts: ast.AST) -> ast.expr:
    """New code, with a part of the learner's in place of each {}."""
    return ast.parse(template.format(*(f"({ast.unparse(part)})" for part in parts)), mode="eval").body


def renaming(nodes: Iterable[ast.AST], old: str, new: str) -> Edit:
    """The edit that puts a new name wherever these nodes read the old one."""
    read = (node for node in nodes if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load))
    return {node: expression(new) for node in read if node.id == old}


def code_of(node: ast.AST) -> str:
    """Short enough for a sentence."""
    return shorten(ast.unparse(node).partition("\n")[0], 50)


@dataclass(frozen=True)
class Finding:
    """A verdict in words, with the case that the words are about. No other case is shown beside them."""

    mistake: str | None
    message: str
    case: Attempt | None = None
    place: CodeLine | None = None
    status: Status | None = None  # By default, it follows from the case.
    before: Arguments | None = None  # A call that must come first for the failure to show.
    error: BaseException | None = None  # From a cell, as opposed to the case.
    edit: Edit | None = None  # What the words suggest. They are said only if it works.
    about: str | None = None  # A variable on the failing line. The run shows where it got its value.


Findings = Iterator[Finding]
# How much the asker needs: whether it passes, a known mistake's name too, or also the line that mends it.
Detail = Literal["verdict", "name", "line"]


@dataclass
class Evidence:
    """A learner's answer to an exercise. Each experiment is made when an analyzer first asks for it."""

    exercise: Exercise
    name: str  # What the notebook calls the function.
    function: Any  # Whatever has that name, which may be None or no function.
    notebook: Notebook
    detail: Detail = "line"

    # The source.

    @cached_property
    def program(self) -> Program:
        return Program(self.function)

    @cached_property
    def tree(self) -> ast.FunctionDef | None:
        return self.program.tree

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Every part of the function's source."""
        return list(own_nodes(self.tree)) if self.tree else []

    def nodes_of(self, *kinds: type[Node]) -> list[Node]:
        return [node for node in self.nodes if isinstance(node, kinds)]

    def nodes_with_helpers(self) -> Iterator[tuple[FunctionType, ast.AST]]:
        """Every part of the code that may be at fault, with the function that it is in."""
        return ((owner, node) for owner, tree in self.suspects.items() for node in ast.walk(tree))

    @cached_property
    def helpers(self) -> dict[FunctionType, bool]:
        """The learner's answers to other exercises, deepest first, each with whether it passes its check."""
        others, passes = catalog.everything().keys() - {self.exercise.name}, {}
        for helper in reversed(self.program.functions):
            if helper.__name__ in others and helper is not self.function and not self.is_late:
                earlier = catalog.find(helper.__name__)
                self.program.restore()
                passes[helper] = not first_failure(earlier, helper, budget=hurried(earlier))
        return passes

    @cached_property
    def suspects(self) -> dict[FunctionType, ast.FunctionDef]:
        """The source that may be blamed. A helper that passes its own check is not: the call to it is."""
        passed = [helper for helper, passes in self.helpers.items() if passes]
        cleared = {*passed, *(inner for helper in passed for inner in helpers_of(helper).values())}
        trees = self.program.trees.items()
        return {owner: tree for owner, tree in trees if tree is self.tree or owner not in cleared}

    @property
    def parameters(self) -> list[str]:
        """The learner's own names for the values of a case."""
        return [one.arg for one in self.tree.args.args][: len(self.exercise.parameters)] if self.tree else []

    # The failing case.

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
            smaller = map(self.try_afresh, self.exercise.smaller(failure.arguments))
            alike = next((one for one in smaller if not one.passed and one.symptom == failure.symptom), None)
            if alike is None:
                break
            failure = alike
        return failure

    @property
    def given(self) -> dict[str, Any]:
        """The failing case's values, by the learner's names for them."""
        return dict(zip(self.parameters, self.failure.arguments, strict=False))

    @property
    def fault(self) -> Fault | None:
        return self.failure.outcome.fault

    @cached_property
    def crash(self) -> Crash:
        """The moment at which the failing case raised an error. Empty if it raised none."""
        if not self.fault or self.fault.kind != "exception":
            return Crash()
        trusted = [helper.__code__ for helper, passes in self.helpers.items() if passes]
        self.program.restore()
        return replay(self.exercise, self.function, self.failure.arguments, self.fault, trusted)

    @cached_property
    def steps(self) -> list[Step]:
        """The function's own lines as they ran on the failing case. Empty if they are too many to keep."""
        if not self.tree or self.exercise.trial:
            return []
        self.program.restore()
        run = partial(self.function, *fresh(self.failure.arguments))
        recording = record(self.function, run, hurried(self.exercise))
        steps = [step for step in recording.steps if not step.callers and step.function == self.tree.name]
        return steps if recording.is_whole or self.failure.timed_out else []

    def about(self, case: Attempt | None) -> "Evidence":
        """The same evidence, but its steps follow another case that gave a wrong answer."""
        other = copy(self)
        if case and case is not self.failure:
            other.failure = case
            vars(other).pop("steps", None)
        return other

    def ran(self, line: int) -> bool:
        """Did this line of the function run in the failing case, as far as is known?"""
        return not self.steps or any(step.line == line for step in self.steps)

    # Experiments.

    @cached_property
    def attempts(self) -> list[Attempt]:
        """Attempts at every case, or at an even sample of them if that shows the mistake many times over.

        They are not traced, so they know no lines. Empty if one hangs, since half the evidence could mislead.
        """
        tried = [self.failure]
        stride = len(self.exercise.examples) // SAMPLE_SIZE + 1
        self.program.restore()
        with sampling() as can_sample:
            traced = not can_sample or self.exercise.budget.counts_calls
            budget = replace(self.exercise.budget, seconds=self.exercise.budget.seconds / QUICK_SHARE)
            for first in range(stride):
                for case in self.exercise.examples[first::stride]:
                    if tried[-1].timed_out or self.is_late:
                        return []
                    if case[0] is not self.failure.arguments:
                        tried.append(attempt(self.exercise, self.function, *case, budget, traced=traced))
                if sum(not one.right for one in tried) >= ENOUGH_WRONG_ANSWERS:
                    break
        return [] if tried[-1].timed_out else tried

    @cached_property
    def answers(self) -> list[Attempt]:
        """The attempts that gave an answer, provided that the failing case did, and most others."""
        answered = [one for one in self.attempts if one.actual is not ...] if not self.fault else []
        return answered if len(answered) > len(self.attempts) / 2 else []

    @property
    def wrong_answers(self) -> list[Attempt]:
        return [one for one in self.answers if not one.right]

    @cached_property
    def _deadline(self) -> float:
        return seconds_used() + EXPERIMENT_SECONDS

    @property
    def is_late(self) -> bool:
        """Is the time for experiments used up? Only slow code gets that far."""
        return seconds_used() > self._deadline

    def try_briefly(self, function: Function, arguments: Arguments, expected: Any) -> Attempt:
        return attempt(self.exercise, function, arguments, expected, hurried(self.exercise))

    def try_afresh(self, arguments: Arguments) -> Attempt:
        """A case tried as if it were the first call."""
        self.program.restore()
        expected = self.exercise.answer(self.exercise.solution, arguments)
        return self.try_briefly(self.function, arguments, expected)

    @cached_property
    def _owners(self) -> dict[object, FunctionType]:
        """For each node, the outermost function that it is in."""
        return {node: owner for owner, node in reversed(list(self.nodes_with_helpers()))}

    @contextmanager
    def editing(self, edit: Edit) -> Iterator[Function]:
        """Meanwhile a copy with the edit stands in for its function. Gives the one to try the cases on."""
        owner = self._owners[next(iter(edit), None)]
        self.program.restore()
        with self.program.replacing(owner, rebuilt(owner, edited(self.suspects[owner], edit))) as main:
            yield main

    # Findings.

    def place(self, line: int, function: Any = None) -> CodeLine:
        function = function or inspect.unwrap(self.function)
        return CodeLine.within(text_of(function), line, function.__name__)

    def found(
        self,
        mistake: str | None,
        message: str,
        place: CodeLine | None = None,
        *,
        edit: Edit | None = None,
        about: str | None = None,
        **values: Any,
    ) -> Finding:
        """A finding about the failing case. The values fill the message's placeholders."""
        message = message.format(**values) if values else message
        return Finding(mistake, message, self.failure, place, edit=edit, about=about)

    def found_at(self, line: int, mistake: str | None, message: str, **values: Any) -> Finding:
        """As `found`, and the report quotes this line of the function, which the message calls {line}."""
        return self.found(mistake, message, self.place(line), line=line, **values)
