"""Runs saved cells from the top, errors and all, to find what a fresh kernel would hold."""

import __future__

import importlib
import inspect
import itertools
import linecache
import math
from collections.abc import Callable, Collection, Sequence
from types import CodeType
from typing import Any

from kit.learner_code import guard
from kit.learner_code.cells import Cell, Notebook
from kit.learner_code.fault import Fault
from kit.learner_code.sampling import sampling
from kit.learner_code.watch import this_thread
from kit.tutor.saved_work.isolation import Isolation
from kit.tutor.saved_work.magics import Shell
from kit.tutor.saved_work.needs import FILES, needs_of
from kit.tutor.saved_work.scratch import Refused
from kit.tutor.saved_work.statements import Parsed, Statement, parse

STATEMENT_BUDGET = guard.Budget(steps=5_000_000, seconds=2.0, megabytes=400)

Allow = Callable[[int], bool]


class Replay:
    """The `notebook` that results, as far as the wanted names go. Call its functions within `entered()`.

    `allow(n)` is asked before each statement, with a number that is the same each time, and may refuse it.
    A second try, `after` another, goes on past each error.
    """

    def __init__(
        self,
        sources: Sequence[str],
        wanted: Collection[str],
        allow: Allow | None = None,
        *,
        after: "Replay | None" = None,
    ) -> None:
        cells = [parse(source) for source in sources]
        needs = needs_of(wanted, cells)
        self._isolation, self._allow, self._forgiving = Isolation(), allow, after is not None
        self._endless: set[Statement] = after._endless if after else set()
        self._variables, self._uses_files = vars(self._isolation.main), FILES in needs.names
        self._numbers, self._flags = itertools.count(), 0
        self.entered = self._isolation.entered
        if self._uses_files:
            self._isolation.scratch.copy_files()
        Shell(self._variables)
        with self.entered():
            self._isolation.idle_the_kit()
            ran = [self._cell(*one) for one in zip(itertools.count(1), cells, needs.statements)]
        self.notebook = Notebook(ran, self._variables)

    def _cell(self, number: int, cell: Parsed, needed: list[Statement]) -> Cell:
        # Under this name, reports and the checker can find the cell's source.
        linecache.cache[cell.filename] = (len(cell.source), None, cell.source.splitlines(True), cell.filename)
        if cell.error:
            return Cell(cell.source, cell.error, cell.error.lineno, number)
        for statement in needed:
            if (error := self._statement(statement)) and not self._forgiving:
                return Cell(cell.source, error, statement.node.lineno, number)
        return Cell(cell.source, number=number)

    def _statement(self, statement: Statement) -> BaseException | None:
        """Run it, and give the error that would have ended its cell."""
        number = next(self._numbers)
        if statement in self._endless or (self._allow and not self._allow(number)):
            self._endless.add(statement)
            return TimeoutError()
        code = statement.compiled(self._flags) if self._flags or statement.data else statement.code
        if isinstance(code, SyntaxError):
            return code
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        self._isolation.protect(self._variables.get(name) for name in statement.names)
        if self._uses_files:
            importlib.invalidate_caches()  # The statement before may have written a module.
        with sampling(_never_called) as sampled:
            outcome = guard.call(_execute, code, self._variables, budget=STATEMENT_BUDGET, traced=not sampled)
        if outcome.fault and outcome.fault.kind in ("endless", "memory"):
            self._endless.add(statement)
        return _ending(outcome.fault) if outcome.fault else None


def _execute(code: CodeType, variables: dict[str, Any]) -> None:
    if watch := this_thread.watch:
        watch.slept = -math.inf  # A cell may pause as long as it likes: the pauses are skipped.
    if inspect.iscoroutine(awaiting := eval(code, variables)):
        next(awaiting.__await__(), None)
        awaiting.close()


def _ending(fault: Fault) -> BaseException | None:
    if isinstance(fault.error, Refused) or (fault.kind in ("input", "exit") and not fault.error):
        return None  # In a kernel it would have worked, and the cell would have gone on.
    return fault.error or (RecursionError() if fault.kind == "recursion" else TimeoutError())


def _never_called() -> None:
    pass
