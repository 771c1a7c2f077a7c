"""Runs saved cells in IPython, from the top, errors and all, to find what a fresh kernel would hold."""

import importlib
import itertools
import linecache
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from kit import games
from kit.learner_code import guard
from kit.learner_code.fault import Fault
from kit.learner_code.guard import sampling
from kit.learner_code.monitor import this_thread
from kit.tutor.saved_work.cells import CodeCell, Notebook, Statement, parse
from kit.tutor.saved_work.isolation import Isolation, Refused
from kit.tutor.saved_work.needs import FILES, needs_of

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
        from kit.tutor.saved_work.shell import new_shell  # Choosing among notebooks needs no IPython.

        cells = [parse(source) for source in sources]
        needs = needs_of(wanted, cells)
        self._uses_files = FILES in needs.names
        self._shell = new_shell()
        self._isolation = Isolation(self._uses_files, self._shell.user_module)
        self._allow = allow
        self._is_second_try = after is not None
        self._endless: set[Statement] = after._endless if after else set()
        self._variables = vars(self._isolation.main)
        self._numbers = itertools.count()
        with self.entered():
            packages = ["kit", *(game.package for game in games.GAMES)]
            self._isolation.protect(map(importlib.import_module, packages))
            ran = [self._cell(*one) for one in zip(itertools.count(1), cells, needs.statements)]
        self.notebook = Notebook(ran, self._variables)

    @contextmanager
    def entered(self) -> Iterator[None]:
        with self._isolation.entered(), self._shell.as_the_only_one():
            yield

    def _cell(self, number: int, cell: CodeCell, needed: list[Statement]) -> CodeCell:
        for statement in [cell.magic] if needed and cell.magic else needed:
            _keep_source(statement, cell)
            if (error := self._statement(statement, cell)) and not self._is_second_try:
                return cell.as_run(number, error, statement.node.lineno)
        return cell.as_run(number)

    def _statement(self, statement: Statement, cell: CodeCell) -> BaseException | None:
        """Run it, and give the error that would have ended its cell."""
        number = next(self._numbers)
        if statement in self._endless or (self._allow and not self._allow(number)):
            self._endless.add(statement)
            return TimeoutError()
        self._isolation.protect(self._variables.get(name) for name in statement.names)
        if self._uses_files:
            importlib.invalidate_caches()  # The statement before may have written a module.
        outcome = _guarded(self._shell.run_statement, statement, statement is cell.statements[-1])
        if outcome.fault and outcome.fault.kind in ("endless", "memory"):
            self._endless.add(statement)
        return _ending(outcome.fault) if outcome.fault else None


def run_alone(statement: Statement, cell: CodeCell, variables: dict[str, Any]) -> bool:
    """Run one statement among a kernel's variables, with no output and no board. Did it end well?"""
    _keep_source(statement, cell)
    if isinstance(statement.code, SyntaxError) or statement.awaits:
        return False
    return not _guarded(exec, statement.data or statement.code, variables).fault


def _keep_source(statement: Statement, cell: CodeCell) -> None:
    """Under this name, reports and the checker can find the cell's source."""
    lines = cell.source.splitlines(keepends=True)
    linecache.cache[statement.filename] = (len(cell.source), None, lines, statement.filename)


def _guarded(run: Callable[..., None], *arguments: object) -> guard.Outcome:
    def loading() -> None:
        if monitor := this_thread.monitor:
            monitor.is_loading = True
        run(*arguments)

    with sampling() as sampled:
        return guard.call(loading, budget=STATEMENT_BUDGET, traced=not sampled)


def _ending(fault: Fault) -> BaseException | None:
    if isinstance(fault.error, Refused) or (fault.kind in ("input", "exit") and not fault.error):
        return None  # In a kernel it would have worked, and the cell would have gone on.
    return fault.error or (RecursionError() if fault.kind == "recursion" else TimeoutError())
