"""An exercise's solution with `___` where the idea lies."""

import ast
import re
from collections.abc import Iterator

from kit.language import _
from kit.tutor.exercise import Exercise
from kit.tutor.help import worked

GAP = "___"
MOST_CHOSEN = 4


def with_gaps(exercise: Exercise) -> str:
    pieces = split(exercise)
    return "".join(GAP if number % 2 else piece for number, piece in enumerate(pieces))


def split(exercise: Exercise) -> list[str]:
    """The solution cut into what is shown, what is left out, what is shown, and so on."""
    source = worked.whole(exercise)
    function = ast.parse(source).body[-1]
    assert isinstance(function, ast.FunctionDef)
    body = ast.Module(function.body, [])
    named = [exercise.gaps] if isinstance(exercise.gaps, str) else exercise.gaps
    hidden = [node for gap in named for node in _named(body, gap, exercise.name)] or _chosen(body)
    raw, pieces, done = source.encode(), [], 0  # Python counts columns in bytes.
    starts = [0, *(found.end() for found in re.finditer(b"\n", raw))]
    spans = {
        (
            starts[node.lineno - 1] + node.col_offset,
            starts[(node.end_lineno or 1) - 1] + (node.end_col_offset or 0),
        )
        for node in hidden
    }
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if start < done:  # Within a bigger gap.
            continue
        is_bare = (
            re.search(rb"[\w)\]]$", raw[:start]) and raw[start : start + 1] + raw[end - 1 : end] == b"()"
        )
        start, end = (start + 1, end - 1) if is_bare else (start, end)  # The brackets of any(x for ...) stay.
        pieces += [raw[done:start], raw[start:end]]
        done = end
    return [piece.decode() for piece in [*pieces, raw[done:]]]


def _named(body: ast.Module, gap: str, name: str) -> list[ast.expr]:
    """`gap` is an expression, or one with the part to leave out in [[ ]]."""
    readings = [(gap, gap)]
    for start in re.finditer(r"(?=\[\[)", gap):  # As in cells[[[row]]], it may not be the first pair.
        for end in re.finditer(r"(?=\]\])", gap):
            part = gap[start.start() + 2 : end.start()]
            readings.append((gap[: start.start()] + part + gap[end.start() + 2 :], part))
    for context, part in readings:
        if found := [inner for outer in _like(body, context) for inner in _like(outer, part)]:
            return [node for node in found if isinstance(node, ast.expr)]
    raise ValueError(_("The gap {gap} is not a part of the solution of {name}.", gap=repr(gap), name=name))


def _like(within: ast.AST, source: str) -> Iterator[ast.AST]:
    for text in (f"({source})", source):
        try:
            (statement,) = ast.parse(text.strip()).body
        except (SyntaxError, ValueError):
            continue
        wanted = statement.value if isinstance(statement, ast.Expr) else statement
        text = ast.unparse(wanted)
        yield from (n for n in ast.walk(within) if type(n) is type(wanted) and ast.unparse(n) == text)
        return


def _chosen(body: ast.Module) -> list[ast.expr]:
    """For an exercise that names no gaps: its tests and what it works out to return, or else its last sum."""
    nodes = sorted((n for n in ast.walk(body) if isinstance(n, ast.stmt)), key=lambda node: node.lineno)
    tests = [node.test for node in nodes if isinstance(node, ast.If | ast.While | ast.Assert)]
    returned = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    values = [value for node in nodes if isinstance(value := getattr(node, "value", None), ast.expr)]
    plain = ast.Name | ast.Constant
    ideas = [_heart(node) for node in tests + returned if not isinstance(node, plain)]
    return ideas[:MOST_CHOSEN] or [_heart(v) for v in values if not isinstance(v, plain)][-1:] or returned


def _heart(node: ast.expr) -> ast.expr:
    """Of a comprehension, only the test or the item, so that its shape is still there to see."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            return next(iter(inner.generators[-1].ifs), inner.elt)
    return node
