"""Gets a learner's functions out of a notebook's cells, for `my_rules`, `progress` and `kit grade` alike.

Only the statements that the exercises depend on are run, so boards, checks and experiments cost nothing.
"""

import ast
import hashlib
import linecache
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from kit.learner_code import guard
from kit.learner_code.fault import Fault
from kit.tutor import catalog
from kit.tutor.checker import check
from kit.tutor.exercise import Function
from kit.tutor.report import Report
from kit.tutor.saved_work.statements import Broken, Statement, parse_cells


@dataclass
class Work:
    """What one notebook defines."""

    functions: dict[str, Function] = field(default_factory=dict)
    broken: dict[str, Broken] = field(default_factory=dict)
    faults: dict[str, Fault] = field(default_factory=dict)  # Names whose definitions could not be run.

    def report(self, name: str) -> Report:
        if bad := self.broken.get(name):
            message = f"Python can't read your function: {bad.problem}."
            facts = (("The syntax error is at", f"line {bad.line}: {bad.source}"[:200]),)
            return Report(name, "error", message, "syntax-error", _facts=facts)
        if name in self.functions:
            return check(self.functions[name], name)
        if fault := self.faults.get(name):
            return Report(name, "error", fault.describe(f"definition of {name}"))
        return Report(name, "unsolved", "The notebook has no function of this name.")


def definitions(cells: Sequence[str]) -> dict[str, bool]:
    """The exercises that the cells define, each with whether it has been written or is still a stub."""
    statements, broken = parse_cells(cells)
    return _written(statements) | {bad.name: True for bad in broken if bad.name in catalog.exercises()}


def load(
    cells: Sequence[str], names: Collection[str] | None = None, *, allow: Callable[[int], bool] | None = None
) -> Work:
    """Run what the named exercises need, guarded and silent. `allow(n)` may refuse the n-th statement."""
    statements, broken = parse_cells(cells)
    written = _written(statements)
    wanted = {name for name in written if names is None or name in names}
    # As in a kernel, a cell that can't be read leaves an earlier definition standing.
    work = Work(broken={bad.name: bad for bad in broken if not written.get(bad.name)})
    namespace: dict[str, Any] = {"__name__": "__main__", "display": _ignore, "get_ipython": _ignore}

    def run(number: int) -> Fault | None:
        statement = statements[number]
        fault = _run(statement, namespace) if allow is None or allow(number) else Fault("endless")
        for name in () if statement.is_import else statement.binds & wanted:
            if fault:
                work.faults[name] = fault
            elif callable(namespace.get(name)):
                work.functions[name] = namespace[name]
        return fault

    # Cells may have been run in another order than they stand in, so a missing name gets further tries.
    waiting = _needed(statements, wanted)
    while waiting:
        early = [
            number for number in waiting if (fault := run(number)) and isinstance(fault.error, NameError)
        ]
        overruled = {
            n for n in early if any(statements[n].binds & later.binds for later in statements[n + 1 :])
        }
        waiting = [number for number in early if number not in overruled] if early != waiting else []
    return work


def _written(statements: list[Statement]) -> dict[str, bool]:
    known = catalog.exercises().keys()
    defining = [statement for statement in statements if _defines_function(statement)]
    return {name: not statement.is_stub for statement in defining for name in sorted(statement.binds & known)}


def _defines_function(statement: Statement) -> bool:
    """`wanted = {"red"}` and `for matches in ...` only use an exercise's name for something else."""
    if isinstance(statement.node, ast.Assign):
        return isinstance(statement.node.value, ast.Lambda | ast.Name | ast.Attribute)
    return any(isinstance(node, ast.FunctionDef) for node in ast.walk(statement.node))


def _needed(statements: list[Statement], wanted: set[str]) -> list[int]:
    """The numbers of the statements that can affect the wanted names."""
    modules = {name for statement in statements if statement.is_import for name in statement.binds}
    helpers = {s.node.name: s for s in statements if isinstance(s.node, ast.FunctionDef)}
    for name in catalog.exercises():  # Calling an exercise is trying it out, not setting something up.
        helpers.pop(name, None)

    aliases = {pair for statement in statements for pair in statement.aliases}
    functions = {s.node.name for s in statements if isinstance(s.node, ast.FunctionDef)}

    def affected(statement: Statement) -> set[str]:
        altered = statement.alters - modules
        while shared := {other for name, other in aliases if name in altered} - altered - modules - functions:
            altered |= shared
        names = statement.binds | altered
        for call in statement.calls:
            if isinstance(call.func, ast.Name) and (helper := helpers.get(call.func.id)):
                given = {argument.id for argument in call.args if isinstance(argument, ast.Name)}
                names = names | helper.side_effects - modules | given - helpers.keys() - wanted
        return names

    effects = [affected(statement) for statement in statements]
    names, chosen = {*wanted, "*"}, set[int]()
    while more := {n for n, effect in enumerate(effects) if n not in chosen and effect & names}:
        chosen |= more
        names = names.union(*(statements[number].uses for number in more))
    return sorted(chosen) if wanted else []


def _run(statement: Statement, namespace: dict[str, Any]) -> Fault | None:
    # Under this name, reports and the checker can find the cell's source.
    filename = f"<cell {hashlib.sha256(statement.cell.encode()).hexdigest()[:12]}>"
    linecache.cache[filename] = (
        len(statement.cell),
        None,
        statement.cell.splitlines(keepends=True),
        filename,
    )
    with warnings.catch_warnings(action="ignore"):
        try:
            code = compile(ast.Module([statement.node], []), filename, "exec", dont_inherit=True)
        except SyntaxError as error:
            return Fault("exception", error=error)
        return guard.call(exec, code, namespace).fault


def _ignore(*args: Any, **kwargs: Any) -> None:
    pass
