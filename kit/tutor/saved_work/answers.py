"""Which exercises a notebook answers: first by its text alone, and then by the values that it defines."""

import ast
import builtins
import difflib
import inspect
import re
import sys
from collections.abc import Sequence, Set
from functools import lru_cache
from typing import Any, cast

from kit.learner_code.fault import KIT_FOLDER
from kit.learner_code.functions import file_of, is_stub, is_stub_node
from kit.tutor import catalog
from kit.tutor.help.worked import is_as_handed_out
from kit.tutor.saved_work.cells import TEXT_CELL, Statement, defs_in, magic_in, parse, run_at_once

_NOT_RUN = re.compile(rf"\A\s*(?:{TEXT_CELL}|%%timeit\b.*\n)")


def is_answer(value: Any) -> bool:
    """Is it a function that has been written, and not just the kit's own?"""
    if not callable(value) or inspect.isbuiltin(value):
        return False
    return not file_of(inspect.unwrap(value)).startswith(KIT_FOLDER) and not is_stub(value)


def as_code(cells: Sequence[str]) -> list[str]:
    """The cells as plain code, even those that were turned to Markdown or only timed.

    The Markdown ones come first, so that a definition in a real code cell wins.
    """
    text_first = sorted(cells, key=lambda cell: not cell.startswith(TEXT_CELL))
    return [_NOT_RUN.sub("", cell) for cell in text_first]


def written_in(cells: Sequence[str], lesson: str | None = None) -> dict[str, bool]:
    """The exercises that the cells define, each with whether it is written or still a stub."""
    known = catalog.everything()
    # Even a check that is commented out shows which exercises the notebook is about.
    expected = {name for cell in cells for name in re.findall(r"\bcheck\(\s*(\w+)", cell)}
    expected |= {name for name, exercise in known.items() if exercise.lesson == lesson}
    defined: dict[str, bool] = {}
    for parsed in map(parse, as_code(cells)):
        for name in defs_in(parsed.source):
            if parsed.error and name in known:
                defined[name] = True
            elif name not in known and (meant := meant_by(name)):
                defined.setdefault(meant, False)
        for statement in parsed.statements:
            defined |= _defined_by(statement, known.keys(), expected, cells)
    return defined


def _defined_by(
    statement: Statement, known: Set[str], expected: set[str], cells: Sequence[str]
) -> dict[str, bool]:
    defined = {}
    if _brings_unknown_names(statement):
        # A cell such as `%%writefile` holds the file that the names come from.
        in_written_files = {name for cell in cells if "%%" in cell for name in defs_in(cell)}
        defined = dict.fromkeys(sorted((expected | in_written_files) & known), True)
    for name in sorted(statement.binds & known):
        if _makes_function(statement, name in expected):
            node = statement.node
            is_unwritten = isinstance(node, ast.FunctionDef) and (
                is_stub_node(node) or is_as_handed_out(node)
            )
            defined[name] = not is_unwritten
    return defined


def _makes_function(statement: Statement, is_expected: bool) -> bool:
    """`wanted = {"red"}` and `for matches in ...` only use an exercise's name for something else."""
    for node in run_at_once(statement.node):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return True
            case ast.ImportFrom() if _is_from_a_helper(node):
                return True
            case ast.Assign(_, value) | ast.AnnAssign(_, _, value):
                if is_expected or isinstance(value, ast.Lambda | ast.Name | ast.Attribute):
                    return True
                if not isinstance(value, ast.Call):
                    continue
                # A call may make a function, unless it is to a builtin or to another exercise.
                maker = ast.unparse(value.func)
                if maker.startswith("functools.") or (maker.isidentifier() and not hasattr(builtins, maker)):
                    return maker not in catalog.everything()
    return False


def _brings_unknown_names(statement: Statement) -> bool:
    if isinstance(node := statement.node, ast.ImportFrom):
        return "*" in statement.binds and _is_from_a_helper(node)
    match node:
        case ast.Expr(ast.Call(ast.Name("exec"))):
            return True
    return magic_in(node)[:1] == ["run"]


def _is_from_a_helper(node: ast.ImportFrom) -> bool:
    """A module that is neither the kit's nor Python's may be the learner's own."""
    return (node.module or "").partition(".")[0] not in {"kit", *sys.stdlib_module_names}


def calls_a_stub(cells: Sequence[str], name: str) -> bool:
    """Does the function of this name lead to one that is not written yet?"""
    statements = (statement for cell in cells for statement in parse(cell).statements)
    defs = {one.node.name: one for one in statements if isinstance(one.node, ast.FunctionDef)}
    reached = [name] if name in defs else []
    for caller in reached:
        reached += sorted((defs[caller].names & defs.keys()) - set(reached))
    return any(is_stub_node(cast(ast.FunctionDef, defs[one].node)) for one in reached)


def meant_by(name: str) -> str | None:
    """The exercise that this may be a misspelling of."""
    return _nearest(name.lower(), tuple(catalog.everything()))


@lru_cache(maxsize=1024)
def _nearest(name: str, known: tuple[str, ...]) -> str | None:
    return next(iter(difflib.get_close_matches(name, known, 1, 0.85)), None)
