"""Splits a notebook's cells into top-level statements, and works out what each defines. It runs nothing."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

_MAGIC = re.compile(
    r"^([ \t]*)(?:(?:\w+ *= *)?(?:!|%[A-Za-z%]).*|\?*[\w.]+\?+|\?+[\w.]+|pip3? install .*)$", re.M
)
_TIMED = re.compile(r"\A\s*%%(?:time|timeit|capture)\b.*")
_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda
_COMPREHENSIONS = ast.ListComp | ast.SetComp | ast.DictComp | ast.GeneratorExp


@dataclass(frozen=True)
class Statement:
    """A top-level statement, and the source of its cell."""

    node: ast.stmt
    cell: str

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @cached_property
    def uses(self) -> set[str]:
        """The notebook's variables that it may read, now or when one of its functions is called."""
        return _free_names(self.node)

    @cached_property
    def binds(self) -> set[str]:
        """The names that it gives a value."""
        names = set()
        for node in _run_at_once(self.node):
            if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
                names.add(node.id)
            elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
                names.add(node.name)
            elif isinstance(node, ast.alias):
                names.add(node.asname or node.name.partition(".")[0])
        return names

    @cached_property
    def alters(self) -> set[str]:
        """The names whose values it may change in place, as `cells.add(cell)` and `table[key] = 1` do."""
        return _altered(_run_at_once(self.node))

    @cached_property
    def aliases(self) -> list[tuple[str, str]]:
        """Each name that it may bind to another's value or a part of it, as `for row in board` does."""
        pairs = []
        for node in _run_at_once(self.node):
            match node:
                case ast.Assign(value=ast.Call(ast.Name())):  # such as list(board), which is a new one
                    continue
                case ast.Assign(targets, source):
                    pass
                case ast.For(target, source):
                    targets = [target]
                case _:
                    continue
            given = [name for target in targets for name in _names(target)]
            pairs += [(name, other) for name in given for other in _names(source).union(given)]
        return pairs

    @cached_property
    def calls(self) -> list[ast.Call]:
        return [node for node in _run_at_once(self.node) if isinstance(node, ast.Call)]

    @cached_property
    def side_effects(self) -> set[str]:
        """For a function: the notebook's variables that a call to it may change."""
        inside = list(ast.walk(self.node)) if isinstance(self.node, ast.FunctionDef) else []
        declared = {name for node in inside if isinstance(node, ast.Global) for name in node.names}
        return declared | (_altered(iter(inside)) & self.uses)

    @property
    def is_stub(self) -> bool:
        """Is it a function whose body is only a docstring, `pass`, `...` or `raise NotImplementedError`?"""
        return isinstance(self.node, ast.FunctionDef) and all(map(_is_filler, self.node.body))


@dataclass(frozen=True)
class Broken:
    """A function that Python can't read."""

    name: str
    problem: str
    line: int
    source: str


def parse_cells(cells: Sequence[str]) -> tuple[list[Statement], list[Broken]]:
    statements, broken = [], []
    for cell in _rejoined(cells):
        nodes, unreadable = parse_cell(cell)
        statements += [Statement(node, cell) for node in nodes]
        broken += unreadable
    return statements, broken


def parse_cell(cell: str) -> tuple[list[ast.stmt], list[Broken]]:
    """The statements that can be read. A syntax error costs only the statement that it is in."""
    if isinstance(nodes := _parse(cell), list):
        return nodes, []
    cell = _TIMED.sub("", cell)
    if cell.lstrip().startswith("%%"):  # The rest of the cell is in another language.
        return [], []
    cell = textwrap.dedent(_MAGIC.sub(r"\1pass", cell))
    if isinstance(nodes := _parse(cell), list):
        return nodes, []
    found: list[ast.stmt] = []
    broken = []
    for piece in _pieces(cell, r"(?<!\\\n)^(?=def |class |@)"):
        whole = _parse(piece)
        for part in (
            [piece] if isinstance(whole, list) else _pieces(piece, r"^(?!else|elif|except|finally)(?=\w)")
        ):
            if isinstance(nodes := _parse(part), list):
                found += nodes
            elif name := re.match(r"\s*def\s+(\w+)", part):
                line = getattr(nodes, "lineno", None) or 1
                source = "".join(part.split("\n")[line - 1 : line]).strip()
                broken.append(Broken(name[1], str(getattr(nodes, "msg", nodes)), line, source))
    return found, broken


def _parse(source: str) -> list[ast.stmt] | Exception:
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source)
            # Some syntax errors, such as a return outside a function, show only in compiling.
            compile(tree, "<cell>", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT, dont_inherit=True)
    except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
        return error
    return tree.body


def _pieces(source: str, boundary: str) -> Iterator[str]:
    """The source cut at each boundary. Each piece is padded so that its lines keep their numbers."""
    lines_before = 0
    for piece in re.split(boundary, source, flags=re.MULTILINE)[:2000]:
        if piece.strip():
            yield "\n" * lines_before + piece
        lines_before += piece.count("\n")


def _rejoined(cells: Sequence[str]) -> list[str]:
    """The cells, with a function that was split between two of them made whole again."""
    joined: list[str] = []
    for cell in cells:
        first_line = re.search(r"^[ \t]*[^#\s].*", cell, re.MULTILINE)
        if (
            joined
            and first_line
            and first_line[0][0] in " \t"
            and not first_line[0].lstrip().startswith("def ")
        ):
            whole = f"{joined[-1].rstrip()}\n{cell}"
            if re.search(r"^def ", joined[-1], re.MULTILINE) and isinstance(_parse(whole), list):
                joined[-1] = whole
                continue
        joined.append(cell)
    return joined


def _run_at_once(top: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a statement, apart from the insides of its functions, classes and comprehensions."""
    to_visit = [top]
    while to_visit:
        yield (node := to_visit.pop())
        if not isinstance(node, _SCOPES | _COMPREHENSIONS):
            to_visit += ast.iter_child_nodes(node)


def _names(top: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(top) if isinstance(node, ast.Name)}


def _free_names(top: ast.stmt) -> set[str]:
    names = _names(top)
    if isinstance(top, ast.FunctionDef):
        inside = [node for part in top.body for node in _run_at_once(part)]
        local = {node.id for node in inside if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store)}
        local |= {node.arg for node in ast.walk(top.args) if isinstance(node, ast.arg)}
        local -= {name for node in ast.walk(top) if isinstance(node, ast.Global) for name in node.names}
        outside = [node for part in (top.args, *top.decorator_list) for node in ast.walk(part)]
        return names - local | {node.id for node in outside if isinstance(node, ast.Name)}
    return names


def _altered(nodes: Iterator[ast.AST]) -> set[str]:
    names = set()
    for node in nodes:
        match node:
            case ast.Subscript(target, ctx=ast.Store() | ast.Del()) | ast.Attribute(target, ctx=ast.Store()):
                pass
            case ast.Expr(ast.Call(ast.Attribute(target))):
                pass
            case _:
                continue
        while isinstance(target, ast.Subscript | ast.Attribute | ast.Call):
            target = target.func if isinstance(target, ast.Call) else target.value
        if isinstance(target, ast.Name):
            names.add(target.id)
    return names


def _is_filler(node: ast.stmt) -> bool:
    if isinstance(node, ast.Raise):
        return "NotImplementedError" in ast.unparse(node)
    return isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
