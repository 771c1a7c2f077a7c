"""Loops that are wrong on their face. They are named last, since no experiment shows them to be the cause."""

import ast
from collections.abc import Iterator

from kit.language import _
from kit.tutor.diagnosis.evidence import Evidence, Finding


def _loops_over_lists(evidence: Evidence) -> Iterator[tuple[ast.For, str]]:
    """Each loop that goes forward through a list of the failing case, with that list's name."""
    given = zip(evidence.parameters, evidence.failure.arguments, strict=False)
    for name in (name for name, value in given if isinstance(value, list | tuple) and value):
        ranges = [f"range({start}len({name}){end})" for start in ("", "0, ", "1, ") for end in ("", " - 1")]
        for loop in evidence.nodes:
            if isinstance(loop, ast.For) and ast.unparse(loop.iter) in (name, f"enumerate({name})", *ranges):
                yield loop, name


def removes_while_looping(evidence: Evidence) -> Finding | None:
    for loop, name in _loops_over_lists(evidence):
        inside = list(ast.walk(loop))
        if any(isinstance(node, ast.Break | ast.Return) for node in inside):
            continue
        for node in (node for node in inside if isinstance(node, ast.Call | ast.Delete)):
            if ast.unparse(node).startswith((f"{name}.remove(", f"{name}.pop(", f"del {name}[")):
                message = _(
                    "Line {line} removes items from {name} while the loop on line {loop} is going through "
                    "it. The later items move up, so the loop misses some. Build a new list instead.",
                    line=node.lineno,
                    name=name,
                    loop=loop.lineno,
                )
                return evidence.found("changed-while-looping", message, evidence.place(node.lineno))
    return None


def item_as_position(evidence: Evidence) -> Finding | None:
    for loop, name in _loops_over_lists(evidence):
        item = ast.unparse(loop.target)
        for node in ast.walk(loop) if ast.unparse(loop.iter) == name else ():
            uses = (f"{name}[{item}]", f"{name}[{item} ", f"{name}[{item}:", f"{name}.pop({item})")
            if isinstance(node, ast.Subscript | ast.Call) and ast.unparse(node).startswith(uses):
                message = _(
                    "{item} is an item of {name}, and not its position, but line {line} uses it as a "
                    "position.",
                    item=item,
                    name=name,
                    line=node.lineno,
                )
                return evidence.found("item-as-position", message, evidence.place(node.lineno))
    return None
