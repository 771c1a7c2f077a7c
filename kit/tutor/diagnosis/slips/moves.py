"""Edits that change a line's indentation. Each yields a block in which lines have moved."""

import ast
from collections.abc import Iterator
from copy import copy


def _with(node: ast.AST, body: list[ast.stmt], moved: ast.stmt | None = None) -> ast.stmt:
    changed = copy(node)
    vars(changed).update(body=body, **({"moved": moved} if moved else {}))
    assert isinstance(changed, ast.stmt)
    return changed


def _body(node: ast.AST) -> list[ast.stmt]:
    return node.body if isinstance(node, ast.FunctionDef | ast.For | ast.While | ast.If) else []


def _taking_in(loop: ast.stmt, lines: list[ast.stmt]) -> Iterator[ast.stmt]:
    """The loop with the lines at its end, or at the end of a loop that it ends with."""
    if isinstance(loop, ast.For | ast.While) and not loop.orelse:
        yield _with(loop, [*loop.body, *lines])
        yield from (_with(loop, [*loop.body[:-1], inner]) for inner in _taking_in(loop.body[-1], lines))


def into_the_loop(node: ast.AST) -> Iterator[ast.AST]:
    body = _body(node)
    for at, loop in enumerate(body):
        for end in range(at + 2, min(at + 4, len(body)) + 1):
            if not isinstance(body[end - 1], ast.Return):
                for longer in _taking_in(loop, body[at + 1 : end]):
                    yield _with(node, [*body[:at], longer, *body[end:]], body[at + 1])


def out_of_the_block(node: ast.AST) -> Iterator[ast.AST]:
    body = _body(node)
    for at, block in enumerate(body):
        if len(inner := _body(block)) > 1 and not getattr(block, "orelse", True):
            yield _with(node, [*body[:at], _with(block, inner[:-1]), inner[-1], *body[at + 1 :]], inner[-1])


def made_on_each_call(node: ast.AST) -> Iterator[ast.AST]:
    """A collection that the function fills, but that comes from outside or from a default, starts empty."""
    if not isinstance(node, ast.FunctionDef):
        return
    own = {one.arg for one in node.args.args[: len(node.args.args) - len(node.args.defaults)]}
    own |= {n.id for n in ast.walk(node) if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    for part in ast.walk(node):
        match part:
            case ast.Attribute(ast.Name(name), "append" | "add" as method) if name not in own:
                empty = ast.parse(f"{name} = {'set()' if method == 'add' else '[]'}").body
                yield _with(node, [*empty, *node.body])
