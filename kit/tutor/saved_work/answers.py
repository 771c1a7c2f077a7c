"""Which exercises a notebook answers, as far as its text tells. Nothing is run."""

import ast
import builtins
import difflib
import inspect
import re
import sys
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from kit.learner_code.fault import KIT_FOLDER
from kit.learner_code.functions import is_stub, is_stub_node
from kit.tutor import catalog
from kit.tutor.saved_work.cells import Statement, magic_in, parse, run_at_once
from kit.tutor.saved_work.files import TEXT_CELL

DEF = re.compile(r"^\W*def[ \t]+(\w+)", re.MULTILINE | re.IGNORECASE)
NOT_RUN = re.compile(rf"\A\s*(?:{TEXT_CELL}|%%timeit\b.*\n)")


def is_answer(value: Any) -> bool:
    """Is it a function that has been written, and not just the kit's own?"""
    if not callable(value) or inspect.isbuiltin(value):
        return False
    code = getattr(inspect.unwrap(value), "__code__", None)
    return not (code and code.co_filename.startswith(KIT_FOLDER)) and not is_stub(value)


def written_in(cells: Sequence[str], lesson: str | None = None) -> dict[str, bool]:
    """The exercises that the cells define, each with whether it is written or still a stub."""
    known, defined = catalog.everything(), {}
    checked = {name for cell in cells for name in re.findall(r"\bcheck\(\s*(\w+)", cell)}
    checked |= {name for name, exercise in known.items() if exercise.lesson == lesson}
    for cell in sorted(cells, key=lambda cell: not cell.startswith(TEXT_CELL)):
        parsed = parse(NOT_RUN.sub("", cell))
        for name in DEF.findall(parsed.source):
            if parsed.error and name in known:
                defined[name] = True
            elif name not in known and (meant := meant_by(name)):
                defined.setdefault(meant, False)
        for statement in parsed.statements:
            if _brings_unknown_names(statement):
                written = {name for other in cells if "%%" in other for name in DEF.findall(other)}
                defined |= dict.fromkeys(sorted((checked | written) & known.keys()), True)
            for name in sorted(statement.binds & known.keys()):
                if _makes_function(statement, name in checked):
                    node = statement.node
                    defined[name] = not (isinstance(node, ast.FunctionDef) and is_stub_node(node))
    return defined


def _makes_function(statement: Statement, is_checked: bool) -> bool:
    """`wanted = {"red"}` and `for matches in ...` only use an exercise's name for something else."""
    for node in run_at_once(statement.node):
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                return True
            case ast.ImportFrom() if _is_from_a_helper(node):
                return True
            case ast.Assign(_, value) | ast.AnnAssign(_, _, value):
                if is_checked or isinstance(value, ast.Lambda | ast.Name | ast.Attribute):
                    return True
                maker = ast.unparse(value.func) if isinstance(value, ast.Call) else "set"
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
    return (node.module or "").partition(".")[0] not in {"kit", *sys.stdlib_module_names}


def meant_by(name: str) -> str | None:
    """The exercise that this may be a misspelling of."""
    return _nearest(name.lower(), tuple(catalog.everything()))


@lru_cache(maxsize=1024)
def _nearest(name: str, known: tuple[str, ...]) -> str | None:
    return next(iter(difflib.get_close_matches(name, known, 1, 0.85)), None)
