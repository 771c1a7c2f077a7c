"""The one definition of "not written yet". It goes by the source, and calls nothing."""

import ast
import inspect
import re
from collections.abc import Mapping

from kit.language import _
from kit.learner_code.source import parsed, tree_of

_STATEMENT = re.compile(r"(return|print)\b\s*\S|(for|if|while)\b.*:$|[\w, ]+[-+|]?=[^=]")


def is_stub(function: object) -> bool:
    """Is its body only a docstring, `pass`, `...` or `raise NotImplementedError`?"""
    tree = tree_of(inspect.unwrap(function)) if inspect.isfunction(function) else None
    return tree is not None and is_stub_node(tree)


def is_stub_node(tree: ast.FunctionDef) -> bool:
    return all(map(is_placeholder, tree.body)) and code_in_quotes(tree) is None


def is_placeholder(statement: ast.AST) -> bool:
    match statement:
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
        case ast.Raise(ast.Name(name) | ast.Call(ast.Name(name), [] | [ast.Constant()])):
            return name == "NotImplementedError"
    return False


def code_in_quotes(tree: ast.FunctionDef) -> int | None:
    """The first line of a docstring that is a statement, as opposed to prose or an example."""
    for statement in tree.body:
        match statement:
            case ast.Expr(ast.Constant(str(text))):
                for number, line in enumerate(map(str.strip, text.splitlines()), statement.lineno):
                    line = re.sub(r"^.*?[.?!] +(?=return .*[<>=])", "", line)  # Typed right after the prose.
                    if _STATEMENT.match(line) and parsed(line + " pass" * line.endswith(":")).body:
                        return number
    return None


def unwritten(functions: Mapping[str, object]) -> dict[str, str]:
    """A kind line for each stub."""
    words = _("Your {name} isn't written yet. Write it, run its cell, then run this cell again.")
    return {name: words.format(name=name) for name, function in functions.items() if is_stub(function)}
