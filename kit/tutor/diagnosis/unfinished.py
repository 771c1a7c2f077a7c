"""A function that is not written, not finished, or whose lines are in the wrong place."""

import ast
from textwrap import dedent

from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.functions import (
    code_in_quotes,
    is_placeholder,
    is_stub,
    is_stub_node,
    own_nodes,
    parsed,
    text_of,
)
from kit.tutor.diagnosis.definition import definition_in, is_missing, newest_cell
from kit.tutor.diagnosis.errors import syntax
from kit.tutor.diagnosis.evidence import Evidence, Finding
from kit.tutor.saved_work.cells import CodeCell


def defined_inside_another(evidence: Evidence) -> Finding | None:
    never_returns = evidence.program.tree and not any(isinstance(n, ast.Return) for n in evidence.nodes)
    cells = evidence.notebook.cells if is_missing(evidence) else ()
    if never_returns and not cells:  # The def may have been typed again, inside the stub.
        cells = [CodeCell(text_of(evidence.function))]
    for cell in (cell for cell in reversed(cells) if evidence.name in cell.source):
        for outer in parsed(cell.source).body:
            for inner in outer.body if isinstance(outer, ast.FunctionDef | ast.ClassDef) else ():
                if (
                    isinstance(inner, ast.FunctionDef)
                    and inner.name == evidence.name
                    and not _is_checked(inner, evidence)
                ):
                    message = _(
                        "Your {name} is indented, so it exists only inside {outer}. "
                        "Its def must start at the left edge.",
                        name=inner.name,
                        outer=getattr(outer, "name", ""),
                    )
                    return Finding("indentation", message, place=CodeLine.within(cell.source, inner.lineno))
    return None


def _is_checked(node: ast.FunctionDef, evidence: Evidence) -> bool:
    """A program may well define a function inside another, and check it there."""
    tree = evidence.program.tree
    return tree is not None and tree.lineno == node.lineno and ast.dump(tree) == ast.dump(node)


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
    return Finding(
        "code-outside", message, place=CodeLine.within(text_of(evidence.function), below[0].lineno)
    )


def split_over_cells(evidence: Evidence) -> Finding | None:
    """The function has no return, and the next cell has one that belongs to no function."""
    cells, own = list(evidence.notebook.cells), newest_cell(evidence.notebook, evidence.name)
    if not own or not evidence.program.tree or evidence.exercise.trial:
        return None
    if any(isinstance(node, ast.Return | ast.Yield) for node in evidence.nodes):
        return None
    at = max(at for at, cell in enumerate(cells) if cell is own)
    for cell in cells[at + 1 : at + 2]:
        if any(isinstance(node, ast.Return) for node in own_nodes(parsed(dedent(cell.source)))):
            message = _(
                "The last lines of {name} are in the next cell, but a function must be whole in one cell. "
                "Move them up into its cell, indented below the def.",
                name=evidence.name,
            )
            return Finding("code-outside", message, place=CodeLine.within(cell.source, 1, cell=cell.number))
    return None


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
        tree = definition_in(cell, evidence.name) if cell.ran and cell.number else None
        if tree and not is_stub_node(tree):
            message = _(
                "You wrote {name} in one place, but an empty {name} was run after it, and took its place. "
                "Delete the empty one, and run your own again.",
                name=evidence.name,
            )
            return Finding("defined-twice", message, place=CodeLine.within(cell.source, tree.lineno))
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
