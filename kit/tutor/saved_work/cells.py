"""A notebook's code cells, and their top-level statements as IPython reads them. Nothing is run."""

import ast
import hashlib
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from inspect import CO_COROUTINE
from types import CodeType
from typing import Any, cast

from kit.learner_code.functions import names_in, try_compile

TEXT_CELL = "%%markdown\n"  # Begins a text cell that holds only code. One stray key makes such a cell.
BIG_DATA = 50_000  # Characters. Parsing a literal takes hundreds of bytes for each of them.
RUN_THEIR_CODE = ("time", "capture", "prun")  # Magics whose code defines names as if they were not there.

_DEF = re.compile(r"^[^\w#\n]*def[ \t]+(\w+)", re.MULTILINE | re.IGNORECASE)
_DATA = re.compile(r"^(\w+) *= *[\[({].*(?:\n(?![A-Za-z_@#%!]).*)*+", re.MULTILINE)
_PLAIN_VALUES = re.compile(r"""(?:[\d\s,.:eE+\-\[\](){}]++|"[^"\\\n]*+"|'[^'\\\n]*+'|True|False|None)*+""")
_SCOPES = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef | ast.Lambda | ast.comprehension


@dataclass(frozen=True)
class CodeCell:
    """A code cell, and what came of running it."""

    source: str  # As Python got it: magics are transformed, and lines keep their numbers.
    error: BaseException | None = None  # What stopped it. A SyntaxError means that none of it ran.
    line: int | None = None  # The cell's own line that was running then.
    number: int | str | None = None  # Its place among the saved code cells, from 1. In a kernel, as "[4]".
    ran: bool = True  # False for text that is saved, but that the running kernel has not been given.
    statements: Sequence["Statement"] = ()
    magic: "Statement | None" = None  # Runs all the statements, if they are the body of `%%capture`.

    def as_run(
        self, number: int | str | None, error: BaseException | None = None, line: int | None = None
    ) -> "CodeCell":
        """The cell after a run that ended so. Its own syntax error comes before any other."""
        if self.error:
            return replace(self, number=number)
        return replace(self, number=number, error=error, line=line)


@dataclass(frozen=True)
class Notebook:
    """The cells, oldest first, and the variables that they left."""

    cells: Sequence[CodeCell] = ()
    variables: Mapping[str, Any] = field(default_factory=dict)
    saved: Sequence[str] = ()  # Beside a running kernel: the saved code cells from the top, run or not.


@dataclass(frozen=True, eq=False)
class Statement:
    """A top-level statement. If it only names a big literal, `data` has its text and `node` leaves it out."""

    node: ast.stmt
    filename: str
    data: str = ""

    @cached_property
    def code(self) -> CodeType | SyntaxError:
        """Some syntax errors, such as a return outside a function, stop only their own statement."""
        module = ast.Module([self.node], [])
        return cast(
            CodeType | SyntaxError, try_compile(module, self.filename, ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        )

    @property
    def awaits(self) -> bool:
        return isinstance(self.code, CodeType) and bool(self.code.co_flags & CO_COROUTINE)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(ast.walk(self.node))

    @cached_property
    def names(self) -> set[str]:
        """The notebook's variables that it mentions, in its functions too. The compiler knows the scopes."""
        if self.data or isinstance(self.code, SyntaxError):
            return self.binds
        mentioned = {node.id for node in self.nodes if isinstance(node, ast.Name)}
        # A magic's line is code too, or may have a {variable} in it.
        in_magics = re.findall(r"\w+", " ".join(magic[1] for magic in self.magics))
        return self.binds | (mentioned & names_in(self.code)) | set(in_magics)

    @cached_property
    def magics(self) -> list[list[str]]:
        return [magic for node in self.nodes if isinstance(node, ast.Call) and (magic := magic_in(node))]

    @cached_property
    def binds(self) -> set[str]:
        """The names that it gives a value, or deletes."""
        names = set()
        for node in run_at_once(self.node):
            match node:
                case ast.Name(name, ast.Store() | ast.Del()):
                    names.add(name)
                case ast.alias(name, other):
                    names.add(other or name.partition(".")[0])
                case _ if isinstance(given := getattr(node, "name", None), str):  # def, class, except, case
                    names.add(given)
        return names

    @cached_property
    def imports(self) -> set[str]:
        """The top-level packages that it imports from, in its functions too."""
        modules = []
        for node in self.nodes:
            if isinstance(node, ast.Import):
                modules += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom):
                modules.append(node.module or "")
        return {module.partition(".")[0] for module in modules}


@lru_cache(maxsize=1024)
def parse(cell: str) -> CodeCell:
    """The cell before it is run, so its only error can be a SyntaxError."""
    source, data = _without_big_data(re.sub(r"\A\s*\n", "", cell))
    filename = f"<cell {hashlib.sha256(source.encode(errors='replace')).hexdigest()[:12]}>"  # not text
    if source.startswith("%%markdown"):
        return CodeCell("")
    tree = try_compile(source, filename, ast.PyCF_ONLY_AST)
    if isinstance(tree, SyntaxError):
        source = _transformed(source)
        tree = try_compile(source, filename, ast.PyCF_ONLY_AST)
    if isinstance(tree, SyntaxError):
        return CodeCell(source, tree, tree.lineno)
    if "get_ipython" in source and (plain := _without_timers(source, tree)) != source:
        captures = magic_in(tree.body[0])[:1] == ["capture"]
        return replace(parse(plain), magic=Statement(tree.body[0], filename)) if captures else parse(plain)
    statements = tuple(Statement(node, filename, data.get(node.lineno, "")) for node in tree.body)
    return CodeCell(source, statements=statements)


def defs_in(cell: str) -> list[str]:
    """The names that follow a `def`, outside comments. The cell need not compile."""
    return _DEF.findall(cell)


def magic_in(node: ast.AST) -> list[str]:
    """The name, the line and any body, if this is IPython's translation of a magic."""
    match node.value if isinstance(node, ast.Expr) else node:
        case ast.Call(ast.Attribute(_, "run_line_magic" | "run_cell_magic"), [_, _, *_] as given):
            return [str(getattr(argument, "value", "")) for argument in given]
    return []


def run_at_once(top: ast.AST) -> Iterator[ast.AST]:
    """The nodes of a statement, apart from the insides of its functions and classes."""
    to_visit = [top]
    while to_visit:
        node = to_visit.pop()
        yield node
        if not isinstance(node, _SCOPES):
            to_visit += ast.iter_child_nodes(node)


def _transformed(source: str) -> str:
    from IPython.core.inputtransformer2 import TransformerManager  # Plain Python should not wait for it.

    try:
        return str(TransformerManager().transform_cell(source))
    except Exception:  # Its tokenizer gave up. Python's own complaint is the clearer one.
        return source


def _without_timers(source: str, tree: ast.Module) -> str:
    """The source with the code of `%time` and its like in their place, on the lines where it was typed."""
    lines = source.split("\n")
    for node in tree.body:
        name, line, *body = magic_in(node) or ["", ""]
        if name in RUN_THEIR_CODE and node.lineno == node.end_lineno:
            output = name == "capture" and next(filter(str.isidentifier, line.split()), "")
            head = f"{output} = [...]" if output else f"# %%{name}"
            lines[node.lineno - 1] = f"{head}\n{body[0].rstrip()}" if body else line
    return "\n".join(lines)


def _without_big_data(source: str) -> tuple[str, dict[int, str]]:
    """The source with `...` for each big literal, and the statements that were so shortened, by line."""
    data = {}

    def shortened(match: re.Match[str]) -> str:
        if len(match[0]) < BIG_DATA or not _PLAIN_VALUES.fullmatch(match[0].partition("=")[2]):
            return match[0]
        data[source.count("\n", 0, match.start()) + 1] = match[0]
        return f"{match[1]} = ..." + "\n" * match[0].count("\n")

    return _DATA.sub(shortened, source) if len(source) > BIG_DATA else source, data
