"""Lets a cell run in a kernel that has not run the cells above it.

The page sends those cells along with each request. Of their statements, only the ones that make a name which
the cell needs are run, and never a board, a `while` loop, or anything that reaches outside Python's memory.
"""

import ast
import builtins
import time
from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from IPython.display import display

from kit.language import _
from kit.learner_code import guard
from kit.tutor.saved_work import history, replay
from kit.tutor.saved_work.cells import Statement, defs_in, parse, run_at_once
from kit.tutor.saved_work.needs import REACH_FILES, SELF_CONTAINED

DEFINITIONS = ast.FunctionDef | ast.AsyncFunctionDef | ast.Import | ast.ImportFrom


@dataclass(frozen=True)
class Cell:
    id: str
    text: str
    is_setup: bool = False


@dataclass(frozen=True, eq=False)
class Step:
    """A top-level statement. One that is `broken` stands for a whole cell that Python can't read."""

    cell: Cell
    statement: Statement
    binds: set[str]
    broken: SyntaxError | None = None

    def starts(self, name: str) -> bool:
        """Does it give the name a value that owes nothing to an earlier one?"""
        if isinstance(node := self.statement.node, ast.Assign):
            return name in self.binds - _names_in(node.value)
        return name in self.binds and isinstance(node, DEFINITIONS | ast.ClassDef | ast.Pass)

    def changes(self, name: str) -> bool:
        """As `table[key] = 1` and `table.update(more)` do, also within a loop."""
        changed = set(self.binds)
        for node in run_at_once(self.statement.node):
            match node:
                case ast.Subscript(target, ctx=ast.Store()) | ast.Attribute(target, ctx=ast.Store()):
                    changed |= _names_in(target)
                case ast.Expr(ast.Call(ast.Attribute(target))):
                    changed |= _names_in(target)
        return name in changed

    def uses(self) -> set[str]:
        if isinstance(self.statement.node, ast.Assign | ast.AugAssign):
            return {name for name in self.statement.names if not self.starts(name)}
        return self.statement.names - self.binds

    def is_a_show(self) -> bool:
        """What stands under `if kit.check(...)` is a picture or an experiment, and may take minutes."""
        return any(getattr(node, "attr", "") == "check" for node in run_at_once(self.statement.node))


def _names_in(top: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(top) if isinstance(node, ast.Name)}


def _steps_of(cell: Cell) -> list[Step]:
    parsed = parse(cell.text)
    for error in [parsed.error, *(statement.code for statement in parsed.statements)]:
        if isinstance(error, SyntaxError):
            return [Step(cell, parse("pass").statements[0], set(defs_in(cell.text)), error)]
    return [Step(cell, statement, statement.binds) for statement in parsed.statements]


class Plan:
    """The steps above a cell that must be run first. `made` has the step that last made each `known` name."""

    def __init__(self, above: list[Step], own: list[Step], made: dict[str, Step], known: Container[str]):
        self._above, self._steps, self._made, self._known = above, above + own, made, known
        self._seen: set[tuple[str, int]] = set()
        self._wanted_for: dict[Step, set[str]] = {}
        for step in own:
            if not isinstance(step.statement.node, DEFINITIONS):
                for name in step.uses():
                    self._need(name, self._steps.index(step))

    def due(self) -> list[tuple[Step, set[str]]]:
        """From the top, each with the names that it is wanted for."""
        return [(step, self._wanted_for[step]) for step in self._above if step in self._wanted_for]

    def is_safe(self, step: Step) -> bool:
        if isinstance(step.statement.node, DEFINITIONS):
            return True
        if any(isinstance(node, ast.While) for node in run_at_once(step.statement.node)):
            return False
        reached = [step]
        for one in reached:
            if one.statement.names & {"input", *REACH_FILES} or one.statement.imports - SELF_CONTAINED:
                return False
            reached += [other for other in self._above if other.binds & one.uses() and other not in reached]
        return True

    def _need(self, name: str, before: int) -> None:
        if (name, before) in self._seen:
            return
        self._seen.add((name, before))
        makers = self._makers(name, before)
        if self._is_stale(name, makers):
            for step in makers:
                self._wanted_for.setdefault(step, set()).add(name)
        elif name in self._made and isinstance(self._made[name].statement.node, DEFINITIONS):
            makers = [self._made[name]]  # It may be a version from another cell.
        for step in makers:
            # A function looks up its names when it is called, which may be further down.
            is_late = isinstance(step.statement.node, DEFINITIONS | ast.ClassDef)
            for used in step.uses():
                self._need(used, before if is_late else self._steps.index(step))

    def _makers(self, name: str, before: int) -> list[Step]:
        """The last step that starts the name, and those that change it afterward."""
        steps = self._steps[:before]
        binders = [step for step in steps if name in step.binds]
        if not binders:
            is_unknown = name not in self._known and not hasattr(builtins, name)
            return [step for step in steps if "*" in step.binds and is_unknown]
        first = next((step for step in reversed(binders) if step.starts(name)), binders[-1])
        if isinstance(first.statement.node, DEFINITIONS):
            return [first]
        return [step for step in steps[steps.index(first) :] if step.changes(name)]

    def _is_stale(self, name: str, makers: list[Step]) -> bool:
        """It is unknown, or its cell has been edited, or this part's set-up has another value for it."""
        if name not in self._known:
            return True
        if not (makers and (last := self._made.get(name))):
            return False
        code = ast.dump(last.statement.node)
        if any(ast.dump(step.statement.node) == code and not step.broken for step in makers):
            return False
        # Otherwise the learner has chosen to run another cell, and that choice stands.
        return makers[0].cell.id == last.cell.id or (makers[0].cell.is_setup and last.cell.is_setup)


class Resumer(ast.NodeTransformer):
    """Catches up before each cell. As IPython's transformer, it empties a cell that must not run."""

    def __init__(self, shell: Any) -> None:
        self._shell = shell
        self._made: dict[str, Step] = {}
        self._holds_back = False

    def before_cell(self, info: Any) -> None:
        request = self._shell.kernel.get_parent().get("metadata", {})
        cell = Cell(request.get("cellId", ""), info.raw_cell, request.get("is_setup", False))
        self.catch_up([Cell(**one) for one in request.get("above", [])], cell)

    def visit(self, node: ast.AST) -> ast.AST:
        holds_back, self._holds_back = self._holds_back, False
        return ast.Module([], []) if holds_back else node

    def catch_up(self, above: list[Cell], cell: Cell) -> None:
        earlier = [step for one in above for step in _steps_of(one) if not step.is_a_show()]
        own = _steps_of(cell)
        plan = Plan(earlier, own, self._made, self._shell.user_ns)
        done: dict[str, None] = {}
        for step, names in plan.due():
            _record(step)
            if step.broken:
                self._holds_back = True
                display(_about_broken(min(names), step.broken))
                return
            if plan.is_safe(step) and self._run(step):
                done |= dict.fromkeys(sorted(names))
                continue
            for name in names:  # Half a value would give a wrong answer, where none gives an error.
                self._shell.user_ns.pop(name, None)
                done.pop(name, None)
        for step in own:
            self._made |= dict.fromkeys(step.binds, step)
        if done:
            line = _("Python first fetched these from the cells above: {names}.", names=", ".join(done))
            display({"text/plain": line, "text/html": f"<small>{line}</small>"}, raw=True)

    def _run(self, step: Step) -> bool:
        """False if it fails, or would have opened a board."""
        variables = self._shell.user_ns
        has_run = replay.run_alone(step.statement, parse(step.cell.text), variables)
        self._made |= dict.fromkeys(step.binds, step)
        return has_run and not any(isinstance(variables.get(name), guard.Dummy) for name in step.binds)


def _record(step: Step) -> None:
    """A check reads the history for the source of a function. Its last entry is the cell that is to run."""
    runs = history.follow()
    if len(runs) < 2 or runs[-2].text != step.cell.text:
        line = step.broken.lineno if step.broken else None
        runs.insert(-1, history.CellRun(step.cell.text, time.time(), step.broken, line))


def _about_broken(name: str, error: SyntaxError) -> object:
    """In place of a board that would play an older version, or say that there is none."""
    from kit.tutor import catalog, checker
    from kit.tutor.help.hints import notice
    from kit.tutor.saved_work import kernel

    if name in catalog.everything():
        return checker.verdict(name, kernel.running_notebook())
    message = _("This cell needs {name}, whose cell has a syntax error on line {line}. Mend that first.")
    return notice(message.format(name=name, line=error.lineno))


def load(shell: Any) -> None:
    resumer = Resumer(shell)
    shell.events.register("pre_run_cell", resumer.before_cell)
    shell.ast_transformers.append(resumer)
