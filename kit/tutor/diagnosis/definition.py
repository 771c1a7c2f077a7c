"""Trouble with the definition itself: it is missing, out of date, misplaced or unfinished."""

import ast
import difflib
import re
from collections.abc import Iterator

from kit.language import _
from kit.learner_code.cells import Cell, Notebook
from kit.learner_code.fault import Place
from kit.learner_code.forms import brief
from kit.learner_code.program import is_written_by_learner
from kit.learner_code.source import own_nodes, parsed, text_of, tree_of
from kit.learner_code.unwritten import code_in_quotes, is_placeholder, is_stub, is_stub_node
from kit.tutor import catalog
from kit.tutor.diagnosis.errors import cell_errors, syntax
from kit.tutor.diagnosis.evidence import Evidence, Finding


def newest_cell(notebook: Notebook, name: str) -> Cell | None:
    """The last cell that sets out to define a function of this name, whether or not it compiles."""
    header = rf"(?m)^[^\w#'\"]*(?:(?:async +)?(?i:def|define|function)\s*{name}\b|{name} *\(.*\) *: *$)"
    return next((cell for cell in reversed(notebook.cells) if _defines(cell, name, header)), None)


def _defines(cell: Cell, name: str, header: str) -> bool:
    if name not in cell.source:
        return False
    if not parsed(cell.source).body:
        return re.search(header, cell.source) is not None
    return _definition(cell, name) is not None


def _definition(cell: Cell, name: str) -> ast.FunctionDef | None:
    named = [n for n in parsed(cell.source).body if isinstance(n, ast.FunctionDef) and n.name == name]
    return named[-1] if named else None


def _newest_cells(evidence: Evidence) -> Iterator[tuple[str, Cell]]:
    """For the function and for each helper that it calls."""
    helpers = [f.__name__ for f in evidence.program.functions if f.__globals__.get(f.__name__) is f]
    for name in dict.fromkeys([evidence.name, *helpers]):
        if cell := newest_cell(evidence.notebook, name):
            yield name, cell


def _is_missing(evidence: Evidence) -> bool:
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
        saved = None if cell.ran else _definition(cell, name)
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
        tree = _definition(cell, name)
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
    if not cell or not (tree := _definition(cell, name)) or is_stub_node(tree):
        return None
    if tree.decorator_list and evidence.function is None:
        message = _("The decorator above {name} gives back None. It must return a function.", name=name)
        return Finding("missing-return", message, place=Place.within(cell.source, tree.lineno - 1))
    message = _(
        "{name} is no longer your function: a later line gives that name to the value {value}. "
        "Choose another name there, then run your function's cell again.",
        name=name,
        value=brief(evidence.function),
    )
    return Finding("shadowed-name", message, place=cell_errors.where_bound(evidence.notebook, name))


def misspelled_name(evidence: Evidence) -> Finding | None:
    if not _is_missing(evidence):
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
        is_helper = f"{name}_" in close or f"_{name}" in close
        if not is_helper and difflib.get_close_matches(close, [*exercises, name], 1) == [name]:
            message = _(
                "You wrote a function called {written}, but the exercise is spelled {name}. "
                "Change the name after def, and run that cell again.",
                written=written[close],
                name=name,
            )
            return Finding("misspelled-name", message)
    return None


def defined_inside_another(evidence: Evidence) -> Finding | None:
    never_returns = evidence.program.tree and not any(isinstance(n, ast.Return) for n in evidence.nodes)
    cells = evidence.notebook.cells if _is_missing(evidence) else ()
    if never_returns and not cells:  # The def may have been typed again, inside the stub.
        cells = [Cell(text_of(evidence.function))]
    for cell in (cell for cell in reversed(cells) if evidence.name in cell.source):
        for outer in parsed(cell.source).body:
            for inner in outer.body if isinstance(outer, ast.FunctionDef | ast.ClassDef) else ():
                if isinstance(inner, ast.FunctionDef) and inner.name == evidence.name:
                    message = _(
                        "Your {name} is indented, so it exists only inside {outer}. "
                        "Its def must start at the left edge.",
                        name=inner.name,
                        outer=getattr(outer, "name", ""),
                    )
                    return Finding("indentation", message, place=Place.within(cell.source, inner.lineno))
    return None


def code_outside(evidence: Evidence) -> Finding | None:
    """The stub is followed by lines that work on its parameters, and that don't just try it out."""
    tree = evidence.program.tree
    if not tree or not is_stub_node(tree):
        return None
    below = [one for one in parsed(text_of(evidence.function)).body if one.lineno > tree.lineno]
    names = [node for one in below for node in own_nodes(one) if isinstance(node, ast.Name)]
    first_uses = {node.id: node for node in reversed(names)}
    reads = any(isinstance(first_uses[n].ctx, ast.Load) for n in evidence.parameters if n in first_uses)
    if not reads or isinstance(below[0], ast.FunctionDef):
        return None
    if any(isinstance(n, ast.Name) and n.id == tree.name for n in ast.walk(below[0])):
        return None
    message = _(
        "Your code from line {line} on is not indented, so it is outside the function. Move it four spaces "
        "to the right, and delete raise NotImplementedError if it is still there.",
        line=below[0].lineno,
    )
    return Finding("code-outside", message, place=Place.within(text_of(evidence.function), below[0].lineno))


def code_in_docstring(evidence: Evidence) -> Finding | None:
    tree = evidence.program.tree
    if not tree or not all(map(is_placeholder, tree.body)) or not (line := code_in_quotes(tree)):
        return None
    message = _(
        "Your code on line {line} is between the triple quotes, where Python takes it for a description. "
        "Move it below the closing quotes, in the place of raise NotImplementedError.",
        line=line,
    )
    return Finding("code-in-docstring", message, place=evidence.place(line))


def not_written(evidence: Evidence) -> Finding | None:
    if not callable(evidence.function):
        return Finding(None, _("The notebook has no function of this name."), status="unsolved")
    if not is_stub(evidence.function):
        return None
    for cell in evidence.notebook.cells:
        tree = _definition(cell, evidence.name) if cell.ran and cell.number else None
        if tree and not is_stub_node(tree):
            message = _(
                "You wrote {name} in one place, but an empty {name} was run after it, and took its place. "
                "Delete the empty one, and run your own again.",
                name=evidence.name,
            )
            return Finding("defined-twice", message, place=Place.within(cell.source, tree.lineno))
    advice = _("Write your code in the function's cell, run that cell, then check again.")
    return Finding(None, advice, status="unsolved")


def gap_left(evidence: Evidence) -> Finding | None:
    """By the source, because IPython gives ___ a value."""
    for function, tree in evidence.program.trees.items():
        gaps = [n for n in ast.walk(tree) if syntax.GAP in (getattr(n, "id", None), getattr(n, "attr", None))]
        if gaps:
            line = min(getattr(gap, "end_lineno", 0) for gap in gaps)
            message = syntax.GAP_LEFT.format(line=line)
            return Finding("gap-left", message, place=evidence.place(line, function), status="failed")
    return None


def check_inside(evidence: Evidence) -> Finding | None:
    for function, tree in evidence.program.trees.items():
        for statement in tree.body:
            if isinstance(statement, ast.Return):  # What follows never runs, and does no harm.
                break
            for node in own_nodes(statement):
                if isinstance(node, ast.Call) and ast.unparse(node.func) == "kit.check":
                    message = _(
                        "The kit.check on line {line} is indented, so it is a part of your function. "
                        "It belongs outside: at the left edge below the function, or in a cell of its own.",
                        line=node.lineno,
                    )
                    return Finding("check-inside", message, place=evidence.place(node.lineno, function))
    return None
