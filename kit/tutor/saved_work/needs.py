"""Works out which of a notebook's statements can make a difference to some of its functions.

The others are not run, so boards, arenas and experiments cost nothing. In doubt a statement is needed:
that costs only time, since whatever runs is kept from doing harm.
"""

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from importlib.machinery import ModuleSpec, PathFinder

from kit.learner_code.fault import is_library
from kit.tutor.saved_work.cells import CodeCell, Statement

FILES = "<files>"  # Stands for all that lies outside the notebook, as if it were one more variable.
CHANCE = "<chance>"  # Stands for the state of `random`, once the notebook has seeded it.
REACH_FILES = {"open", "get_ipython", "__import__"}
REACH_ANY_NAME = {"exec", "eval", "globals", "locals", "vars", "__builtins__", "builtins", "__main__"}
FOR_MAGICS = {"run_line_magic", "run_cell_magic", "system", "getoutput"}  # What IPython turns % and ! into.
LAST_VALUES = {"_", "Out"}
CHANGE_ANY_NAME = {"run", "reset", "reset_selective", "xdel", "pylab", "time"}  # Magics.
# What is imported from these reads no file, and keeps nothing that one cell could leave for another.
SELF_CONTAINED = {
    *("kit", "__future__", "bisect", "collections", "copy", "dataclasses", "enum", "functools", "heapq"),
    *("itertools", "math", "matplotlib", "operator", "pprint", "random", "re", "statistics", "string"),
    *("time", "typing"),
}


@dataclass(frozen=True)
class Needs:
    """For each cell, the statements to run; and the variables, or FILES, that they depend on."""

    statements: list[list[Statement]]
    names: set[str]


def needs_of(wanted: Collection[str], cells: Sequence[CodeCell]) -> Needs:
    everything = [statement for cell in cells for statement in cell.statements]
    unbound = LAST_VALUES.difference(*(statement.binds for statement in everything))
    if any(statement.names & (REACH_ANY_NAME | unbound) or _runs_here(statement) for statement in everything):
        return Needs([list(cell.statements) for cell in cells], {FILES}.union(*(s.names for s in everything)))
    reach, changeable = _reach(everything), _changeable(everything)
    _add_chance(reach)
    names, chosen = set(wanted), set[Statement]()

    def matters(statement: Statement) -> bool:
        changes = set() if only_defines(statement) else reach[statement] & changeable
        is_broken = not statement.data and isinstance(statement.code, SyntaxError)
        return bool((statement.binds | changes) & names) or _binds_unknown_names(statement) or is_broken

    # A chosen statement brings in more names, and they more statements, so go on until nothing is added.
    while True:
        count = len(chosen)
        for cell in reversed(cells):
            for statement in _needed_in(cell, matters):
                chosen.add(statement)
                names |= reach[statement]
        if len(chosen) == count:
            return Needs([[one for one in cell.statements if one in chosen] for cell in cells], names)


def _needed_in(cell: CodeCell, matters: Callable[[Statement], bool]) -> Iterator[Statement]:
    """From the bottom: the statements that matter, and those above them whose failure would end the cell."""
    if cell.magic and any(map(matters, cell.statements)):
        yield from cell.statements
    is_above_one = False
    for statement in reversed(cell.statements):
        if matters(statement) or (is_above_one and not _is_sure_to_work(statement)):
            is_above_one = True
            yield statement


def _reach(statements: list[Statement]) -> dict[Statement, set[str]]:
    """The names that each statement mentions, and those of the functions that it mentions, and so on."""
    reach = {statement: _mentioned(statement) for statement in statements}
    # For each name, what its definition mentions.
    behind = defaultdict[str, set[str]](set)
    for statement in statements:
        if only_defines(statement) or statement.imports:
            for name in statement.binds:
                behind[name] |= reach[statement]
    for name in _unbound_names_from_files(reach):
        behind[name].add(FILES)
    for names in reach.values():
        to_visit = list(names)
        while to_visit:
            added = behind[to_visit.pop()] - names
            names |= added
            to_visit += added
    return reach


def _add_chance(reach: dict[Statement, set[str]]) -> None:
    """After a seed, each draw decides what the next one gives. A def alone draws nothing."""
    dice = {name for statement in reach if "random" in statement.imports for name in statement.binds}
    if any("seed" in ast.unparse(statement.node) for statement in reach if statement.names & dice):
        for statement, names in reach.items():
            if names & dice and not only_defines(statement):
                names.add(CHANCE)


def _mentioned(statement: Statement) -> set[str]:
    if statement.names & REACH_FILES or statement.imports - SELF_CONTAINED:
        return statement.names | {FILES}
    return set(statement.names)


def _unbound_names_from_files(mentioned: dict[Statement, set[str]]) -> set[str]:
    """After `from helpers import *` or `%run`, a name that no statement binds may come from a file."""
    if not any(_binds_unknown_names(statement) and FILES in names for statement, names in mentioned.items()):
        return set()
    bound = [statement.binds for statement in mentioned]
    return set[str]().union(*mentioned.values()).difference(vars(builtins), *bound)


def _changeable(statements: list[Statement]) -> set[str]:
    """The names whose values a statement may change just by mentioning them, as `rows.append(row)` does."""
    names = {FILES, CHANCE}
    for statement in statements:
        if not (only_defines(statement) or _is_constant(statement)):
            names |= statement.binds
        for node in statement.nodes:
            if isinstance(node, ast.Global):
                names.update(node.names)
            elif isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load):
                names |= {n.id for n in ast.walk(node.value) if isinstance(n, ast.Name)} & statement.names
    return names


def only_defines(statement: Statement) -> bool:
    """Is it a plain def, which runs nothing and keeps nothing between calls, or as harmless an import?"""
    if isinstance(node := statement.node, ast.FunctionDef):
        defaults = [*node.args.defaults, *filter(None, node.args.kw_defaults)]
        return not node.decorator_list and all(isinstance(value, ast.Constant) for value in defaults)
    return isinstance(node, ast.Import | ast.ImportFrom) and statement.imports <= SELF_CONTAINED


def _is_constant(statement: Statement) -> bool:
    plain = ast.Assign | ast.Constant | ast.Tuple | ast.UnaryOp | ast.USub | ast.expr_context
    return not statement.data and all(
        isinstance(node, plain) or (isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
        for node in statement.nodes
    )


def _is_sure_to_work(statement: Statement) -> bool:
    """Big data and big libraries take long to load, so they wait until something uses them."""
    if isinstance(node := statement.node, ast.Import):
        found = [_spec_of(name) for name in statement.imports - sys.stdlib_module_names]
        is_simple = all("." not in one.name or one.name == "matplotlib.pyplot" for one in node.names)
        return is_simple and bool(found) and all(spec and is_library(spec.origin or "") for spec in found)
    return bool(statement.data)


def _spec_of(name: str) -> ModuleSpec | None:
    """Searching for a module that is loaded already would take most of a check's time in a browser."""
    return getattr(sys.modules.get(name), "__spec__", None) or PathFinder.find_spec(name)


def _binds_unknown_names(statement: Statement) -> bool:
    if isinstance(statement.node, ast.ImportFrom) and statement.node.module == "__future__":
        return True
    return "*" in statement.binds or any(magic[0] in CHANGE_ANY_NAME for magic in statement.magics)


def _runs_here(statement: Statement) -> bool:
    """`%run -i` gives a file the notebook's own variables, and the shell itself holds them."""
    if "get_ipython" not in statement.names:
        return False
    uses = [getattr(node, "id", None) or getattr(node, "attr", None) for node in statement.nodes]
    if uses.count("get_ipython") > sum(use in FOR_MAGICS for use in uses):
        return True
    return any(name == "run" and re.search(r"(^| )-i |\.ipy", line) for name, line, *_ in statement.magics)
