"""Trouble that shows before any call: the function is not the one last written, or it is unfinished."""

import ast
import difflib
import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from textwrap import dedent

from kit.language import _
from kit.learner_code.fault import CodeLine
from kit.learner_code.forms import brief
from kit.learner_code.functions import (
    code_in_quotes,
    is_stub,
    is_stub_node,
    is_written_by_learner,
    own_nodes,
    parsed,
    text_of,
    tree_of,
    working_lines,
)
from kit.tutor import catalog
from kit.tutor.diagnosis import cell_errors, returns
from kit.tutor.diagnosis.evidence import Evidence, Finding, Findings, labelled, variables_in
from kit.tutor.help.worked import is_as_handed_out
from kit.tutor.saved_work.cells import CodeCell, Notebook


def newest_cell(notebook: Notebook, name: str) -> CodeCell | None:
    """The last cell that sets out to define a function of this name, whether or not it compiles."""
    header = rf"(?m)^[^\w#'\"]*(?:(?:async +)?(?i:def|define|function)\s*{name}\b|{name} *\(.*\) *: *$)"
    for cell in (cell for cell in reversed(notebook.cells) if name in cell.source):
        if _last_def(cell, name) or (not parsed(cell.source).body and re.search(header, cell.source)):
            return cell
    return None


def _last_def(cell: CodeCell, name: str) -> ast.FunctionDef | None:
    named = [n for n in parsed(cell.source).body if isinstance(n, ast.FunctionDef) and n.name == name]
    return named[-1] if named else None


def _written_def(cell: CodeCell, name: str) -> ast.FunctionDef | None:
    """The cell's function of this name, unless it is still a stub."""
    tree = _last_def(cell, name)
    return tree if tree and not is_stub_node(tree) else None


def _is_in_use(tree: ast.FunctionDef, notebook: Notebook) -> bool:
    running = tree_of(notebook.variables.get(tree.name))
    return running is not None and (running is tree or ast.dump(running) == ast.dump(tree))


def _is_missing(evidence: Evidence) -> bool:
    return not callable(evidence.function) or is_stub(evidence.function)


NOT_RUN = labelled("not-run", _("Changing a cell without running it"))
SHADOWED_NAME = labelled("shadowed-name", _("Giving a variable the name of a function that is needed"))
MISSPELLED_NAME = labelled("misspelled-name", _("Misspelling the function's name"))


def edit_not_in_use(evidence: Evidence) -> Findings:
    """Python hasn't made the newest version of the function, or of a helper that it calls."""
    helpers = [f.__name__ for f in evidence.program.functions if f.__globals__.get(f.__name__) is f]
    for name in dict.fromkeys([evidence.name, *helpers]):
        if not (cell := newest_cell(evidence.notebook, name)):
            continue
        if cell_errors.does_not_compile(cell):
            opening = _("Python can't read the cell with your {name}, so none of that cell has run.")
            yield cell_errors.explain(opening.format(name=name), cell)
        tree = _written_def(cell, name)
        if not tree or _is_in_use(tree, evidence.notebook):
            continue
        if not cell.ran:
            message = _(
                "You have changed {name}, but Python hasn't seen the change. Run its cell first, with "
                "Shift+Enter, then check again."
            )
            yield Finding(NOT_RUN, message.format(name=name))
        elif cell.error and cell.line and cell.line <= tree.lineno:
            opening = _("The cell stopped with an error before Python had made your {name}.", name=name)
            yield cell_errors.explain(opening, cell)


def name_reused(evidence: Evidence) -> Findings:
    name = evidence.name
    if callable(evidence.function) or name not in evidence.notebook.variables:
        return
    cell = newest_cell(evidence.notebook, name)
    if not cell or not (tree := _written_def(cell, name)):
        return
    if tree.decorator_list and evidence.function is None:
        message = _("The decorator above {name} gives back None. It must return a function.", name=name)
        yield Finding(returns.MISSING_RETURN, message, place=CodeLine.within(cell.source, tree.lineno - 1))
    else:
        message = _(
            "{name} is no longer your function: a later line gives that name to the value {value}. "
            "Choose another name there, then run your function's cell again."
        )
        place = cell_errors.where_last_made(evidence.notebook, name)
        yield Finding(SHADOWED_NAME, message.format(name=name, value=brief(evidence.function)), place=place)


def misspelled_name(evidence: Evidence) -> Findings:
    if not _is_missing(evidence):
        return
    name, exercises = evidence.name, catalog.everything()
    written = {one.lower(): one for one in _written_functions(evidence.notebook) if one not in exercises}
    for close in difflib.get_close_matches(name.lower(), written, cutoff=0.8):
        # Lessons have helpers such as `matches_once`, which are no misspelling.
        is_helper = f"{name}_" in close or f"_{name}" in re.sub("^(is|my|get)_", "", close)
        if not is_helper and difflib.get_close_matches(close, [*exercises, name], 1) == [name]:
            message = _(
                "You wrote a function called {written}, but the exercise is spelled {name}. "
                "Change the name after def, and run that cell again."
            )
            yield Finding(MISSPELLED_NAME, message.format(written=written[close], name=name))


def _written_functions(notebook: Notebook) -> list[str]:
    """The names of the functions in the cells, or among the variables if no cells are known."""
    trees: list[ast.stmt | None] = [node for cell in notebook.cells for node in parsed(cell.source).body]
    if not trees:
        trees = [tree_of(value) for value in notebook.variables.values() if is_written_by_learner(value)]
    return [tree.name for tree in trees if isinstance(tree, ast.FunctionDef) and not is_stub_node(tree)]


INDENTATION = labelled("indentation", _("Indenting a line wrongly"))
CODE_OUTSIDE = labelled("code-outside", _("Writing code outside the function"))
CODE_IN_DOCSTRING = labelled("code-in-docstring", _("Writing code inside the docstring"))
CODE_IN_COMMENT = labelled("code-in-comment", _("Leaving the answer in a comment"))


def defined_inside_another(evidence: Evidence) -> Findings:
    cells = evidence.notebook.cells if _is_missing(evidence) else ()
    if not cells and evidence.tree and not evidence.nodes_of(ast.Return):
        # The def may have been typed again, inside the stub.
        cells = [CodeCell(text_of(evidence.function))]
    for cell in reversed(cells):
        for outer, inner in _inner_defs(cell, evidence.name):
            if not _is_being_checked(inner, evidence):
                message = _(
                    "Your {name} is indented, so it exists only inside {outer}. "
                    "Its def must start at the left edge."
                )
                place = CodeLine.within(cell.source, inner.lineno)
                yield Finding(INDENTATION, message.format(name=inner.name, outer=outer), place=place)


def _inner_defs(cell: CodeCell, name: str) -> Iterator[tuple[str, ast.FunctionDef]]:
    """Each def of this name within a function or class, with the name of that function or class."""
    for outer in parsed(cell.source).body if name in cell.source else ():
        if isinstance(outer, ast.FunctionDef | ast.ClassDef):
            for inner in outer.body:
                if isinstance(inner, ast.FunctionDef) and inner.name == name:
                    yield outer.name, inner


def _is_being_checked(node: ast.FunctionDef, evidence: Evidence) -> bool:
    """A program may well define a function inside another, and check it there."""
    tree = evidence.tree
    return tree is not None and tree.lineno == node.lineno and ast.dump(tree) == ast.dump(node)


def commands_outside(evidence: Evidence) -> Findings:
    """A puzzle fails, and commands stand at the left edge below its function."""
    tree, commands = evidence.tree, set(evidence.exercise.commands)
    if not tree or not commands or not is_written_by_learner(evidence.function):
        return
    source = text_of(evidence.function)
    for statement in (one for one in parsed(source).body if one.lineno > tree.lineno):
        if isinstance(statement, ast.FunctionDef) or tree.name in variables_in(statement):
            return  # From here on, the lines are about something else, or try the function out.
        if variables_in(statement) & commands and evidence.first_failure:
            message = _(
                "Line {line} is outside the function, so the check doesn't run it. Put four spaces in front "
                "of it, and of each line below it that belongs to the function."
            )
            line = statement.lineno
            yield Finding(CODE_OUTSIDE, message.format(line=line), None, evidence.place(line), "failed")


def code_outside(evidence: Evidence) -> Findings:
    """The stub is followed by lines that work on its parameters, and that don't just try it out."""
    tree = evidence.tree
    if not tree or not is_stub_node(tree):
        return
    source = text_of(evidence.function)
    below = [one for one in parsed(source).body if one.lineno > tree.lineno]
    uses_parameters = _read_first(below) & set(evidence.parameters)
    if not uses_parameters or isinstance(below[0], ast.FunctionDef) or tree.name in variables_in(below[0]):
        return
    message = _(
        "Your code from line {line} on is not indented, so it is outside the function. Move it four spaces "
        "to the right, and delete raise NotImplementedError if it is still there."
    )
    line = below[0].lineno
    yield Finding(CODE_OUTSIDE, message.format(line=line), place=CodeLine.within(source, line))


def _read_first(statements: list[ast.stmt]) -> set[str]:
    """The names that these lines read before they give them a value."""
    names = [node for one in statements for node in own_nodes(one) if isinstance(node, ast.Name)]
    first_uses = {node.id: node for node in reversed(names)}
    return {name for name, node in first_uses.items() if isinstance(node.ctx, ast.Load)}


def split_over_cells(evidence: Evidence) -> Findings:
    """The function has no return, and the next cell has one that belongs to no function."""
    if not evidence.tree or evidence.exercise.trial or evidence.nodes_of(ast.Return, ast.Yield):
        return
    own = newest_cell(evidence.notebook, evidence.name)
    for above, cell in pairwise(evidence.notebook.cells):
        if above is own and any(isinstance(n, ast.Return) for n in own_nodes(parsed(dedent(cell.source)))):
            message = _(
                "The last lines of {name} are in the next cell, but a function must be whole in one cell. "
                "Move them up into its cell, indented below the def."
            )
            place = CodeLine.within(cell.source, 1, cell=cell.number)
            yield Finding(CODE_OUTSIDE, message.format(name=evidence.name), place=place)


def code_in_docstring(evidence: Evidence) -> Findings:
    tree = evidence.tree
    if not tree or working_lines(tree) or not (line := code_in_quotes(tree)):
        return
    message = _(
        "Your code on line {line} is between the triple quotes, where Python takes it for a description. "
        "Move it below the closing quotes, in the place of raise NotImplementedError."
    )
    yield Finding(CODE_IN_DOCSTRING, message.format(line=line), place=evidence.place(line))


def code_in_comment(evidence: Evidence) -> Findings:
    tree = evidence.tree
    if not tree or not is_stub_node(tree):
        return
    lines = text_of(evidence.function).splitlines()[tree.lineno : tree.end_lineno]
    for line, text in enumerate(lines, tree.lineno + 1):
        code = text.strip().lstrip("# ")
        if text.strip().startswith("#") and code.startswith("return ") and parsed(code).body:
            message = _(
                "Line {line} starts with #, so Python takes it for a remark and skips it. "
                "If it is your answer, take away the #."
            )
            yield Finding(CODE_IN_COMMENT, message.format(line=line), None, evidence.place(line), "unsolved")


DEFINED_TWICE = labelled("defined-twice", _("Leaving an empty function below a written one"))
CHECK_INSIDE = labelled("check-inside", _("Putting kit.check inside the function"))


def not_written(evidence: Evidence) -> Findings:
    if not callable(evidence.function):
        yield Finding(None, _("The notebook has no function of this name."), status="unsolved")
    if evidence.tree and is_as_handed_out(evidence.tree):
        advice = _("Type your own code in place of each ___. Run that cell, then check again.")
        yield Finding(None, advice, status="unsolved")
    if not is_stub(evidence.function):
        return
    for cell in evidence.notebook.cells:
        if cell.ran and cell.number and (tree := _written_def(cell, evidence.name)):
            message = _(
                "You wrote {name} in one place, but an empty {name} was run after it, and took its place. "
                "Delete the empty one, and run your own again."
            )
            place = CodeLine.within(cell.source, tree.lineno)
            yield Finding(DEFINED_TWICE, message.format(name=evidence.name), place=place)
    advice = _("Write your code in the function's cell, run that cell, then check again.")
    yield Finding(None, advice, status="unsolved")


def gap_left(evidence: Evidence) -> Findings:
    """Only the source shows a gap, because IPython gives ___ a value."""
    for function, tree in evidence.program.trees.items():
        names = (node for node in ast.walk(tree) if isinstance(node, ast.Name | ast.Attribute))
        gaps = [n for n in names if cell_errors.GAP in (n.id if isinstance(n, ast.Name) else n.attr)]
        if gaps:
            line = min(gap.end_lineno or 0 for gap in gaps)
            message = cell_errors.FILL_THE_GAP.format(line=line)
            yield Finding(cell_errors.GAP_LEFT, message, None, evidence.place(line, function), "failed")


def check_inside(evidence: Evidence) -> Findings:
    for function, tree in evidence.program.trees.items():
        # What follows a return never runs, and does no harm.
        statements = takewhile(lambda statement: not isinstance(statement, ast.Return), tree.body)
        for node in (node for statement in statements for node in own_nodes(statement)):
            if isinstance(node, ast.Call) and ast.unparse(node.func) == "kit.check":
                message = _(
                    "The kit.check on line {line} is indented, so it is a part of your function. "
                    "It belongs outside: at the left edge below the function, or in a cell of its own."
                )
                place = evidence.place(node.lineno, function)
                yield Finding(CHECK_INSIDE, message.format(line=node.lineno), place=place)
