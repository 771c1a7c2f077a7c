"""A definition gone astray: the function that would run is not the one that was last written."""

import ast
import difflib
import re
from collections.abc import Iterator

from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.forms import brief
from kit.learner_code.functions import is_stub, is_stub_node, is_written_by_learner, parsed, tree_of
from kit.tutor import catalog
from kit.tutor.diagnosis.errors import cell_errors, syntax
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.saved_work.cells import CodeCell, Notebook


def newest_cell(notebook: Notebook, name: str) -> CodeCell | None:
    """The last cell that sets out to define a function of this name, whether or not it compiles."""
    header = rf"(?m)^[^\w#'\"]*(?:(?:async +)?(?i:def|define|function)\s*{name}\b|{name} *\(.*\) *: *$)"
    return next((cell for cell in reversed(notebook.cells) if _defines(cell, name, header)), None)


def _defines(cell: CodeCell, name: str, header: str) -> bool:
    if name not in cell.source:
        return False
    if not parsed(cell.source).body:
        return re.search(header, cell.source) is not None
    return definition_in(cell, name) is not None


def definition_in(cell: CodeCell, name: str) -> ast.FunctionDef | None:
    named = [n for n in parsed(cell.source).body if isinstance(n, ast.FunctionDef) and n.name == name]
    return named[-1] if named else None


def _newest_cells(evidence: Evidence) -> Iterator[tuple[str, CodeCell]]:
    """For the function and for each helper that it calls."""
    helpers = [f.__name__ for f in evidence.program.functions if f.__globals__.get(f.__name__) is f]
    for name in dict.fromkeys([evidence.name, *helpers]):
        if cell := newest_cell(evidence.notebook, name):
            yield name, cell


def is_missing(evidence: Evidence) -> bool:
    return not callable(evidence.function) or is_stub(evidence.function)


def edit_does_not_compile(evidence: Evidence) -> Finding | None:
    for name, cell in _newest_cells(evidence):
        if isinstance(cell.error, SyntaxError) and syntax.is_own(cell):
            mistake, cause, place = syntax.explain(cell)
            opening = _(
                "Python can't read the cell with your {name}, so none of that cell has run.", name=name
            )
            return Finding(mistake, f"{opening} {cause}", place=place, error=cell.error)
    return None


def edit_not_run(evidence: Evidence) -> Finding | None:
    for name, cell in _newest_cells(evidence):
        saved = None if cell.ran else definition_in(cell, name)
        running = tree_of(evidence.notebook.variables.get(name))
        if saved and not is_stub_node(saved) and not (running and ast.dump(running) == ast.dump(saved)):
            message = _(
                "You have changed {name}, but Python hasn't seen the change. Run its cell first, with "
                "Shift+Enter, then check again.",
                name=name,
            )
            return Finding("not-run", message)
    return None


def cell_stopped_early(evidence: Evidence) -> Finding | None:
    for name, cell in _newest_cells(evidence):
        tree = definition_in(cell, name)
        if tree and cell.error and cell.line and cell.line <= tree.lineno and not is_stub_node(tree):
            running = tree_of(evidence.notebook.variables.get(name))
            if not (running and ast.dump(running) == ast.dump(tree)):
                opening = _("The cell stopped with an error before Python had made your {name}.", name=name)
                return cell_errors.finding(opening, cell)
    return None


def name_reused(evidence: Evidence) -> Finding | None:
    name = evidence.name
    if callable(evidence.function) or name not in evidence.notebook.variables:
        return None
    cell = newest_cell(evidence.notebook, name)
    if not cell or not (tree := definition_in(cell, name)) or is_stub_node(tree):
        return None
    if tree.decorator_list and evidence.function is None:
        message = _("The decorator above {name} gives back None. It must return a function.", name=name)
        return Finding("missing-return", message, place=CodeLine.within(cell.source, tree.lineno - 1))
    message = _(
        "{name} is no longer your function: a later line gives that name to the value {value}. "
        "Choose another name there, then run your function's cell again.",
        name=name,
        value=brief(evidence.function),
    )
    return Finding("shadowed-name", message, place=cell_errors.where_bound(evidence.notebook, name))


def misspelled_name(evidence: Evidence) -> Finding | None:
    if not is_missing(evidence):
        return None
    name, exercises = evidence.name, catalog.everything()
    trees = [node for cell in evidence.notebook.cells for node in parsed(cell.source).body]
    if not trees:
        trees = [
            tree
            for v in evidence.notebook.variables.values()
            if is_written_by_learner(v) and (tree := tree_of(v))
        ]
    functions = [tree for tree in trees if isinstance(tree, ast.FunctionDef) and tree.name not in exercises]
    written = {tree.name.lower(): tree.name for tree in functions if not is_stub_node(tree)}
    for close in difflib.get_close_matches(name.lower(), written, cutoff=0.8):
        # Lessons have helpers such as `matches_once`, which are no misspelling.
        is_helper = f"{name}_" in close or f"_{name}" in re.sub("^(is|my|get)_", "", close)
        if not is_helper and difflib.get_close_matches(close, [*exercises, name], 1) == [name]:
            message = _(
                "You wrote a function called {written}, but the exercise is spelled {name}. "
                "Change the name after def, and run that cell again.",
                written=written[close],
                name=name,
            )
            return Finding("misspelled-name", message)
    return None
