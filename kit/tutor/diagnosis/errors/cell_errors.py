"""A cell that stopped with an error, and the names that it therefore never made."""

import ast
import difflib
import re
import sys

from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.functions import own_nodes, parsed
from kit.tutor.diagnosis.errors import syntax
from kit.tutor.diagnosis.evidence import Finding
from kit.tutor.saved_work.cells import CodeCell, Notebook


def finding(opening: str, cell: CodeCell) -> Finding:
    """What stopped a cell, after a sentence about why that matters."""
    place = CodeLine.within(cell.source, cell.line, cell=cell.number) if cell.line else None
    if isinstance(cell.error, SyntaxError) and syntax.is_own(cell):
        mistake, cause, place = syntax.explain(cell)
    elif isinstance(cell.error, ImportError):
        mistake, cause = "failed-import", about_import(cell.error)
    elif isinstance(cell.error, NameError) and cell.error.name:
        mistake, name = "unknown-name", cell.error.name
        if (line_binding(cell, name) or 0) > (cell.line or 0):
            cause = _("It uses {name} above the line that makes it. Move that use further down.", name=name)
        else:
            cause = _("Python doesn't know the name {name}.", name=name)
    else:
        mistake, cause = "cell-stopped", _("Mend that line, or delete it, and run the cell again.")
    return Finding(mistake, f"{opening} {cause}", place=place, error=cell.error)


def about_import(error: ImportError) -> str:
    if missing := re.match(r"cannot import name '(\w+)' from '([\w.]+)'", str(error)):  # not text
        name, module = missing.groups()
        cause = _("The import fails, because {module} has nothing called {name}.", module=module, name=name)
        offered = dir(sys.modules.get(module))
    else:
        name, offered = error.name or "", ["kit", "kit.flower", "kit.banana", *sys.stdlib_module_names]
        if f"kit.{name}" in offered:
            return _(
                "The import fails, because {name} is inside kit. Write: from kit import {name}", name=name
            )
        cause = _("The import fails, because Python finds no module or file called {name}.", name=name)
    close = closest(name, offered)
    return f"{cause} {did_you_mean(close)}" if close else cause


def closest(name: str, offered: list[str], cutoff: float = 0.8) -> str | None:
    """The same letters in another case, or else a near spelling."""
    others = sorted(other for other in offered if other != name and not other.startswith("_"))
    same = [other for other in others if other.lower() == name.lower()]
    return next(iter(same or difflib.get_close_matches(name, others, 1, cutoff)), None)


def did_you_mean(name: str) -> str:
    return _("Did you mean {name}?", name=name)


def line_binding(cell: CodeCell, name: str) -> int | None:
    """The last line, outside any function, that gives the name a value."""
    if name not in cell.source:
        return None
    if not parsed(cell.source).body:
        binds = re.compile(
            rf"(def |class |import |from .* import .*\b|[\w, ]*\b(?={name}[\w, ]*=)){name}\b"
        )  # not text
        lines = [number for number, line in enumerate(cell.source.splitlines(), 1) if binds.match(line)]
        return max(lines, default=None)
    lines = []
    for top in parsed(cell.source).body:
        for node in [top] if isinstance(top, ast.FunctionDef | ast.ClassDef) else own_nodes(top):
            match node:
                case ast.Name(bound, ast.Store()) | ast.FunctionDef(bound) | ast.ClassDef(bound):
                    lines += [node.lineno] * (bound == name)
                case ast.alias(imported, alias):
                    lines += [node.lineno] * ((alias or imported.partition(".")[0]) == name)
    return max(lines, default=None)


def where_bound(notebook: Notebook, name: str) -> CodeLine | None:
    for cell in reversed(notebook.cells):
        if cell.ran and (line := line_binding(cell, name)):
            return CodeLine.within(cell.source, line, cell=cell.number)
    return None
