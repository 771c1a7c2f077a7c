"""The source of a learner's function, as a syntax tree."""

import ast
import linecache
import warnings
from collections.abc import Iterator
from functools import lru_cache


def tree_of(function: object) -> ast.FunctionDef | None:
    """None unless it was made with def, and Python still has its text."""
    code = getattr(function, "__code__", None)
    return _definitions(text_of(function)).get((code.co_name, code.co_firstlineno)) if code else None


@lru_cache(maxsize=256)
def _definitions(source: str) -> dict[tuple[str, int], ast.FunctionDef]:
    nodes = (node for node in ast.walk(parsed(source)) if isinstance(node, ast.FunctionDef))
    return {(n.name, min([n.lineno, *(above.lineno for above in n.decorator_list)])): n for n in nodes}


def text_of(function: object) -> str:
    """The whole cell or file in which it was written."""
    filename = getattr(getattr(function, "__code__", None), "co_filename", "")
    return "".join(linecache.getlines(filename, getattr(function, "__globals__", None)))


@lru_cache(maxsize=256)
def parsed(source: str) -> ast.Module:
    """Empty if Python can't read it. The tree is shared, so don't change it."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def own_nodes(node: ast.AST) -> Iterator[ast.AST]:
    """The node and all within it, except what is in inner functions."""
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.FunctionDef | ast.Lambda):
            yield from own_nodes(child)
