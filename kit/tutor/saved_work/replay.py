"""Runs saved cells from the top, errors and all, to find what a fresh kernel would hold."""

import __future__

import importlib
import inspect
import itertools
import linecache
import os
import runpy
import shlex
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from types import CodeType
from typing import Any

from kit import games
from kit.learner_code import guard
from kit.learner_code.fault import Fault
from kit.learner_code.guard import sampling
from kit.learner_code.monitor import this_thread
from kit.tutor.saved_work.cells import RUN_THEIR_CODE, CodeCell, Notebook, Statement, parse
from kit.tutor.saved_work.files import UnreadableNotebook, read_cells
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
        cells = [parse(source) for source in sources]
        needs = needs_of(wanted, cells)
        self._uses_files = FILES in needs.names
        self._isolation = Isolation(self._uses_files)
        self._allow = allow
        self._is_second_try = after is not None
        self._endless: set[Statement] = after._endless if after else set()
        self._variables = vars(self._isolation.main)
        self._numbers = itertools.count()
        self._future_flags = 0
        self.entered = self._isolation.entered
        Shell(self._variables)
        with self.entered():
            packages = ["kit", *(game.package for game in games.GAMES)]
            self._isolation.protect(map(importlib.import_module, packages))
            ran = [self._cell(*one) for one in zip(itertools.count(1), cells, needs.statements)]
        self.notebook = Notebook(ran, self._variables)

    def _cell(self, number: int, cell: CodeCell, needed: list[Statement]) -> CodeCell:
        for statement in needed:
            _keep_source(statement, cell)
            if (error := self._statement(statement)) and not self._is_second_try:
                return cell.as_run(number, error, statement.node.lineno)
        return cell.as_run(number)

    def _statement(self, statement: Statement) -> BaseException | None:
        """Run it, and give the error that would have ended its cell."""
        number = next(self._numbers)
        if statement in self._endless or (self._allow and not self._allow(number)):
            self._endless.add(statement)
            return TimeoutError()
        code = (
            statement.compiled(self._future_flags) if self._future_flags or statement.data else statement.code
        )
        if isinstance(code, SyntaxError):
            return code
        self._future_flags |= code.co_flags & __future__.annotations.compiler_flag
        return self._run(statement, code)

    def _run(self, statement: Statement, code: CodeType) -> BaseException | None:
        self._isolation.protect(self._variables.get(name) for name in statement.names)
        if self._uses_files:
            importlib.invalidate_caches()  # The statement before may have written a module.
        outcome = _guarded(code, self._variables)
        if outcome.fault and outcome.fault.kind in ("endless", "memory"):
            self._endless.add(statement)
        return _ending(outcome.fault) if outcome.fault else None


def run_alone(statement: Statement, cell: CodeCell, variables: dict[str, Any]) -> bool:
    """Run one statement among a kernel's variables, with no output and no board. Did it end well?"""
    _keep_source(statement, cell)
    code = statement.compiled()
    return not isinstance(code, SyntaxError) and not _guarded(code, variables).fault


def _keep_source(statement: Statement, cell: CodeCell) -> None:
    """Under this name, reports and the checker can find the cell's source."""
    lines = cell.source.splitlines(keepends=True)
    linecache.cache[statement.filename] = (len(cell.source), None, lines, statement.filename)


def _guarded(code: CodeType, variables: dict[str, Any]) -> guard.Outcome:
    with sampling() as sampled:
        return guard.call(_execute, code, variables, budget=STATEMENT_BUDGET, traced=not sampled)


def _execute(code: CodeType, variables: dict[str, Any]) -> None:
    if monitor := this_thread.monitor:
        monitor.is_loading = True
    awaiting = eval(code, variables)
    if inspect.iscoroutine(awaiting):  # A top-level await runs until it would have to wait.
        next(awaiting.__await__(), None)
        awaiting.close()


def _ending(fault: Fault) -> BaseException | None:
    if isinstance(fault.error, Refused) or (fault.kind in ("input", "exit") and not fault.error):
        return None  # In a kernel it would have worked, and the cell would have gone on.
    return fault.error or (RecursionError() if fault.kind == "recursion" else TimeoutError())


class Shell(guard.Dummy):
    """What `get_ipython()` gives a saved notebook.

    Only the magics that can change its variables do anything. Commands such as `!rm` and `%pip` are not run.
    """

    def __init__(self, variables: dict[str, Any]) -> None:
        self.user_ns = variables
        self._at_start = {**variables, "get_ipython": lambda: self, "display": guard.Dummy()}
        variables.update(self._at_start)

    def run_line_magic(self, name: str, line: str) -> None:
        if name.startswith("%"):  # A cell magic below the first line.
            from IPython.core.error import UsageError

            raise UsageError(f"Line magic function `%{name}` not found.")  # not text: IPython's own words
        if name in RUN_THEIR_CODE:
            self._run(line)
        elif name == "run":
            self._run_file(*_options_and_file(line))
        elif name == "cd":
            if os.path.isdir(folder := _options_and_file(line)[1]):
                os.chdir(folder)
        elif name == "xdel":
            self.user_ns.pop(line.strip(), None)
        elif name == "reset" and set(line.split()) <= {"-f", "-s", "-sf"}:
            self.user_ns.clear()
            self.user_ns.update(self._at_start)

    def run_cell_magic(self, name: str, line: str, body: str) -> None:
        if name in RUN_THEIR_CODE:
            self._run(body)
        elif name in ("writefile", "file"):
            options, file = _options_and_file(line)
            with open(file, "a" if {"-a", "--append"} & options else "w", encoding="utf-8") as written:
                written.write(body)

    def _run(self, source: str) -> None:
        exec(parse(source).source, self.user_ns)

    def _run_file(self, options: set[str], name: str) -> None:
        path = Path(name if os.path.exists(name) else f"{name}.py")
        if path.suffix == ".ipynb":
            try:
                for cell in read_cells(path):
                    self._run(cell)
            except UnreadableNotebook as error:
                raise ValueError(error.about(path.name)) from None
        elif "-i" in options:
            exec(compile(path.read_bytes(), path.resolve(), "exec"), self.user_ns)
        else:
            made = runpy.run_path(str(path.resolve()), run_name=path.stem if "-n" in options else "__main__")
            self.user_ns.update({key: value for key, value in made.items() if not key.startswith("__")})


def _options_and_file(line: str) -> tuple[set[str], str]:
    words = [word.strip("'\"") for word in shlex.split(line, posix=False)]
    files = [os.path.expanduser(word) for word in words if not word.startswith("-")]
    return {word for word in words if word.startswith("-")}, files[0] if files else ""
